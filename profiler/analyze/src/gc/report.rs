//! What `caroni gc-report` shows.

use serde::Serialize;

use super::log::{Kind, Pause};
use super::summary::{allocations, period, promotions};
use super::trend::measures;
use super::{Advice, Log, Pauses, Summary};
use crate::present::units::{MB, bytes, count, milliseconds, percent};
use crate::present::{Axis, Chart, Document, Mark, Point, Series, Table};

/// Changes when a field of the JSON is removed or changes its meaning.
const VERSION: u32 = 1;
const SHOWN_CAUSES: usize = 10;
/// Rates are charted as means over this many stretches of time, at most.
const STRETCHES: f64 = 60.0;

const TIME: Axis = Axis::linear("time, s");

#[derive(Serialize)]
pub struct Report<'a> {
    version: u32,
    #[serde(flatten)]
    summary: Summary,
    advice: Vec<Advice>,
    #[serde(skip)]
    main_heap: &'a [Pause],
}

impl<'a> Report<'a> {
    pub fn of(log: &'a Log) -> Self {
        let summary = Summary::of(log);
        Self { version: VERSION, advice: Advice::on(&summary), summary, main_heap: log.main_heap() }
    }

    pub fn document(&self, name: &str) -> Document {
        let (summary, heap) = (&self.summary, self.main_heap);
        let mut document = Document::new("GC report", name);
        document.facts(facts(summary));
        if summary.heaps > 1 {
            document.paragraph(format!(
                "The log is of {} heaps, from workers or several processes. Totals are of them \
                 all, and sizes and charts of the largest.",
                summary.heaps,
            ));
        }
        document.charts(vec![sizes(heap), pauses(heap), rates(heap), time_in_gc(heap)]);
        document.heading("Pauses");
        document.table(percentiles(summary));
        if !summary.causes.is_empty() {
            document.heading("Causes");
            document.table(causes(summary));
        }
        document.heading("Advice");
        if self.advice.is_empty() {
            document.paragraph("Nothing stands out.");
        } else {
            document.notes(self.advice.iter().map(|it| it.text.clone()));
        }
        document
    }
}

fn facts(summary: &Summary) -> Vec<(&'static str, String, String)> {
    let size = |size: u64| bytes(size as f64);
    let (live, trend) = summary.live.in_words();
    let gc_time = milliseconds(summary.pauses.total_ms + summary.marking_steps_ms);
    let estimated = if summary.promotion_is_estimated { ", estimated" } else { "" };
    vec![
        (
            "Time in GC",
            percent(summary.gc_share),
            format!("{gc_time} of {}", milliseconds(summary.duration_ms)),
        ),
        (
            "Longest pause",
            milliseconds(summary.pauses.max_ms),
            format!("of {}", count(summary.pauses.count as u64)),
        ),
        (
            "Allocation",
            format!("{}/s", size(summary.allocation_bytes_per_s)),
            format!("{} in all", size(summary.allocated_bytes)),
        ),
        (
            "Promotion",
            format!("{}/s", size(summary.promotion_bytes_per_s)),
            format!("{} in all{estimated}", size(summary.promoted_bytes)),
        ),
        ("Peak live size", live, trend),
        (
            "Peak committed",
            Some(summary.peak_committed_bytes).filter(|&it| it > 0).map_or("unknown".into(), size),
            summary.limit_bytes.map(|it| format!("the limit is {}", size(it))).unwrap_or_default(),
        ),
    ]
}

fn percentiles(summary: &Summary) -> Table {
    let mut table =
        Table::new(&["kind", ">count", ">total", ">median", ">90%", ">99%", ">longest"]);
    let kinds = [
        ("young", summary.young),
        ("start of marking", summary.marking_start),
        ("full", summary.full),
        ("all", summary.pauses),
    ];
    for (kind, pauses) in kinds.into_iter().filter(|(_, it)| it.count > 0) {
        let Pauses { total_ms, p50_ms, p90_ms, p99_ms, max_ms, .. } = pauses;
        let times = [total_ms, p50_ms, p90_ms, p99_ms, max_ms].map(milliseconds);
        table.row([kind.into(), count(pauses.count as u64)].into_iter().chain(times));
    }
    table
}

fn causes(summary: &Summary) -> Table {
    let mut table = Table::new(&["cause", ">count", ">total"]);
    for cause in summary.causes.iter().take(SHOWN_CAUSES) {
        table.row([&cause.cause, &count(cause.count as u64), &milliseconds(cause.total_ms)]);
    }
    table
}

/// Time is counted from the start of the log.
fn series(
    heap: &[Pause],
    name: &'static str,
    mark: Mark,
    values: impl IntoIterator<Item = (f64, f64)>,
) -> Series {
    let (start, _) = period(heap);
    let points = values.into_iter().map(|(ms, y)| Point { x: (ms - start) / 1e3, y });
    Series { name, mark, points: points.collect() }
}

fn sizes(heap: &[Pause]) -> Chart {
    let all = || heap.iter().flat_map(|it| [(it.end_ms, it.before), (it.end_ms, it.after)]);
    let used = all().map(|(ms, it)| (ms, (it.used + it.external) / MB));
    let known = all().filter(|(_, it)| it.committed > 0.0);
    let committed = known.map(|(ms, it)| (ms, (it.committed + it.external) / MB));
    let live = measures(heap).0.into_iter().map(|it| (it.time_ms, it.live / MB));
    let series = vec![
        series(heap, "used", Mark::Line, used),
        series(heap, "live", Mark::LineAndDots, live),
        series(heap, "committed", Mark::Line, committed),
    ];
    Chart { title: "Heap", x: TIME, y: Axis::linear("MB"), series }
}

fn pauses(heap: &[Pause]) -> Chart {
    let kinds =
        [("young", Kind::Young), ("full", Kind::Full), ("start of marking", Kind::MarkingStart)];
    let series = kinds.map(|(name, kind)| {
        let pauses = heap.iter().filter(|it| it.kind == kind);
        series(heap, name, Mark::Dots, pauses.map(|it| (it.end_ms, it.pause_ms)))
    });
    Chart { title: "Pauses", x: TIME, y: Axis::logarithmic("ms"), series: series.into() }
}

fn rates(heap: &[Pause]) -> Chart {
    let scaled = |(ms, bytes_per_ms)| (ms, bytes_per_ms * 1e3 / MB);
    let series = vec![
        series(heap, "allocated", Mark::Line, per_ms(heap, allocations(heap)).map(scaled)),
        series(heap, "promoted", Mark::Line, per_ms(heap, promotions(heap)).map(scaled)),
    ];
    Chart { title: "Allocation and promotion", x: TIME, y: Axis::linear("MB/s"), series }
}

fn time_in_gc(heap: &[Pause]) -> Chart {
    let shares = per_ms(heap, heap.iter().map(|it| it.pause_ms + it.steps_ms));
    let percentages = shares.map(|(ms, share)| (ms, share.min(1.0) * 100.0));
    let series = vec![series(heap, "pauses and marking steps", Mark::Line, percentages)];
    Chart { title: "Time in GC", x: TIME, y: Axis::linear("%"), series }
}

/// Turns an amount for each pause into steps: a mean rate, at the start and the end of a stretch.
fn per_ms(heap: &[Pause], amounts: impl Iterator<Item = f64>) -> impl Iterator<Item = (f64, f64)> {
    let (mut start, end) = period(heap);
    let (shortest, mut sum) = ((end - start) / STRETCHES, 0.0);
    let stretches = heap.iter().zip(amounts).filter_map(move |(pause, amount)| {
        sum += amount;
        (pause.end_ms - start > shortest).then(|| {
            let from = std::mem::replace(&mut start, pause.end_ms);
            let rate = std::mem::take(&mut sum).max(0.0) / (pause.end_ms - from);
            [(from, rate), (pause.end_ms, rate)]
        })
    });
    stretches.flatten()
}
