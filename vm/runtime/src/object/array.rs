//! Making arrays, and their `length`.

use caroni_heap::Space;

use super::elements::{MAX_FAST_CAPACITY, grown_capacity};
use crate::*;

/// `new Array(n)` starts as a dictionary above this.
pub(crate) const MAX_PREALLOCATED_LENGTH: u32 = 32 << 20;

impl<'s> Cx<'s> {
    /// An array of `length` slots, which the caller fills as `shape` requires.
    pub(crate) fn allocate_js_array(
        &mut self,
        shape: Local<'_, Shape>,
        length: usize,
        space: Space,
    ) -> Result<Local<'s, JsArray>> {
        let array = self.instantiate_in::<JsArray>(shape, space)?;
        if length > 0 {
            array.set_first_store(self.allocate_in::<Elements>(length, space)?);
            array.set_length(length as u32);
        }
        Ok(array)
    }

    /// CreateArrayFromList
    pub fn new_array(&mut self, values: &[Local<'_>]) -> Result<Local<'s, JsArray>> {
        self.new_array_with(values.len(), |_, index| values[index].word())
    }

    /// CreateArrayFromList
    pub fn array_from_list(&mut self, list: Local<'_, List>) -> Result<Local<'s, JsArray>> {
        self.array_from_list_tail(list, 0)
    }

    /// CreateArrayFromList, of the items from `start` on.
    pub fn array_from_list_tail(
        &mut self,
        list: Local<'_, List>,
        start: usize,
    ) -> Result<Local<'s, JsArray>> {
        self.new_array_with(list.len() - start, |cx, index| cx.raw(list).get(start + index).word())
    }

    /// An array of the narrowest kind for the current values, or holes, that `element` reads.
    pub(crate) fn new_array_with(
        &mut self,
        length: usize,
        element: impl Fn(&Self, usize) -> Word,
    ) -> Result<Local<'s, JsArray>> {
        let kinds = (0..length).map(|index| ElementsKind::of(element(self, index)));
        let shape = self.realm_shape(RealmShape::Array(
            kinds.fold(ElementsKind::PackedSmi, ElementsKind::join),
        ))?;
        let array = self.allocate_js_array(shape, length, Space::Young)?;
        if let Some(store) = self.raw(array).fast_elements() {
            // SAFETY: the store has `length` slots.
            (0..length).for_each(|index| unsafe {
                store.store(Elements::TAIL_OFFSET + index * 8, element(self, index))
            });
        }
        Ok(array)
    }

    /// ArrayCreate, by default with `%Array.prototype%`.
    pub fn array_create(
        &mut self,
        length: u64,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<Local<'s, JsArray>> {
        let length = u32::try_from(length).map_err(|_| self.range_error("Invalid array length"))?;
        let kind = if length == 0 { ElementsKind::PackedSmi } else { ElementsKind::HoleySmi };
        let mut shape = self.realm_shape(RealmShape::Array(kind))?;
        if prototype.is_some() && prototype != shape.prototype(self) {
            shape = self.shape_with_prototype(shape, prototype)?;
        }
        if length <= MAX_PREALLOCATED_LENGTH {
            return self.allocate_js_array(shape, length as usize, Space::Young);
        }
        let array = self.allocate_js_array(shape, 0, Space::Young)?;
        self.make_sparse(array.upcast())?;
        array.set_length(length);
        Ok(array)
    }

    pub(super) fn length_is_writable(&self, array: Local<'_, JsArray>) -> bool {
        array.elements_kind().is_fast()
            || (self.raw(array).find_own(self.name_key(Name::Length)))
                .is_some_and(|found| found.details.has(Attributes::WRITABLE))
    }

    /// ArraySetLength
    pub(super) fn array_set_length(
        &mut self,
        array: Local<'_, JsArray>,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<bool> {
        let mut length = None;
        if let Some(value) = descriptor.value {
            let integer = self.to_uint32(value)?;
            if f64::from(integer) != self.to_number(value)? {
                return Err(self.range_error("Invalid array length"));
            }
            length = Some(integer);
        }
        let writable = self.length_is_writable(array);
        let attributes = if writable { Attributes::WRITABLE } else { Attributes::empty() };
        let current = PropertyDescriptor::data(self.value(array.length()), attributes);
        let wanted =
            PropertyDescriptor { value: length.map(|length| self.value(length)), ..*descriptor };
        if !self.is_compatible_descriptor(false, &wanted, Some(&current))? {
            return Ok(false);
        }
        length.map(|length| self.change_length(array, length)).transpose()?;
        if writable && descriptor.writable == Some(false) {
            self.make_sparse_for_good(array.upcast())?;
            let key = self.name_key(Name::Length);
            let read_only = Details::derived(Derived::ArrayLength, Attributes::empty());
            self.change_details(
                array.upcast(),
                |other, old| if other == key { read_only } else { old },
                Some(key),
            )?;
        }
        Ok(length.is_none_or(|length| length == array.length()))
    }

    /// Sets a writable length, or stops above the highest element that cannot be deleted.
    pub(super) fn change_length(&mut self, array: Local<'_, JsArray>, length: u32) -> Result<()> {
        self.settle_queue(array.upcast())?;
        let (object, old, new) = (array.upcast(), array.length() as usize, length as usize);
        let capacity = self.raw(array).fast_elements().map_or(0, Handle::slot_count);
        if !array.elements_kind().is_fast() || new > capacity.max(MAX_PREALLOCATED_LENGTH as usize)
        {
            return self.change_sparse_length(array, length);
        }
        if new > old {
            self.generalize_elements(object, ElementsKind::HoleySmi)?;
        }
        if new > capacity {
            self.resize_elements(object, new.max(grown_capacity(capacity)).min(MAX_FAST_CAPACITY))?;
        } else if new < old && capacity >= 2 * new + 16 {
            // After a single `pop`, half the slack is kept for the `push` that may follow.
            self.resize_elements(object, if new + 1 == old { (capacity + new) / 2 } else { new })?;
        }
        if let Some(store) = self.raw(array).fast_elements() {
            (new..old.min(store.slot_count())).for_each(|index| store.clear_at(index));
        }
        array.set_length(length);
        Ok(())
    }

    fn change_sparse_length(&mut self, array: Local<'_, JsArray>, length: u32) -> Result<()> {
        let table = self.make_sparse(array.upcast())?;
        let raw = self.raw(table);
        let mut length = length;
        if length < array.length() {
            let old = array.length();
            let find = |index: u32| Some((raw.find(raw.beside::<Value>(index).as_key()?)?, index));
            let from = |first: u32| -> Box<dyn Iterator<Item = (u32, u32)>> {
                if old - first < raw.used() {
                    return Box::new((first..old).filter_map(find));
                }
                let all = raw.keys().filter_map(|(entry, key)| Some((entry, key.as_index()?)));
                Box::new(all.filter(move |&(_, index)| index >= first))
            };
            let fixed = from(length)
                .filter(|&(entry, _)| !raw.details(entry).has(Attributes::CONFIGURABLE));
            length = fixed.map(|(_, index)| index + 1).fold(length, u32::max);
            from(length).for_each(|(entry, _)| raw.remove(entry));
            if raw.index_bound() != u32::MAX {
                raw.set_index_bound(raw.index_bound().min(length));
            }
        }
        array.set_length(length);
        if table.is_mostly_empty() {
            array.set_element_store(self.copy_table(table, table.used())?);
        }
        Ok(())
    }
}
