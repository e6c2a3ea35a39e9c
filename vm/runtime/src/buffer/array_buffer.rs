//! Buffers that belong to one isolate: making, resizing, transferring and detaching them.

use std::alloc::{self, Layout};

use crate::*;

impl JsArrayBuffer {
    /// The most bytes that a buffer can have.
    pub const MAX_BYTE_LENGTH: usize = 1 << 33;
}

/// Memory from the allocator, which gives large blocks as untouched pages. What lies beyond the
/// length of its buffer is zero.
pub(super) struct Block {
    address: usize,
    layout: Layout,
}

impl Block {
    fn zeroed(capacity: usize) -> Option<Self> {
        let layout = Layout::array::<u64>(capacity.div_ceil(8).max(1)).ok()?;
        // SAFETY: the size is not zero.
        let address = unsafe { alloc::alloc_zeroed(layout) }.expose_provenance();
        (address != 0).then(|| Self { address, layout })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated it with this layout.
        unsafe { alloc::dealloc(std::ptr::with_exposed_provenance_mut(self.address), self.layout) }
    }
}

impl<'h> Raw<'h, JsArrayBuffer> {
    /// The contents, which are empty once the buffer is detached.
    #[inline(always)]
    pub fn bytes(self) -> Bytes<'h> {
        // SAFETY: the backing store has that much, and nothing frees it during `'h`.
        unsafe { Bytes::new(self.data(), self.len(), self.is_shared()) }
    }

    fn capacity(self) -> usize {
        self.backing_store().and_then(|it| it.get::<Block>()).map_or(0, |it| it.layout.size())
    }
}

impl<P: Place> Handle<'_, P, JsArrayBuffer> {
    /// ArrayBufferByteLength
    #[inline(always)]
    pub fn len(self) -> usize {
        if self.is_resizable() && self.is_shared() {
            self.peek().refresh_length();
        }
        self.byte_length()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The length up to which a buffer that is not of fixed length can grow.
    pub fn max_len(self) -> Option<usize> {
        self.is_resizable().then(|| self.max_byte_length())
    }

    pub(super) fn set_max_len(self, max: Option<usize>) {
        self.set_is_resizable(max.is_some());
        self.set_max_byte_length(max.unwrap_or(0));
    }

    /// DetachArrayBuffer. The buffer is not shared.
    pub fn detach(self) {
        assert!(!self.is_shared(), "a shared buffer cannot be detached");
        self.isolate.note_changing_buffer();
        self.set_is_detached(true);
        self.set_byte_length(0);
        self.set_max_byte_length(0);
        self.set_data(0);
        self.clear_backing_store();
    }
}

impl<'s> Cx<'s> {
    /// AllocateArrayBuffer. It is resizable if it has a maximum length.
    pub fn new_array_buffer(
        &mut self,
        prototype: Local<'_, JsObject>,
        length: usize,
        max: Option<usize>,
    ) -> Result<Local<'s, JsArrayBuffer>> {
        self.check_buffer_length(length, max)?;
        let buffer = self.create_with_prototype::<JsArrayBuffer>(Some(prototype))?;
        buffer.set_max_len(max);
        if length > 0 {
            self.reallocate(buffer, length, length)?;
        }
        Ok(buffer)
    }

    pub(super) fn check_buffer_length(&mut self, length: usize, max: Option<usize>) -> Result<()> {
        let limit = max.unwrap_or(length);
        if length > limit || limit > JsArrayBuffer::MAX_BYTE_LENGTH {
            return Err(self.buffer_allocation_failed());
        }
        Ok(())
    }

    pub(super) fn buffer_allocation_failed(&mut self) -> Throw {
        self.range_error("Array buffer allocation failed")
    }

    /// Moves what fits of a buffer's contents to a new block. A failure changes nothing.
    fn reallocate(
        &mut self,
        buffer: Local<'_, JsArrayBuffer>,
        length: usize,
        capacity: usize,
    ) -> Result<()> {
        let charge = self.charge_buffer(capacity)?;
        let block = Block::zeroed(capacity).ok_or_else(|| self.buffer_allocation_failed())?;
        let address = block.address;
        let store = self.new_foreign(block, charge)?;
        let kept = self.raw(buffer).bytes().slice(0..length.min(buffer.len()));
        buffer.set_backing_store(store);
        buffer.set_data(address);
        buffer.set_byte_length(length);
        self.raw(buffer).bytes().slice(0..kept.len()).copy_from(kept);
        Ok(())
    }

    /// Changes the length of an attached, unshared buffer, within its maximum.
    pub fn resize_buffer(&mut self, buffer: Local<'_, JsArrayBuffer>, length: usize) -> Result<()> {
        let max = buffer.max_byte_length();
        assert!(length <= max && !buffer.is_shared() && !buffer.is_detached());
        self.isolate.note_changing_buffer();
        let capacity = self.raw(buffer).capacity();
        if length > capacity {
            return self.reallocate(buffer, length, (capacity + capacity / 2).clamp(length, max));
        }
        if length < capacity / 4 {
            return self.reallocate(buffer, length, length);
        }
        if let Some(dropped) = self.raw(buffer).bytes().get(length..buffer.len()) {
            dropped.fill(ElementType::Uint8, 0);
        }
        buffer.set_byte_length(length);
        Ok(())
    }

    /// A new buffer with the contents of an unshared one, which is detached. They are not copied if
    /// the length stays the same.
    pub fn transfer_buffer(
        &mut self,
        source: Local<'_, JsArrayBuffer>,
        prototype: Local<'_, JsObject>,
        length: usize,
        max: Option<usize>,
    ) -> Result<Local<'s, JsArrayBuffer>> {
        assert!(!source.is_shared(), "a shared buffer cannot be transferred");
        self.check_buffer_length(length, max)?;
        let target = self.new_array_buffer(prototype, 0, max)?;
        source.backing_store(self).inspect(|&store| target.set_backing_store(store));
        target.set_data(source.data());
        target.set_byte_length(source.len());
        if length != source.len() {
            self.reallocate(target, length, length)?;
        }
        source.detach();
        Ok(target)
    }
}
