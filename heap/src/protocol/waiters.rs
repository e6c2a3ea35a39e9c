//! Ephemeron discovery: an index from unmarked keys to the ephemerons that wait for them.
//!
//! ```text
//!                  ┌── key marked ─────────────────────────────┐
//!                  │                                           ▼
//! discovered ── wait ── key unmarked ──▶ waiting ── wake ──▶ value shaded
//! ```
//!
//! A marker marks a key and then calls `wake`; `wait` tests the mark under the lock that `wake`
//! takes. Whichever comes second sees the other, so a chain of any length resolves in one pass.
//!
//! The index costs a lock for each marked object, so it is switched on only when revisiting the
//! ephemerons in rounds has failed to converge. A marker may notice the switch late. That loses no
//! ephemeron, since marking ends only with a round that finds nothing.

use std::collections::HashMap;

use super::mark_bits::MarkBits;
use crate::sync::{AtomicBool, Mutex, Ordering::Relaxed, lock};

/// Ephemerons, by the key that they wait for.
pub(crate) struct Waiters {
    enabled: AtomicBool,
    lists: Mutex<Lists>,
}

/// A linked list for each key, all in one vector.
#[derive(Default)]
struct Lists {
    /// In shards, so that no growth rehashes every key while the lock is held.
    heads: Vec<HashMap<u32, u32>>,
    links: Vec<(u32, Option<u32>)>,
}

impl Lists {
    fn heads_for(&mut self, key: u32) -> &mut HashMap<u32, u32> {
        self.heads.resize_with(256, HashMap::new);
        &mut self.heads[(key.wrapping_mul(0x9E37_79B1) >> 24) as usize]
    }
}

impl Waiters {
    pub(crate) fn new() -> Self {
        Self { enabled: AtomicBool::new(false), lists: Mutex::new(Lists::default()) }
    }

    /// Whether markers should call `wait` and `wake`.
    pub(crate) fn is_enabled(&self) -> bool {
        self.enabled.load(Relaxed)
    }

    pub(crate) fn enable(&self) {
        self.enabled.store(true, Relaxed);
    }

    /// Switches the index off and empties it.
    pub(crate) fn reset(&self) {
        self.enabled.store(false, Relaxed);
        *lock(&self.lists) = Lists::default();
    }

    /// Makes `ephemeron` wait for `key`, or returns false because the key is marked.
    pub(crate) fn wait(&self, marks: MarkBits<'_>, key: u32, ephemeron: u32) -> bool {
        let mut lists = lock(&self.lists);
        if marks.get(key) {
            return false;
        }
        let link = lists.links.len() as u32;
        let next = lists.heads_for(key).insert(key, link);
        lists.links.push((ephemeron, next));
        true
    }

    /// Takes the ephemerons that wait for `key`, which the caller has just marked.
    pub(crate) fn wake(&self, key: u32) -> Vec<u32> {
        let mut lists = lock(&self.lists);
        let head = lists.heads_for(key).remove(&key);
        let link = |index: u32| lists.links[index as usize];
        std::iter::successors(head.map(link), |&(_, next)| next.map(link))
            .map(|(ephemeron, _)| ephemeron)
            .collect()
    }
}
