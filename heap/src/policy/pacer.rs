//! How far the old generation may grow, when marking starts, and whether it is on schedule.
//!
//! All sizes here are *usage*: bytes in old objects, and charged bytes.

use std::time::{Duration, Instant};

use super::Rate;

/// The price of collection time in memory. Minimising `headroom + PRICE × the share of time spent
/// marking` gives `headroom = √(PRICE × live × growth / speed)` (Kirisame, Shenoy and Panchekha,
/// "Optimal Heap Limits for Reducing Browser Memory Use").
const PRICE: f64 = (1 << 30) as f64;
const MIN_HEADROOM: usize = 8 << 20;
/// Marking starts this much earlier than it is expected to need.
const MARGIN: f64 = 1.25;

/// What a finished marking measured.
pub(crate) struct CycleReport {
    /// The bytes in old objects when it began.
    pub(crate) candidates: usize,
    pub(crate) usage_before: usize,
    pub(crate) usage_after: usize,
    /// Bytes found by tracing. The rest of what is left was allocated black, and may be dead.
    pub(crate) traced: usize,
    pub(crate) marking_time: Duration,
}

pub(crate) struct Pacer {
    growth: Rate,
    speed: Rate,
    traced: usize,
    /// The share of the old objects that the last cycle found alive.
    survival: f64,
    /// The usage that the last cycle left, and when.
    baseline: (usize, Instant),
    headroom: usize,
    /// The usage at which marking starts.
    trigger: usize,
    /// The usage by which it should end.
    target: usize,
}

impl Pacer {
    pub(crate) fn new(ceiling: usize, now: Instant) -> Self {
        let mut pacer = Self {
            growth: Rate::guess(100.0),
            speed: Rate::guess(500.0),
            traced: 0,
            survival: 1.0,
            baseline: (0, now),
            headroom: 0,
            trigger: 0,
            target: 0,
        };
        pacer.plan(0, ceiling);
        pacer
    }

    pub(crate) fn observe(&mut self, report: &CycleReport, now: Instant) {
        let (usage, since) = self.baseline;
        self.growth.observe(report.usage_before.saturating_sub(usage), now - since);
        self.speed.observe(report.traced, report.marking_time);
        self.traced = report.traced;
        self.survival = report.traced as f64 / report.candidates.max(1) as f64;
        self.baseline = (report.usage_after, now);
    }

    /// Plans the next cycle. It is called again after sweeping, which gives charged bytes back.
    pub(crate) fn plan(&mut self, usage: usize, ceiling: usize) {
        let usage = usage.min(self.baseline.0);
        self.baseline.0 = usage;
        let growth_per_marking =
            self.traced as f64 * self.growth.per_second() / self.speed.per_second();
        let balanced = (PRICE * growth_per_marking).sqrt() as usize;
        // A heap at its limit is for the last resort to deal with, not for one cycle after another.
        let room = (ceiling.saturating_sub(usage) / 4 * 3).max(ceiling / 64);
        self.headroom = balanced.clamp(usage / 8, 2 * usage).max(MIN_HEADROOM).min(room);
        self.target = usage + self.headroom;
        let lead = (MARGIN * growth_per_marking) as usize;
        self.trigger = self.target - lead.clamp(self.headroom / 8, self.headroom / 4 * 3);
    }

    pub(crate) fn headroom(&self) -> usize {
        self.headroom
    }

    pub(crate) fn should_start(&self, usage: usize) -> bool {
        usage >= self.trigger
    }

    /// Whether a marking that began at usage `start` has used more of its allowance for growth than
    /// it has done of its work. Of the `candidates`, as many are expected to be alive as last time,
    /// and all of them once that has proved wrong.
    pub(crate) fn is_behind(
        &self,
        start: usize,
        usage: usize,
        traced: usize,
        candidates: usize,
    ) -> bool {
        let expected = (candidates as f64 * (MARGIN * self.survival).min(1.0)) as usize;
        let work = if traced < expected { expected } else { candidates };
        let allowance = self.target.saturating_sub(start).max(self.headroom / 4);
        let spent = usage.saturating_sub(start) as f64 / allowance as f64;
        // Helpers are slow to start, and the first quarter is theirs.
        (traced as f64) < work as f64 * (spent - 0.25) / 0.75
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MB: usize = 1 << 20;

    /// The pacer after a second in which the heap grew by `growth`, and `live` took 0.1 s to mark.
    fn after(live: usize, growth: usize, ceiling: usize) -> Pacer {
        let start = Instant::now();
        let mut pacer = Pacer::new(ceiling, start);
        let marking_time = Duration::from_millis(100);
        let report = CycleReport {
            candidates: growth,
            usage_before: growth,
            usage_after: live,
            traced: live,
            marking_time,
        };
        pacer.observe(&report, start + Duration::from_secs(1));
        pacer.plan(live, ceiling);
        pacer
    }

    #[test]
    fn headroom_follows_the_root_of_the_growth_rate() {
        let [slow, fast] =
            [100, 400].map(|growth| after(200 * MB, growth * MB, 4096 * MB).headroom);
        assert!((1.9..2.1).contains(&(fast as f64 / slow as f64)), "{slow} and {fast}");
    }

    #[test]
    fn marking_starts_and_ends_under_the_ceiling() {
        let pacer = after(45 * MB, 2000 * MB, 64 * MB);
        assert!(45 * MB < pacer.trigger && pacer.trigger < pacer.target && pacer.target < 64 * MB);
        assert!(!pacer.is_behind(pacer.trigger, pacer.trigger, 0, 45 * MB));
        assert!(pacer.is_behind(pacer.trigger, pacer.target, 44 * MB, 45 * MB));
    }

    #[test]
    fn marking_is_paced_by_what_survived_until_more_does() {
        let pacer = after(100 * MB, 400 * MB, 4096 * MB);
        let start = pacer.trigger;
        let is_behind =
            |traced| pacer.is_behind(start, start.midpoint(pacer.target), traced * MB, 400 * MB);
        assert_eq!([30, 60, 126, 140].map(is_behind), [true, false, true, false]);
    }
}
