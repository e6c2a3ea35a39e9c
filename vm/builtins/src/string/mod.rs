//! `String`

mod access;
mod collate;
mod compose;
pub(crate) mod find;
mod html;
mod iterator;
mod pattern;
pub(crate) mod pieces;
mod search;
pub(crate) mod substitution;
mod unicode;
pub(crate) mod utf16;

use caroni_runtime::optimized::Inlined;
use caroni_runtime::*;

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;
use crate::symbol::symbol_descriptive_string;

pub(crate) static GLOBALS: &[Property] = &[Property::object("String", &STRING)];

pub static STRING: Template = Template::function(
    Native::constructor("String", 1, construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&STRING_PROTOTYPE),
        Property::method("fromCharCode", 1, from_char_code).inlined(Inlined::FromCharCode),
        Property::method("fromCodePoint", 1, from_code_point),
        Property::method("raw", 1, raw),
    ],
);

pub static STRING_PROTOTYPE: Template = Template {
    base: Base::Custom(|cx| {
        let prototype = cx.intrinsic(&OBJECT_PROTOTYPE)?;
        cx.string_create(cx.name(Name::Empty).upcast(), prototype).map(Handle::upcast)
    }),
    properties: &[
        Property::object("constructor", &STRING),
        Property::include(access::METHODS),
        Property::include(search::METHODS),
        Property::include(compose::METHODS),
        Property::include(pattern::METHODS),
        Property::include(unicode::METHODS),
        Property::include(html::METHODS),
        Property::method("localeCompare", 1, collate::locale_compare),
        Property::method("toString", 0, |cx, args| this_string_value(cx, args, "toString")),
        Property::method("valueOf", 0, |cx, args| this_string_value(cx, args, "valueOf")),
        Property::method("", 0, iterator::create).at(WellKnown::Iterator),
    ],
};

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = args.try_get(0).unwrap_or(cx.name(Name::Empty).upcast());
    let Some(new_target) = args.new_target() else {
        return match value.cast() {
            Some(symbol) => symbol_descriptive_string(cx, symbol).map(Handle::upcast),
            None => cx.to_string(value).map(Handle::upcast),
        };
    };
    let string = cx.to_string(value)?;
    let prototype = cx.prototype_from_constructor(new_target, &STRING_PROTOTYPE)?;
    cx.string_create(string, prototype).map(Handle::upcast)
}

fn from_char_code<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if args.len() == 1 {
        let unit = cx.to_int32(args.get(0))? as u16;
        return cx.character_string(unit).map(Handle::upcast);
    }
    let mut text = StringBuilder::new();
    for code in args.iter() {
        let unit = cx.to_int32(code)? as u16;
        text.push_unit(cx, unit)?;
    }
    text.finish(cx).map(Handle::upcast)
}

fn from_code_point<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut text = StringBuilder::new();
    for code in args.iter() {
        let number = cx.to_number(code)?;
        if number.fract() != 0.0 || !(0.0..=f64::from(u32::from(char::MAX))).contains(&number) {
            return Err(cx.range_error(format_args!("Invalid code point {code}")));
        }
        text.push_code_point(cx, number as u32)?;
    }
    text.finish(cx).map(Handle::upcast)
}

fn raw<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let cooked = cx.to_object(args.get(0))?;
    let literals = cx.get(cooked, "raw")?;
    let literals = cx.to_object(literals)?;
    let count = cx.length_of_array_like(literals)?;
    let mut text = StringBuilder::new();
    for index in 0..count {
        cx.scope(|cx, _| {
            cx.poll()?;
            let literal = cx.get(literals, index)?;
            let substitution = args.try_get(index as usize + 1).filter(|_| index + 1 < count);
            [literal].into_iter().chain(substitution).try_for_each(|part| {
                let part = cx.to_string(part)?;
                text.push(cx, part)
            })
        })?;
    }
    text.finish(cx).map(Handle::upcast)
}

/// ThisStringValue
fn this_string_value<'s>(cx: &mut Cx<'s>, args: Args<'s>, method: &str) -> Result<Local<'s>> {
    match args.this().cast::<JsStringWrapper>() {
        Some(wrapper) => Ok(wrapper.primitive(cx).upcast()),
        None if args.this().is::<JsString>() => Ok(args.this()),
        None => Err(cx.type_error(format_args!(
            "String.prototype.{method} requires that 'this' be a String"
        ))),
    }
}

/// RequireObjectCoercible, of the receiver.
fn coercible_this<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if !args.this().is_nullish() {
        return Ok(args.this());
    }
    let method = method_name(cx, args);
    Err(cx.type_error(format_args!("{method} called on null or undefined")))
}

/// The receiver as a flat string, which is how most methods begin.
#[inline]
fn this_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, FlatString>> {
    if let Some(flat) = args.this().cast() {
        return Ok(flat);
    }
    let this = coercible_this(cx, args)?;
    cx.to_flat_string(this)
}

/// The running method, as an error message names it.
#[cold]
fn method_name(cx: &Cx<'_>, args: Args<'_>) -> String {
    let name = cx.raw(args.callee()).expect::<JsFunction>().shared().name().to_string();
    format!("String.prototype{}{name}", if name.starts_with('[') { "" } else { "." })
}

/// A position clamped to `0..=length`, or `default` for `undefined`.
#[inline]
fn to_position(cx: &mut Cx<'_>, value: Local<'_>, length: u32, default: u32) -> Result<usize> {
    let position = match value.as_smi() {
        Some(position) => position.max(0) as u32,
        None if value.is_undefined() => default,
        None => cx.to_integer_or_infinity(value)? as u32,
    };
    Ok(position.min(length) as usize)
}
