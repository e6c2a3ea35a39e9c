//! What an object holds beside its properties.

use caroni_builtins::{collection, promise};
use caroni_runtime::*;

pub(super) type Slots<'s> = Vec<(&'static str, Local<'s>)>;

/// The key, unless it is a set's, and the value of an entry.
pub(super) type Pair<'s> = (Option<Local<'s>>, Local<'s>);

/// The slots that a preview shows too.
pub(super) fn state<'s>(cx: &mut Cx<'s>, object: Local<'_, JsObject>) -> Result<Slots<'s>> {
    if let Some(promise) = object.cast::<JsPromise>() {
        let (state, result) = match promise::outcome_of(cx, promise) {
            None => ("pending", cx.undefined()),
            Some(Ok(value)) => ("fulfilled", value),
            Some(Err(reason)) => ("rejected", reason),
        };
        let state = cx.intern_str(state)?.upcast();
        return Ok(vec![("[[PromiseState]]", state), ("[[PromiseResult]]", result)]);
    }
    let wrapped = (object.cast::<JsWrapper>().map(|wrapper| wrapper.primitive(cx)))
        .or_else(|| Some(object.cast::<JsStringWrapper>()?.primitive(cx).upcast()));
    Ok(wrapped.map(|primitive| ("[[PrimitiveValue]]", primitive)).into_iter().collect())
}

/// The slots that lead to other objects.
pub(super) fn references<'s>(cx: &Cx<'s>, object: Local<'_, JsObject>) -> Slots<'s> {
    let or_null = |object: Option<Local<'s, JsObject>>| object.map_or(cx.null(), Handle::upcast);
    if let Some(proxy) = object.cast::<JsProxy>() {
        return vec![
            ("[[Handler]]", or_null(proxy.handler(cx))),
            ("[[Target]]", or_null(proxy.target(cx))),
            ("[[IsRevoked]]", cx.value(proxy.target(cx).is_none())),
        ];
    }
    let mut slots = Vec::new();
    if let Some(bound) = object.cast::<JsBoundFunction>() {
        slots.push(("[[TargetFunction]]", bound.bound_function(cx).upcast()));
        slots.push(("[[BoundThis]]", bound.bound_this(cx)));
    } else if let Some(reference) = object.cast::<JsWeakRef>() {
        slots.push(("[[WeakRefTarget]]", reference.target(cx).unwrap_or(cx.undefined())));
    }
    slots.extend(cx.raw(object).direct_prototype().map(|it| ("[[Prototype]]", cx.value(it))));
    slots
}

/// The first entries of a `Map` or a `Set`.
pub(super) fn entries<'s>(
    cx: &Cx<'s>,
    object: Local<'_, JsObject>,
    count: usize,
) -> Option<Vec<Pair<'s>>> {
    if let Some(map) = cx.raw(object).cast::<JsMap>() {
        let entries = collection::entries(map).take(count);
        return Some(entries.map(|(key, value)| (Some(cx.root(key)), cx.root(value))).collect());
    }
    let entries = collection::entries(cx.raw(object).cast::<JsSet>()?).take(count);
    Some(entries.map(|(member, _)| (None, cx.root(member))).collect())
}

/// The value of `[[Entries]]`.
pub(super) fn entry_array<'s>(cx: &mut Cx<'s>, entries: &[Pair<'_>]) -> Result<Local<'s>> {
    let array = cx.new_array(&[])?;
    for &(key, value) in entries {
        let entry = cx.object_create(None)?;
        key.map_or(Ok(()), |key| cx.set(entry, "key", key))?;
        cx.set(entry, "value", value)?;
        array.push(cx, entry)?;
    }
    cx.set_prototype_of(array.upcast(), None).map(|_| array.upcast())
}
