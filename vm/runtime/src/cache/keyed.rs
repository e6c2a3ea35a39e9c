//! Access by a computed key. Its site records which sorts of access it has met. Elements are checked
//! by their kind, not their shape; for names see [`super::keyed_name`].

use crate::*;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct KeyedFeedback: u32 {
        /// A fast element that was present.
        const ELEMENT = 1;
        /// A fast element that was not: a load that gave `undefined`, or a store that added it.
        const ABSENT = 1 << 1;
        /// A store of a double.
        const DOUBLE_VALUE = 1 << 2;
        /// A store of something other than a number.
        const OTHER_VALUE = 1 << 3;
        /// A store to elements of a kind that holds only numbers.
        const NUMERIC_KIND = 1 << 4;
        /// A character of a string.
        const STRING = 1 << 5;
        /// A string, symbol or private name, for which the entry has a named site.
        const NAME = 1 << 6;
        /// Further names, which use the shared cache.
        const MANY_NAMES = 1 << 7;
        /// Elements of typed arrays that were present, with a bit for each type.
        const TYPED = ((1 << ElementType::ALL.len()) - 1) << Self::FIRST_TYPED_BIT;
        /// A store that made fast elements grow or change their kind.
        const RESHAPED = 1 << 24;
        /// An index past the end of a typed array.
        const PAST_END = 1 << 25;
        /// Any other access by an index.
        const OTHER = 1 << 26;
    }
}

impl KeyedFeedback {
    const FIRST_TYPED_BIT: u32 = 8;

    #[inline(always)]
    pub const fn typed(element_type: ElementType) -> Self {
        Self::from_bits_retain(1 << (Self::FIRST_TYPED_BIT + element_type as u32))
    }

    /// For a store to fast elements, unless their kind cannot hold the value.
    #[inline(always)]
    fn of_store(kind: ElementsKind, value: Word) -> Option<Self> {
        let mut seen = match ElementsKind::of(value) {
            needed if needed > kind => return None,
            ElementsKind::PackedSmi => Self::ELEMENT,
            ElementsKind::PackedDouble => Self::ELEMENT | Self::DOUBLE_VALUE,
            _ => Self::ELEMENT | Self::OTHER_VALUE,
        };
        seen.set(Self::NUMERIC_KIND, kind < ElementsKind::Packed);
        Some(seen)
    }
}

impl Site<'_> {
    #[inline(always)]
    pub(crate) fn keyed_feedback(self) -> KeyedFeedback {
        KeyedFeedback::from_bits_retain(self.entry.high_bits())
    }

    #[inline(always)]
    pub(super) fn note_keyed(self, seen: KeyedFeedback) {
        if !self.keyed_feedback().contains(seen) {
            self.add_keyed(seen);
        }
    }

    #[cold]
    fn add_keyed(self, seen: KeyedFeedback) {
        let trace = self.start_trace();
        self.entry.set_high_bits((self.keyed_feedback() | seen).bits());
        self.note_change();
        trace.into_iter().for_each(SiteTrace::finish);
    }
}

impl<'h> Raw<'h> {
    /// The store of fast elements, if it has a slot for this key, with that index and their kind.
    #[inline(always)]
    fn fast_slot(self, key: Word) -> Option<(Raw<'h, Elements>, usize, ElementsKind)> {
        let (index, kind) = (key.as_smi()? as u32 as usize, self.try_shape()?.elements_kind());
        if !kind.is_fast() {
            return None;
        }
        // SAFETY: only objects have elements. Without a store, the offset leads to an empty one.
        let store: Raw<'h, Elements> = unsafe {
            let store = self.isolate.heap.decompress(self.address().header().aux());
            Raw::from_word(self.isolate, Word::pointer(store))
        };
        (index < store.slot_count()).then_some((store, index, kind))
    }

    /// A fast element that is present, if the site has met such before.
    #[inline(always)]
    pub(crate) fn load_element_commonly(self, site: Site<'h>, key: Word) -> Option<Raw<'h>> {
        let (store, index, _) = self.fast_slot(key)?;
        let (element, seen) = (store.slot(index), site.keyed_feedback());
        (!element.is_hole() && seen.contains(KeyedFeedback::ELEMENT)).then_some(element)
    }

    /// Replaces a fast element with a value of its kind, if the site has met such before.
    #[inline(always)]
    pub(crate) fn store_element_commonly(
        self,
        site: Site<'h>,
        key: Word,
        value: Raw<'_>,
    ) -> Option<()> {
        let (store, index, kind) = self.fast_slot(key)?;
        let seen = KeyedFeedback::of_store(kind, value.word())?;
        (!store.slot(index).is_hole() && site.keyed_feedback().contains(seen))
            .then(|| store.set_at(index, value))
    }

    /// `self[key]`, if that is an element that is at hand or a cached data property.
    #[inline(always)]
    pub(crate) fn load_keyed_quickly(
        self,
        site: Option<Site<'h>>,
        key: Raw<'_>,
    ) -> Option<Raw<'h>> {
        let Some(index) = key.word().as_index() else { return self.load_by_name(site, key) };
        let Some(object) = self.cast::<JsObject>().filter(|it| it.elements_kind().is_fast()) else {
            return self.load_unboxed(site, index as usize);
        };
        let element = object.fast_element(index as usize);
        if element.is_none() && (!self.isolate.prototypes_lack_elements.get() || object.is_exotic())
        {
            return None;
        }
        site.inspect(|site| {
            site.note_keyed(if element.is_some() {
                KeyedFeedback::ELEMENT
            } else {
                KeyedFeedback::ABSENT
            })
        });
        Some(element.unwrap_or(self.beside(Undefined)))
    }

    /// An element of a typed array or a character of a string, if that takes no allocation.
    #[inline(always)]
    fn load_unboxed(self, site: Option<Site<'_>>, index: usize) -> Option<Raw<'h>> {
        let (value, seen) = if let Some(array) = self.cast::<JsTypedArray>() {
            (array.number_at(index)?, KeyedFeedback::typed(array.element_type()))
        } else {
            let unit = self.cast::<JsString>()?.as_flat()?.chars().get(index)?;
            let characters: Raw<'h, FixedArray> =
                self.beside(self.isolate.roots.characters.local(self.isolate));
            (characters.try_at(u8::try_from(unit).ok()?.into())?, KeyedFeedback::STRING)
        };
        site.inspect(|site| site.note_keyed(seen));
        Some(value)
    }

    /// What an access by index meets here, if it is not to fast elements.
    fn typed_feedback(self, index: u32) -> KeyedFeedback {
        let Some(array) = self.cast::<JsTypedArray>() else { return KeyedFeedback::OTHER };
        let mut seen = KeyedFeedback::typed(array.element_type());
        seen.set(KeyedFeedback::PAST_END, index as usize >= array.len());
        seen
    }

    #[inline(always)]
    fn store_unboxed(self, site: Option<Site<'_>>, index: usize, value: Raw<'_>) -> Option<()> {
        let array = self.cast::<JsTypedArray>()?;
        array.try_store(index, value)?;
        let mut seen = KeyedFeedback::typed(array.element_type());
        seen.set(KeyedFeedback::DOUBLE_VALUE, value.is_number() && !value.word().is_smi());
        site.inspect(|site| site.note_keyed(seen));
        Some(())
    }

    /// `self[key] = value`, if that is an element with a suitable slot or a cached data property.
    #[inline(always)]
    pub(crate) fn store_keyed_quickly(
        self,
        site: Option<Site<'h>>,
        key: Raw<'_>,
        value: Raw<'_>,
        is_definition: bool,
    ) -> Option<()> {
        let Some(index) = key.word().as_index() else {
            return self.store_by_name(site, key, value, is_definition);
        };
        let object = self.cast::<JsObject>()?;
        let Some(store) = object.fast_elements().filter(|it| (index as usize) < it.slot_count())
        else {
            return self.store_unboxed(site, index as usize, value);
        };
        let kind = object.elements_kind();
        let mut seen = KeyedFeedback::of_store(kind, value.word())?;
        if store.slot(index as usize).is_hole() {
            let array = object.cast::<JsArray>();
            let leaves_gap = kind.is_packed() && array.is_some_and(|array| index > array.length());
            if leaves_gap || !self.isolate.prototypes_lack_elements.get() || object.is_exotic() {
                return None;
            }
            array.inspect(|array| array.set_length(array.length().max(index + 1)));
            seen |= KeyedFeedback::ABSENT;
        }
        store.set_at(index as usize, value);
        site.inspect(|site| site.note_keyed(seen));
        Some(())
    }
}

impl<'s> Cx<'s> {
    /// `receiver[key]`, or `receiver.#key`.
    pub(crate) fn load_keyed(
        &mut self,
        site: Option<Site<'_>>,
        receiver: Local<'_>,
        key: Local<'_>,
    ) -> Result<Local<'s>> {
        if let Some(value) = self.raw(receiver).load_keyed_quickly(site, self.raw(key)) {
            return Ok(self.root(value));
        }
        if receiver.is_nullish() {
            return Err(self.type_error(format_args!(
                "Cannot read properties of {receiver} (reading '{key}')"
            )));
        }
        let key = self.to_property_key(key)?;
        if let Some(index) = key.as_index() {
            let seen = match receiver.cast::<JsString>() {
                Some(string) if index < string.len() => KeyedFeedback::STRING,
                _ => self.raw(receiver).typed_feedback(index),
            };
            site.inspect(|site| site.note_keyed(seen));
            return self.get_v(receiver, key);
        }
        let site = self.named_site_for(site, key)?;
        if key.is_private() {
            self.load_private(site, receiver, key)
        } else {
            self.load_named(site, receiver, key)
        }
    }

    /// `receiver[key] = value` or its definition, where the key may be a private name.
    pub(crate) fn store_keyed(
        &mut self,
        site: Option<Site<'_>>,
        receiver: Local<'_>,
        key: Local<'_>,
        value: Local<'_>,
        kind: StoreKind,
    ) -> Result<()> {
        let (raw, is_definition) = (self.raw(receiver), kind == StoreKind::Define);
        if raw.store_keyed_quickly(site, self.raw(key), self.raw(value), is_definition).is_some() {
            return Ok(());
        }
        if receiver.is_nullish() {
            return Err(self.type_error(format_args!(
                "Cannot set properties of {receiver} (setting '{key}')"
            )));
        }
        let key = self.to_property_key(key)?;
        if let Some(index) = key.as_index() {
            let is_fast =
                || receiver.cast::<JsObject>().is_some_and(|it| it.elements_kind().is_fast());
            let (was_fast, other) = (is_fast(), self.raw(receiver).typed_feedback(index));
            site.inspect(|site| {
                site.note_keyed(if was_fast { KeyedFeedback::ELEMENT } else { other })
            });
            self.store_uncached(receiver, key, value, kind)?;
            let seen = if is_fast() { KeyedFeedback::RESHAPED } else { KeyedFeedback::OTHER };
            site.filter(|_| was_fast).inspect(|site| site.note_keyed(seen));
            return Ok(());
        }
        let site = self.named_site_for(site, key)?;
        if key.is_private() {
            self.store_private(site, receiver, key, value, kind)
        } else {
            self.store_named(site, receiver, key, value, kind)
        }
    }
}
