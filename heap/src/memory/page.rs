//! Pages, and what the page table says of each.

use std::ops::{Index, IndexMut, Range};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, Ordering::Relaxed};

use super::{Offset, words};

/// The unit in which the old generation is handed out, swept and evacuated.
pub(crate) const PAGE_SIZE: usize = 256 << 10;
pub(crate) const PAGE_WORDS: u32 = words(PAGE_SIZE);

/// The number of a page in the reservation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PageId(pub(crate) u32);

impl PageId {
    #[inline(always)]
    pub(crate) fn of(offset: Offset) -> Self {
        Self(offset / PAGE_WORDS)
    }

    /// The pages that overlap `range`.
    pub(crate) fn covering(range: Range<Offset>) -> impl Iterator<Item = Self> + Clone {
        (range.start / PAGE_WORDS..range.end.div_ceil(PAGE_WORDS)).map(Self)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn start(self) -> Offset {
        self.0 * PAGE_WORDS
    }

    pub(crate) fn range(self) -> Range<Offset> {
        self.start()..self.start() + PAGE_WORDS
    }
}

/// A space of the old generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Objects that the compactor may move.
    Movable,
    Pinned,
    Shape,
    /// One object on a run of pages. Only its first word is ever marked.
    Large,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::Movable, Self::Pinned, Self::Shape, Self::Large];
}

/// A `T` for each space of the old generation.
#[derive(Clone, Copy, Default)]
pub(crate) struct PerKind<T>(pub(crate) [T; 4]);

impl<T> PerKind<T> {
    pub(crate) fn from_fn(make: impl FnMut(Kind) -> T) -> Self {
        Self(Kind::ALL.map(make))
    }
}

impl PerKind<usize> {
    pub(crate) fn sum(&self) -> usize {
        self.0.iter().sum()
    }
}

impl<T> Index<Kind> for PerKind<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, kind: Kind) -> &T {
        &self.0[kind as usize]
    }
}

impl<T> IndexMut<Kind> for PerKind<T> {
    #[inline(always)]
    fn index_mut(&mut self, kind: Kind) -> &mut T {
        &mut self.0[kind as usize]
    }
}

/// An entry of the page table. All zeroes describes a free page, or a large object's later ones.
///
/// The fields order nothing: a page passes between threads by a lock, a ticket or a publication.
pub(crate) struct Page {
    /// One more than the [`Kind`], or 0.
    kind: AtomicU8,
    unswept: AtomicBool,
    /// One more than the page's place among the evacuation candidates, or 0.
    candidate: AtomicU16,
    /// Words found live by the last sweep or handed out since; or the size of a large object.
    occupied: AtomicU32,
}

impl Page {
    /// The space that the page belongs to.
    #[inline(always)]
    pub(crate) fn kind(&self) -> Option<Kind> {
        Kind::ALL.get(usize::from(self.kind.load(Relaxed)).wrapping_sub(1)).copied()
    }

    pub(super) fn reset(&self, kind: Option<Kind>, occupied: u32) {
        self.kind.store(kind.map_or(0, |kind| kind as u8 + 1), Relaxed);
        self.set_occupied(occupied);
    }

    /// Whether the page still holds dead objects, so that only its marks tell the live ones.
    pub(crate) fn is_unswept(&self) -> bool {
        self.unswept.load(Relaxed)
    }

    pub(crate) fn set_unswept(&self, unswept: bool) {
        self.unswept.store(unswept, Relaxed);
    }

    /// The page's place among the evacuation candidates.
    #[inline(always)]
    pub(crate) fn candidate(&self) -> Option<u16> {
        self.candidate.load(Relaxed).checked_sub(1)
    }

    pub(crate) fn set_candidate(&self, place: Option<u16>) {
        self.candidate.store(place.map_or(0, |place| place + 1), Relaxed);
    }

    pub(crate) fn occupied(&self) -> u32 {
        self.occupied.load(Relaxed)
    }

    pub(crate) fn set_occupied(&self, words: u32) {
        self.occupied.store(words, Relaxed);
    }

    pub(crate) fn occupy(&self, words: u32) {
        self.occupied.fetch_add(words, Relaxed);
    }

    pub(crate) fn vacate(&self, words: u32) {
        self.occupied.fetch_sub(words, Relaxed);
    }
}
