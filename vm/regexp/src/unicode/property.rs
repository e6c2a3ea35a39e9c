//! The properties that `\p{…}` can name.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, IdContinue, IdStart, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};

use super::CharSet;
use super::emoji::EmojiProperty;
use crate::utf16::MAX_CODE_POINT;

/// A property that is known to exist. Its members are looked up only on request.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Property {
    Any,
    Ascii,
    /// One of ICU4X's binary properties, by name.
    Binary(Box<str>),
    /// The bits of a [`GeneralCategoryGroup`].
    Category(u32),
    Script(Script),
    ScriptExtensions(Script),
    /// The properties of strings, all of which concern emoji.
    Emoji(EmojiProperty),
}

impl Property {
    /// Resolves a *UnicodePropertyValueExpression*. Names must match exactly.
    pub fn parse(expression: &str) -> Option<Self> {
        match expression.split_once('=') {
            Some(("General_Category" | "gc", value)) => category(value),
            Some(("Script" | "sc", value)) => script(value).map(Self::Script),
            Some(("Script_Extensions" | "scx", value)) => script(value).map(Self::ScriptExtensions),
            Some(_) => None,
            None => category(expression)
                .or_else(|| binary(expression))
                .or_else(|| EmojiProperty::parse(expression).map(Self::Emoji)),
        }
    }

    /// The members that are single code points.
    pub fn code_points(&self) -> CharSet {
        match *self {
            Self::Any => CharSet::new([(0, MAX_CODE_POINT)]),
            Self::Ascii => CharSet::new([(0, 0x7F)]),
            Self::Binary(ref name) => {
                let set = CodePointSetData::new_for_ecma262(name.as_bytes());
                collect(set.expect("the name was checked").iter_ranges())
            }
            Self::Category(group) => collect(
                CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group.into()),
            ),
            Self::Script(script) => {
                collect(CodePointMapData::<Script>::new().iter_ranges_for_value(script))
            }
            Self::ScriptExtensions(script) => {
                collect(ScriptWithExtensions::new().get_script_extensions_ranges(script))
            }
            Self::Emoji(property) => collect(property.code_points().into_iter()),
        }
    }

    /// The members that are longer than one code point.
    pub fn strings(&self) -> Vec<Box<[u32]>> {
        match self {
            Self::Emoji(property) => property.strings(),
            _ => Vec::new(),
        }
    }
}

fn collect(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> CharSet {
    CharSet::new(ranges.map(RangeInclusive::into_inner).collect::<Vec<_>>())
}

fn category(name: &str) -> Option<Property> {
    PropertyParser::<GeneralCategoryGroup>::new()
        .get_strict(name)
        .map(|group| Property::Category(group.into()))
}

fn script(name: &str) -> Option<Script> {
    // ICU4X also knows ISO 15924 codes that are not Unicode scripts. Those have no members.
    static IN_USE: LazyLock<BTreeSet<Script>> = LazyLock::new(|| {
        CodePointMapData::<Script>::new().iter_ranges().map(|range| range.value).collect()
    });
    PropertyParser::<Script>::new().get_strict(name).filter(|script| IN_USE.contains(script))
}

fn binary(name: &str) -> Option<Property> {
    match name {
        "Any" => Some(Property::Any),
        "ASCII" => Some(Property::Ascii),
        "Assigned" => {
            Some(Property::Category(GeneralCategoryGroup::Unassigned.complement().into()))
        }
        // ICU4X knows only the first two names of a property.
        "space" => binary("White_Space"),
        _ => CodePointSetData::new_for_ecma262(name.as_bytes())
            .map(|_| Property::Binary(name.into())),
    }
}

/// *IdentifierStartChar*.
pub fn is_identifier_start(code_point: u32) -> bool {
    matches!(char::from_u32(code_point), Some('$' | '_'))
        || CodePointSetData::new::<IdStart>().contains32(code_point)
}

/// *IdentifierPartChar*.
pub fn is_identifier_part(code_point: u32) -> bool {
    code_point == u32::from('$') || CodePointSetData::new::<IdContinue>().contains32(code_point)
}
