//! The methods that give a part of a string.

use caroni_runtime::optimized::Inlined;
use caroni_runtime::*;

use super::{this_string, to_position, utf16};
use crate::function::FUNCTION_PROTOTYPE;

pub static METHODS: &[Property] = &[
    Property::method("at", 1, at),
    Property::method("charAt", 1, char_at).inlined(Inlined::CharAt),
    Property::method("charCodeAt", 1, char_code_at).inlined(Inlined::CharCodeAt),
    Property::method("codePointAt", 1, code_point_at),
    Property::method("slice", 2, slice),
    Property::method("substr", 2, substr),
    Property::method("substring", 2, substring),
    Property::method("trim", 0, trim::<true, true>),
    Property::object("trimStart", &TRIM_START),
    Property::object("trimLeft", &TRIM_START),
    Property::object("trimEnd", &TRIM_END),
    Property::object("trimRight", &TRIM_END),
];

static TRIM_START: Template =
    Template::function(Native::new("trimStart", 0, trim::<true, false>), &FUNCTION_PROTOTYPE, &[]);
static TRIM_END: Template =
    Template::function(Native::new("trimEnd", 0, trim::<false, true>), &FUNCTION_PROTOTYPE, &[]);

/// An index into a string. A negative one comes out beyond the end of any.
#[inline]
fn to_unit_index(cx: &mut Cx<'_>, value: Local<'_>) -> Result<usize> {
    match value.as_smi() {
        Some(index) => Ok(index.cast_unsigned() as usize),
        None => cx.to_integer_or_infinity(value).map(|index| index as i32 as u32 as usize),
    }
}

fn at<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let relative = cx.to_integer_or_infinity(args.get(0))?;
    let index = if relative < 0.0 { f64::from(string.len()) + relative } else { relative };
    match string.chars(cx).get(index as usize).filter(|_| index >= 0.0) {
        Some(unit) => cx.character_string(unit).map(Handle::upcast),
        None => Ok(cx.undefined()),
    }
}

fn char_at<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, index) = (this_string(cx, args)?, to_unit_index(cx, args.get(0))?);
    match string.chars(cx).get(index) {
        Some(unit) => cx.character_string(unit).map(Handle::upcast),
        None => Ok(cx.name(Name::Empty).upcast()),
    }
}

fn char_code_at<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, index) = (this_string(cx, args)?, to_unit_index(cx, args.get(0))?);
    Ok(match string.chars(cx).get(index) {
        Some(unit) => cx.value(i32::from(unit)),
        None => cx.value(f64::NAN),
    })
}

fn code_point_at<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, index) = (this_string(cx, args)?, to_unit_index(cx, args.get(0))?);
    let found = utf16::code_point_at(string.chars(cx), index);
    Ok(found.map_or(cx.undefined(), |(code_point, _)| cx.value(code_point)))
}

fn slice<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let length = string.len().into();
    let from = cx.to_relative_index(args.get(0), length, 0)? as usize;
    let to = cx.to_relative_index(args.get(1), length, length)? as usize;
    cx.substring(string, from..to.max(from)).map(Handle::upcast)
}

fn substr<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let start = cx.to_relative_index(args.get(0), string.len().into(), 0)? as usize;
    let rest = string.len() - start as u32;
    let count = to_position(cx, args.get(1), rest, rest)?;
    cx.substring(string, start..start + count).map(Handle::upcast)
}

fn substring<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let start = to_position(cx, args.get(0), string.len(), 0)?;
    let end = to_position(cx, args.get(1), string.len(), string.len())?;
    cx.substring(string, start.min(end)..start.max(end)).map(Handle::upcast)
}

/// TrimString
fn trim<'s, const START: bool, const END: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let units = string.chars(cx).iter();
    let leading = units.clone().take_while(|&unit| START && Chars::is_space(unit)).count();
    let trailing = units.clone().rev().take_while(|&unit| END && Chars::is_space(unit)).count();
    let end = (units.len() - trailing).max(leading);
    drop(units);
    cx.substring(string, leading..end).map(Handle::upcast)
}
