//! Collects a heap that has stopped growing, which the pacer never would, to give memory back.
//!
//! Dropping a reference is invisible to the heap, so the reducer has to look. It looks again at
//! growing intervals for as long as the program runs at all, and not while it sleeps.

use std::time::{Duration, Instant};

/// A smaller old generation is not worth a look.
const MIN_FOOTPRINT: usize = 16 << 20;
/// The heap is quiet if it grew by less than `QUIET_GROWTH` in the last `TICK`.
const TICK: Duration = Duration::from_secs(1);
const QUIET_GROWTH: usize = 4 << 20;
const FIRST_DELAY: Duration = Duration::from_secs(2);
/// The delay doubles up to this, or up to `COST_FACTOR` times what a marking takes.
const LONGEST_DELAY: Duration = Duration::from_secs(6);
const COST_FACTOR: u32 = 10;
/// The delay between cycles while each compacts a pause's worth and more is left.
const COMPACTING_DELAY: Duration = Duration::from_millis(5);

pub(crate) struct Reducer {
    /// Whether the program has run, or work was left, since the last cycle.
    armed: bool,
    next_look: Instant,
    delay: Duration,
    /// The usage at the last look, and when that was.
    sample: (usize, Instant),
}

impl Reducer {
    pub(crate) fn new(now: Instant) -> Self {
        Self { armed: false, next_look: now + FIRST_DELAY, delay: FIRST_DELAY, sample: (0, now) }
    }

    pub(crate) fn note_activity(&mut self) {
        self.armed = true;
    }

    /// When to ask [`is_due`](Self::is_due), if ever.
    pub(crate) fn deadline(&self, footprint: usize) -> Option<Instant> {
        (self.armed && footprint >= MIN_FOOTPRINT).then_some(self.next_look)
    }

    pub(crate) fn is_due(&mut self, now: Instant, usage: usize, footprint: usize) -> bool {
        if now < self.next_look || self.deadline(footprint).is_none() {
            return false;
        }
        let (before, since) = std::mem::replace(&mut self.sample, (usage, now));
        self.next_look = now + TICK;
        let ticks = (now - since).div_duration_f64(TICK).max(1.0);
        (usage.saturating_sub(before) as f64) < QUIET_GROWTH as f64 * ticks
    }

    /// Notes the end of a cycle. `cost` is its marking time if the reducer began it.
    pub(crate) fn observe(&mut self, now: Instant, usage: usize, cost: Option<Duration>) {
        self.delay = match cost {
            Some(cost) => (2 * self.delay).min(LONGEST_DELAY.max(COST_FACTOR * cost)),
            None => FIRST_DELAY,
        };
        self.armed = cost.is_none();
        self.next_look = now + self.delay;
        self.sample = (usage, now);
    }

    /// Asks for another cycle soon, because sweeping has left pages that are worth evacuating.
    pub(crate) fn repeat(&mut self, now: Instant) {
        self.armed = true;
        self.next_look = now + COMPACTING_DELAY;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAP: usize = 500 << 20;

    #[test]
    fn waits_for_growth_to_stop_and_then_for_the_program_to_run() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut reducer = Reducer::new(start);
        reducer.note_activity();
        assert!(!reducer.is_due(at(2), HEAP, HEAP));
        assert!(reducer.is_due(at(3), HEAP, HEAP));
        reducer.observe(at(4), HEAP, Some(Duration::from_millis(100)));
        assert!(!reducer.is_due(at(60), HEAP, HEAP));
        reducer.note_activity();
        assert!(reducer.is_due(at(61), HEAP, HEAP));
    }
}
