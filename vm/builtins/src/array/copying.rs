//! The methods that make a new array from an old one.

use std::ops::Range;

use caroni_runtime::*;

use super::array_like::{
    ArrayLike, Family, Generic, check_length, define_element, each, relative_range, set_length,
};
use super::constructor::{array_species_create, as_plain};
use super::mutating::spliced_range;
use super::visiting::Callback;

pub(super) fn slice<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = Generic::this(cx, args)?;
    let range = relative_range(cx, args.get(0), args.get(1), array.length)?;
    species_slice(cx, array, range)
}

/// An array of the same species, with the elements and holes of a range.
pub(super) fn species_slice<'s>(
    cx: &mut Cx<'s>,
    array: ArrayLike<'_>,
    range: Range<u64>,
) -> Result<Local<'s>> {
    if let Some(plain) = as_plain(cx, array) {
        return plain.slice(cx, range.start as usize..range.end as usize).map(Handle::upcast);
    }
    let count = range.end - range.start;
    let result = array_species_create(cx, array.object, count)?;
    copy_present(cx, result, 0, array, range)?;
    set_length(cx, result, count).map(|()| result.upcast())
}

/// Defines the elements that `source` has in a range on `target`, from `to` on.
fn copy_present(
    cx: &mut Cx<'_>,
    target: Local<'_, JsObject>,
    to: u64,
    source: ArrayLike<'_>,
    range: Range<u64>,
) -> Result<()> {
    each(cx, range.clone(), |cx, k| match source.try_get(cx, k)? {
        Some(value) => define_element(cx, target, to + k - range.start, value),
        None => Ok(()),
    })
}

pub(super) fn concat<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = Generic::this_object(cx, args)?;
    let result = array_species_create(cx, object, 0)?;
    let items = std::iter::once(object.upcast()).chain(args.iter());
    if let Some(dense) = result.as_dense_array() {
        let size = |item: Local<'_>| item.as_dense_array().map_or(1, |it| it.length() as usize);
        dense.reserve(cx, items.clone().map(size).sum())?;
    }
    let mut length = 0;
    for item in items {
        length = cx.scope(|cx, _| append(cx, ArrayLike { object: result, length }, item))?;
    }
    set_length(cx, result, length).map(|()| result.upcast())
}

/// Adds an argument of `concat` to its result so far, and gives the new length.
fn append(cx: &mut Cx<'_>, result: ArrayLike<'_>, item: Local<'_>) -> Result<u64> {
    if !is_concat_spreadable(cx, item)? {
        let length = check_length(cx, result.length + 1)?;
        return define_element(cx, result.object, result.length, item).map(|()| length);
    }
    let source = ArrayLike::of(cx, item.expect())?;
    let length = check_length(cx, result.length + source.length)?;
    match result.dense().zip(source.dense()) {
        Some((to, from)) => {
            to.copy_elements(cx, result.length as usize, from, 0, source.length as usize)?
        }
        None => copy_present(cx, result.object, result.length, source, 0..source.length)?,
    }
    Ok(length)
}

/// IsConcatSpreadable
fn is_concat_spreadable(cx: &mut Cx<'_>, value: Local<'_>) -> Result<bool> {
    let Some(object) = value.cast::<JsObject>() else { return Ok(false) };
    match cx.get(object, WellKnown::IsConcatSpreadable)? {
        spreadable if spreadable.is_undefined() => cx.is_array(value),
        spreadable => Ok(spreadable.to_boolean()),
    }
}

pub(super) fn map<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, callback) = Callback::with_this::<Generic>(cx, args)?;
    let result = array_species_create(cx, array.object, array.length)?;
    each(cx, 0..array.length, |cx, k| {
        let Some(value) = array.try_get(cx, k)? else { return Ok(()) };
        let mapped = callback.call(cx, value, k)?;
        define_element(cx, result, k, mapped)
    })?;
    Ok(result.upcast())
}

pub(super) fn filter<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, callback) = Callback::with_this::<Generic>(cx, args)?;
    let (result, mut to) = (array_species_create(cx, array.object, 0)?, 0);
    each(cx, 0..array.length, |cx, k| {
        if let Some(value) = array.try_get(cx, k)?
            && callback.call(cx, value, k)?.to_boolean()
        {
            define_element(cx, result, to, value)?;
            to += 1;
        }
        Ok(())
    })?;
    Ok(result.upcast())
}

pub(super) fn flat<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, depth) = (Generic::this(cx, args)?, args.get(0));
    let depth = if depth.is_undefined() { 1 } else { cx.to_integer_or_infinity(depth)? as u64 };
    let mut result = ArrayLike { object: array_species_create(cx, array.object, 0)?, length: 0 };
    flatten_into_array(cx, &mut result, array, depth, None).map(|()| result.value())
}

pub(super) fn flat_map<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, mapper) = Callback::with_this::<Generic>(cx, args)?;
    let mut result = ArrayLike { object: array_species_create(cx, array.object, 0)?, length: 0 };
    flatten_into_array(cx, &mut result, array, 1, Some(mapper)).map(|()| result.value())
}

/// FlattenIntoArray
fn flatten_into_array(
    cx: &mut Cx<'_>,
    target: &mut ArrayLike<'_>,
    source: ArrayLike<'_>,
    depth: u64,
    mapper: Option<Callback<'_>>,
) -> Result<()> {
    cx.check_stack()?;
    each(cx, 0..source.length, |cx, k| {
        let Some(element) = source.try_get(cx, k)? else { return Ok(()) };
        let element = mapper.map_or(Ok(element), |mapper| mapper.call(cx, element, k))?;
        if depth > 0 && cx.is_array(element)? {
            let inner = ArrayLike::of(cx, element.expect())?;
            return flatten_into_array(cx, target, inner, depth - 1, None);
        }
        target.length = check_length(cx, target.length + 1)?;
        define_element(cx, target.object, target.length - 1, element)
    })
}

pub(super) fn to_reversed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = Generic::this(cx, args)?;
    tabulate(cx, array.length, |cx, k| array.get(cx, array.length - 1 - k))
}

pub(super) fn to_spliced<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, items) = (Generic::this(cx, args)?, args.skip(2));
    let (range, length) = spliced_range(cx, array, args)?;
    tabulate(cx, length, |cx, k| match k.checked_sub(range.start) {
        None => array.get(cx, k),
        Some(offset) => match items.try_get(offset as usize) {
            Some(item) => Ok(cx.root(item)),
            None => array.get(cx, range.end + offset - items.len() as u64),
        },
    })
}

pub(super) fn with<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, [index, value]) = (Generic::this(cx, args)?, args.take());
    let relative = cx.to_integer_or_infinity(index)?;
    let Some(index) = array.absolute_index(relative).filter(|&k| k < array.length) else {
        return Err(cx.range_error(format_args!("Invalid index : {}", cx.value(relative))));
    };
    tabulate(
        cx,
        array.length,
        |cx, k| if k == index { Ok(cx.root(value)) } else { array.get(cx, k) },
    )
}

/// A plain array of the values that `element` gives.
fn tabulate<'s>(
    cx: &mut Cx<'s>,
    length: u64,
    element: impl for<'i> Fn(&mut Cx<'i>, u64) -> Result<Local<'i>>,
) -> Result<Local<'s>> {
    let result = cx.array_create(length, None)?.upcast();
    each(cx, 0..length, |cx, k| element(cx, k).and_then(|it| define_element(cx, result, k, it)))?;
    Ok(result.upcast())
}
