//! The methods of arrays and typed arrays that show each element to a callback.

use caroni_runtime::*;

use super::array_like::{ArrayLike, Family, each, index_or_minus_one, position};

/// A callback with its `thisArg`, and the array that it is shown.
#[derive(Clone, Copy)]
pub(crate) struct Callback<'s> {
    function: Local<'s, JsObject>,
    this: Local<'s>,
    array: Local<'s>,
}

impl<'a> Callback<'a> {
    /// Checks the receiver, and then the callback.
    #[inline]
    pub(crate) fn with_this<F: Family>(
        cx: &mut Cx<'a>,
        args: Args<'a>,
    ) -> Result<(ArrayLike<'a>, Self)> {
        let array = F::this(cx, args)?;
        let function = cx.require_callable(args.get(0))?;
        Ok((array, Self { function, this: args.get(1), array: array.value() }))
    }

    #[inline]
    pub(crate) fn call<'s>(self, cx: &mut Cx<'s>, value: Local<'_>, k: u64) -> Result<Local<'s>> {
        cx.call_with(self.function.upcast(), self.this, &[value, cx.value(k), self.array][..])
    }
}

pub(crate) fn for_each<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, callback) = Callback::with_this::<F>(cx, args)?;
    each(cx, 0..array.length, |cx, k| match F::element(cx, array, k)? {
        Some(value) => callback.call(cx, value, k).map(drop),
        None => Ok(()),
    })?;
    Ok(cx.undefined())
}

pub(crate) fn every<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    any_gives::<F>(cx, args, false).map(|found| cx.value(!found))
}

pub(crate) fn some<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    any_gives::<F>(cx, args, true).map(|found| cx.value(found))
}

fn any_gives<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>, answer: bool) -> Result<bool> {
    let (array, callback) = Callback::with_this::<F>(cx, args)?;
    let found = position(cx, 0..array.length, |cx, k| match F::element(cx, array, k)? {
        Some(value) => Ok(callback.call(cx, value, k)?.to_boolean() == answer),
        None => Ok(false),
    })?;
    Ok(found.is_some())
}

#[derive(Clone, Copy)]
enum Direction {
    Ascending,
    Descending,
}

impl Direction {
    fn indexes(self, length: u64) -> impl Iterator<Item = u64> {
        (0..length).map(move |turn| match self {
            Self::Ascending => turn,
            Self::Descending => length - 1 - turn,
        })
    }
}

pub(crate) fn find<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    find_via_predicate::<F>(cx, args, Direction::Ascending).map(|(_, value)| value)
}

pub(crate) fn find_index<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    find_via_predicate::<F>(cx, args, Direction::Ascending).map(|(index, _)| index)
}

pub(crate) fn find_last<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    find_via_predicate::<F>(cx, args, Direction::Descending).map(|(_, value)| value)
}

pub(crate) fn find_last_index<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    find_via_predicate::<F>(cx, args, Direction::Descending).map(|(index, _)| index)
}

/// FindViaPredicate: the index and the value.
fn find_via_predicate<'s, F: Family>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    direction: Direction,
) -> Result<(Local<'s>, Local<'s>)> {
    let (array, predicate) = Callback::with_this::<F>(cx, args)?;
    let latest = cx.slot(cx.undefined());
    let index = position(cx, direction.indexes(array.length), |cx, k| {
        let value = array.get(cx, k)?;
        latest.set(value);
        Ok(predicate.call(cx, value, k)?.to_boolean())
    })?;
    Ok((index_or_minus_one(cx, index), index.map_or(cx.undefined(), |_| latest.get(cx))))
}

pub(crate) fn reduce<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    fold::<F>(cx, args, Direction::Ascending)
}

pub(crate) fn reduce_right<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    fold::<F>(cx, args, Direction::Descending)
}

fn fold<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>, direction: Direction) -> Result<Local<'s>> {
    let array = F::this(cx, args)?;
    let callback = cx.require_callable(args.get(0))?;
    let (accumulator, mut has_value) = (cx.slot(args.get(1)), args.len() > 1);
    each(cx, direction.indexes(array.length), |cx, k| {
        let Some(mut value) = F::element(cx, array, k)? else { return Ok(()) };
        if std::mem::replace(&mut has_value, true) {
            let arguments = [accumulator.get(cx), value, cx.value(k), array.value()];
            value = cx.call(callback, Undefined, &arguments)?;
        }
        accumulator.set(value);
        Ok(())
    })?;
    if !has_value {
        return Err(cx.type_error("Reduce of empty array with no initial value"));
    }
    Ok(accumulator.get(cx))
}
