//! Typed arrays and data views: the part of its buffer that each shows, which may come and go.

use crate::*;

/// Has a copy of `$body` for each type, so that it branches on the type only once.
macro_rules! for_each_type {
    ($value:expr, |$name:ident| $body:block) => {
        for_each_type!($value, $name, $body, Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32
            Float16 Float32 Float64 BigInt64 BigUint64)
    };
    ($value:expr, $name:ident, $body:block, $($type:ident)*) => {
        match $value {
            $(ElementType::$type => {
                let $name = ElementType::$type;
                $body
            })*
        }
    };
}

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
    fn window(self, element_type: ElementType) -> Option<Bytes<'h>> {
        let length = (!self.tracks_length()).then(|| self.length() << element_type.shift());
        self.buffer().window(self.byte_offset(), length)
    }

    /// The elements, of which there are none while the array is detached or out of bounds.
    #[inline(always)]
    pub fn elements(self) -> TypedSlice<'h> {
        self.elements_as(self.element_type())
    }

    /// `element_type` is the array's own, which the caller may know as a constant.
    #[inline(always)]
    fn elements_as(self, element_type: ElementType) -> TypedSlice<'h> {
        let bytes = self.window(element_type).unwrap_or_else(|| self.buffer().bytes().slice(0..0));
        TypedSlice { bytes: bytes.slice(0..bytes.len() & !(element_type.size() - 1)), element_type }
    }

    /// An element that exists and is a Number.
    #[inline(always)]
    pub fn number_at(self, index: usize) -> Option<Raw<'h>> {
        for_each_type!(self.element_type(), |element_type| {
            let bits = self.elements_as(element_type).try_load(index)?;
            Some(match element_type.decode_small(bits) {
                Some(integer) => self.beside(integer),
                None if element_type.is_bigint() => return None,
                None => self.beside(element_type.decode(bits)),
            })
        })
    }

    /// Stores to an element that exists, if the value needs no conversion.
    #[inline(always)]
    pub(crate) fn try_store(self, index: usize, value: Raw<'_>) -> Option<()> {
        for_each_type!(self.element_type(), |element_type| {
            let (elements, bits) =
                (self.elements_as(element_type), element_type.try_encode(value)?);
            (index < elements.len()).then(|| elements.store(index, bits))
        })
    }
}

impl<P: Place> Handle<'_, P, JsTypedArray> {
    /// IsTypedArrayOutOfBounds, which a detached array is too.
    #[inline]
    pub fn is_out_of_bounds(self) -> bool {
        self.peek().window(self.element_type()).is_none()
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
