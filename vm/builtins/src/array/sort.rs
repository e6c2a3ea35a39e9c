//! Sorting: a stable merge sort, all of whose scratch space is in the heap.

use std::ops::Range;

use caroni_runtime::*;

use super::array_like::{ArrayLike, Family, Generic, define_element, each};

/// A range up to this long is sorted by insertion.
const MAX_INSERTION: usize = 16;

pub(super) fn sort<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let comparator = comparator(cx, args.get(0))?;
    let array = Generic::this(cx, args)?;
    let sorted = sort_indexed_properties(cx, array, comparator, true)?;
    let count = sorted.len() as u64;
    each(cx, 0..count, |cx, k| array.set(cx, k, sorted.get(cx, k as usize)))?;
    each(cx, count..array.length, |cx, k| array.put(cx, k, None))?;
    Ok(array.value())
}

pub(super) fn to_sorted<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let comparator = comparator(cx, args.get(0))?;
    let array = Generic::this(cx, args)?;
    let result = cx.array_create(array.length, None)?.upcast();
    let sorted = sort_indexed_properties(cx, array, comparator, false)?;
    each(cx, 0..array.length, |cx, k| define_element(cx, result, k, sorted.get(cx, k as usize)))?;
    Ok(result.upcast())
}

/// Checks the argument of a sorting method.
pub(crate) fn comparator<'a>(cx: &mut Cx<'_>, value: Local<'a>) -> Result<Option<Local<'a>>> {
    if value.is_undefined() || value.is_callable() {
        return Ok(Some(value).filter(|value| value.is_callable()));
    }
    Err(cx.type_error(format_args!(
        "The comparison function must be either a function or undefined: {value}"
    )))
}

/// SortIndexedProperties, in the order of CompareArrayElements.
pub(crate) fn sort_indexed_properties<'s>(
    cx: &mut Cx<'s>,
    array: ArrayLike<'_>,
    comparator: Option<Local<'_>>,
    skip_holes: bool,
) -> Result<Local<'s, List>> {
    let list = cx.new_list_with_capacity(array.dense().map_or(0, |it| it.length() as usize))?;
    let mut undefined_count = 0;
    each(cx, 0..array.length, |cx, k| {
        match if skip_holes { array.try_get(cx, k)? } else { Some(array.get(cx, k)?) } {
            Some(value) if value.is_undefined() => undefined_count += 1,
            Some(value) => list.push(cx, value)?,
            None => {}
        }
        Ok(())
    })?;
    if let Some(items) = list.items(cx) {
        let scratch_length = if list.len() > MAX_INSERTION { list.len() / 2 } else { 0 };
        let scratch = cx.allocate_array(scratch_length)?;
        Sorter { items, scratch, comparator }.sort(cx, 0..list.len())?;
    }
    each(cx, 0..undefined_count, |cx, _| list.push(cx, Undefined))?;
    Ok(list)
}

/// Whatever the comparator answers, the items end up as a permutation of what they were.
struct Sorter<'s> {
    items: Local<'s, FixedArray>,
    scratch: Local<'s, FixedArray>,
    comparator: Option<Local<'s>>,
}

impl Sorter<'_> {
    /// It recurses only as deep as the logarithm of the length.
    fn sort(&self, cx: &mut Cx<'_>, range: Range<usize>) -> Result<()> {
        if range.len() <= MAX_INSERTION {
            return self.insertion_sort(cx, range);
        }
        let middle = range.start + range.len() / 2;
        self.sort(cx, range.start..middle)?;
        self.sort(cx, middle..range.end)?;
        if self.precedes(cx, middle, self.items, middle - 1)? {
            self.merge(cx, range, middle)?;
        }
        Ok(())
    }

    /// Passes over what is in order already, and places each other item by binary search.
    fn insertion_sort(&self, cx: &mut Cx<'_>, range: Range<usize>) -> Result<()> {
        let mut sorted_end = range.start + 1;
        while sorted_end < range.end
            && !self.precedes(cx, sorted_end, self.items, sorted_end - 1)?
        {
            sorted_end += 1;
        }
        for next in sorted_end..range.end {
            let (mut low, mut high) = (range.start, next);
            while low < high {
                let middle = low.midpoint(high);
                if self.precedes(cx, next, self.items, middle)? {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
            let items = cx.raw(self.items);
            let item = items.at(next);
            items.copy_slots(low + 1, items, low, next - low);
            items.set_at(low, item);
        }
        Ok(())
    }

    fn merge(&self, cx: &mut Cx<'_>, range: Range<usize>, middle: usize) -> Result<()> {
        let left_count = middle - range.start;
        self.scratch.copy_slots(0, self.items, range.start, left_count);
        let (mut left, mut right, mut to) = (0, middle, range.start);
        while left < left_count && right < range.end {
            let (source, from) = if self.precedes(cx, right, self.scratch, left)? {
                (self.items, &mut right)
            } else {
                (self.scratch, &mut left)
            };
            self.items.set_at(to, cx.raw(source).at(*from));
            *from += 1;
            to += 1;
        }
        self.items.copy_slots(to, self.scratch, left, left_count - left);
        Ok(())
    }

    /// Whether the item at `later` must come before the one at `earlier` in `others`.
    fn precedes(
        &self,
        cx: &mut Cx<'_>,
        later: usize,
        others: Local<'_, FixedArray>,
        earlier: usize,
    ) -> Result<bool> {
        cx.scope(|cx, _| {
            let (x, y) = (self.items.at(cx, later), others.at(cx, earlier));
            let Some(comparator) = self.comparator else { return precedes_as_text(cx, x, y) };
            let order = cx.call_with(comparator, cx.undefined(), &[x, y][..])?;
            Ok(cx.to_number(order)? < 0.0)
        })
    }
}

fn precedes_as_text(cx: &mut Cx<'_>, x: Local<'_>, y: Local<'_>) -> Result<bool> {
    cx.poll()?;
    if let Some((x, y)) = x.as_smi().zip(y.as_smi()) {
        return Ok(itoa::Buffer::new().format(x) < itoa::Buffer::new().format(y));
    }
    let (x, y) = (cx.to_flat_string(x)?, cx.to_flat_string(y)?);
    Ok(x.chars(cx) < y.chars(cx))
}
