//! The commonest hits of named sites. They read no shape and call nothing but the barrier, so the
//! interpreter has them inline.

use crate::*;

impl<'h> Raw<'h> {
    #[inline(always)]
    fn try_shape_id(self) -> Option<u32> {
        // SAFETY: a pointer in a `Raw` is to a live object.
        self.word().is_pointer().then(|| unsafe { self.address().header() }.shape_id())
    }

    /// # Safety
    /// It is an object with a property array and no elements.
    #[inline(always)]
    unsafe fn first_property_array(self) -> Raw<'h, PropertyArray> {
        // SAFETY: the caller's contract; the header holds its store strongly.
        unsafe {
            let store = self.isolate.heap.decompress(self.address().header().aux());
            Raw::from_word(self.isolate, Word::pointer(store))
        }
    }

    /// A field, a prototype's data property or an array's length, if the site knows this receiver.
    #[inline(always)]
    pub(crate) fn load_commonly(self, site: Site<'h>) -> Option<Raw<'h>> {
        let Some(entry) = site.find_by_id(self.try_shape_id()?) else {
            let is_length = site.entry.handler().is_plainly(Access::ArrayLength);
            return if is_length {
                Some(self.beside(self.cast::<JsArray>()?.length()))
            } else {
                None
            };
        };
        let handler = entry.handler();
        let offset = handler.index() * size_of::<Word>();
        // SAFETY: the entry is for the receiver's shape, which has the field where the handler says.
        unsafe {
            if handler.is_plainly(Access::InObject) {
                Some(self.load(offset))
            } else if handler.is_plainly(Access::Table) {
                entry.table_value()
            } else if handler.is_plainly(Access::OutOfLine) {
                Some(self.first_property_array().load(PropertyArray::TAIL_OFFSET + offset))
            } else {
                None
            }
        }
    }

    /// Stores to a field in the object, or adds one, if the site knows this receiver.
    #[inline(always)]
    pub(crate) fn store_commonly(self, site: Site<'h>, value: Raw<'_>) -> Option<()> {
        let entry = site.find_by_id(self.try_shape_id()?)?;
        let handler = entry.handler();
        // SAFETY: the entry is for the receiver's shape, so that is an object with room for the field.
        // An entry that adds holds the next shape.
        unsafe {
            if handler.is_plainly(Access::AddInObject) {
                let next = entry.weak_while_valid()?.cast_unchecked::<Shape>();
                self.cast_unchecked::<JsObject>().set_shape(next);
            } else if !handler.is_plainly(Access::InObject) {
                return None;
            }
            self.store(handler.index() * size_of::<Word>(), value.word());
        }
        Some(())
    }
}
