//! A log's figures.

use std::iter;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::log::{Format, Kind, Log, Pause, Sizes};
use super::trend::LiveSize;

/// A log that begins later than this, and later than it is long, is taken for an excerpt.
const LATE_START_MS: f64 = 10e3;

#[derive(Serialize)]
pub struct Summary {
    pub format: Format,
    pub heaps: usize,
    pub other_lines: u64,
    /// Until the end of the last pause. Like all totals, it is summed over the heaps.
    pub duration_ms: f64,
    pub pauses: Pauses,
    pub young: Pauses,
    pub marking_start: Pauses,
    pub full: Pauses,
    /// The costliest first.
    pub causes: Vec<Cause>,
    pub marking_steps_ms: f64,
    /// The share of the duration that pauses and marking steps took.
    pub gc_share: f64,
    pub allocated_bytes: u64,
    pub allocation_bytes_per_s: u64,
    pub promoted_bytes: u64,
    pub promotion_bytes_per_s: u64,
    pub promotion_is_estimated: bool,
    /// This and the following are of the largest heap.
    pub live: LiveSize,
    pub peak_committed_bytes: u64,
    pub limit_bytes: Option<u64>,
    pub out_of_memory: bool,
}

/// Percentiles are by nearest rank, so each is a pause that happened. With no pauses, all is 0.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Pauses {
    pub count: usize,
    pub total_ms: f64,
    pub p50_ms: f64,
    pub p90_ms: f64,
    pub p99_ms: f64,
    pub max_ms: f64,
}

#[derive(Serialize)]
pub struct Cause {
    pub cause: String,
    pub count: usize,
    pub total_ms: f64,
}

impl Summary {
    pub fn of(log: &Log) -> Self {
        let of_kind = |kind| Pauses::of(log.pauses().filter(|it| it.kind == kind));
        let pauses = Pauses::of(log.pauses());
        let marking_steps_ms = total_ms(log.pauses().map(|it| it.steps_ms));
        let duration_ms = total_ms(log.heaps.iter().map(|heap| {
            let (from, to) = period(heap);
            to - from
        }));
        let allocated: f64 = log.heaps.iter().flat_map(|heap| allocations(heap)).sum();
        let promoted = log.heaps.iter().flat_map(|heap| promotions(heap)).sum::<f64>().max(0.0);
        let per_ms = |amount: f64| if duration_ms > 0.0 { amount / duration_ms } else { 0.0 };
        let main = log.main_heap();
        let committed = main.iter().flat_map(|it| [it.before, it.after]);
        Self {
            format: log.format,
            heaps: log.heaps.len(),
            other_lines: log.other_lines,
            duration_ms,
            pauses,
            young: of_kind(Kind::Young),
            marking_start: of_kind(Kind::MarkingStart),
            full: of_kind(Kind::Full),
            causes: causes(log),
            marking_steps_ms,
            gc_share: per_ms(pauses.total_ms + marking_steps_ms).min(1.0),
            allocated_bytes: allocated as u64,
            allocation_bytes_per_s: (per_ms(allocated) * 1e3) as u64,
            promoted_bytes: promoted as u64,
            promotion_bytes_per_s: (per_ms(promoted) * 1e3) as u64,
            promotion_is_estimated: log.pauses().any(|it| it.promoted.is_none()),
            live: LiveSize::of(main),
            peak_committed_bytes: (committed.map(|it| (it.committed + it.external) as u64).max())
                .unwrap_or(0),
            limit_bytes: main.last().and_then(|it| it.limit).map(|it| it as u64),
            out_of_memory: log.out_of_memory,
        }
    }
}

impl Pauses {
    fn of<'a>(pauses: impl Iterator<Item = &'a Pause>) -> Self {
        let mut times: Vec<_> = pauses.map(|it| it.pause_ms).collect();
        times.sort_by(f64::total_cmp);
        let percentile = |percent: usize| match (times.len() * percent).div_ceil(100) {
            0 => 0.0,
            rank => times[rank - 1],
        };
        Self {
            count: times.len(),
            total_ms: total_ms(times.iter().copied()),
            p50_ms: percentile(50),
            p90_ms: percentile(90),
            p99_ms: percentile(99),
            max_ms: percentile(100),
        }
    }
}

/// Adds whole microseconds, which is all that a log has, so that no rounding error shows.
fn total_ms(times: impl IntoIterator<Item = f64>) -> f64 {
    times.into_iter().fold(0.0, |sum, ms| sum + (ms * 1e3).round()) / 1e3
}

fn causes(log: &Log) -> Vec<Cause> {
    let mut by_name = FxHashMap::<&str, (usize, f64)>::default();
    for pause in log.pauses().filter(|it| !it.cause.is_empty()) {
        let (count, total) = by_name.entry(&pause.cause).or_default();
        (*count, *total) = (*count + 1, total_ms([*total, pause.pause_ms]));
    }
    let mut causes: Vec<_> = (by_name.into_iter())
        .map(|(cause, (count, total_ms))| Cause { cause: cause.into(), count, total_ms })
        .collect();
    causes.sort_by(|a, b| b.total_ms.total_cmp(&a.total_ms).then_with(|| a.cause.cmp(&b.cause)));
    causes
}

/// The times between which the log covers a heap.
pub(super) fn period(heap: &[Pause]) -> (f64, f64) {
    let (Some(first), Some(last)) = (heap.first(), heap.last()) else { return (0.0, 0.0) };
    let start = first.end_ms - first.pause_ms;
    (if start > LATE_START_MS.max(last.end_ms - start) { start } else { 0.0 }, last.end_ms)
}

/// Each pause, with the sizes that the one before it left.
fn intervals(heap: &[Pause]) -> impl Iterator<Item = (Sizes, &Pause)> {
    let is_excerpt = period(heap).0 > 0.0;
    let start = heap.first().filter(|_| is_excerpt).map_or(Sizes::default(), |it| it.before);
    iter::once(start).chain(heap.iter().map(|it| it.after)).zip(heap)
}

/// The bytes allocated before each pause.
pub(super) fn allocations(heap: &[Pause]) -> impl Iterator<Item = f64> {
    intervals(heap).map(|(left, Pause { before, .. })| {
        (before.used - left.used).max(0.0) + (before.external - left.external).max(0.0)
    })
}

/// The bytes that each pause promoted. Where the log does not say, it is by how much a scavenge
/// left more than the pause before: that can be negative, but over a stretch survivors cancel out.
pub(super) fn promotions(heap: &[Pause]) -> impl Iterator<Item = f64> {
    intervals(heap).enumerate().map(|(index, (left, pause))| {
        let tells = index > 0 && pause.kind == Kind::Young;
        pause.promoted.unwrap_or(if tells { pause.after.used - left.used } else { 0.0 })
    })
}
