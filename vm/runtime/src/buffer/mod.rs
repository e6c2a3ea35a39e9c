//! The memory of array buffers, and views of it.
//!
//! The contents of a buffer are outside the heap. They are charged before they are allocated, and
//! belong to a [`Foreign`], so only a collection frees them: [`Bytes`] that borrow the [`Cx`](crate::Cx) stay
//! valid even if their buffer is detached or resized meanwhile.
//!
//! Compiled code can reach element `index` of a typed array at
//! `buffer.data + byte_offset + (index << shift)` once it has checked that `index < length` and
//! `byte_offset + (length << shift) <= buffer.byte_length`. If a check fails it must ask the runtime,
//! for the element may exist: the array may track its buffer, or a shared buffer may have grown.
//!
//! [`Foreign`]: crate::Foreign

mod array_buffer;
mod bytes;
mod element;
mod shared;
mod slice;
mod view;
mod waiters;

pub use bytes::Bytes;
pub use element::{ElementType, round_to_f16};
pub use shared::SharedMemory;
pub use slice::TypedSlice;
pub use waiters::Waiter;

impl crate::Raw<'_, crate::Foreign> {
    /// Whether this owns the contents of a buffer.
    pub(crate) fn is_buffer_data(self) -> bool {
        self.get::<array_buffer::Block>().is_some() || self.get::<shared::Share>().is_some()
    }
}

/// The memory of an isolate as Node reports it. All that is charged counts as heap, but for buffers.
#[derive(Clone, Copy, Debug)]
pub struct MemoryUsage {
    pub heap_total: usize,
    pub heap_used: usize,
    pub buffers: usize,
}

impl crate::Cx<'_> {
    fn charge_buffer(&mut self, bytes: usize) -> crate::Result<caroni_heap::Charge> {
        self.charge(bytes).map(|charge| self.heap().count_as_buffer(charge))
    }

    pub fn memory_usage(&self) -> MemoryUsage {
        // A sweeper may free buffers between the two readings. In this order none counts as heap.
        let (buffers, heap) = (self.heap().buffer_bytes(), self.heap().statistics());
        let others = heap.external.saturating_sub(buffers);
        MemoryUsage { heap_total: heap.committed + others, heap_used: heap.used + others, buffers }
    }
}
