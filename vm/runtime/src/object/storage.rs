//! An object's out-of-line storage.
//!
//! It is a chain, `header → elements → named properties → identity hash`, of which any part may be
//! missing. Only an object whose elements kind is `None` keeps its hash in the header, so for any
//! other kind the header's offset can be followed without a test: 0 leads to memory that reads as
//! an empty store.

use crate::*;

impl Isolate {
    /// A 30-bit hash that is not 0 and has nothing to do with an address.
    pub(crate) fn next_identity_hash(&self) -> u32 {
        let count = self.last_identity_hash.get().wrapping_add(1);
        self.last_identity_hash.set(count);
        let mixed = count.wrapping_mul(0x9E37_79B1);
        ((mixed ^ mixed >> 15) & 0x3FFF_FFFF).max(1)
    }
}

impl<'h> Raw<'h> {
    /// What follows this store in its chain.
    #[inline]
    fn next_link(self) -> Option<Raw<'h>> {
        match self.kind()? {
            Kind::Elements => self.expect::<Elements>().link(),
            Kind::ElementQueue => self.expect::<ElementQueue>().link(),
            Kind::PropertyArray => self.expect::<PropertyArray>().link(),
            _ => self.expect::<PropertyTable>().link(),
        }
    }

    fn set_next_link(self, next: Raw<'_>) {
        match self.kind() {
            Some(Kind::Elements) => self.expect::<Elements>().set_link(next),
            Some(Kind::ElementQueue) => self.expect::<ElementQueue>().set_link(next),
            Some(Kind::PropertyArray) => self.expect::<PropertyArray>().set_link(next),
            _ => self.expect::<PropertyTable>().set_link(next),
        }
    }
}

impl<'h> Raw<'h, JsObject> {
    #[inline(always)]
    pub fn shape(self) -> Raw<'h, Shape> {
        // SAFETY: every object has a shape.
        unsafe {
            Raw::from_word(self.isolate, Word::pointer(self.isolate.heap.shape_of(self.address())))
        }
    }

    /// The start of the chain: a store, or a hash.
    #[inline(always)]
    fn first_link(self) -> Option<Raw<'h>> {
        // SAFETY: the handle is to a live object.
        let header = unsafe { self.address().header() };
        let word = match header.aux() {
            0 => return None,
            hash if header.has_hash_in_place() => Word::smi(hash as i32),
            offset => Word::pointer(self.isolate.heap.decompress(offset)),
        };
        // SAFETY: the header holds its store strongly.
        Some(unsafe { Raw::from_word(self.isolate, word) })
    }

    /// The `Elements`, `ElementQueue` or `PropertyTable` of the elements.
    #[inline(always)]
    pub(crate) fn element_store(self) -> Option<Raw<'h>> {
        self.first_link().filter(|_| self.elements_kind() != ElementsKind::None)
    }

    #[inline(always)]
    pub(crate) fn fast_elements(self) -> Option<Raw<'h, Elements>> {
        // SAFETY: the elements kind says what the first store is.
        self.first_link()
            .filter(|_| self.elements_kind().is_fast())
            .map(|store| unsafe { store.cast_unchecked() })
    }

    pub(crate) fn element_table(self) -> Option<Raw<'h, PropertyTable>> {
        self.element_store()?.cast()
    }

    #[inline(always)]
    fn after_elements(self) -> Option<Raw<'h>> {
        if self.elements_kind() == ElementsKind::None {
            self.first_link()
        } else {
            self.first_link()?.next_link()
        }
    }

    /// The `PropertyArray` or `PropertyTable` of the named properties.
    #[inline(always)]
    pub(crate) fn named_store(self) -> Option<Raw<'h>> {
        self.after_elements().filter(|link| !link.is_number())
    }

    #[inline(always)]
    pub(crate) fn property_array(self) -> Option<Raw<'h, PropertyArray>> {
        self.named_store()?.cast()
    }

    #[inline(always)]
    pub(crate) fn property_table(self) -> Option<Raw<'h, PropertyTable>> {
        self.named_store()?.cast()
    }

    fn last_store(self) -> Option<Raw<'h>> {
        self.named_store().or(self.element_store())
    }
}

impl Local<'_, JsObject> {
    #[inline]
    pub fn shape<'s>(self, cx: &Cx<'s>) -> Local<'s, Shape> {
        cx.root(cx.raw(self).shape())
    }
}

impl<P: Place> Handle<'_, P, JsObject> {
    #[inline(always)]
    pub fn elements_kind(self) -> ElementsKind {
        self.peek().shape().elements_kind()
    }

    #[inline(always)]
    pub(crate) fn shape_has(self, flags: ShapeFlags) -> bool {
        self.peek().shape().has(flags)
    }

    /// Changes to a shape of the same kind and size, with which the storage agrees.
    #[inline]
    pub(crate) fn set_shape<Q: Place>(self, shape: Handle<'_, Q, Shape>) {
        debug_assert_eq!(shape.layout(), self.peek().shape().layout());
        // SAFETY: the layout stays the same.
        unsafe { self.isolate.heap.set_shape(self.address(), shape.address()) }
    }

    #[inline]
    pub(crate) fn set_first_store(self, store: impl Is<Value>) {
        // SAFETY: JavaScript objects have storage, and a store is a heap object.
        unsafe { self.isolate.heap.set_storage(self.address(), Some(store.to_word().address())) }
    }

    /// Replaces the elements. Call it just before the shape takes their kind, if it had none.
    pub(crate) fn set_element_store(self, store: impl Is<Value>) {
        let object = self.peek();
        object.after_elements().inspect(|&rest| object.beside(store).set_next_link(rest));
        self.set_first_store(store);
    }

    /// The hash by which tables know this object, if one was ever asked for.
    #[inline]
    pub fn identity_hash(self) -> Option<u32> {
        let object = self.peek();
        let end = object.last_store().map_or(object.first_link(), Raw::next_link)?;
        end.as_smi().map(|hash| hash as u32)
    }
}

impl Cx<'_> {
    /// Gives an array that has no store an empty one, from which the rest of the chain can hang.
    fn ensure_element_store(&mut self, object: Local<'_, JsObject>) -> Result<()> {
        if object.elements_kind() != ElementsKind::None
            && self.raw(object).element_store().is_none()
        {
            object.set_first_store(self.allocate_array::<Elements>(0)?);
        }
        Ok(())
    }

    pub(crate) fn set_named_store(
        &mut self,
        object: Local<'_, JsObject>,
        store: Local<'_>,
    ) -> Result<()> {
        self.ensure_element_store(object)?;
        let (object, store) = (self.raw(object), self.raw(store));
        object.identity_hash().inspect(|&hash| store.set_next_link(store.beside(hash)));
        match object.element_store() {
            Some(elements) => elements.set_next_link(store),
            None => object.set_first_store(store),
        }
        Ok(())
    }

    /// The object's identity hash, which is made now if it has none.
    pub fn ensure_identity_hash(&mut self, object: Local<'_, JsObject>) -> Result<u32> {
        if let Some(hash) = object.identity_hash() {
            return Ok(hash);
        }
        self.ensure_element_store(object)?;
        let hash = self.isolate.next_identity_hash();
        match self.raw(object).last_store() {
            Some(store) => store.set_next_link(store.beside(hash)),
            // SAFETY: the object has no store for the hash to displace.
            None => unsafe { self.isolate.heap.set_hash_in_place(object.address(), hash) },
        }
        Ok(hash)
    }
}
