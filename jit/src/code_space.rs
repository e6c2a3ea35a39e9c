//! The address range for one isolate's machine code.
//!
//! Each function has whole pages, which are writable until it is installed and executable from
//! then on, never both. Live code is never changed.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use cranelift_jit::{BranchProtection, JITMemoryKind, JITMemoryProvider};
use cranelift_module::{ModuleError, ModuleResult};
use memmap2::{MmapOptions, MmapRaw, UncheckedAdvice};
use region::Protection;

const RESERVED_BYTES: usize = 256 << 20;
const CACHE_LINE: usize = 64;

#[derive(Default)]
pub(crate) struct CodeSpace {
    /// Reserved when the first function is installed.
    memory: OnceLock<Option<MmapRaw>>,
    /// The lengths of the free ranges, by offset. No two touch.
    free: Mutex<BTreeMap<usize, usize>>,
}

/// The pages of one function. Dropping them gives their memory back.
pub(crate) struct Pages {
    space: Arc<CodeSpace>,
    offset: usize,
    length: usize,
}

/// Lets Cranelift fill and protect a function's pages.
pub(crate) struct Provider {
    start: usize,
    length: usize,
}

impl CodeSpace {
    pub(crate) fn rounded(bytes: usize) -> usize {
        bytes.next_multiple_of(region::page::size())
    }

    fn free(&self) -> MutexGuard<'_, BTreeMap<usize, usize>> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn memory(&self) -> Option<&MmapRaw> {
        let reserve = || {
            self.free().insert(0, RESERVED_BYTES);
            MmapOptions::new()
                .len(RESERVED_BYTES)
                .no_reserve_swap()
                .map_anon()
                .ok()
                .map(MmapRaw::from)
        };
        self.memory.get_or_init(reserve).as_ref()
    }

    /// The first free pages that hold `bytes`.
    pub(crate) fn allocate(self: &Arc<Self>, bytes: usize) -> Option<Pages> {
        self.memory()?;
        let (length, mut free) = (Self::rounded(bytes), self.free());
        let (&offset, &available) = free.iter().find(|&(_, &available)| available >= length)?;
        free.remove(&offset);
        if available > length {
            free.insert(offset + length, available - length);
        }
        Some(Pages { space: self.clone(), offset, length })
    }

    fn release(&self, mut offset: usize, mut length: usize) {
        let mut free = self.free();
        length += free.remove(&(offset + length)).unwrap_or(0);
        if let Some((&before, &size)) =
            free.range(..offset).next_back().filter(|&(start, size)| start + size == offset)
        {
            (offset, length) = (before, size + length);
        }
        free.insert(offset, length);
    }
}

impl Pages {
    fn memory(&self) -> &MmapRaw {
        self.space.memory().expect("the pages came from the range")
    }

    fn start(&self) -> *mut u8 {
        self.memory().as_mut_ptr().wrapping_add(self.offset)
    }

    pub(crate) fn provider(&self) -> Provider {
        Provider { start: self.start().expose_provenance(), length: self.length }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the runtime drops a function's pages only when no frame can run its code. Reusing
        // them takes fresh memory, for which the kernel keeps the instruction cache coherent.
        let is_reusable = unsafe {
            region::protect(self.start(), self.length, Protection::READ_WRITE).is_ok()
                && self
                    .memory()
                    .unchecked_advise_range(UncheckedAdvice::DontNeed, self.offset, self.length)
                    .is_ok()
        };
        if is_reusable {
            self.space.release(self.offset, self.length);
        }
    }
}

impl JITMemoryProvider for Provider {
    /// Functions start at different offsets in their pages, so that they do not all compete for the
    /// same sets of the instruction cache.
    fn allocate(&mut self, size: usize, _: u64, _: JITMemoryKind) -> io::Result<*mut u8> {
        let spare_lines =
            self.length.checked_sub(size).ok_or(io::ErrorKind::OutOfMemory)? / CACHE_LINE;
        let line = self.start / region::page::size() * 23 % (spare_lines + 1);
        Ok(std::ptr::with_exposed_provenance_mut(self.start + line * CACHE_LINE))
    }

    /// The [`Pages`] own the memory.
    unsafe fn free_memory(&mut self) {}

    fn finalize(&mut self, _: BranchProtection) -> ModuleResult<()> {
        let start: *const u8 = std::ptr::with_exposed_provenance(self.start);
        // SAFETY: the pages hold this one function, which is complete.
        unsafe { region::protect(start, self.length, Protection::READ_EXECUTE) }
            .map_err(|error| ModuleError::Backend(error.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_neighbours_merge_and_are_reused() {
        let (space, page) = (Arc::new(CodeSpace::default()), region::page::size());
        let [first, second, third, fourth] = [1; 4].map(|bytes| space.allocate(bytes).unwrap());
        drop((first, third, second));
        assert_eq!(space.allocate(3 * page).unwrap().offset, 0);
        assert_eq!(space.allocate(3 * page + 1).unwrap().offset, fourth.offset + page);
        assert!(space.allocate(RESERVED_BYTES).is_none());
    }
}
