//! Asking about the limit, moving it, and pretending to have reached it.

use super::Heap;

impl Heap {
    /// Changes [`Config::max_old_space`](crate::Config::max_old_space). It refuses, and returns
    /// false, above [`highest_limit`](Self::highest_limit) and below what is in use.
    pub fn set_limit(&self, bytes: usize) -> bool {
        self.collector.borrow_mut().set_limit(bytes)
    }

    /// The most that the limit can be raised to.
    pub fn highest_limit(&self) -> usize {
        self.collector.borrow().highest_limit()
    }

    /// Whether `bytes` fit now, in a heap that is not so full that it would do little but collect.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.collector.borrow().has_room_for(bytes)
    }

    /// For tests: lets `count` more allocations and charges succeed and fails all later ones, until
    /// this is called with `None`.
    pub fn fail_after(&self, count: Option<usize>) {
        self.collector.borrow_mut().fail_after(&self.fast, count);
    }
}
