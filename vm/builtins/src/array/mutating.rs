//! The methods that change an array in place.

use std::ops::Range;

use caroni_runtime::*;

use super::array_like::{
    ArrayLike, Family, Generic, check_length, each, relative_range, set_length,
};
use super::copying::species_slice;

pub(super) fn push<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if let Some(array) = args.this().as_dense_array() {
        args.iter().try_for_each(|item| array.push(cx, item))?;
        return Ok(cx.value(array.length()));
    }
    let array = Generic::this(cx, args)?;
    replace(cx, array, array.length..array.length, args).map(|length| cx.value(length))
}

pub(super) fn pop<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if let Some(array) = args.this().as_dense_array() {
        return array.pop(cx);
    }
    let array = Generic::this(cx, args)?;
    remove_one(cx, array, array.length.saturating_sub(1), args)
}

pub(super) fn shift<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = Generic::this(cx, args)?;
    remove_one(cx, array, 0, args)
}

pub(super) fn unshift<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = Generic::this(cx, args)?;
    replace(cx, array, 0..0, args).map(|length| cx.value(length))
}

pub(super) fn splice<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = Generic::this(cx, args)?;
    let (range, _) = spliced_range(cx, array, args)?;
    let removed = species_slice(cx, array, range.clone())?;
    replace(cx, array, range, args.skip(2)).map(|_| removed)
}

/// The range that the arguments of `splice` remove, and the length that results.
pub(super) fn spliced_range(
    cx: &mut Cx<'_>,
    array: ArrayLike<'_>,
    args: Args<'_>,
) -> Result<(Range<u64>, u64)> {
    let start = cx.to_relative_index(args.get(0), array.length, 0)?;
    let count = match args.len() {
        0 => 0,
        1 => array.length - start,
        _ => (cx.to_integer_or_infinity(args.get(1))? as u64).min(array.length - start),
    };
    Ok((start..start + count, check_length(cx, array.length - count + args.skip(2).len() as u64)?))
}

/// Takes out the element at `k`, unless the array is empty.
fn remove_one<'s>(
    cx: &mut Cx<'s>,
    array: ArrayLike<'_>,
    k: u64,
    args: Args<'_>,
) -> Result<Local<'s>> {
    if array.length == 0 {
        return set_length(cx, array.object, 0).map(|()| cx.undefined());
    }
    let element = array.get(cx, k)?;
    replace(cx, array, k..k + 1, args.skip(args.len())).map(|_| element)
}

/// Replaces a range with `items`, and gives the new length. These are the last steps of `splice`,
/// of which those of `push`, `pop`, `shift` and `unshift` are special cases.
fn replace(
    cx: &mut Cx<'_>,
    array: ArrayLike<'_>,
    range: Range<u64>,
    items: Args<'_>,
) -> Result<u64> {
    let (rest, moved_to) = (array.length - range.end, range.start + items.len() as u64);
    let length = check_length(cx, moved_to + rest)?;
    let indexes = range.start as usize..range.end as usize;
    if let Some(unchanged) =
        array.object.cast::<JsArray>().filter(|it| u64::from(it.length()) == array.length)
        && unchanged.try_splice_queue(cx, indexes.clone(), items.iter())?
    {
        return Ok(length);
    }
    if let Some(dense) = array.dense() {
        return dense.splice(cx, indexes, items).map(|()| length);
    }
    if moved_to != range.end {
        array.copy(cx, (range.end, moved_to), rest, moved_to > range.end)?;
    }
    each(cx, (length..array.length).rev(), |cx, k| array.put(cx, k, None))?;
    each(cx, range.start..moved_to, |cx, k| {
        array.set(cx, k, items.get((k - range.start) as usize))
    })?;
    set_length(cx, array.object, length).map(|()| length)
}

pub(super) fn reverse<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = Generic::this(cx, args)?;
    match array.dense() {
        Some(dense) => dense.reverse(cx),
        None => each(cx, 0..array.length / 2, |cx, lower| {
            let upper = array.length - 1 - lower;
            let (first, second) = (array.try_get(cx, lower)?, array.try_get(cx, upper)?);
            if first.is_some() || second.is_some() {
                array.put(cx, lower, second)?;
                array.put(cx, upper, first)?;
            }
            Ok(())
        })?,
    }
    Ok(array.value())
}

pub(super) fn fill<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, [value, start, end]) = (Generic::this(cx, args)?, args.take());
    let range = relative_range(cx, start, end, array.length)?;
    match array.dense() {
        Some(dense) => dense.fill(cx, range.start as usize..range.end as usize, value)?,
        None => each(cx, range, |cx, k| array.set(cx, k, value))?,
    }
    Ok(array.value())
}

pub(super) fn copy_within<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, [target, start, end]) = (Generic::this(cx, args)?, args.take());
    let to = cx.to_relative_index(target, array.length, 0)?;
    let Range { start: from, end } = relative_range(cx, start, end, array.length)?;
    let count = (end - from).min(array.length - to);
    match array.dense() {
        Some(dense) => {
            dense.copy_elements(cx, to as usize, dense, from as usize, count as usize)?
        }
        None => array.copy(cx, (from, to), count, from < to && to < from + count)?,
    }
    Ok(array.value())
}
