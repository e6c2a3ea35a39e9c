//! A site's changes of state, and pretenuring at allocation sites.

use caroni_bytecode::CacheSlot;
use caroni_heap::{PRETENURE, Space};

use crate::*;

const MAX_POLYMORPHISM: usize = 4;

/// An instruction's place in its function's feedback vector.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub(crate) code: Raw<'a, Code>,
    pub(crate) entry: CacheEntry<'a>,
}

impl<'a> Raw<'a, Code> {
    /// A site of a running function, if that has feedback. Both are pinned.
    #[inline(always)]
    pub(crate) fn site(self, slot: CacheSlot) -> Option<Site<'a>> {
        Some(Site { code: self, entry: self.feedback()?.entry(slot.0 as usize) })
    }
}

impl<'a> Site<'a> {
    /// Notes that compiled code no longer reflects the feedback.
    pub(crate) fn note_change(self) {
        self.code.set_is_stale(true);
    }

    /// Tells a named site that has met nothing it can cache from one that has never run.
    #[inline]
    pub(super) fn note_run(self) {
        if self.entry.high_bits() == 0 {
            self.entry.set_high_bits(Access::Empty as u32 | 1 << Handler::INDEX_SHIFT);
        }
    }

    #[inline(always)]
    pub(crate) fn is_megamorphic(self) -> bool {
        self.entry.handler().is_plainly(Access::Megamorphic)
    }

    #[inline(always)]
    pub(crate) fn overflow(self) -> Option<Raw<'a, CacheArray>> {
        if !self.entry.handler().is_plainly(Access::Polymorphic) {
            return None;
        }
        // SAFETY: `add_plan` gives a site that access together with the array.
        self.entry.strong().map(|array| unsafe { array.cast_unchecked() })
    }

    /// The site's own entry for a shape.
    #[inline(always)]
    pub(crate) fn find(self, shape: Raw<'_, Shape>) -> Option<CacheEntry<'a>> {
        if self.entry.applies_to(shape) {
            return Some(self.entry);
        }
        self.find_in_overflow(|entry| entry.applies_to(shape))
    }

    /// The site's own entry for just the shape with this id.
    #[inline(always)]
    pub(super) fn find_by_id(self, id: u32) -> Option<CacheEntry<'a>> {
        if self.entry.shape_id() == id {
            return Some(self.entry);
        }
        self.find_in_overflow(|entry| entry.shape_id() == id)
    }

    /// A plain loop, because `Iterator::find` would keep the entries in memory.
    #[inline(always)]
    fn find_in_overflow(self, is_it: impl Fn(CacheEntry<'a>) -> bool) -> Option<CacheEntry<'a>> {
        let overflow = self.overflow()?;
        for index in 0..MAX_POLYMORPHISM {
            // SAFETY: every such array is that long.
            let entry = unsafe { overflow.entry_unchecked(index) };
            if is_it(entry) {
                return Some(entry);
            }
        }
        None
    }
}

impl Site<'_> {
    /// Objects of an obsolete shape are few, and mostly gone. If optimized code has been surprised
    /// in this function, they may not be.
    fn is_free(self, entry: CacheEntry<'_>) -> bool {
        entry.handler().access() == Access::Empty
            || entry.shape().is_some_and(|shape| shape.has(ShapeFlags::OBSOLETE))
                && self.code.failures().is_none()
    }
}

impl<'s> Cx<'s> {
    /// Puts a plan for receivers of `shape` in a site, unless that makes it megamorphic.
    pub(super) fn update_site(
        &mut self,
        site: Site<'_>,
        shape: Local<'_, Shape>,
        plan: &Plan<'_>,
    ) -> Result<()> {
        if site.is_megamorphic() {
            return Ok(());
        }
        let trace = site.start_trace();
        self.add_plan(site, shape, plan)?;
        trace.into_iter().for_each(SiteTrace::finish);
        Ok(())
    }

    fn add_plan(&mut self, site: Site<'_>, shape: Local<'_, Shape>, plan: &Plan<'_>) -> Result<()> {
        let free = || match site.overflow() {
            Some(overflow) => overflow.cache_entries().find(|&entry| site.is_free(entry)),
            None => Some(site.entry).filter(|&entry| site.is_free(entry)),
        };
        if let Some(entry) = site.find(self.raw(shape)).or_else(free) {
            // Baseline code has no use for the hint of a dictionary.
            let is_hint =
                [entry.handler(), plan.handler].iter().all(|it| it.access() == Access::Dictionary);
            if entry.handler() != plan.handler && !is_hint {
                site.note_change();
            }
            entry.fill(plan);
            return Ok(());
        }
        site.note_change();
        if let Some(overflow) = site.overflow() {
            // An obsolete shape that comes back finds no room, so the two cannot take turns.
            let is_obsolete = |shape: Raw<'_, Shape>| shape.has(ShapeFlags::OBSOLETE);
            let stale =
                overflow.cache_entries().find(|entry| entry.shape().is_some_and(is_obsolete));
            if let Some(entry) = stale.filter(|_| !is_obsolete(self.raw(shape))) {
                entry.fill(plan);
                return Ok(());
            }
            // The array stays in its slot, because compiled code may still read it.
            site.entry.set_high_bits(Handler::of(Access::Megamorphic).bits());
            return Ok(());
        }
        let overflow = self.allocate_in::<CacheArray>(MAX_POLYMORPHISM, Space::Pinned)?;
        self.raw(overflow).entry(0).copy_from(site.entry);
        self.raw(overflow).entry(1).fill(plan);
        site.entry.fill(&Plan {
            strong: Some(overflow.upcast()),
            ..Plan::new(None, Handler::of(Access::Polymorphic))
        });
        Ok(())
    }

    /// Allocates in the generation that the site's earlier objects have shown to be right.
    #[inline]
    pub(crate) fn allocate_at_site<T>(
        &mut self,
        site: Option<Site<'_>>,
        allocate: impl FnOnce(&mut Self, Space) -> Result<Local<'s, T>>,
    ) -> Result<Local<'s, T>> {
        let Some(Site { entry, .. }) = site else { return allocate(self, Space::Young) };
        let object = allocate(
            self,
            if entry.high_bits() & PRETENURE == 0 { Space::Young } else { Space::Old },
        )?;
        // SAFETY: the object is fresh, and the cell is the high half of a pinned shape word.
        unsafe {
            self.isolate.heap.watch_survival(
                object.address(),
                entry.address().plus(4),
                entry.host(),
            )
        };
        Ok(object)
    }
}
