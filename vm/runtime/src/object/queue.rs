//! Arrays that are used as queues.
//!
//! A fast store has element 0 in its first slot, and the collector lets no object's start move. So
//! a long array that keeps changing at its front gets an [`ElementQueue`], with an offset. To fast
//! paths it looks like a dictionary, which they leave alone.
//!
//! A queue is extensible, and has default attributes and a writable length. It *settles* back to a
//! fast store for any other change, when it is short, or when slower access by index has cost as
//! much as moving the elements does.

use std::ops::Range;

use super::elements::{MAX_FAST_CAPACITY, grown_capacity};
use crate::*;

/// A shorter array is quicker to move.
const MIN_LENGTH: usize = 64;
/// An array that loses a header or two is no queue.
const MOVES_BEFORE_QUEUEING: u8 = 4;

impl<'h> Raw<'h, JsObject> {
    #[inline]
    pub(crate) fn element_queue(self) -> Option<Raw<'h, ElementQueue>> {
        self.element_store()?.cast()
    }

    /// An own element of a queue. `None` says nothing of whether the property exists.
    #[inline]
    pub fn queued_element(self, index: usize) -> Option<Raw<'h>> {
        let queue = self.element_queue()?;
        let (items, slot) = (queue.items(), index.checked_add(queue.start() as usize)?);
        if slot < items.slot_count() { items.try_at(slot) } else { None }
    }
}

impl Raw<'_, ElementQueue> {
    /// Stores a value or a hole at an index that the items have room for.
    pub(super) fn put(self, index: usize, value: Raw<'_>) {
        self.set_held_kind(self.held_kind().join(ElementsKind::of(value.word())));
        self.items().set_at(self.start() as usize + index, value);
    }
}

impl Local<'_, JsArray> {
    /// Replaces a range with `items` as a queue, if the array is one or should become one, and the
    /// range is at an end. Otherwise it returns false, and the array is no queue.
    pub fn try_splice_queue<'a>(
        self,
        cx: &mut Cx<'_>,
        range: Range<usize>,
        items: impl ExactSizeIterator<Item = Local<'a>>,
    ) -> Result<bool> {
        let old_length = self.length() as usize;
        assert!(range.start <= range.end && range.end <= old_length);
        let length = old_length - range.len() + items.len();
        let (is_at_back, is_at_front) = (range.end == old_length, range.start == 0);
        let is_suitable = (is_at_back || is_at_front)
            && (MIN_LENGTH / 4..MAX_FAST_CAPACITY / 2).contains(&length)
            && cx.isolate.prototypes_lack_elements.get();
        if !is_suitable {
            return cx.settle_queue(self.upcast()).map(|()| false);
        }
        let queue = match cx.raw(self).element_queue() {
            Some(queue) => cx.root(queue),
            None if is_at_back || old_length < MIN_LENGTH || !self.is_dense() => return Ok(false),
            None if self.front_moves() < MOVES_BEFORE_QUEUEING => {
                self.set_front_moves(self.front_moves() + 1);
                return Ok(false);
            }
            None => cx.make_queue(self)?,
        };
        let growth = length.saturating_sub(old_length);
        let (front, back) = if is_at_back { (0, growth) } else { (growth, 0) };
        cx.fit_queue(queue, old_length, front, back)?;

        let queue = cx.raw(queue);
        let start = queue.start() as usize;
        range.clone().for_each(|index| queue.items().clear_at(start + index));
        if !is_at_back {
            queue.set_start((start + old_length - length) as u32);
            queue.set_accesses(0);
        }
        (range.start..).zip(items).for_each(|(index, item)| queue.put(index, cx.raw(item)));
        self.set_length(length as u32);
        Ok(true)
    }
}

impl<'s> Cx<'s> {
    fn make_queue(&mut self, array: Local<'_, JsArray>) -> Result<Local<'s, ElementQueue>> {
        let (object, queue) = (array.upcast(), self.allocate::<ElementQueue>()?);
        let shape = self.varied_shape(object, ElementsKind::Dictionary, ShapeFlags::empty())?;
        let items = self.raw(array).fast_elements().expect("the array is long and dense");
        queue.set_items(items);
        queue.set_held_kind(array.elements_kind());
        object.set_element_store(queue);
        object.adopt_variant(shape, ElementsKind::Dictionary, ShapeFlags::empty());
        items.clear_link();
        Ok(queue)
    }

    /// Makes room before and after the elements, and gives back a great excess of it.
    fn fit_queue(
        &mut self,
        queue: Local<'_, ElementQueue>,
        length: usize,
        front: usize,
        back: usize,
    ) -> Result<()> {
        let (old, start) = (queue.items(self), queue.start() as usize);
        let needed = front + length + back;
        let (capacity, roomy) = (old.slot_count(), grown_capacity(needed));
        if front <= start && start + length + back <= capacity && capacity < 3 * roomy {
            return Ok(());
        }
        let new_start = if front > 0 { front + (roomy - needed) / 2 } else { 0 };
        let items = self.allocate_array::<Elements>(roomy)?;
        items.copy_slots(new_start, old, start, length);
        queue.set_items(items);
        queue.set_start(new_start as u32);
        Ok(())
    }

    /// Counts a read or write of a queue by index.
    pub(super) fn note_queue_access(&mut self, object: Local<'_, JsObject>) -> Result<()> {
        let Some(queue) = self.raw(object).element_queue() else { return Ok(()) };
        queue.set_accesses(queue.accesses() + 1);
        let is_costly = queue.accesses() > 8 + object.expect::<JsArray>().length() / 8;
        if is_costly { self.settle_queue(object) } else { Ok(()) }
    }

    /// Makes the elements fast, if they are a queue.
    pub(super) fn settle_queue(&mut self, object: Local<'_, JsObject>) -> Result<()> {
        let Some(queue) = self.raw(object).element_queue().map(|queue| self.root(queue)) else {
            return Ok(());
        };
        let (array, kind) = (object.expect::<JsArray>(), queue.held_kind());
        let shape = self.varied_shape(object, kind, ShapeFlags::empty())?;
        let (items, start, length) =
            (self.raw(queue).items(), queue.start() as usize, array.length() as usize);
        items.copy_slots(0, items, start, length);
        (start.max(length)..start + length).for_each(|slot| items.clear_at(slot));
        object.set_element_store(items);
        object.adopt_variant(shape, kind, ShapeFlags::empty());
        array.set_front_moves(0);
        Ok(())
    }
}
