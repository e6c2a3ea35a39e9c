//! Whether the live size levels off.
//!
//! Only a full collection measures it, and the measure is too high by what died during marking. So
//! growth is judged by the *floor*, the least that was measured from some moment on. Progress is
//! counted in bytes allocated, which neither idling nor collecting near the limit distorts.

use serde::Serialize;

use super::log::{Kind, Pause};
use super::summary::allocations;
use crate::present::units::{self, MB};

const LEAST_COLLECTIONS: usize = 3;
/// The shares of the run between which the floor must rise. Before the first, a program warms up.
const MARKS: [f64; 3] = [0.4, 0.65, 0.9];
/// Growth that has fallen below this share of its earlier pace is levelling off.
const SLOWED: f64 = 0.25;
/// What dies during marking makes measures differ by about this share of what a collection frees.
const FLOATING: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    /// There were too few full collections to tell.
    #[default]
    Unknown,
    Level,
    Growing,
}

/// What full collections left, with memory outside the heap where the log has it.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct LiveSize {
    pub trend: Trend,
    pub peak_bytes: Option<u64>,
    pub last_bytes: Option<u64>,
    /// Only for a growing one.
    pub growth_bytes_per_s: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub time_ms: f64,
    pub live: f64,
    allocated: f64,
    freed: f64,
}

/// One for each full collection, and then an upper bound at the end of the log.
pub(super) fn measures(heap: &[Pause]) -> (Vec<Measure>, Option<Measure>) {
    let (mut full, mut last, mut allocated) = (Vec::new(), None, 0.0);
    for (index, (pause, bytes)) in heap.iter().zip(allocations(heap)).enumerate() {
        allocated += bytes;
        // Sweeping, which follows the pause, frees the buffers of dead objects.
        let swept = heap.get(index + 1).map_or(f64::MAX, |next| next.before.external);
        let live = pause.after.used + pause.after.external.min(swept);
        let freed = pause.before.used + pause.before.external - live;
        last = Some(Measure { time_ms: pause.end_ms, live, allocated, freed });
        full.extend(last.filter(|_| pause.kind == Kind::Full));
    }
    (full, last)
}

impl LiveSize {
    pub(super) fn of(heap: &[Pause]) -> Self {
        let (full, end) = measures(heap);
        let growth = end.filter(|_| full.len() >= LEAST_COLLECTIONS).map(|end| growth(&full, end));
        Self {
            trend: growth.map_or(Trend::Unknown, |it| it.map_or(Trend::Level, |_| Trend::Growing)),
            peak_bytes: full.iter().map(|it| it.live as u64).max(),
            last_bytes: full.last().map(|it| it.live as u64),
            growth_bytes_per_s: growth.flatten().map(|it| it as u64),
        }
    }

    /// A figure and a remark, for a report's headline.
    pub(crate) fn in_words(&self) -> (String, String) {
        let remark = match (self.trend, self.growth_bytes_per_s) {
            (_, Some(rate)) => format!("growing by {}/s", units::bytes(rate as f64)),
            (Trend::Unknown, _) => "too few full collections for a trend".into(),
            _ => "levels off".into(),
        };
        (self.peak_bytes.map_or("unknown".into(), |it| units::bytes(it as f64)), remark)
    }
}

/// In bytes a second, unless it levels off. `full` is not empty.
fn growth(full: &[Measure], end: Measure) -> Option<f64> {
    let last = full[full.len() - 1];
    let mut floor = full.to_vec();
    for index in (1..floor.len()).rev() {
        floor[index - 1].live = floor[index - 1].live.min(floor[index].live);
    }
    let [early, middle, late] = MARKS.map(|share| at(&floor, share * last.allocated));
    let (first_rise, second_rise) = (middle.live - early.live, late.live - middle.live);

    let warm = &full[full.partition_point(|it| it.allocated < early.allocated)..];
    let least_rise =
        typical_fall(warm).max(FLOATING * middle.freed).max(late.live / 100.0).max(MB / 4.0);
    let rises = first_rise > least_rise && second_rise > least_rise.max(SLOWED * first_rise);

    // A program that has stopped growing may never need another full collection.
    let pace = (late.live - early.live) / (late.allocated - early.allocated);
    let tail = end.allocated - last.allocated;
    let has_stopped = tail > end.allocated / 10.0 && end.live - last.live < SLOWED * pace * tail;

    let seconds = (late.time_ms - early.time_ms).max(1.0) / 1e3;
    (rises && !has_stopped).then(|| (late.live - early.live) / seconds)
}

/// Interpolates at the moment by which so much had been `allocated`.
fn at(measures: &[Measure], allocated: f64) -> Measure {
    let next = measures.partition_point(|it| it.allocated < allocated).min(measures.len() - 1);
    let (from, to) = (measures[next.saturating_sub(1)], measures[next]);
    let share = (allocated - from.allocated) / (to.allocated - from.allocated).max(1.0);
    let between = |from: f64, to: f64| from + share * (to - from);
    Measure {
        time_ms: between(from.time_ms, to.time_ms),
        live: between(from.live, to.live),
        allocated,
        freed: between(from.freed, to.freed),
    }
}

/// The noise in the measures: the median of their falls.
fn typical_fall(measures: &[Measure]) -> f64 {
    let steps = measures.array_windows().map(|[from, to]| from.live - to.live);
    let mut falls: Vec<_> = steps.filter(|&fall| fall > 0.0).collect();
    falls.sort_by(f64::total_cmp);
    falls.get(falls.len() / 2).copied().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::super::log::Sizes;
    use super::*;

    /// A pause each second, after 100 MB of allocation, that leaves so many megabytes.
    fn live_size(pauses: impl IntoIterator<Item = (Kind, u32)>) -> LiveSize {
        let sizes = |megabytes| Sizes { used: f64::from(megabytes) * MB, ..Sizes::default() };
        let mut left = 0;
        let heap = pauses.into_iter().zip(1..).map(|((kind, live), second)| Pause {
            kind,
            end_ms: f64::from(second) * 1e3,
            before: sizes(std::mem::replace(&mut left, live) + 100),
            after: sizes(live),
            ..Pause::default()
        });
        LiveSize::of(&heap.collect::<Vec<_>>())
    }

    fn trend(live: &[u32]) -> Trend {
        live_size(live.iter().map(|&it| (Kind::Full, it))).trend
    }

    #[test]
    fn steady_growth_is_measured() {
        let live = live_size((1..=20).map(|second| (Kind::Full, 50 + 2 * second)));
        assert_eq!(live.trend, Trend::Growing);
        assert!(live.growth_bytes_per_s.unwrap().abs_diff(2 << 20) < 2);
        assert_eq!(trend(&[20, 28, 26, 35, 33, 41, 40, 49, 46, 55, 54, 62]), Trend::Growing);
    }

    #[test]
    fn warming_up_noise_and_a_last_burst_are_not_growth() {
        assert_eq!(trend(&[8, 16]), Trend::Unknown);
        assert_eq!(trend(&[40, 40, 41, 42, 43, 44]), Trend::Level);
        assert_eq!(trend(&[8, 16, 32, 48, 60, 64, 65, 65, 66, 66]), Trend::Level);
        assert_eq!(trend(&[40, 52, 41, 55, 40, 51, 43, 54, 46, 55]), Trend::Level);
        assert_eq!(trend(&[40, 40, 40, 40, 40, 40, 40, 40, 70, 90]), Trend::Level);
    }

    #[test]
    fn scavenges_tell_whether_growth_went_on() {
        let building = [10, 20, 30, 40].map(|live| (Kind::Full, live));
        let then = |rest: [u32; 3]| {
            live_size(building.into_iter().chain(rest.map(|it| (Kind::Young, it)))).trend
        };
        assert_eq!(then([41, 41, 41]), Trend::Level);
        assert_eq!(then([50, 60, 70]), Trend::Growing);
    }
}
