//! Everything that depends on the operating system or the processor.

use std::io;
use std::ops::Range;

use memmap2::{MmapOptions, MmapRaw, UncheckedAdvice};
use region::Protection;

use crate::Address;

/// The size and alignment of a huge page.
pub(crate) const HUGE_PAGE_SIZE: usize = 2 << 20;

/// A range of zeroed address space that costs memory only where it is written.
pub(crate) struct Mapping(MmapRaw);

impl Mapping {
    pub(crate) fn reserve(bytes: usize) -> io::Result<Self> {
        let mapping = Self(MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?.into());
        // Left to itself, the system may spend a huge page on one word, or refill a discarded range.
        mapping.allow_huge_pages(0..bytes, false);
        Ok(mapping)
    }

    #[inline(always)]
    pub(crate) fn start(&self) -> Address {
        Address::new(self.0.as_mut_ptr().expose_provenance())
    }

    /// The whole mapping as an array.
    ///
    /// # Safety
    /// `T` is made of atomics only, all zeroes is a value of it, and every view has the same `T`.
    #[inline(always)]
    pub(crate) unsafe fn as_slice<T>(&self) -> &[T] {
        // SAFETY: the mapping is page-aligned and lives as long as `self`; the caller's contract.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / size_of::<T>()) }
    }

    /// Gives the system's pages within `bytes` back to it, after which they read as zero.
    pub(crate) fn discard(&self, bytes: Range<usize>) {
        let Range { start, end } = self.whole_pages(bytes);
        if start == end {
            return;
        }
        // SAFETY: the range is in the mapping, which is only ever viewed as cells: to those views
        // this is a store of zeroes.
        unsafe {
            if !cfg!(target_os = "linux")
                || self
                    .0
                    .unchecked_advise_range(UncheckedAdvice::DontNeed, start, end - start)
                    .is_err()
            {
                // Callers rely on the zeroes. Only Linux promises them, and not for locked memory.
                self.0.as_mut_ptr().add(start).write_bytes(0, end - start);
            }
        }
    }

    /// Faults in `bytes` with one call, which is far cheaper than a trap for each page.
    pub(crate) fn populate(&self, bytes: Range<usize>) {
        // An older kernel refuses, and then the pages come in on demand.
        #[cfg(target_os = "linux")]
        let _ = self.0.advise_range(memmap2::Advice::PopulateWrite, bytes.start, bytes.len());
    }

    /// Lets faults within `bytes` take huge pages, or forbids that. Those already taken stay.
    pub(crate) fn allow_huge_pages(&self, bytes: Range<usize>, allow: bool) {
        #[cfg(target_os = "linux")]
        {
            let advice =
                if allow { memmap2::Advice::HugePage } else { memmap2::Advice::NoHugePage };
            // A kernel without huge pages refuses, and everything works without them.
            let _ = self.0.advise_range(advice, bytes.start, bytes.len());
        }
    }

    /// Makes any access to `bytes` fault, or lifts that.
    pub(crate) fn set_accessible(&self, bytes: Range<usize>, accessible: bool) {
        let bytes = self.whole_pages(bytes);
        let protection = if accessible { Protection::READ_WRITE } else { Protection::NONE };
        if !bytes.is_empty() {
            // SAFETY: the range is in the mapping, and the worst that can follow is a fault.
            unsafe { region::protect(self.0.as_ptr().add(bytes.start), bytes.len(), protection) }
                .expect("stress mode needs more memory mappings than the system allows");
        }
    }

    fn whole_pages(&self, bytes: Range<usize>) -> Range<usize> {
        assert!(bytes.end <= self.0.len());
        let start = bytes.start.next_multiple_of(page_size());
        start..start.max(bytes.end - bytes.end % page_size())
    }
}

/// The size of the system's pages.
pub(crate) fn page_size() -> usize {
    region::page::size()
}

/// Tells the scheduler that waking the calling thread should not preempt the thread that woke it.
pub(crate) fn run_in_background() {
    #[cfg(target_os = "linux")]
    // SAFETY: all zeroes is the one valid parameter of this policy. A refusal changes nothing.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
    }
}

/// Starts to bring `address` into the cache.
#[inline(always)]
pub(crate) fn prefetch(address: Address) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch accesses no memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.as_ptr());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
