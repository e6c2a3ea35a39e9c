//! `test`, `Symbol.match` and `Symbol.search`.

use caroni_runtime::*;

use super::exec::{Outcome, lazy_exec, regexp_exec};
use super::search::Search;
use super::stepping::{Stepping, get_flags};
use super::{as_pristine, flags_of, object_and_subject};
use crate::string::substitution::Match;

pub fn test<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (object, subject) = object_and_subject(cx, args, "test")?;
    let is_found = lazy_exec(cx, object, subject, |_, _| Ok(()))?.is_some();
    Ok(cx.value(is_found))
}

pub fn r#match<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (object, subject) = object_and_subject(cx, args, "@@match")?;
    let pristine = as_pristine(cx, object)?.map(|regexp| regexp.pattern(cx));
    let stepping = match pristine {
        Some(pattern) => flags_of(pattern).into(),
        None => get_flags(cx, object).map(|flags| Stepping::of(cx, flags))?,
    };
    if !stepping.global {
        return Ok(regexp_exec(cx, object, subject)?.map_or(cx.null(), Handle::upcast));
    }
    let matches = cx.new_array(&[])?;
    if let Some(pattern) = pristine {
        cx.set(object, Name::LastIndex, 0)?;
        Search::new(cx, pattern, subject)?.for_each(cx, |cx, found| {
            let matched = found.capture_value(cx, 0)?;
            matches.push(cx, matched)
        })?;
    } else {
        stepping.for_each(cx, object, subject, |cx, _, matched| matches.push(cx, matched))?;
    }
    Ok(if matches.length() == 0 { cx.null() } else { matches.upcast() })
}

pub fn search<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (object, subject) = object_and_subject(cx, args, "@@search")?;
    let previous = replace_last_index(cx, object, cx.value(0))?;
    let outcome = lazy_exec(cx, object, subject, |_, found| Ok(found.range().start))?;
    replace_last_index(cx, object, previous)?;
    match outcome {
        None => Ok(cx.value(-1)),
        Some(Outcome::Builtin(start)) => Ok(cx.value(start)),
        Some(Outcome::Custom(result)) => cx.get(result, "index"),
    }
}

/// Sets `lastIndex` unless it has that value, and gives what it had.
fn replace_last_index<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
    value: Local<'_>,
) -> Result<Local<'s>> {
    let previous = cx.get(object, Name::LastIndex)?;
    if !cx.same_value(previous, value)? {
        cx.set(object, Name::LastIndex, value)?;
    }
    Ok(previous)
}
