//! The size of the semispaces, and whether survivors are worth ageing.
//!
//! The semispaces grow while scavenging takes a noticeable share of the time and its pauses are well
//! under the target, and shrink at once when a pause is not.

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
}

pub(crate) struct YoungSizer {
    budget: Duration,
    speed: Rate,
    last_end: Instant,
    last_work: usize,
    /// The most work for each byte of semispace that recent scavenges had.
    peak_survival: f64,
    tenuring: u32,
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
        }
    }

    /// Whether the next scavenge should promote every survivor.
    pub(crate) fn should_tenure(&self) -> bool {
        self.tenuring != 0
    }

    /// How many helpers the next scavenge could keep busy.
    pub(crate) fn useful_helpers(&self, remembered: usize) -> usize {
        self.last_work.max(remembered * ENTRY_COST) / WORK_PER_HELPER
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
        // One descheduled pause, or one that is all roots, must not pass for slow copying.
        let expected = Duration::from_secs_f64(self.last_work as f64 / self.speed.per_second());
        self.speed.observe(self.last_work, report.time.min(2 * expected));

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
}
