//! Memory outside the heap that counts against its limit, or lives as long as one of its objects.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Heap, OutOfMemory};
use crate::space::Attachment;
use crate::{Address, Roots};

/// Off-heap bytes that count against the limit until this is dropped.
#[derive(Debug)]
pub struct Charge {
    bytes: usize,
    account: Arc<AtomicUsize>,
    /// The total for buffers, if the bytes count there too.
    subtotal: Option<Arc<AtomicUsize>>,
}

impl Charge {
    /// The number of bytes charged.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Takes over another charge against the same heap.
    pub fn absorb(&mut self, mut other: Self) {
        assert!(Arc::ptr_eq(&self.account, &other.account), "the charge is of another heap");
        assert_eq!(self.subtotal.is_some(), other.subtotal.is_some(), "only one is of a buffer");
        self.bytes += std::mem::take(&mut other.bytes);
    }

    /// Gives back all above `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        let surplus = self.bytes.saturating_sub(bytes);
        self.bytes -= surplus;
        self.account.fetch_sub(surplus, Relaxed);
        if let Some(subtotal) = &self.subtotal {
            subtotal.fetch_sub(surplus, Relaxed);
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

impl Heap {
    /// Counts `bytes` of off-heap memory against the limit. May collect.
    ///
    /// # Safety
    /// The VM is at a safepoint.
    pub unsafe fn charge(&self, bytes: usize, roots: &dyn Roots) -> Result<Charge, OutOfMemory> {
        self.collector.borrow_mut().charge(&self.mutator(roots), bytes)?;
        Ok(self.receipt(bytes))
    }

    /// As [`charge`](Self::charge), but never collects.
    pub fn try_charge(&self, bytes: usize) -> Option<Charge> {
        self.collector.borrow_mut().try_charge(bytes)?;
        Some(self.receipt(bytes))
    }

    /// Counts a fresh charge in [`buffer_bytes`](Self::buffer_bytes) too.
    pub fn count_as_buffer(&self, mut charge: Charge) -> Charge {
        self.buffers.fetch_add(charge.bytes, Relaxed);
        charge.subtotal = Some(self.buffers.clone());
        charge
    }

    /// The part of the charged bytes that is the contents of buffers.
    pub fn buffer_bytes(&self) -> usize {
        self.buffers.load(Relaxed)
    }

    /// Keeps `resource` until `owner` dies or the heap is dropped. It may be dropped on any thread,
    /// and must not call into the heap then.
    ///
    /// # Safety
    /// `owner` is an object.
    pub unsafe fn attach(&self, owner: Address, resource: Box<dyn Send>) {
        self.collector
            .borrow_mut()
            .attach(Attachment { owner: self.compress(owner), _resource: resource });
    }

    fn receipt(&self, bytes: usize) -> Charge {
        Charge {
            bytes,
            account: self.collector.borrow().shared.old.pages.charge_account(),
            subtotal: None,
        }
    }
}
