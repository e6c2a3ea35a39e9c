//! Untyped addresses, and the word accesses that every other module goes through.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Header;

/// The size of a header or slot, and the alignment of every object.
pub(crate) const WORD: usize = 8;

/// What the collector writes to a weak slot, or to both halves of an ephemeron, whose target died.
pub const CLEARED: u64 = 0x22;

/// The address of an object or a slot. It keeps nothing alive, and goes stale when its object moves.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Address(usize);

impl Address {
    /// Wraps a raw address.
    #[inline(always)]
    pub const fn new(address: usize) -> Self {
        Self(address)
    }

    /// The raw address.
    #[inline(always)]
    pub const fn get(self) -> usize {
        self.0
    }

    /// The address `bytes` further on.
    #[inline(always)]
    pub const fn plus(self, bytes: usize) -> Self {
        Self(self.0 + bytes)
    }

    /// The address that a slot holding `word` refers to.
    #[inline(always)]
    pub const fn from_word(word: u64) -> Self {
        Self(word as usize)
    }

    /// The slot value that refers to this address.
    #[inline(always)]
    pub const fn to_word(self) -> u64 {
        self.0 as u64
    }

    /// The address as a pointer, for access to raw bytes.
    #[inline(always)]
    pub fn as_ptr<T>(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.0)
    }

    /// Reads the word here, with relaxed ordering.
    ///
    /// # Safety
    /// The address is word-aligned and in an accessible page of a heap.
    #[inline(always)]
    pub unsafe fn load_word(self) -> u64 {
        // SAFETY: the caller's contract.
        unsafe { self.cell() }.load(Ordering::Relaxed)
    }

    /// Writes the word here, with relaxed ordering and no barrier.
    ///
    /// # Safety
    /// The address is a word of an object. If the word is a slot, then the object is young, or
    /// `word` is no reference, or the caller runs the barrier before the next collection.
    #[inline(always)]
    pub unsafe fn store_word(self, word: u64) {
        // SAFETY: the caller's contract.
        unsafe { self.cell() }.store(word, Ordering::Relaxed);
    }

    /// Reads the header of the object here. The mutator is the only writer between collections, so
    /// its own reads need no ordering.
    ///
    /// # Safety
    /// The address is that of an object.
    #[inline(always)]
    pub unsafe fn header(self) -> Header {
        // SAFETY: word 0 of an object is its header.
        Header::from_bits(unsafe { self.load_word() })
    }

    /// The word here, as an atomic.
    ///
    /// # Safety
    /// The address is word-aligned and stays mapped for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn cell<'a>(self) -> &'a AtomicU64 {
        // SAFETY: the caller's contract.
        unsafe { AtomicU64::from_ptr(self.as_ptr()) }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#x}", self.0)
    }
}
