//! `Map`

use caroni_runtime::*;

use super::iterator::{self, Yields};
use super::{adder, key, ordered, read_entry, receiver, require_new};
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

pub(super) static MAP: Template = Template::function(
    Native::constructor("Map", 0, construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&MAP_PROTOTYPE),
        Property::method("groupBy", 2, group_by),
        Property::species(),
    ],
);

pub static MAP_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &MAP),
        Property::method("get", 1, |cx, args| {
            let map = this_map(cx, args, "Map.prototype.get")?;
            Ok(ordered::get(cx, map, args.get(0))?.unwrap_or(cx.undefined()))
        }),
        Property::object("set", &SET),
        Property::method("has", 1, |cx, args| {
            let map = this_map(cx, args, "Map.prototype.has")?;
            ordered::has(cx, map, args.get(0)).map(|found| cx.value(found))
        }),
        Property::method("delete", 1, |cx, args| {
            let map = this_map(cx, args, "Map.prototype.delete")?;
            ordered::remove(cx, map, args.get(0)).map(|found| cx.value(found))
        }),
        Property::method("clear", 0, |cx, args| {
            let map = this_map(cx, args, "Map.prototype.clear")?;
            ordered::clear(cx, map).map(|()| cx.undefined())
        }),
        Property::object("entries", &ENTRIES),
        Property::method("forEach", 1, for_each),
        Property::method("keys", 0, |cx, args| {
            iterator::of_map(cx, args, "Map.prototype.keys", Yields::Keys)
        }),
        Property::getter("size", |cx, args| {
            let map = this_map(cx, args, "get Map.prototype.size")?;
            Ok(cx.value(ordered::size(cx.raw(map))))
        }),
        Property::method("values", 0, |cx, args| {
            iterator::of_map(cx, args, "Map.prototype.values", Yields::Values)
        }),
        Property::method("getOrInsert", 2, get_or_insert),
        Property::method("getOrInsertComputed", 2, get_or_insert_computed),
        Property::to_string_tag("Map"),
        Property::object("", &ENTRIES).at(WellKnown::Iterator),
    ],
);

static SET: Template = Template::function(
    Native::new("set", 2, |cx, args| {
        let map = this_map(cx, args, "Map.prototype.set")?;
        ordered::insert(cx, map, args.get(0), args.get(1)).map(|()| args.this())
    }),
    &FUNCTION_PROTOTYPE,
    &[],
);

static ENTRIES: Template = Template::function(
    Native::new("entries", 0, |cx, args| {
        iterator::of_map(cx, args, "Map.prototype.entries", Yields::Entries)
    }),
    &FUNCTION_PROTOTYPE,
    &[],
);

#[inline]
fn this_map<'s>(cx: &mut Cx<'_>, args: Args<'s>, method: &str) -> Result<Local<'s, JsMap>> {
    receiver(cx, args.this(), method)
}

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let new_target = require_new(cx, args, "Map")?;
    let map = cx.create_from_constructor::<JsMap>(new_target, &MAP_PROTOTYPE)?;
    if !args.get(0).is_nullish() {
        let adder = adder(cx, map.upcast(), "set")?;
        let is_built_in = cx.is_intrinsic(adder, &SET);
        let iterator = cx.get_iterator(args.get(0))?;
        cx.iterate(iterator, |cx, item| match read_entry(cx, item)? {
            [key, value] if is_built_in => ordered::insert(cx, map, key, value),
            entry => cx.call(adder, map, &entry).map(drop),
        })?;
    }
    Ok(map.upcast())
}

fn group_by<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [items, callback] = args.take();
    if items.is_nullish() {
        return Err(cx.type_error("Map.groupBy called on null or undefined"));
    }
    let callback = cx.require_callable(callback)?;
    let groups = cx.create::<JsMap>(&MAP_PROTOTYPE)?;
    let iterator = cx.get_iterator(items)?;
    let mut index = 0u64;
    cx.iterate(iterator, |cx, value| {
        let key = cx.call(callback, Undefined, &[value, cx.value(index)])?;
        index += 1;
        if let Some(group) = ordered::get(cx, groups, key)? {
            let group = group.expect::<JsArray>();
            let length = cx.length_of_array_like(group.upcast())?;
            return cx.create_data_property_or_throw(group, length, value);
        }
        let group = cx.new_array(&[value])?;
        ordered::insert(cx, groups, key, group.upcast())
    })?;
    Ok(groups.upcast())
}

fn for_each<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let map = this_map(cx, args, "Map.prototype.forEach")?;
    let callback = cx.require_callable(args.get(0))?;
    ordered::all(cx, map, |cx, key, value| {
        cx.call(callback, args.get(1), &[value, key, args.this()]).map(|_| true)
    })?;
    Ok(cx.undefined())
}

fn get_or_insert<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let map = this_map(cx, args, "Map.prototype.getOrInsert")?;
    let [key, value] = args.take();
    match ordered::get(cx, map, key)? {
        Some(present) => Ok(present),
        None => ordered::insert(cx, map, key, value).map(|()| value),
    }
}

fn get_or_insert_computed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let map = this_map(cx, args, "Map.prototype.getOrInsertComputed")?;
    let callback = cx.require_callable(args.get(1))?;
    let key = key::canonicalize(cx, args.get(0))?;
    if let Some(present) = ordered::get(cx, map, key)? {
        return Ok(present);
    }
    let value = cx.call(callback, Undefined, &[key])?;
    ordered::insert(cx, map, key, value).map(|()| value)
}
