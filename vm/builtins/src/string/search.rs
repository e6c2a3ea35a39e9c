//! The methods that look for a substring.

use caroni_runtime::*;

use super::{find, method_name, this_string, to_position};
use crate::regexp::is_regexp;

pub static METHODS: &[Property] = &[
    Property::method("endsWith", 1, ends_with),
    Property::method("includes", 1, includes),
    Property::method("indexOf", 1, index_of),
    Property::method("lastIndexOf", 1, last_index_of),
    Property::method("startsWith", 1, starts_with),
];

/// The first argument as a string, unless it is a regular expression.
fn literal_needle<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, FlatString>> {
    if is_regexp(cx, args.get(0))? {
        let method = method_name(cx, args);
        return Err(cx.type_error(format_args!(
            "First argument to {method} must not be a regular expression"
        )));
    }
    cx.to_flat_string(args.get(0))
}

fn ends_with<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, needle) = (this_string(cx, args)?, literal_needle(cx, args)?);
    let end = to_position(cx, args.get(1), string.len(), string.len())?;
    let start = end.checked_sub(needle.len() as usize);
    Ok(cx.value(start.is_some_and(|at| find::occurs_at(string.chars(cx), needle.chars(cx), at))))
}

fn includes<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, needle) = (this_string(cx, args)?, literal_needle(cx, args)?);
    let start = to_position(cx, args.get(1), string.len(), 0)?;
    Ok(cx.value(find::index_of(string.chars(cx), needle.chars(cx), start).is_some()))
}

fn index_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, needle) = (this_string(cx, args)?, cx.to_flat_string(args.get(0))?);
    let start = to_position(cx, args.get(1), string.len(), 0)?;
    let found = find::index_of(string.chars(cx), needle.chars(cx), start);
    Ok(cx.value(found.map_or(-1, |index| index as i32)))
}

fn last_index_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, needle) = (this_string(cx, args)?, cx.to_flat_string(args.get(0))?);
    let position = cx.to_number(args.get(1))?;
    let start = if position.is_nan() { usize::MAX } else { position as usize };
    let found = find::last_index_of(string.chars(cx), needle.chars(cx), start);
    Ok(cx.value(found.map_or(-1, |index| index as i32)))
}

fn starts_with<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, needle) = (this_string(cx, args)?, literal_needle(cx, args)?);
    let start = to_position(cx, args.get(1), string.len(), 0)?;
    Ok(cx.value(find::occurs_at(string.chars(cx), needle.chars(cx), start)))
}
