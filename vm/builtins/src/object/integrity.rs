//! The functions of `Object` that close an object, or ask whether it is closed.

use caroni_runtime::*;

/// Applies `close` to an object, and throws if it is refused. A primitive passes through.
fn restrict<'s>(
    cx: &mut Cx<'s>,
    value: Local<'s>,
    action: &str,
    close: impl FnOnce(&mut Cx<'s>, Local<'s, JsObject>) -> Result<bool>,
) -> Result<Local<'s>> {
    match value.cast() {
        Some(object) if close(cx, object)? => Ok(value),
        Some(proxy) if proxy.is::<JsProxy>() => {
            Err(cx.type_error("'preventExtensions' on proxy: trap returned falsish"))
        }
        Some(_) => Err(cx.type_error(format_args!("Cannot {action}"))),
        None => Ok(value),
    }
}

pub(super) fn prevent_extensions<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    restrict(cx, args.get(0), "prevent extensions", Cx::prevent_extensions)
}

pub(super) fn seal<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    restrict(cx, args.get(0), "seal", |cx, object| {
        cx.set_integrity_level(object, IntegrityLevel::Sealed)
    })
}

pub(super) fn freeze<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    restrict(cx, args.get(0), "freeze", |cx, object| {
        cx.set_integrity_level(object, IntegrityLevel::Frozen)
    })
}

/// TestIntegrityLevel, where the level is that at which no property has any of `forbidden`.
fn test_integrity_level(cx: &mut Cx<'_>, value: Local<'_>, forbidden: Attributes) -> Result<bool> {
    let Some(object) = value.cast() else { return Ok(true) };
    if cx.is_extensible(object)? {
        return Ok(false);
    }
    let keys = cx.own_keys(object)?;
    for index in 0..keys.len() {
        let attributes = cx.scope(|cx, _| cx.own_attributes(object, keys.get(cx, index)))?;
        if attributes.is_some_and(|attributes| attributes.intersects(forbidden)) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn is_extensible<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let answer = args.get(0).cast().map_or(Ok(false), |object| cx.is_extensible(object))?;
    Ok(cx.value(answer))
}

pub(super) fn is_sealed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    test_integrity_level(cx, args.get(0), Attributes::CONFIGURABLE).map(|sealed| cx.value(sealed))
}

pub(super) fn is_frozen<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    test_integrity_level(cx, args.get(0), Attributes::CONFIGURABLE | Attributes::WRITABLE)
        .map(|frozen| cx.value(frozen))
}
