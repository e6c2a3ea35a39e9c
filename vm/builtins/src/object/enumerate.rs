//! The functions of `Object` that list properties, or make them from a list.

use caroni_runtime::*;

use super::{for_each_key, require_coercible};

/// An array of what [`Cx::own_keys`] gave, whose indexes become strings. It changes the list.
pub(crate) fn keys_to_array<'s>(cx: &mut Cx<'s>, keys: Local<'_, List>) -> Result<Local<'s>> {
    for position in 0..keys.len() {
        if let Some(index) = cx.raw(keys).get(position).as_number() {
            cx.poll()?;
            cx.scope(|cx, _| cx.number_to_string(index).map(|text| keys.set(position, text)))?;
        }
    }
    cx.array_from_list(keys).map(Handle::upcast)
}

/// GetOwnPropertyKeys
fn get_own_property_keys<'s>(
    cx: &mut Cx<'s>,
    value: Local<'_>,
    symbols: bool,
) -> Result<Local<'s>> {
    let object = cx.to_object(value)?;
    let (all, wanted) = (cx.own_keys(object)?, cx.new_list()?);
    for_each_key(cx, all, |cx, key| {
        if key.is::<Symbol>() == symbols { wanted.push(cx, key.as_value()) } else { Ok(()) }
    })?;
    keys_to_array(cx, wanted)
}

pub(super) fn get_own_property_names<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    get_own_property_keys(cx, args.get(0), false)
}

pub(super) fn get_own_property_symbols<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    get_own_property_keys(cx, args.get(0), true)
}

pub(super) fn keys<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = cx.to_object(args.get(0))?;
    let keys = cx.enumerable_own_keys(object)?;
    keys_to_array(cx, keys)
}

/// EnumerableOwnProperties, as an array of what `item` makes of each key and value.
fn enumerable_own_properties<'s>(
    cx: &mut Cx<'s>,
    value: Local<'_>,
    item: impl for<'i> Fn(&mut Cx<'i>, Key<'i>, Local<'i>) -> Result<Local<'i>>,
) -> Result<Local<'s>> {
    let object = cx.to_object(value)?;
    let items = cx.new_list_with_capacity(cx.raw(object).shape().property_count().into())?;
    cx.for_each_enumerable(
        object,
        |key| !key.is::<Symbol>(),
        |cx, key, value| item(cx, key, value).and_then(|item| items.push(cx, item)),
    )?;
    cx.array_from_list(items).map(Handle::upcast)
}

pub(super) fn values<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    enumerable_own_properties(cx, args.get(0), |_, _, value| Ok(value))
}

pub(super) fn entries<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    enumerable_own_properties(cx, args.get(0), |cx, key, value| {
        let key = key.to_value(cx)?;
        cx.new_array(&[key, value]).map(Handle::upcast)
    })
}

pub(super) fn assign<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = cx.to_object(args.get(0))?;
    for source in args.skip(1).iter().filter(|source| !source.is_nullish()) {
        cx.scope(|cx, _| {
            let source = cx.to_object(source)?;
            cx.for_each_enumerable(source, |_| true, |cx, key, value| cx.set(target, key, value))
        })?;
    }
    Ok(target.upcast())
}

pub(super) fn from_entries<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (object, entries) = (cx.new_object()?, cx.get_iterator(args.get(0))?);
    cx.iterate(entries, |cx, entry| {
        let entry = entry.cast::<JsObject>().ok_or_else(|| {
            cx.type_error(format_args!("Iterator value {entry} is not an entry object"))
        })?;
        let (key, value) = (cx.get(entry, 0u32)?, cx.get(entry, 1u32)?);
        cx.create_data_property_or_throw(object, key, value)
    })?;
    Ok(object.upcast())
}

pub(super) fn group_by<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    require_coercible(cx, args.get(0), "Object.groupBy")?;
    let callback = cx.require_callable(args.get(1))?;
    let (groups, items) = (cx.object_create(None)?, cx.get_iterator(args.get(0))?);
    let mut index = 0u64;
    cx.iterate(items, |cx, item| {
        let key = cx.call(callback, Undefined, &[item, cx.value(index)])?.to_key(cx)?;
        index += 1;
        if let Some(group) = cx.get(groups, key)?.cast::<JsArray>() {
            return group.push(cx, item);
        }
        let group = cx.new_array(&[item])?;
        cx.create_data_property_or_throw(groups, key, group)
    })?;
    Ok(groups.upcast())
}
