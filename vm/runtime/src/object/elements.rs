//! Indexed properties: fast stores and their kinds, dictionaries, and the changes between them.

use crate::*;

/// What is known of an object's elements. A fast kind only ever becomes more general.
///
/// An object with a fast kind is extensible, its elements have the default attributes and, if it is
/// an array, its length is writable and at most the store's capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum ElementsKind {
    None,
    PackedSmi,
    HoleySmi,
    PackedDouble,
    HoleyDouble,
    Packed,
    Holey,
    /// Also an [`ElementQueue`].
    Dictionary,
}

/// A store this far past the capacity makes a dictionary.
const MAX_GAP: usize = 1024;
/// Up to this capacity a fast store is kept however empty it is.
const MAX_UNCHECKED_CAPACITY: usize = 5000;
pub(super) const MAX_FAST_CAPACITY: usize = 1 << 28;
/// The words that a dictionary spends on one element, slack and index included.
const DICTIONARY_WORDS: usize = 5;

impl ElementsKind {
    pub(crate) const FAST: [Self; 6] = [
        Self::PackedSmi,
        Self::HoleySmi,
        Self::PackedDouble,
        Self::HoleyDouble,
        Self::Packed,
        Self::Holey,
    ];

    #[inline(always)]
    pub const fn is_fast(self) -> bool {
        !matches!(self, Self::None | Self::Dictionary)
    }

    pub const fn is_packed(self) -> bool {
        matches!(self, Self::PackedSmi | Self::PackedDouble | Self::Packed)
    }

    /// The narrowest kind that can hold `value`.
    #[inline(always)]
    pub(crate) fn of(value: Word) -> Self {
        match value {
            _ if value.is_smi() => Self::PackedSmi,
            _ if value.is_number() => Self::PackedDouble,
            Word::HOLE => Self::HoleySmi,
            _ => Self::Packed,
        }
    }

    /// The narrowest kind that can hold what either fast kind can.
    #[inline(always)]
    pub(crate) fn join(self, other: Self) -> Self {
        let (left, right) = (self as usize - 1, other as usize - 1);
        Self::FAST[left.max(right) | (left | right) & 1]
    }
}

pub(super) fn grown_capacity(length: usize) -> usize {
    (length + length / 2 + 16).min(MAX_FAST_CAPACITY)
}

impl<'s> Cx<'s> {
    /// Widens a fast kind so that it covers `needed`.
    #[inline]
    pub(crate) fn generalize_elements(
        &mut self,
        object: Local<'_, JsObject>,
        needed: ElementsKind,
    ) -> Result<()> {
        let kind = object.elements_kind();
        if kind.join(needed) == kind {
            Ok(())
        } else {
            self.vary_shape(object, kind.join(needed), ShapeFlags::empty())
        }
    }

    /// Gives an object another store and kind in one step, so that a failure changes nothing.
    fn replace_elements(
        &mut self,
        object: Local<'_, JsObject>,
        store: Local<'_>,
        kind: ElementsKind,
    ) -> Result<()> {
        let shape = self.varied_shape(object, kind, ShapeFlags::empty())?;
        if [object.elements_kind(), kind].contains(&ElementsKind::Dictionary) {
            let change = if kind.is_fast() {
                ShapeChange::FastElements
            } else {
                ShapeChange::NormalizeElements
            };
            self.trace_shape(change, Some(object.shape(self)), shape);
        }
        object.set_element_store(store);
        object.adopt_variant(shape, kind, ShapeFlags::empty());
        Ok(())
    }

    /// Moves fast elements, or none, to a store of another capacity.
    pub(super) fn resize_elements(
        &mut self,
        object: Local<'_, JsObject>,
        capacity: usize,
    ) -> Result<()> {
        // Fast paths fill a free slot without asking whose it is.
        if capacity > 0 && object.shape_has(ShapeFlags::UNIQUE) {
            self.isolate.note_prototype_with_elements();
        }
        let store = self.allocate_array::<Elements>(capacity)?;
        if object.elements_kind() == ElementsKind::None {
            return self.replace_elements(object, store.upcast(), ElementsKind::Holey);
        }
        if let Some(old) = self.raw(object).fast_elements() {
            let used =
                object.cast::<JsArray>().map_or(old.slot_count(), |array| array.length() as usize);
            store.copy_slots(0, old, 0, used.min(capacity));
        }
        object.set_element_store(store);
        Ok(())
    }

    /// Adds an element that the object lacks, and lengthens an array to include it.
    pub(crate) fn add_element(
        &mut self,
        object: Local<'_, JsObject>,
        index: u32,
        value: Local<'_>,
        details: Details,
    ) -> Result<()> {
        if object.shape_has(ShapeFlags::UNIQUE) {
            self.isolate.note_prototype_with_elements();
        }
        let array = object.cast::<JsArray>();
        if let Some(array) = array.filter(|_| self.raw(object).element_queue().is_some()) {
            let (end, items) = (array.length() as usize, std::iter::once(value));
            let appends = index as usize == end && details == Details::DEFAULT;
            if appends && array.try_splice_queue(self, end..end, items)? {
                return Ok(());
            }
            self.settle_queue(object)?;
        }
        if details == Details::DEFAULT && self.make_fast_room(object, index as usize)? {
            return self.put_fast_element(object, index, value);
        }
        let mut table = self.make_sparse(object)?;
        if table.is_full() {
            table = self.copy_table(table, table.used())?;
            object.set_element_store(table);
        }
        table.append(self.index_key(index), value, details);
        table.set_index_bound(if details == Details::DEFAULT {
            table.index_bound().max(index + 1)
        } else {
            u32::MAX
        });
        array.filter(|array| index >= array.length()).inspect(|array| array.set_length(index + 1));
        Ok(())
    }

    /// Stores to a slot that the fast elements have, and lengthens an array to include it.
    #[inline]
    pub(crate) fn put_fast_element(
        &mut self,
        object: Local<'_, JsObject>,
        index: u32,
        value: Local<'_>,
    ) -> Result<()> {
        let array = object.cast::<JsArray>();
        let leaves_gap = array.is_none_or(|array| index > array.length());
        let gap = if leaves_gap { ElementsKind::HoleySmi } else { ElementsKind::PackedSmi };
        self.generalize_elements(object, ElementsKind::of(value.word()).join(gap))?;
        self.raw(object).write(Location::Element(index), value);
        array.inspect(|array| array.set_length(array.length().max(index + 1)));
        Ok(())
    }

    /// Gives an array that has no store yet its first element.
    #[inline]
    pub(crate) fn start_elements(
        &mut self,
        array: Local<'_, JsArray>,
        value: Local<'_>,
    ) -> Result<()> {
        let store = self.allocate_array::<Elements>(grown_capacity(1))?;
        let object = array.upcast::<JsObject>();
        let (kind, needed) = (object.elements_kind(), ElementsKind::of(value.word()));
        // Most arrays have a shape of the realm's, which spares the search among the variants.
        if self.raw_realm().known_shape(RealmShape::Array(kind)) == Some(self.raw(object).shape()) {
            object.set_shape(self.realm_shape(RealmShape::Array(kind.join(needed)))?);
        } else {
            self.generalize_elements(object, needed)?;
        }
        store.set_at(0, value);
        object.set_first_store(store);
        array.set_length(1);
        Ok(())
    }

    /// Makes the elements fast, with a slot for `index`, if that is worth the memory.
    pub(crate) fn make_fast_room(
        &mut self,
        object: Local<'_, JsObject>,
        index: usize,
    ) -> Result<bool> {
        let raw = self.raw(object);
        if let Some(table) = raw.element_table() {
            let length = object.cast::<JsArray>().map_or(0, |array| array.length());
            let needed = (table.index_bound().max(length) as usize).max(index + 1);
            let is_dense =
                needed <= MAX_FAST_CAPACITY && needed <= 2 * DICTIONARY_WORDS * table.live();
            return if is_dense {
                self.make_dense(object, needed).map(|()| true)
            } else {
                Ok(false)
            };
        }
        let store = raw.fast_elements();
        let capacity = store.map_or(0, Handle::slot_count);
        if index < capacity {
            return Ok(true);
        }
        let grown = grown_capacity(index + 1);
        let count = || match store {
            Some(store) if !object.elements_kind().is_packed() => {
                (0..capacity).filter_map(|at| store.try_at(at)).count()
            }
            _ => capacity,
        };
        if index >= grown
            || index - capacity >= MAX_GAP
            || (grown > MAX_UNCHECKED_CAPACITY && grown >= 3 * DICTIONARY_WORDS * count())
        {
            return Ok(false);
        }
        self.resize_elements(object, grown).map(|()| true)
    }

    fn make_dense(&mut self, object: Local<'_, JsObject>, capacity: usize) -> Result<()> {
        let store = self.allocate_array::<Elements>(capacity)?;
        let table = self.raw(object).element_table().expect("the elements are a dictionary");
        let mut kind =
            if object.is::<JsArray>() { ElementsKind::HoleySmi } else { ElementsKind::Holey };
        for (entry, key) in table.keys() {
            store.set_at(
                key.as_index().expect("elements have indexes") as usize,
                table.value(entry),
            );
            kind = kind.join(ElementsKind::of(table.value(entry).word()));
        }
        self.replace_elements(object, store.upcast(), kind)
    }

    /// Makes the elements a dictionary, unless they are one.
    pub(super) fn make_sparse(
        &mut self,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, PropertyTable>> {
        if let Some(table) = self.raw(object).element_table() {
            return Ok(self.root(table));
        }
        self.settle_queue(object)?;
        let count = self.raw(object).fast_indexes().count();
        let table = self.new_table(count + 2)?;
        let raw = self.raw(object);
        for index in raw.fast_indexes() {
            let key = raw.beside::<Value>(index).as_key().expect("an index is a key");
            table.append(key, raw.read(Location::Element(index)), Details::DEFAULT);
            table.set_index_bound(index + 1);
        }
        self.replace_elements(object, table.upcast(), ElementsKind::Dictionary)?;
        Ok(table)
    }

    /// Makes the elements a dictionary for good, so that they can have any attributes.
    pub(super) fn make_sparse_for_good(
        &mut self,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, PropertyTable>> {
        self.make_sparse(object).inspect(|table| table.set_index_bound(u32::MAX))
    }

    /// Gives an element this value and these details, whatever it had before.
    pub(crate) fn put_element(
        &mut self,
        object: Local<'_, JsObject>,
        index: u32,
        value: Local<'_>,
        details: Details,
    ) -> Result<()> {
        let key = self.index_key(index);
        match self.raw(object).find_own(key) {
            None => self.add_element(object, index, value, details),
            Some(found) if found.details == details && details.is_plain() => {
                self.write_own(object, key, found, value)
            }
            Some(_) => {
                let table = self.make_sparse_for_good(object)?;
                let entry = table.find(key).expect("the element is still there");
                table.set_value(entry, value);
                table.set_details(entry, details);
                Ok(())
            }
        }
    }

    pub(crate) fn remove_element(
        &mut self,
        object: Local<'_, JsObject>,
        location: Location,
    ) -> Result<()> {
        if let Location::SparseElement(entry) = location {
            let table = self.make_sparse(object)?;
            table.remove(entry);
            if table.is_mostly_empty() {
                object.set_element_store(self.copy_table(table, table.used())?);
            }
        } else {
            if let Location::Element(_) = location {
                self.generalize_elements(object, ElementsKind::HoleySmi)?;
            }
            self.raw(object).write(location, self.hole());
        }
        Ok(())
    }
}

impl Raw<'_, JsObject> {
    /// The indexes of the fast elements, ascending.
    pub(super) fn fast_indexes(self) -> impl Iterator<Item = u32> {
        self.fast_elements().into_iter().flat_map(|store| {
            (0..store.slot_count())
                .filter(move |&index| !store.slot(index).is_hole())
                .map(|index| index as u32)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::ElementsKind::*;

    #[test]
    fn joining_keeps_holes_and_the_wider_type() {
        assert_eq!(HoleySmi.join(PackedDouble), HoleyDouble);
        assert_eq!(Packed.join(PackedSmi), Packed);
        assert_eq!(Packed.join(HoleyDouble), Holey);
    }
}
