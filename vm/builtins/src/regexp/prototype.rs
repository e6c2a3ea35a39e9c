//! `RegExp.prototype`, and its methods that describe the pattern.

use caroni_runtime::*;

use super::stepping::get_flags;
use super::*;

/// In the order of their bits in [`caroni_regexp::Flags`].
const FLAGS: [(&str, char); 8] = [
    ("hasIndices", 'd'),
    ("global", 'g'),
    ("ignoreCase", 'i'),
    ("multiline", 'm'),
    ("dotAll", 's'),
    ("unicode", 'u'),
    ("unicodeSets", 'v'),
    ("sticky", 'y'),
];

/// The properties that the fast paths do not look up, and whose originals they therefore require.
pub static PROTOCOL: &[Property] = &[
    Property::object("exec", &exec::EXEC),
    Property::getter("flags", flags),
    flag_getter::<0>(),
    flag_getter::<1>(),
    flag_getter::<2>(),
    flag_getter::<3>(),
    flag_getter::<4>(),
    flag_getter::<5>(),
    flag_getter::<6>(),
    flag_getter::<7>(),
    Property::method("", 1, matching::r#match).at(WellKnown::Match),
];

pub static REGEXP_PROTOTYPE: Template = Template::object(
    &crate::object::OBJECT_PROTOTYPE,
    &[
        Property::include(PROTOCOL),
        Property::object("constructor", &REGEXP),
        Property::getter("source", source),
        Property::method("compile", 2, legacy::compile),
        Property::method("test", 1, matching::test),
        Property::method("toString", 0, to_string),
        Property::method("", 1, iterator::match_all).at(WellKnown::MatchAll),
        Property::method("", 2, replace::replace).at(WellKnown::Replace),
        Property::method("", 1, matching::search).at(WellKnown::Search),
        Property::method("", 2, split::split).at(WellKnown::Split),
    ],
);

#[cold]
fn wrong_receiver(cx: &mut Cx<'_>, getter: &str, this: Local<'_>) -> Throw {
    let what = if this.is::<JsObject>() {
        "non-RegExp object".into()
    } else {
        format!("non-object {this}")
    };
    cx.type_error(format_args!("RegExp.prototype.{getter} getter called on {what}"))
}

/// The receiver's pattern, or `None` for the prototype itself.
fn this_pattern<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    getter: &str,
) -> Result<Option<Local<'s, RegExpPattern>>> {
    match args.this().cast::<JsRegExp>() {
        Some(regexp) => Ok(Some(regexp.pattern(cx))),
        None if cx.is_intrinsic(args.this(), &REGEXP_PROTOTYPE) => Ok(None),
        None => Err(wrong_receiver(cx, getter, args.this())),
    }
}

/// A getter that is RegExpHasFlag.
const fn flag_getter<const BIT: usize>() -> Property {
    Property::getter(FLAGS[BIT].0, |cx, args| {
        let pattern = this_pattern(cx, args, FLAGS[BIT].0)?;
        Ok(pattern.map_or(cx.undefined(), |pattern| cx.value(pattern.flag_bits() >> BIT & 1 != 0)))
    })
}

fn flags<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = args.this().cast().ok_or_else(|| wrong_receiver(cx, "flags", args.this()))?;
    if let Some(regexp) = as_pristine(cx, object)? {
        return pattern::flags_string(cx, regexp.pattern(cx)).map(Handle::upcast);
    }
    let mut letters = String::new();
    for (name, letter) in FLAGS {
        letters.extend(cx.get(object, name)?.to_boolean().then_some(letter));
    }
    cx.new_string(&letters).map(Handle::upcast)
}

fn source<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let source = this_pattern(cx, args, "source")?.map(|pattern| pattern.source(cx));
    escape_pattern(cx, source.unwrap_or(cx.name(Name::Empty)))
}

fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let this = args.this();
    let object = this.cast().ok_or_else(|| incompatible_receiver(cx, "toString", this))?;
    let source = cx.get(object, "source")?;
    let parts = [cx.to_flat_string(source)?, get_flags(cx, object)?];
    let mut text = StringBuilder::new();
    for part in parts {
        text.push_str(cx, "/")?;
        text.push(cx, part)?;
    }
    text.finish(cx).map(Handle::upcast)
}
