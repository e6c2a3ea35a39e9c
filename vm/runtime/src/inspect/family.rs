//! Which objects a programmer thinks of as being of one kind.

use super::{Category, Node};
use crate::*;

/// How many properties or variables the name of a family lists.
const MAX_LISTED: usize = 4;
/// An object with more properties than this is a table, whose keys are data.
const MAX_FIELDS: u32 = 128;

/// Nodes of one family have one [name](Node::family_name). The numbers are compressed addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Category(Category),
    Shape(u32),
    ClosuresOf(u32),
    InstancesOf(u32),
}

impl<'g> Node<'g> {
    /// `None` for a store, a table or the like, which is a part of whatever holds it.
    pub fn family(self) -> Option<Family> {
        let function =
            || self.defining_function().and_then(|it| self.beside(it)).map(Self::compress);
        let by_shape = Family::Shape(self.shape().id());
        Some(match self.category() {
            Category::Hidden | Category::Array | Category::Native => return None,
            Category::Rope | Category::Slice => Family::Category(Category::String),
            Category::Object => function().map_or(by_shape, Family::InstancesOf),
            Category::Closure => function().map_or(by_shape, Family::ClosuresOf),
            other => Family::Category(other),
        })
    }

    /// Such as `Session`, `Object {id, next}`, `function visit` or `scope {count, weight}`.
    pub fn family_name(self) -> String {
        if let Some(context) = self.object.cast::<Context>() {
            let scope = context.scope();
            let names = (0..scope.slot_count()).map(|slot| scope.slot_name(slot));
            return format!("scope {}", listed(names.filter(|name| !name.starts_with('<'))));
        }
        match (self.category(), self.defining_function()) {
            (Category::Closure, Some(info)) if !info.debug_name().is_empty() => {
                format!("function {}", info.debug_name())
            }
            (Category::Closure, _) if self.object.is::<JsBoundFunction>() => {
                "bound function".into()
            }
            (Category::Closure, _) => "function".into(),
            (Category::Object, _) => match self.label().to_string() {
                name if name == "Object" && self.shape().property_count() > 0 => {
                    format!(
                        "Object {}",
                        listed(self.shape().properties().map(|(key, _)| self.key_label(key)))
                    )
                }
                name => name,
            },
            (Category::String | Category::Rope | Category::Slice, _) => "string".into(),
            (Category::RegExp, _) => "RegExp".into(),
            (Category::Symbol, _) => "symbol".into(),
            (Category::BigInt, _) => "bigint".into(),
            (Category::Code, _) => "(compiled code)".into(),
            (Category::Shape, _) => "(hidden classes)".into(),
            (Category::Hidden | Category::Array | Category::Native, _) => "(engine data)".into(),
        }
    }

    /// The script and the source offset of the function that the family is named after.
    pub fn family_site(self) -> Option<(Raw<'g, Script>, u32)> {
        let info = self.defining_function()?;
        Some((info.script()?, info.source_start()))
    }

    /// Whether the names of its properties are data.
    pub fn is_table(self) -> bool {
        let table = self.object.cast::<JsObject>().and_then(|object| object.property_table());
        table.is_some_and(|table| table.used() > MAX_FIELDS)
            && self.index != self.graph.global_object().index
    }

    /// What a closure runs, or what constructed an object.
    fn defining_function(self) -> Option<Raw<'g, FunctionInfo>> {
        match self.object.cast::<JsFunction>() {
            Some(function) => Some(function.shared()),
            None => self.object.cast::<JsObject>()?.shape().constructor_info(),
        }
    }
}

fn listed(mut names: impl Iterator<Item = impl ToString>) -> String {
    let mut shown: Vec<_> = names.by_ref().take(MAX_LISTED).map(|name| name.to_string()).collect();
    shown.extend(names.next().map(|_| "…".into()));
    format!("{{{}}}", shown.join(", "))
}
