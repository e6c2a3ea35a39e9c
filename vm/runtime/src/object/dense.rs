//! Direct access to arrays, for the fast paths of built-ins.
//!
//! An array is *dense* while its elements are fast and no prototype has any. Reading, writing and
//! resizing it then run no script and cannot be refused, and a hole is an absent property. Running
//! a script may end that, so a built-in asks again after each call. The methods that change an
//! array panic unless it is dense.

use super::elements::{MAX_FAST_CAPACITY, grown_capacity};
use crate::*;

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

impl Local<'_, JsArray> {
    fn assert_fast(self) {
        assert!(self.elements_kind().is_fast(), "the array is not dense");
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
        if self.shape_has(ShapeFlags::UNIQUE) {
            self.isolate.prototypes_lack_elements.set(false);
        }
        // An empty array that is given many elements at once is rarely given more.
        let capacity =
            if self.length() == 0 && length > 1 { length } else { grown_capacity(length) };
        cx.scope(|cx, _| cx.resize_elements(self.upcast(), capacity))
    }

    /// Appends an element. It also suits any array that no script has seen yet.
    #[inline]
    pub fn push(self, cx: &mut Cx<'_>, value: impl Is<Value>) -> Result<()> {
        cx.scope(|cx, _| self.set_element(cx, self.length() as usize, cx.value(value)))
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
}
