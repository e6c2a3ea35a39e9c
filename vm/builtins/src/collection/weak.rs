//! `WeakMap` and `WeakSet`

use caroni_runtime::*;

use super::{adder, read_entry, receiver, require_new, weak_table};
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

pub(super) static WEAK_MAP: Template = Template::function(
    Native::constructor("WeakMap", 0, construct_map),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&WEAK_MAP_PROTOTYPE)],
);

static WEAK_MAP_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &WEAK_MAP),
        Property::method("delete", 1, |cx, args| {
            let map = receiver::<JsWeakMap>(cx, args.this(), "WeakMap.prototype.delete")?;
            let table = weak_table::remove(cx, map.table(cx), args.get(0))?;
            Ok(cx.value(table.inspect(|&table| map.set_table(table)).is_some()))
        }),
        Property::method("get", 1, |cx, args| {
            let map = receiver(cx, args.this(), "WeakMap.prototype.get")?;
            Ok(get(cx, map, args.get(0)).unwrap_or(cx.undefined()))
        }),
        Property::method("set", 2, |cx, args| {
            let map = receiver(cx, args.this(), "WeakMap.prototype.set")?;
            let key = require_key(cx, args.get(0))?;
            set(cx, map, key, args.get(1)).map(|_| args.this())
        }),
        Property::method("has", 1, |cx, args| {
            let map = receiver(cx, args.this(), "WeakMap.prototype.has")?;
            Ok(cx.value(get(cx, map, args.get(0)).is_some()))
        }),
        Property::method("getOrInsert", 2, |cx, args| {
            let map = receiver(cx, args.this(), "WeakMap.prototype.getOrInsert")?;
            let key = require_key(cx, args.get(0))?;
            get(cx, map, key).map_or_else(|| set(cx, map, key, args.get(1)), Ok)
        }),
        Property::method("getOrInsertComputed", 2, get_or_insert_computed),
        Property::to_string_tag("WeakMap"),
    ],
);

pub(super) static WEAK_SET: Template = Template::function(
    Native::constructor("WeakSet", 0, construct_set),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&WEAK_SET_PROTOTYPE)],
);

static WEAK_SET_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &WEAK_SET),
        Property::method("delete", 1, |cx, args| {
            let set = receiver::<JsWeakSet>(cx, args.this(), "WeakSet.prototype.delete")?;
            let table = weak_table::remove(cx, set.table(cx), args.get(0))?;
            Ok(cx.value(table.inspect(|&table| set.set_table(table)).is_some()))
        }),
        Property::method("has", 1, |cx, args| {
            let set = receiver::<JsWeakSet>(cx, args.this(), "WeakSet.prototype.has")?;
            Ok(cx.value(weak_table::get(cx.raw(set).table(), cx.raw(args.get(0))).is_some()))
        }),
        Property::method("add", 1, add),
        Property::to_string_tag("WeakSet"),
    ],
);

fn construct_map<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let new_target = require_new(cx, args, "WeakMap")?;
    let map = cx.create_from_constructor::<JsWeakMap>(new_target, &WEAK_MAP_PROTOTYPE)?;
    if !args.get(0).is_nullish() {
        let adder = adder(cx, map.upcast(), "set")?;
        let iterator = cx.get_iterator(args.get(0))?;
        cx.iterate(iterator, |cx, item| {
            let entry = read_entry(cx, item)?;
            cx.call(adder, map, &entry).map(drop)
        })?;
    }
    Ok(map.upcast())
}

fn require_key<'s>(cx: &mut Cx<'_>, key: Local<'s>) -> Result<Local<'s>> {
    match weak_table::can_be_held_weakly(key) {
        true => Ok(key),
        false => Err(cx.type_error("Invalid value used as weak map key")),
    }
}

fn get<'s>(cx: &Cx<'s>, map: Local<'_, JsWeakMap>, key: Local<'_>) -> Option<Local<'s>> {
    weak_table::get(cx.raw(map).table(), cx.raw(key)).map(|value| cx.root(value))
}

fn set<'s>(
    cx: &mut Cx<'s>,
    map: Local<'_, JsWeakMap>,
    key: Local<'_>,
    value: Local<'s>,
) -> Result<Local<'s>> {
    map.set_table(weak_table::insert(cx, map.table(cx), key, value)?);
    Ok(value)
}

fn get_or_insert_computed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let map = receiver(cx, args.this(), "WeakMap.prototype.getOrInsertComputed")?;
    let key = require_key(cx, args.get(0))?;
    let callback = cx.require_callable(args.get(1))?;
    if let Some(value) = get(cx, map, key) {
        return Ok(value);
    }
    let value = cx.call(callback, Undefined, &[key])?;
    set(cx, map, key, value)
}

fn construct_set<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let new_target = require_new(cx, args, "WeakSet")?;
    let set = cx.create_from_constructor::<JsWeakSet>(new_target, &WEAK_SET_PROTOTYPE)?;
    if !args.get(0).is_nullish() {
        let adder = adder(cx, set.upcast(), "add")?;
        let iterator = cx.get_iterator(args.get(0))?;
        cx.iterate(iterator, |cx, value| cx.call(adder, set, &[value]).map(drop))?;
    }
    Ok(set.upcast())
}

fn add<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let set = receiver::<JsWeakSet>(cx, args.this(), "WeakSet.prototype.add")?;
    if !weak_table::can_be_held_weakly(args.get(0)) {
        return Err(cx.type_error("Invalid value used in weak set"));
    }
    set.set_table(weak_table::insert(cx, set.table(cx), args.get(0), cx.undefined())?);
    Ok(args.this())
}
