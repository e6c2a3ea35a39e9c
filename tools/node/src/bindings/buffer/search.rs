//! Comparing and searching. Both copy a window at a time, so an early answer is a quick one.

use std::cmp::Ordering;
use std::iter::successors;

use caroni_runtime::*;
use memchr::memmem;

use crate::binary::{ALL, Binary, CHUNK, size};

/// The first window of a search. Later ones double, up to [`CHUNK`].
const FIRST_WINDOW: usize = 256;

/// `compare(left, right)` gives -1, 0 or 1.
pub(super) fn compare<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (left, right) = (Binary::new(cx, args.get(0))?, Binary::new(cx, args.get(1))?);
    let (left, right) = (left.bytes(cx), right.bytes(cx));
    let shared = left.len().min(right.len());
    let mut windows = [[0; FIRST_WINDOW]; 2];
    let mut orders = (0..shared).step_by(FIRST_WINDOW).map(|start| {
        let end = shared.min(start + FIRST_WINDOW);
        let [first, second] = windows.each_mut().map(|window| &mut window[..end - start]);
        left.slice(start..end).read(first);
        right.slice(start..end).read(second);
        Ord::cmp(&*first, &*second)
    });
    let order = orders.find(|&order| Ordering::is_ne(order));
    Ok(cx.value(order.unwrap_or(left.len().cmp(&right.len())) as i32))
}

/// `find(haystack, needle, from, isForward, alignment)` gives the nearest index, or -1. The needle
/// is not empty.
pub(super) fn find<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [haystack, needle, from, is_forward, alignment] = args.take();
    let (haystack, needle) = (Binary::new(cx, haystack)?, Binary::new(cx, needle)?.copy(cx, ALL)?);
    let (is_forward, alignment) = (is_forward.to_boolean(), size(alignment).max(1));
    // The indexes at which a match could start.
    let limit = (haystack.bytes(cx).len() + 1).saturating_sub(needle.len().max(1));
    let from = size(from).min(limit);
    let mut starts = if is_forward { from..limit } else { 0..limit.min(from + 1) };
    let mut width = FIRST_WINDOW;
    while !starts.is_empty() {
        let count = width.max(needle.len()).min(starts.len());
        let first = if is_forward { starts.start } else { starts.end - count };
        let window = haystack.copy(cx, first..first + count + needle.len().saturating_sub(1))?;
        // Matches may overlap, and the next may be the aligned one.
        let search = |previous: Option<usize>| match (is_forward, previous) {
            (true, None) => memmem::find(&window, &needle),
            (false, None) => memmem::rfind(&window, &needle),
            (true, Some(at)) => Some(at + 1 + memmem::find(window.get(at + 1..)?, &needle)?),
            (false, Some(at)) => {
                memmem::rfind(&window[..(at + needle.len()).checked_sub(1)?], &needle)
            }
        };
        let is_aligned = |at: usize| (first + at).is_multiple_of(alignment);
        let next = |&at: &usize| if is_aligned(at) { None } else { search(Some(at)) };
        if let Some(at) = successors(search(None), next).find(|&at| is_aligned(at)) {
            return Ok(cx.value(first + at));
        }
        starts = if is_forward { first + count..starts.end } else { starts.start..first };
        width = CHUNK.min(width * 2);
        cx.poll()?;
    }
    Ok(cx.value(-1))
}
