//! What an embedder can set.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use crate::SystemMemory;
use crate::policy::Limits;

const MB: usize = 1 << 20;
const LARGEST_DEFAULT_LIMIT: usize = 4096 * MB;

/// The settings of one heap. Sizes are in bytes.
#[derive(Clone)]
pub struct Config {
    /// The limit on the old generation and charged off-heap memory together. The default is 4 GB
    /// or half the [`SystemMemory`], whichever is less.
    pub max_old_space: usize,
    /// The most that [`Heap::set_limit`](crate::Heap::set_limit) can raise that to. The default is
    /// twice as much.
    pub highest_old_space: Option<usize>,
    /// The most that a semispace may grow to. The default is at most an eighth of the old space.
    pub max_semi_space: Option<usize>,
    /// The least that a semispace may shrink to.
    pub min_semi_space: Option<usize>,
    /// How many threads may help the mutator. With 0 the heap is single-threaded. The default
    /// follows the number of cores.
    pub helper_threads: Option<usize>,
    /// The pause that the young generation's size and the amount of compaction are fitted to.
    pub pause_target: Duration,
    /// Collect and move at every allocation, and protect freed pages.
    pub stress: bool,
    /// Check the heap's invariants around every collection, and panic if one is broken.
    pub verify: bool,
    /// Called, from any thread, when the mutator should soon call [`Heap::poll`](crate::Heap::poll).
    pub wake: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Config {
    /// Leaves room in the largest reservation for the young generation and the promotion reserve.
    pub const LARGEST_LIMIT: usize = 28 << 30;

    /// Half the memory, which leaves the rest to the young generation, the collector's tables and
    /// the host.
    pub fn default_limit(memory: Option<&SystemMemory>) -> usize {
        let half = memory.map_or(usize::MAX, |memory| memory.bytes / 2);
        (half / MB * MB).clamp(2 * MB, LARGEST_DEFAULT_LIMIT)
    }

    /// The sizes between which a semispace will range.
    pub fn semi_space_range(&self) -> RangeInclusive<usize> {
        let limits = Limits::new(self);
        limits.min_semispace..=limits.max_semispace
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            max_old_space: Self::default_limit(SystemMemory::of_process()),
            highest_old_space: None,
            max_semi_space: None,
            min_semi_space: None,
            helper_threads: None,
            pause_target: Duration::from_millis(2),
            stress: false,
            verify: false,
            wake: None,
        }
    }
}
