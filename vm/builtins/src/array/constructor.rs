//! The `Array` constructor, its functions, and the choice of a result's constructor.

use caroni_runtime::*;

use super::array_like::{ArrayLike, define_element, each, set_length};
use super::{ARRAY, ARRAY_PROTOTYPE};

pub(super) fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    // `Array.prototype` cannot be replaced, so only another constructor needs to be asked.
    let subclass = args.new_target().filter(|&target| target != args.callee());
    let prototype =
        subclass.map(|it| cx.prototype_from_constructor(it, &ARRAY_PROTOTYPE)).transpose()?;
    if let Some(length) = args.get(0).as_number().filter(|_| args.len() == 1) {
        if f64::from(length as u32) != length {
            return Err(cx.range_error("Invalid array length"));
        }
        return cx.array_create(length as u64, prototype).map(Handle::upcast);
    }
    let array = cx.array_create(0, prototype)?;
    array.splice(cx, 0..0, args)?;
    Ok(array.upcast())
}

pub(super) fn is_array<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    cx.is_array(args.get(0)).map(|answer| cx.value(answer))
}

pub(super) fn from<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [items, mapper, this_arg] = args.take();
    let mapper = (!mapper.is_undefined()).then(|| cx.require_callable(mapper)).transpose()?;
    let add = |cx: &mut Cx<'_>, array: Local<'_, JsObject>, k: u64, value: Local<'_>| {
        let mapped = mapper.map(|it| cx.call(it, this_arg, &[value, cx.value(k)])).transpose()?;
        define_element(cx, array, k, mapped.unwrap_or(value))
    };
    if items.is_nullish() {
        return Err(cx.type_error(format_args!("{items} is not iterable")));
    }
    let (array, length) = if let Some(method) = cx.get_method(items, WellKnown::Iterator)? {
        let (array, mut count) = (construct_or_create(cx, args.this(), None)?, 0);
        let iterator = cx.get_iterator_from_method(items, method)?;
        cx.iterate(iterator, |cx, value| add(cx, array, count, value).map(|()| count += 1))?;
        (array, count)
    } else {
        let items = cx.to_object(items).and_then(|object| ArrayLike::of(cx, object))?;
        let array = construct_or_create(cx, args.this(), Some(items.length))?;
        each(cx, 0..items.length, |cx, k| items.get(cx, k).and_then(|it| add(cx, array, k, it)))?;
        (array, items.length)
    };
    set_length(cx, array, length).map(|()| array.upcast())
}

pub(super) fn of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let length = args.len() as u64;
    let array = construct_or_create(cx, args.this(), Some(length))?;
    each(cx, 0..length, |cx, k| define_element(cx, array, k, args.get(k as usize)))?;
    set_length(cx, array, length).map(|()| array.upcast())
}

/// An instance of `constructor` or, if that is none, an array.
fn construct_or_create<'s>(
    cx: &mut Cx<'s>,
    constructor: Local<'_>,
    length: Option<u64>,
) -> Result<Local<'s, JsObject>> {
    if constructor.is_constructor() && !cx.is_intrinsic(constructor, &ARRAY) {
        return cx.construct(constructor, length.map(|length| cx.value(length)).as_slice(), None);
    }
    cx.array_create(length.unwrap_or(0), None).map(Handle::upcast)
}

/// The array, if it is dense and what is derived from it is a plain array.
#[inline]
pub(super) fn as_plain<'a>(cx: &Cx<'_>, array: ArrayLike<'a>) -> Option<Local<'a, JsArray>> {
    array.dense().filter(|_| cx.has_default_species(array.object, &ARRAY))
}

/// ArraySpeciesCreate
pub(super) fn array_species_create<'s>(
    cx: &mut Cx<'s>,
    original: Local<'_, JsObject>,
    length: u64,
) -> Result<Local<'s, JsObject>> {
    match species(cx, original)? {
        None => cx.array_create(length, None).map(Handle::upcast),
        Some(species) if species.is_constructor() => {
            cx.construct(species, &[cx.value(length)], None)
        }
        Some(_) => Err(cx.type_error("object.constructor[Symbol.species] is not a constructor")),
    }
}

fn species<'s>(cx: &mut Cx<'s>, original: Local<'_, JsObject>) -> Result<Option<Local<'s>>> {
    if !cx.is_array(original.upcast())? || cx.has_default_species(original, &ARRAY) {
        return Ok(None);
    }
    let constructor = cx.get(original, Name::Constructor)?;
    let Some(object) = constructor.cast::<JsObject>() else {
        return Ok(Some(constructor).filter(|it| !it.is_undefined()));
    };
    if constructor.is_constructor() {
        let realm = cx.function_realm(object)?;
        if realm != cx.realm() && cx.in_realm(realm, |cx| Ok(cx.is_intrinsic(object, &ARRAY)))? {
            return Ok(None);
        }
    }
    Ok(Some(cx.get(object, WellKnown::Species)?).filter(|it| !it.is_nullish()))
}
