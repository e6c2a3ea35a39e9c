//! The size of the semispaces, and whether survivors are worth ageing.
//!
//! The semispaces grow while scavenging takes a noticeable share of the time and its pauses are well
//! under the target, and shrink at once when a pause is not.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::{Limits, Rate};

/// A scavenge aims at this share of the pause target: a final pause contains one and more besides.
const PAUSE_SHARE: f64 = 0.5;
/// Below this share of the time, scavenging is not worth more memory.
const NEGLIGIBLE: f64 = 0.02;
/// Visiting a remembered slot costs about as much as copying this many bytes.
const ENTRY_COST: usize = 16;
/// How fast the memory of a costly scavenge fades.
const PEAK_DECAY: f64 = 0.9;
/// When nearly all aged objects survive again, this many scavenges skip the ageing.
const TENURING_STREAK: u32 = 14;
/// Less work than this is over before a helper has woken.
const WORK_PER_HELPER: usize = 384 << 10;
/// After a scavenge that helpers made no faster, this many go without them: more if that repeats.
const SOLO_STREAKS: RangeInclusive<u32> = 8..=4096;

/// What a scavenge measured. Sizes are in bytes.
pub(crate) struct ScavengeReport {
    pub(crate) start: Instant,
    pub(crate) time: Duration,
    pub(crate) semispace: usize,
    /// What had survived an earlier scavenge.
    pub(crate) aged: usize,
    pub(crate) copied: usize,
    pub(crate) promoted: usize,
    pub(crate) remembered: usize,
    pub(crate) parallel: bool,
}

pub(crate) struct YoungSizer {
    budget: Duration,
    /// The speed of one thread. Sizes are fitted to it, since helpers may not turn up.
    speed: Rate,
    last_end: Instant,
    last_work: usize,
    /// The most work for each byte of semispace that recent scavenges had.
    peak_survival: f64,
    tenuring: u32,
    /// How many more scavenges go without helpers, and how many will after the next disappointment.
    solo: u32,
    solo_streak: u32,
}

impl YoungSizer {
    pub(crate) fn new(pause_target: Duration, now: Instant) -> Self {
        Self {
            budget: pause_target.mul_f64(PAUSE_SHARE),
            speed: Rate::guess(800.0),
            last_end: now,
            last_work: 0,
            peak_survival: 0.0,
            tenuring: 0,
            solo: 0,
            solo_streak: *SOLO_STREAKS.start(),
        }
    }

    /// Whether the next scavenge should promote every survivor.
    pub(crate) fn should_tenure(&self) -> bool {
        self.tenuring != 0
    }

    /// How many helpers the next scavenge could keep busy.
    pub(crate) fn useful_helpers(&self, remembered: usize) -> usize {
        if self.solo == 0 {
            self.last_work.max(remembered * ENTRY_COST) / WORK_PER_HELPER
        } else {
            0
        }
    }

    /// How many remembered slots one pause has time for, if each leads to a small survivor.
    pub(crate) fn max_remembered(&self) -> usize {
        (self.speed.bytes_in(self.budget) / (2 * ENTRY_COST)).max(16 << 10)
    }

    /// Returns the size that the semispaces should now have.
    pub(crate) fn observe(&mut self, report: &ScavengeReport, limits: Limits) -> usize {
        let end = report.start + report.time;
        let share = report.time.div_duration_f64(end - self.last_end);
        self.last_end = end;
        self.last_work = report.copied + report.promoted + report.remembered * ENTRY_COST;
        self.observe_speed(report);

        let ageing_is_vain =
            report.aged > report.semispace / 16 && report.promoted > report.aged / 10 * 9;
        self.tenuring =
            if ageing_is_vain { TENURING_STREAK } else { self.tenuring.saturating_sub(1) };

        let survival = self.last_work as f64 / report.semispace as f64;
        self.peak_survival = survival.max(self.peak_survival * PEAK_DECAY);
        let affordable = (self.speed.bytes_in(self.budget) as f64 / self.peak_survival) as usize;
        // The gap between the two conditions keeps the size from following noise.
        let size = if affordable < report.semispace {
            affordable / 8 * 7
        } else if share > NEGLIGIBLE && affordable / 3 * 2 > report.semispace {
            report.semispace / 4 * 5
        } else {
            report.semispace
        };
        size.clamp(limits.min_semispace, limits.max_semispace)
    }

    fn observe_speed(&mut self, report: &ScavengeReport) {
        let expected = Duration::from_secs_f64(self.last_work as f64 / self.speed.per_second());
        if !report.parallel {
            // One descheduled pause, or one that is all roots, must not pass for slow copying.
            self.speed.observe(self.last_work, report.time.min(2 * expected));
            self.solo = self.solo.saturating_sub(1);
        } else if report.time < expected {
            self.solo_streak = (self.solo_streak - 1).max(*SOLO_STREAKS.start());
        } else if self.last_work >= WORK_PER_HELPER {
            // The graph is narrow, or the machine is busy and the pause had to wait for a helper.
            let factor = if report.time > 2 * expected + self.budget { 16 } else { 2 };
            self.solo_streak = (factor * self.solo_streak).min(*SOLO_STREAKS.end());
            self.solo = self.solo_streak;
        }
    }
}
