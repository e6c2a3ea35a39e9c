//! What an embedder can set.

use std::sync::Arc;
use std::time::Duration;

use crate::os;

/// The settings of one heap. Sizes are in bytes.
#[derive(Clone)]
pub struct Config {
    /// The limit on the old generation and charged off-heap memory together. The default is 4 GB
    /// or half the machine's memory, whichever is less.
    pub max_old_space: usize,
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

impl Default for Config {
    fn default() -> Self {
        Self {
            max_old_space: os::physical_memory().map_or(usize::MAX, |all| all / 2).min(4 << 30),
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
