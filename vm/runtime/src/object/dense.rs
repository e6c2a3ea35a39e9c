//! Direct access to arrays, for the fast paths of built-ins.
//!
//! An array is *dense* while its elements are fast and no prototype has any. Reading, writing and
//! resizing it then run no script and cannot be refused, and a hole is an absent property. Running
//! a script may end that, so a built-in asks again after each call. The methods that change an
//! array panic unless it is dense.

use std::ops::Range;

use caroni_heap::Space;

use super::elements::{MAX_FAST_CAPACITY, grown_capacity};
use crate::*;

const STORES_PER_POLL: usize = 16 << 10;
/// `pop` never shrinks a store of less than this.
const KEPT_CAPACITY: usize = 64;

impl<'a, P: Place> Handle<'a, P, Value> {
    #[inline]
    pub fn as_dense_array(self) -> Option<Handle<'a, P, JsArray>> {
        self.cast::<JsArray>().filter(|array| array.is_dense())
    }
}

impl<P: Place> Handle<'_, P, JsArray> {
    #[inline]
    pub fn is_dense(self) -> bool {
        self.elements_kind().is_fast() && self.isolate.prototypes_lack_elements.get()
    }
}

impl<'h> Raw<'h, JsObject> {
    /// An own element that is stored fast. `None` says nothing of whether the property exists.
    #[inline(always)]
    pub fn fast_element(self, index: usize) -> Option<Raw<'h>> {
        self.fast_elements().filter(|store| index < store.slot_count())?.try_at(index)
    }
}

impl<'h> Raw<'h, JsArray> {
    /// What a dense array has in a range up to its length, with `None` for a hole.
    #[inline]
    pub fn elements(
        self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Option<Raw<'h>>> + ExactSizeIterator {
        let store = self.fast_elements();
        range.map(move |index| store?.try_at(index))
    }

    /// Appends an element, if the array is dense and has a suitable slot for it.
    #[inline(always)]
    pub fn try_push(self, value: Raw<'_>) -> Option<()> {
        let length = self.length();
        let store = self.fast_elements().filter(|store| (length as usize) < store.slot_count())?;
        (self.is_dense() && ElementsKind::of(value.word()) <= self.elements_kind()).then(|| {
            store.set_at(length as usize, value);
            self.set_length(length + 1);
        })
    }
}

impl Local<'_, JsArray> {
    #[inline]
    fn assert_fast(self) {
        assert!(self.elements_kind().is_fast(), "the array is not dense");
    }

    #[inline]
    fn assert_holds(self, range: &Range<usize>) {
        self.assert_fast();
        assert!(range.start <= range.end && range.end <= self.length() as usize);
    }

    /// Makes room for `length` elements. Past the most that a fast store holds it throws.
    #[inline]
    pub fn reserve(self, cx: &mut Cx<'_>, length: usize) -> Result<()> {
        self.assert_fast();
        if length <= cx.raw(self).fast_elements().map_or(0, Handle::slot_count) {
            return Ok(());
        }
        if length > MAX_FAST_CAPACITY {
            return Err(cx.range_error("Invalid array length"));
        }
        // An empty array that is given many elements at once is rarely given more.
        let capacity =
            if self.length() == 0 && length > 1 { length } else { grown_capacity(length) };
        cx.scope(|cx, _| cx.resize_elements(self.upcast(), capacity))
    }

    /// Appends an element. It also suits any array that no script has seen yet.
    #[inline]
    pub fn push(self, cx: &mut Cx<'_>, value: impl Is<Value>) -> Result<()> {
        let array = cx.raw(self);
        if array.try_push(array.beside(value)).is_some() {
            return Ok(());
        }
        cx.scope(|cx, _| self.set_element(cx, self.length() as usize, cx.value(value)))
    }

    /// Removes the last element, and gives it or `undefined`.
    #[inline]
    pub fn pop<'s>(self, cx: &mut Cx<'s>) -> Result<Local<'s>> {
        self.assert_fast();
        let Some((last, store)) = self.length().checked_sub(1).zip(cx.raw(self).fast_elements())
        else {
            return Ok(cx.undefined());
        };
        let value = cx.root(store.at(last as usize));
        // A short store is kept, because a stack that empties soon fills again.
        if store.slot_count() < KEPT_CAPACITY.max(2 * last as usize + 16) {
            store.clear_at(last as usize);
            self.set_length(last);
        } else {
            cx.change_length(self, last)?;
        }
        Ok(value)
    }

    /// Stores an element at an index up to the length.
    #[inline]
    pub fn set_element(self, cx: &mut Cx<'_>, index: usize, value: Local<'_>) -> Result<()> {
        assert!(index <= self.length() as usize, "the store would leave a gap");
        self.reserve(cx, index + 1)?;
        cx.generalize_elements(self.upcast(), ElementsKind::of(value.word()))?;
        cx.raw(self).write(Location::Element(index as u32), value);
        self.set_length(self.length().max(index as u32 + 1));
        Ok(())
    }

    /// Drops the elements from `length` on.
    pub fn truncate(self, cx: &mut Cx<'_>, length: u32) -> Result<()> {
        self.assert_fast();
        cx.change_length(self, length.min(self.length()))
    }

    /// Copies `count` elements and holes from a dense array, which may be this one, to an index up
    /// to the length. The array grows to include them.
    pub fn copy_elements(
        self,
        cx: &mut Cx<'_>,
        to: usize,
        source: Local<'_, JsArray>,
        from: usize,
        count: usize,
    ) -> Result<()> {
        source.assert_fast();
        assert!(to <= self.length() as usize && from + count <= source.length() as usize);
        cx.poll()?;
        self.reserve(cx, to + count)?;
        cx.generalize_elements(self.upcast(), source.elements_kind())?;
        if let (Some(target), Some(source)) =
            (cx.raw(self).fast_elements(), cx.raw(source).fast_elements())
        {
            target.copy_slots(to, source, from, count);
        }
        self.set_length(self.length().max((to + count) as u32));
        Ok(())
    }

    /// A new array with the elements and holes of a range.
    pub fn slice<'s>(self, cx: &mut Cx<'s>, range: Range<usize>) -> Result<Local<'s, JsArray>> {
        self.assert_holds(&range);
        let shape = cx.realm_shape(RealmShape::Array(self.elements_kind()))?;
        let copy = cx.allocate_js_array(shape, range.len(), Space::Young)?;
        if let Some((to, from)) = cx.raw(copy).fast_elements().zip(cx.raw(self).fast_elements()) {
            to.copy_slots(0, from, range.start, range.len());
        }
        Ok(copy)
    }

    /// Replaces a range with `items`, and moves what follows it.
    pub fn splice(self, cx: &mut Cx<'_>, range: Range<usize>, items: Args<'_>) -> Result<()> {
        self.assert_holds(&range);
        let (rest, moved_to) = (self.length() as usize - range.end, range.start + items.len());
        self.reserve(cx, moved_to + rest)?;
        let kinds = items.iter().map(|item| ElementsKind::of(item.word()));
        cx.generalize_elements(
            self.upcast(),
            kinds.fold(self.elements_kind(), ElementsKind::join),
        )?;
        if let Some(store) = cx.raw(self).fast_elements() {
            if moved_to != range.end {
                store.copy_slots(moved_to, store, range.end, rest);
            }
            (range.start..).zip(items.iter()).for_each(|(index, item)| store.set_at(index, item));
        }
        let length = (moved_to + rest) as u32;
        self.set_length(self.length().max(length));
        self.truncate(cx, length)
    }

    pub fn fill(self, cx: &mut Cx<'_>, range: Range<usize>, value: Local<'_>) -> Result<()> {
        self.assert_holds(&range);
        cx.generalize_elements(self.upcast(), ElementsKind::of(value.word()))?;
        // A young value takes an entry in the remembered set for each slot, until a poll promotes it.
        for start in range.clone().step_by(STORES_PER_POLL) {
            cx.poll()?;
            let (Some(store), value) = (cx.raw(self).fast_elements(), cx.raw(value)) else { break };
            (start..range.end.min(start + STORES_PER_POLL))
                .for_each(|index| store.set_at(index, value));
        }
        Ok(())
    }

    pub fn reverse(self, cx: &Cx<'_>) {
        self.assert_fast();
        let Some(store) = cx.raw(self).fast_elements() else { return };
        let length = self.length() as usize;
        for (lower, upper) in (0..length / 2).zip((0..length).rev()) {
            let (first, second) = (store.slot(lower), store.slot(upper));
            store.set_at(lower, second);
            store.set_at(upper, first);
        }
    }
}
