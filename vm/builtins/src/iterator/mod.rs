//! `Iterator`, and what all iterators inherit.

mod concat;
mod eager;
mod from;
mod helper;
mod lazy;
mod zip;

use caroni_runtime::*;

use crate::collection::require_new;
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Iterator", &ITERATOR)];

static ITERATOR: Template = Template::function(
    Native::constructor("Iterator", 0, construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&ITERATOR_PROTOTYPE),
        Property::method("from", 1, from::from),
        Property::method("concat", 0, concat::concat),
        Property::method("zip", 1, zip::zip),
        Property::method("zipKeyed", 1, zip::zip_keyed),
    ],
);

pub static ITERATOR_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::accessor(
            "constructor",
            |cx, _| cx.intrinsic(&ITERATOR).map(Handle::upcast),
            |cx, args| set_ignoring_prototype(cx, args, Name::Constructor),
        ),
        Property::include(eager::METHODS),
        Property::include(lazy::METHODS),
        Property::method("", 0, |_, args| Ok(args.this())).at(WellKnown::Iterator),
        Property::method("", 0, dispose).at(WellKnown::Dispose),
        Property::accessor(
            "",
            |cx, _| cx.intern_str("Iterator").map(Handle::upcast),
            |cx, args| set_ignoring_prototype(cx, args, WellKnown::ToStringTag),
        )
        .at(WellKnown::ToStringTag),
    ],
);

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let new_target = require_new(cx, args, "Iterator")?;
    if new_target == args.callee() {
        return Err(cx.type_error("Abstract class Iterator not directly constructable"));
    }
    Ok(cx.create_from_constructor::<PlainObject>(new_target, &ITERATOR_PROTOTYPE)?.upcast())
}

/// SetterThatIgnoresPrototypeProperties
fn set_ignoring_prototype<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    key: impl ToKey,
) -> Result<Local<'s>> {
    let key = key.to_key(cx)?;
    let this = require_object(cx, args.this(), "A setter of Iterator.prototype")?;
    if cx.is_intrinsic(this, &ITERATOR_PROTOTYPE) {
        return Err(cx.type_error(format_args!(
            "Cannot assign to read only property '{key}' of object '[object Iterator]'"
        )));
    } else if cx.has_own_property(this, key)? {
        cx.set(this, key, args.get(0))?;
    } else {
        cx.create_data_property_or_throw(this, key, args.get(0))?;
    }
    Ok(cx.undefined())
}

fn dispose<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if let Some(method) = cx.get_method(args.this(), Name::Return)? {
        cx.call(method, args.this(), &[])?;
    }
    Ok(cx.undefined())
}

fn require_object<'s>(
    cx: &mut Cx<'_>,
    value: Local<'s>,
    method: &str,
) -> Result<Local<'s, JsObject>> {
    value.cast().ok_or_else(|| cx.type_error(format_args!("{method} called on non-object")))
}

/// How each method of the prototype begins: it checks its receiver, then its arguments, closing the
/// receiver if `validate` throws, and only then reads `next`.
fn begin<'s, T>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: &str,
    validate: impl FnOnce(&mut Cx<'s>) -> Result<T>,
) -> Result<(IteratorRecord<'s>, T)> {
    let iterator = require_object(cx, args.this(), method)?;
    let validated = validate(cx);
    let validated = cx.close_iterator_on_error(args.this(), validated)?;
    Ok((cx.get_iterator_direct(iterator)?, validated))
}

/// As [`begin`], for a method whose first argument is a function.
fn begin_with_callback<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: &str,
) -> Result<(IteratorRecord<'s>, Local<'s, JsObject>)> {
    begin(cx, args, method, |cx| cx.require_callable(args.get(0)))
}

/// The integer part of a number of values to take or skip, which may be infinite.
fn require_count(cx: &mut Cx<'_>, number: f64) -> Result<f64> {
    let count = number.trunc() + 0.0;
    if (0.0..=MAX_SAFE_INTEGER).contains(&count) || count == f64::INFINITY {
        return Ok(count);
    }
    let shown = cx.value(number);
    Err(cx.range_error(format_args!("{shown} must be positive and a safe integer")))
}

/// The index of `value` among `choices`. For `undefined` it is 0.
fn choose(cx: &mut Cx<'_>, value: Local<'_>, option: &str, choices: &[&str]) -> Result<usize> {
    if value.is_undefined() {
        return Ok(0);
    }
    for (index, choice) in choices.iter().enumerate() {
        let choice = cx.intern_str(choice)?;
        if cx.strict_equals(value, choice.as_value())? {
            return Ok(index);
        }
    }
    Err(cx.type_error(format_args!("{option} must be one of {choices:?}, not {}", value.quoted())))
}

/// GetIteratorFlattenable, once primitives have been dealt with.
fn get_iterator_flattenable<'s>(cx: &mut Cx<'s>, value: Local<'_>) -> Result<IteratorRecord<'s>> {
    match cx.get_method(value, WellKnown::Iterator)? {
        Some(method) => cx.get_iterator_from_method(value, method),
        None => match value.cast() {
            Some(iterator) => cx.get_iterator_direct(iterator),
            None => Err(cx.type_error(format_args!("{} is not iterable", value.quoted()))),
        },
    }
}

/// IteratorStep, which does not read the value: whether there was one.
fn skip_value(cx: &mut Cx<'_>, record: IteratorRecord<'_>) -> Result<bool> {
    let result = cx.call(record.next, record.iterator, &[])?;
    let result = cx.require_iterator_result(result)?;
    Ok(!cx.get(result, Name::Done)?.to_boolean())
}

/// A `next` method: the outcome of `step` on the receiver, as an iterator result.
#[inline]
pub(crate) fn result_of_step<'s>(cx: &mut Cx<'s>, args: Args<'s>, step: Step) -> Result<Local<'s>> {
    let value = step(cx, args.this())?;
    Ok(cx.new_iterator_result(value.unwrap_or(cx.undefined()), value.is_none())?.upcast())
}

/// Shows each remaining value to `body`, in a scope of its own, until it gives a result or throws.
/// Either closes the iterator.
pub(crate) fn find_map<'s>(
    cx: &mut Cx<'s>,
    record: IteratorRecord<'_>,
    mut body: impl for<'i> FnMut(&mut Cx<'i>, Local<'i>) -> Result<Option<Local<'i>>>,
) -> Result<Option<Local<'s>>> {
    let result = cx.slot(cx.undefined());
    loop {
        let is_found = cx.scope(|cx, _| {
            cx.poll()?;
            let Some(value) = cx.iterator_step_value(record)? else { return Ok(None) };
            let found = body(cx, value);
            let found = cx.close_iterator_on_error(record.iterator, found)?;
            Ok(Some(found.map(|found| result.set(found)).is_some()))
        })?;
        match is_found {
            None => return Ok(None),
            Some(true) => return cx.iterator_close(record.iterator).map(|()| Some(result.get(cx))),
            Some(false) => {}
        }
    }
}
