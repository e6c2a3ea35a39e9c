//! Typed arrays and data views: the part of its buffer that each shows, which may come and go.

use crate::*;

impl<'h> Raw<'h, JsArrayBuffer> {
    /// So many bytes from `offset` on, or else all the rest, unless they are out of bounds.
    #[inline(always)]
    fn window(self, offset: usize, length: Option<usize>) -> Option<Bytes<'h>> {
        let bytes = self.bytes();
        bytes
            .get(offset..length.map_or(bytes.len(), |it| offset + it))
            .filter(|_| !self.is_detached())
    }
}

impl<'h> Raw<'h, JsDataView> {
    /// What the view shows, unless it is detached or out of bounds.
    #[inline]
    pub fn bytes(self) -> Option<Bytes<'h>> {
        let length = (!self.tracks_length()).then(|| self.byte_length());
        self.buffer().window(self.byte_offset(), length)
    }
}

impl<'h> Raw<'h, JsTypedArray> {
    #[inline(always)]
    fn window(self) -> Option<Bytes<'h>> {
        let length = (!self.tracks_length()).then(|| self.length() << self.element_type().shift());
        self.buffer().window(self.byte_offset(), length)
    }

    /// The elements, of which there are none while the array is detached or out of bounds.
    #[inline(always)]
    pub fn elements(self) -> TypedSlice<'h> {
        let element_type = self.element_type();
        let bytes = self.window().unwrap_or_else(|| self.buffer().bytes().slice(0..0));
        TypedSlice { bytes: bytes.slice(0..bytes.len() & !(element_type.size() - 1)), element_type }
    }

    /// An element that exists and is a Number.
    #[inline]
    pub fn number_at(self, index: usize) -> Option<Raw<'h>> {
        let (elements, element_type) = (self.elements(), self.element_type());
        (index < elements.len() && !element_type.is_bigint())
            .then(|| self.beside(element_type.decode(elements.load(index))))
    }

    /// Stores to an element that exists, if the value needs no conversion.
    #[inline]
    pub(crate) fn try_store(self, index: usize, value: Raw<'_>) -> Option<()> {
        let (elements, bits) = (self.elements(), self.element_type().try_encode(value)?);
        (index < elements.len()).then(|| elements.store(index, bits))
    }
}

impl<P: Place> Handle<'_, P, JsTypedArray> {
    /// IsTypedArrayOutOfBounds, which a detached array is too.
    #[inline]
    pub fn is_out_of_bounds(self) -> bool {
        self.peek().window().is_none()
    }

    /// TypedArrayLength, or 0 if the array is out of bounds.
    #[inline]
    pub fn len(self) -> usize {
        self.peek().elements().len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }
}

impl Local<'_, JsTypedArray> {
    #[inline]
    pub fn elements<'h>(self, cx: &'h Cx<'_>) -> TypedSlice<'h> {
        cx.raw(self).elements()
    }

    /// TypedArrayGetElement, with `None` for an index that is not valid.
    pub fn get_element<'s>(self, cx: &mut Cx<'s>, index: usize) -> Result<Option<Local<'s>>> {
        let elements = self.elements(cx);
        let bits = (index < elements.len()).then(|| elements.load(index));
        bits.map(|bits| cx.element_value(self.element_type(), bits)).transpose()
    }

    /// TypedArraySetElement
    #[inline]
    pub fn set_element(self, cx: &mut Cx<'_>, index: usize, value: Local<'_>) -> Result<()> {
        let (bits, elements) = (cx.to_element(self.element_type(), value)?, self.elements(cx));
        if index < elements.len() {
            elements.store(index, bits);
        }
        Ok(())
    }
}

impl<'s> Cx<'s> {
    /// A typed array over `buffer`, from an aligned offset. Without a length it tracks the buffer's.
    pub fn new_typed_array(
        &mut self,
        prototype: Local<'_, JsObject>,
        element_type: ElementType,
        buffer: Local<'_, JsArrayBuffer>,
        byte_offset: usize,
        length: Option<usize>,
    ) -> Result<Local<'s, JsTypedArray>> {
        assert!(byte_offset.is_multiple_of(element_type.size()), "a typed array is misaligned");
        assert!(byte_offset.max(length.unwrap_or(0)) <= JsArrayBuffer::MAX_BYTE_LENGTH);
        let array = self.create_with_prototype::<JsTypedArray>(Some(prototype))?;
        array.set_element_type(element_type);
        array.set_buffer(buffer);
        array.set_byte_offset(byte_offset);
        array.set_length(length.unwrap_or(0));
        array.set_tracks_length(length.is_none());
        Ok(array)
    }

    /// A view of `buffer`. Without a length it tracks the buffer's.
    pub fn new_data_view(
        &mut self,
        prototype: Local<'_, JsObject>,
        buffer: Local<'_, JsArrayBuffer>,
        byte_offset: usize,
        byte_length: Option<usize>,
    ) -> Result<Local<'s, JsDataView>> {
        let view = self.create_with_prototype::<JsDataView>(Some(prototype))?;
        view.set_buffer(buffer);
        view.set_byte_offset(byte_offset);
        view.set_byte_length(byte_length.unwrap_or(0));
        view.set_tracks_length(byte_length.is_none());
        Ok(view)
    }
}
