//! The methods of arrays and typed arrays that look for an element.

use std::ops::Range;

use caroni_runtime::*;

use super::array_like::{ArrayLike, Family, index_or_minus_one, position};

pub(crate) fn at<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = F::this(cx, args)?;
    match array.absolute_index(cx.to_integer_or_infinity(args.get(0))?) {
        Some(k) if k < array.length => array.get(cx, k),
        _ => Ok(cx.undefined()),
    }
}

pub(crate) fn includes<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, wanted) = (F::this(cx, args)?, args.get(0));
    let mut range = forward_range(cx, array, args.get(1))?;
    // Strict equality would miss NaN, and the holes that count as `undefined` here.
    if !wanted.is_undefined() && !wanted.as_number().is_some_and(f64::is_nan) {
        range.start += count_unequal(cx, array, range.clone(), wanted, false);
    }
    let found = position(cx, range, |cx, k| {
        array.get(cx, k).and_then(|element| cx.same_value_zero(element, wanted))
    })?;
    Ok(cx.value(found.is_some()))
}

pub(crate) fn index_of<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, wanted) = (F::this(cx, args)?, args.get(0));
    let mut range = forward_range(cx, array, args.get(1))?;
    range.start += count_unequal(cx, array, range.clone(), wanted, false);
    find_equal(cx, array, range, wanted)
}

pub(crate) fn last_index_of<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, wanted) = (F::this(cx, args)?, args.get(0));
    let mut end = array.length;
    if let Some(from) = args.try_get(1).filter(|_| array.length > 0) {
        let last = array.absolute_index(cx.to_integer_or_infinity(from)?);
        end = last.map_or(0, |last| last.min(array.length - 1) + 1);
    }
    end -= count_unequal(cx, array, 0..end, wanted, true);
    find_equal(cx, array, (0..end).rev(), wanted)
}

/// The indexes from `from` on, which is not converted for an empty array.
fn forward_range(cx: &mut Cx<'_>, array: ArrayLike<'_>, from: Local<'_>) -> Result<Range<u64>> {
    if array.length == 0 {
        return Ok(0..0);
    }
    Ok(cx.to_relative_index(from, array.length, 0)?..array.length)
}

fn find_equal<'s>(
    cx: &mut Cx<'s>,
    array: ArrayLike<'_>,
    indexes: impl Iterator<Item = u64>,
    wanted: Local<'_>,
) -> Result<Local<'s>> {
    let found = position(cx, indexes, |cx, k| {
        array.try_get(cx, k)?.map_or(Ok(false), |element| cx.strict_equals(element, wanted))
    })?;
    Ok(index_or_minus_one(cx, found))
}

/// How many elements at one end of the range can be seen at a glance not to be `wanted`.
fn count_unequal(
    cx: &Cx<'_>,
    array: ArrayLike<'_>,
    range: Range<u64>,
    wanted: Local<'_>,
    from_end: bool,
) -> u64 {
    let (range, wanted) = (range.start as usize..range.end as usize, cx.raw(wanted));
    if let Some((typed, number)) = array.object.cast::<JsTypedArray>().zip(wanted.as_number())
        && range.end <= typed.len()
    {
        return count_while(typed.elements(cx).clamp(range).numbers(), from_end, |&it| {
            it != number
        });
    }
    let Some(dense) = array.dense() else { return 0 };
    let elements = cx.raw(dense).elements(range);
    if wanted.is_number() || wanted.is::<JsString>() || wanted.is::<BigInt>() {
        count_while(elements, from_end, |element| {
            element.is_none_or(|element| element.try_strict_equals(wanted) == Some(false))
        })
    } else {
        count_while(elements, from_end, |&element| element != Some(wanted))
    }
}

fn count_while<T>(
    items: impl DoubleEndedIterator<Item = T>,
    from_end: bool,
    test: impl Fn(&T) -> bool,
) -> u64 {
    (if from_end { items.rev().take_while(test).count() } else { items.take_while(test).count() })
        as u64
}
