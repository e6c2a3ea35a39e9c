//! Evaluation with `throwOnSideEffect`, which the Console asks for at every keystroke.
//!
//! It allows a name followed by properties, such as `cache.entries.length`, as long as all of them
//! are plain data. That is enough for completion. Everything else is refused.

use caroni_runtime::*;

use super::evaluation::compile;

/// DevTools knows the refusal by this message.
pub(super) fn refuse(cx: &mut Cx<'_>) -> Throw {
    cx.throw_error(ErrorType::Eval, &"Possible side-effect in debug-evaluate")
}

pub(super) fn evaluate<'s>(cx: &mut Cx<'s>, expression: &str) -> Result<Local<'s>> {
    let is_part = |it: char| it.is_alphanumeric() || "_$".contains(it);
    let is_name =
        |it: &&str| it.starts_with(|it: char| !it.is_numeric()) && it.chars().all(is_part);
    let names: Vec<_> = expression.split('.').map(str::trim).collect();
    if !names.iter().all(is_name) {
        return Err(refuse(cx));
    }
    let first = variable(cx, names[0])?;
    names[1..].iter().try_fold(first, |value, name| {
        let object = cx.to_object(value)?;
        Ok(data_property(cx, object, name)?.unwrap_or(cx.undefined()))
    })
}

/// A single word can only be a variable, a literal or an error. None has an effect but a global
/// that is no data.
fn variable<'s>(cx: &mut Cx<'s>, name: &str) -> Result<Local<'s>> {
    data_property(cx, cx.global_object(), name)?;
    compile(cx, name).and_then(|script| cx.call(script, Undefined, &[]))
}

/// Refuses a getter, and a proxy anywhere on the way.
fn data_property<'s>(
    cx: &mut Cx<'s>,
    object: Local<'s, JsObject>,
    name: &str,
) -> Result<Option<Local<'s>>> {
    let mut next = Some(object);
    while let Some(holder) = next {
        if holder.is::<JsProxy>() {
            return Err(refuse(cx));
        }
        if let Some(property) = cx.get_own_property(holder, name)? {
            return property.value.map(Some).ok_or_else(|| refuse(cx));
        }
        next = cx.raw(holder).direct_prototype().map(|prototype| cx.root(prototype));
    }
    Ok(None)
}
