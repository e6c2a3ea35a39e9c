//! The sizes that a [`Config`] comes to, and the arithmetic by which the limit holds.

use crate::Config;
use crate::memory::{PAGE_SIZE, Reservation};
use crate::os::HUGE_PAGE_SIZE;
use crate::young::MIN_SEMISPACE;

const FIRST_SEMISPACE: usize = 512 << 10;
const DEFAULT_MAX_SEMISPACE: usize = 16 << 20;
const LARGEST_SEMISPACE: usize = 512 << 20;
/// A large object can take four times its size in address space, and free runs can be too short.
const ADDRESS_SPACE_FACTOR: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The limit on old pages and charged bytes.
    pub(crate) old: usize,
    /// The most that `old` can be raised to.
    pub(crate) highest_old: usize,
    pub(crate) min_semispace: usize,
    pub(crate) max_semispace: usize,
}

impl Limits {
    pub(crate) fn new(config: &Config) -> Self {
        let old = config.max_old_space.min(Config::LARGEST_LIMIT);
        let default = (old / 8 / PAGE_SIZE * PAGE_SIZE).min(DEFAULT_MAX_SEMISPACE);
        let max_semispace = (config.max_semi_space)
            .unwrap_or(default.max(config.min_semi_space.unwrap_or(0)))
            .clamp(2 * MIN_SEMISPACE, LARGEST_SEMISPACE)
            .next_multiple_of(PAGE_SIZE);
        let min_semispace = config.min_semi_space.unwrap_or(MIN_SEMISPACE);
        Self {
            old,
            highest_old: config
                .highest_old_space
                .unwrap_or(2 * old)
                .clamp(old, Config::LARGEST_LIMIT),
            min_semispace: min_semispace.clamp(MIN_SEMISPACE, max_semispace),
            max_semispace,
        }
    }

    /// The size that a semispace starts with.
    pub(crate) fn first_semispace(self) -> usize {
        (self.max_semispace / 2).min(FIRST_SEMISPACE).max(self.min_semispace)
    }

    /// The bound on all committed and charged memory.
    pub(crate) fn max_reserved(self) -> usize {
        3 * self.max_semispace + self.old
    }

    /// How much address space to reserve.
    pub(crate) fn reservation(self) -> usize {
        let young = PAGE_SIZE + 2 * self.max_semispace + Self::promotion(self.max_semispace);
        let size =
            young + ADDRESS_SPACE_FACTOR * self.old.max(self.highest_old / 2).max(4 * PAGE_SIZE);
        size.next_multiple_of(HUGE_PAGE_SIZE).min(Reservation::MAX_SIZE)
    }

    /// The most that one thread commits in promoting a whole semispace: an eighth of each page can
    /// be too short for the next object, and two buffers can be left nearly empty.
    pub(crate) fn promotion(semispace: usize) -> usize {
        semispace + semispace / 7 + 2 * PAGE_SIZE
    }

    /// What the mutator may fill the old generation to, so that promotion then stays within
    /// `max_reserved`. It is the limit itself unless the semispaces are near their largest.
    pub(crate) fn ceiling(self, semispace: usize) -> usize {
        self.old.min(self.max_reserved().saturating_sub(2 * semispace + Self::promotion(semispace)))
    }
}
