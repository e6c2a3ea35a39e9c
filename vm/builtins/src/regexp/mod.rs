//! `RegExp`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub(crate) fn create_literal<'s>(
    cx: &mut Cx<'s>,
    _: Local<'s, FlatString>,
    _: Local<'s, FlatString>,
) -> Result<Local<'s, JsObject>> {
    cx.new_object()
}

/// IsRegExp
pub fn is_regexp(cx: &mut Cx<'_>, value: Local<'_>) -> Result<bool> {
    let Some(object) = value.cast::<JsObject>() else { return Ok(false) };
    let matcher = cx.get(object, WellKnown::Match)?;
    Ok(if matcher.is_undefined() { object.is::<JsRegExp>() } else { matcher.to_boolean() })
}

/// RegExpCreate
pub fn regexp_create<'s>(
    cx: &mut Cx<'s>,
    pattern: Local<'s>,
    flags: Local<'s>,
) -> Result<Local<'s, JsObject>> {
    let (pattern, flags) = (cx.to_flat_string(pattern)?, cx.to_flat_string(flags)?);
    create_literal(cx, pattern, flags)
}
