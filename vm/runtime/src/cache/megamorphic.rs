//! The cache by shape and name that all sites share. It is direct-mapped, and holds both weakly.

use caroni_heap::Space;

use crate::*;

const ENTRIES: usize = 2048;

/// Where compiled code finds the cache. The pair of entries for a shape and a name is number
/// `(shape id * MULTIPLIER >> SHIFT ^ hash) % PAIRS`.
#[derive(Clone, Copy, Debug)]
pub struct SharedCache {
    /// The addresses of the first entry, and of its name.
    pub entries: usize,
    pub names: usize,
}

impl SharedCache {
    pub const PAIRS: usize = ENTRIES / 2;
    /// Shapes are 8 words apart, and a mixed id spreads those that were made together.
    pub const MULTIPLIER: u32 = 0x9E37_79B1;
    pub const SHIFT: u32 = 16;

    pub(crate) fn of(isolate: &Isolate) -> Self {
        let roots = &isolate.roots;
        Self {
            entries: roots.megamorphic_entries.word().address().get() + CacheArray::TAIL_OFFSET,
            names: roots.megamorphic_names.word().address().get() + WeakArray::TAIL_OFFSET,
        }
    }
}

/// Loads take the even entries and stores the odd ones.
#[derive(Clone, Copy)]
pub enum Direction {
    Load,
    Store,
}

#[inline(always)]
fn index_for(shape: Raw<'_, Shape>, key: Raw<'_, PropertyKey>, direction: Direction) -> usize {
    let hash = shape.id().wrapping_mul(SharedCache::MULTIPLIER) >> SharedCache::SHIFT ^ key.hash();
    hash as usize % SharedCache::PAIRS * 2 + direction as usize
}

impl<'h> Raw<'h, Shape> {
    #[inline(always)]
    fn megamorphic_tables(self) -> (Raw<'h, CacheArray>, Raw<'h, WeakArray>) {
        let (isolate, roots) = (self.isolate, &self.isolate.roots);
        (
            self.beside(roots.megamorphic_entries.local(isolate)),
            self.beside(roots.megamorphic_names.local(isolate)),
        )
    }

    /// The entry for receivers of this shape, in the site or else in the shared cache.
    #[inline(always)]
    pub(super) fn find_entry(
        self,
        site: Option<Site<'h>>,
        key: Raw<'_, PropertyKey>,
        direction: Direction,
    ) -> Option<CacheEntry<'h>> {
        if let Some(site) = site
            && !site.is_megamorphic()
        {
            return site.find(self);
        }
        let ((entries, names), index) =
            (self.megamorphic_tables(), index_for(self, key, direction));
        let entry = entries.entry(index);
        (entry.applies_to(self) && names.slot(index) == key).then_some(entry)
    }
}

impl Cx<'_> {
    pub(crate) fn create_megamorphic_caches(&mut self) -> Result<()> {
        let roots = &self.isolate.roots;
        roots.megamorphic_entries.set(self.allocate_in::<CacheArray>(ENTRIES, Space::Pinned)?);
        roots.megamorphic_names.set(self.allocate_in::<WeakArray>(ENTRIES, Space::Pinned)?);
        Ok(())
    }

    /// Keeps a plan where [`find_entry`](Raw::find_entry) will look.
    pub(super) fn remember_plan(
        &mut self,
        site: Option<Site<'_>>,
        shape: Local<'_, Shape>,
        key: Key<'_>,
        direction: Direction,
        plan: &Plan<'_>,
    ) -> Result<()> {
        site.map(|site| self.update_site(site, shape, plan)).transpose()?;
        // The prototype of a string depends on the realm, which the shared cache does not know.
        if site.is_none_or(Site::is_megamorphic) && plan.handler.access() != Access::StringTable {
            let shape = self.raw(shape);
            let ((entries, names), index) =
                (shape.megamorphic_tables(), index_for(shape, self.raw(key), direction));
            entries.entry(index).fill(plan);
            names.set_at(index, key.as_value());
        }
        Ok(())
    }
}
