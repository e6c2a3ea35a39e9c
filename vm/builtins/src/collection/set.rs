//! `Set`

use caroni_runtime::*;

use super::iterator::{self, Yields};
use super::{adder, ordered, receiver, require_new, set_algebra};
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

pub(super) static SET: Template = Template::function(
    Native::constructor("Set", 0, construct),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&SET_PROTOTYPE), Property::species()],
);

pub static SET_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &SET),
        Property::method("has", 1, |cx, args| {
            let set = this_set(cx, args, "Set.prototype.has")?;
            ordered::has(cx, set, args.get(0)).map(|found| cx.value(found))
        }),
        Property::object("add", &ADD),
        Property::method("delete", 1, |cx, args| {
            let set = this_set(cx, args, "Set.prototype.delete")?;
            ordered::remove(cx, set, args.get(0)).map(|found| cx.value(found))
        }),
        Property::method("clear", 0, |cx, args| {
            let set = this_set(cx, args, "Set.prototype.clear")?;
            ordered::clear(cx, set).map(|()| cx.undefined())
        }),
        Property::method("entries", 0, |cx, args| {
            iterator::of_set(cx, args, "Set.prototype.entries", Yields::Entries)
        }),
        Property::method("forEach", 1, for_each),
        Property::getter("size", |cx, args| {
            let set = this_set(cx, args, "get Set.prototype.size")?;
            Ok(cx.value(ordered::size(cx.raw(set))))
        }),
        Property::object("values", &VALUES),
        Property::object("keys", &VALUES),
        Property::include(set_algebra::METHODS),
        Property::to_string_tag("Set"),
        Property::object("", &VALUES).at(WellKnown::Iterator),
    ],
);

static ADD: Template = Template::function(
    Native::new("add", 1, |cx, args| {
        let set = this_set(cx, args, "Set.prototype.add")?;
        add(cx, set, args.get(0)).map(|()| args.this())
    }),
    &FUNCTION_PROTOTYPE,
    &[],
);

static VALUES: Template = Template::function(
    Native::new("values", 0, |cx, args| {
        iterator::of_set(cx, args, "Set.prototype.values", Yields::Values)
    }),
    &FUNCTION_PROTOTYPE,
    &[],
);

#[inline]
fn this_set<'s>(cx: &mut Cx<'_>, args: Args<'s>, method: &str) -> Result<Local<'s, JsSet>> {
    receiver(cx, args.this(), method)
}

pub(super) fn add<'s>(cx: &mut Cx<'s>, set: Local<'_, JsSet>, value: Local<'s>) -> Result<()> {
    ordered::insert(cx, set, value, value)
}

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let new_target = require_new(cx, args, "Set")?;
    let set = cx.create_from_constructor::<JsSet>(new_target, &SET_PROTOTYPE)?;
    if !args.get(0).is_nullish() {
        let adder = adder(cx, set.upcast(), "add")?;
        let is_built_in = cx.is_intrinsic(adder, &ADD);
        let iterator = cx.get_iterator(args.get(0))?;
        cx.iterate(iterator, |cx, value| match is_built_in {
            true => add(cx, set, value),
            false => cx.call(adder, set, &[value]).map(drop),
        })?;
    }
    Ok(set.upcast())
}

fn for_each<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let set = this_set(cx, args, "Set.prototype.forEach")?;
    let callback = cx.require_callable(args.get(0))?;
    ordered::all(cx, set, |cx, value, _| {
        cx.call(callback, args.get(1), &[value, value, args.this()]).map(|_| true)
    })?;
    Ok(cx.undefined())
}
