//! `[[OwnPropertyKeys]]` of a proxy.

use caroni_runtime::*;

use super::trap::Trap;
use crate::object::for_each_key;

pub(super) fn own_keys<'s>(cx: &mut Cx<'s>, proxy: Local<'_, JsObject>) -> Result<Local<'s, List>> {
    let (target, trap) = Trap::find(cx, proxy, "ownKeys")?;
    let Some(trap) = trap else { return cx.own_keys(target) };
    let answer = trap.call(cx, &[])?;
    let keys = key_list_from_array_like(cx, answer)?;

    // The keys of this object are those of the answer that the target has not yet accounted for.
    let unchecked = cx.new_dictionary()?;
    for_each_key(cx, keys, |cx, key| {
        if cx.has_own_property(unchecked, key)? {
            return trap.violation(cx, format_args!("trap returned duplicate entries: '{key}'"));
        }
        cx.create_data_property_or_throw(unchecked, key, true)
    })?;

    let is_extensible = cx.is_extensible(target)?;
    let (target_keys, required) = (cx.own_keys(target)?, cx.new_list()?);
    for_each_key(cx, target_keys, |cx, key| {
        let attributes = cx.own_attributes(target, key)?;
        let is_fixed = attributes.is_some_and(|own| !own.contains(Attributes::CONFIGURABLE));
        if is_fixed || !is_extensible { required.push(cx, key.as_value()) } else { Ok(()) }
    })?;
    for_each_key(cx, required, |cx, key| {
        if !cx.has_own_property(unchecked, key)? {
            return trap.violation(cx, format_args!("trap result did not include '{key}'"));
        }
        cx.delete_or_throw(unchecked, key)
    })?;
    if !is_extensible && keys.len() > required.len() {
        return trap.violation(cx, "trap returned extra keys but proxy target is non-extensible");
    }
    Ok(keys)
}

/// CreateListFromArrayLike(value, property-key)
fn key_list_from_array_like<'s>(cx: &mut Cx<'s>, value: Local<'_>) -> Result<Local<'s, List>> {
    let object = crate::object::require_object(cx, value, "CreateListFromArrayLike")?;
    let keys = cx.new_list()?;
    for index in 0..cx.length_of_array_like(object)? {
        cx.scope(|cx, _| match cx.poll().and_then(|()| cx.get(object, index))? {
            key if key.is::<JsString>() || key.is::<Symbol>() => keys.push(cx, key),
            other => Err(cx.type_error(format_args!("{other} is not a valid property name"))),
        })?;
    }
    Ok(keys)
}
