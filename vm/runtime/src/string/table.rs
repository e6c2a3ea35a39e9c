//! The weak sets in which interned strings and registered symbols are found by their text.
//!
//! A table is a directory of segments, so that no step takes time in proportion to the whole. The top
//! bits of a hash choose a place in the directory, and a segment fills an aligned run of places, its
//! *span*. Within a segment the low bits start a linear probe.
//!
//! | a segment | when |
//! |---|---|
//! | is rebuilt, and at `MAX_SLOTS` split | an insertion finds ⅔ of it used, by entries or tombstones |
//! | joins its buddy, or else shrinks | a full collection has left it sparse |

use std::cell::Cell;
use std::ops::Range;

use caroni_heap::Space;

use crate::*;

const HASH_BITS: u32 = 31;
const MIN_SLOTS: usize = 16;
/// The least that makes a large object, whose dead entries the collector clears in slices.
const MAX_SLOTS: usize = 16 << 10;
/// How many slots one poll may look through, and how many of those moving an entry is worth.
const SLOTS_PER_POLL: usize = 1 << 20;
const SLOTS_PER_MOVE: usize = 64;

/// A table that leaves room for as many entries again.
fn slots_for(entries: usize) -> usize {
    (3 * entries).next_power_of_two().max(MIN_SLOTS)
}

fn hash_of(entry: Raw<'_>) -> u32 {
    match entry.cast::<Symbol>() {
        Some(symbol) => hash_of(symbol.description().expect("it has a key").upcast()),
        None => entry.expect::<FlatString>().hash(),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Directory<'h>(pub Raw<'h, FixedArray>);

impl<'h> Directory<'h> {
    /// The entries that may have this hash.
    #[inline]
    pub fn probe(self, hash: u32) -> impl Iterator<Item = Raw<'h>> {
        self.segment(self.place(hash)).probe(hash)
    }

    #[inline]
    fn place(self, hash: u32) -> usize {
        (hash as usize * self.0.slot_count()) >> HASH_BITS
    }

    #[inline]
    fn segment(self, place: usize) -> Raw<'h, WeakList> {
        // SAFETY: a directory holds a segment in every place, and only this file changes one.
        unsafe { self.0.slot(place).cast_unchecked() }
    }

    /// The run that is twice as long as `span` and contains it, unless `span` is everything.
    fn widen(self, span: &Range<usize>) -> Option<Range<usize>> {
        let length = 2 * span.len();
        let start = span.start / length * length;
        (length <= self.0.slot_count()).then_some(start..start + length)
    }

    fn span(self, place: usize) -> Range<usize> {
        let is_one_segment = |run: &Range<usize>| self.0.at(run.start) == self.0.at(run.end - 1);
        let runs = std::iter::successors(Some(place..place + 1), |run| self.widen(run));
        runs.take_while(is_one_segment).last().expect("one place has one segment")
    }

    fn assign(self, span: Range<usize>, segment: impl Is<Value>) {
        span.for_each(|place| self.0.set_at(place, segment));
    }

    /// Moves the entries of a segment that has been replaced to wherever they now belong.
    fn take_over(self, replaced: Raw<'_, WeakList>) {
        replaced.entries().for_each(|entry| self.insert(hash_of(entry), entry));
    }

    fn insert(self, hash: u32, entry: impl Is<Value>) {
        self.segment(self.place(hash)).insert_hashed(hash, entry);
    }
}

/// How far the tables have been looked through since the last full collection.
#[derive(Default)]
pub(crate) struct Shrinking {
    /// For each table, the hash at which to go on.
    next: [Cell<Option<u32>>; 2],
}

impl Shrinking {
    pub fn restart(&self) {
        self.next.iter().for_each(|next| next.set(Some(0)));
    }

    pub fn is_under_way(&self) -> bool {
        self.next.iter().any(|next| next.get().is_some())
    }
}

impl<'s> Cx<'s> {
    pub(super) fn new_intern_table(&mut self, entries: usize) -> Result<Local<'s, FixedArray>> {
        let segment = self.allocate_in::<WeakList>(slots_for(entries), Space::Old)?;
        self.new_fixed_array(&[segment.upcast()])
    }

    /// Adds a string or symbol that the table lacks.
    pub(super) fn add_to_intern_table(
        &mut self,
        table: &RootCell<FixedArray>,
        hash: u32,
        entry: Local<'_>,
    ) -> Result<()> {
        loop {
            let directory = Directory(table.get(self));
            let segment = directory.segment(directory.place(hash));
            if segment.used() as usize * 3 < segment.slot_count() * 2 {
                directory.insert(hash, entry);
                return Ok(());
            }
            self.scope(|cx, _| cx.relieve_segment(table, hash))?;
        }
    }

    /// Takes one step towards room in the segment for `hash`.
    #[cold]
    fn relieve_segment(&mut self, table: &RootCell<FixedArray>, hash: u32) -> Result<()> {
        let directory = Directory(table.get(self));
        let (place, places) = (directory.place(hash), directory.0.slot_count());
        let (crowded, span) = (self.root(directory.segment(place)), directory.span(place));
        let slots = slots_for(self.raw(crowded).entries().count());
        if slots > MAX_SLOTS && span.len() == 1 {
            let doubled = self.allocate_array::<FixedArray>(2 * places)?;
            (0..2 * places).for_each(|place| doubled.set_at(place, table.get(self).at(place / 2)));
            table.set(doubled);
            return Ok(());
        }
        let low = self.allocate_in::<WeakList>(slots.min(MAX_SLOTS), Space::Old)?;
        let high = if slots > MAX_SLOTS { self.allocate_in(MAX_SLOTS, Space::Old)? } else { low };
        let directory = Directory(table.get(self));
        // At the heap limit, those allocations may have shrunk the table.
        if directory.segment(place) == crowded {
            let middle = span.start.midpoint(span.end);
            directory.assign(span.start..middle, low);
            directory.assign(middle..span.end, high);
            directory.take_over(self.raw(crowded));
        }
        Ok(())
    }

    /// Goes on with shrinking the tables, for a fraction of a pause. It neither collects nor fails.
    pub(crate) fn shrink_intern_tables(&self) {
        let Isolate { roots, shrinking, .. } = self.isolate;
        let mut work = 0;
        for (table, next) in
            [&roots.string_table, &roots.symbol_registry].iter().zip(&shrinking.next)
        {
            while let Some(hash) = next.get().filter(|_| work < SLOTS_PER_POLL) {
                let directory = table.try_get(self).map(Directory);
                next.set(directory.and_then(|it| self.shrink_segment(it, hash, &mut work)));
            }
        }
    }

    /// Shrinks the segment for `hash` if it is sparse, and gives the hash to look at next.
    fn shrink_segment(&self, directory: Directory<'_>, hash: u32, work: &mut usize) -> Option<u32> {
        let place = directory.place(hash);
        let (segment, span) = (directory.segment(place), directory.span(place));
        let live = segment.entries().count();
        *work += segment.slot_count();
        if let Some(both) = directory.widen(&span).filter(|_| slots_for(live) < MAX_SLOTS)
            && directory.span(place ^ span.len()).len() == span.len()
        {
            let buddy = directory.segment(place ^ span.len());
            let together = live + buddy.entries().count();
            *work += buddy.slot_count();
            if slots_for(together) < MAX_SLOTS
                && let Some(joined) = self.try_allocate_old::<WeakList>(slots_for(together))
            {
                directory.assign(both, joined);
                directory.take_over(segment);
                directory.take_over(buddy);
                *work += together * SLOTS_PER_MOVE;
                return Some(hash);
            }
        }
        if 4 * slots_for(live) <= segment.slot_count()
            && let Some(smaller) = self.try_allocate_old::<WeakList>(slots_for(live))
        {
            directory.assign(span.clone(), smaller);
            directory.take_over(segment);
            *work += live * SLOTS_PER_MOVE;
        }
        let places = directory.0.slot_count();
        (span.end < places).then(|| ((span.end << HASH_BITS) / places) as u32)
    }
}
