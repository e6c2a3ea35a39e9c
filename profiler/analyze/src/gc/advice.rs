//! What to do about a log's figures.

use serde::Serialize;

use super::{Format, Summary};
use crate::present::units::{bytes, milliseconds, percent};

/// A share of the run's time that is worth winning back.
const COSTLY: f64 = 0.05;
/// A shorter log is mostly start-up, and its shares of time mean little.
const SHORT_MS: f64 = 200.0;
const LONG_PAUSE_MS: f64 = 50.0;
const NEARLY_FULL: f64 = 0.8;
const MUCH_PROMOTED: f64 = 0.25;

#[derive(Serialize)]
pub struct Advice {
    /// Stays the same from release to release, which the text may not.
    pub id: &'static str,
    pub text: String,
}

type Rule = fn(&Summary) -> Option<String>;

/// The gravest first.
const RULES: [(&str, Rule); 8] = [
    ("leak", leak),
    ("near-limit", near_limit),
    ("forced-collections", forced_collections),
    ("external-memory", external_memory),
    ("costly-scavenges", costly_scavenges),
    ("much-promotion", much_promotion),
    ("costly-full-collections", costly_full_collections),
    ("long-pauses", long_pauses),
];

impl Advice {
    pub fn on(summary: &Summary) -> Vec<Self> {
        RULES.into_iter().filter_map(|(id, rule)| Some(Self { id, text: rule(summary)? })).collect()
    }
}

fn leak(summary: &Summary) -> Option<String> {
    let rate = summary.live.growth_bytes_per_s? as f64;
    let room = summary.limit_bytes.zip(summary.live.last_bytes);
    let forecast = room.filter(|(limit, live)| limit > live).map(|(limit, live)| {
        let time = milliseconds((limit - live) as f64 / rate.max(1.0) * 1e3);
        format!(", and at that pace reaches the limit in {time}")
    });
    Some(format!(
        "The live size never levels off: it grows by {}/s{}. If that is not meant, it is a leak, \
         which no limit mends. `caroni leaks SCRIPT` finds what grows.",
        bytes(rate),
        forecast.unwrap_or_default(),
    ))
}

fn near_limit(summary: &Summary) -> Option<String> {
    let fill = summary.live.peak_bytes.zip(summary.limit_bytes);
    let fill = fill.map(|(live, limit)| live as f64 / limit.max(1) as f64);
    let finding = if summary.out_of_memory {
        "The program ran out of memory".into()
    } else if let Some(fill) = fill.filter(|&it| it >= NEARLY_FULL) {
        format!("Live data took {} of the limit", percent(fill))
    } else {
        summary.causes.iter().find(|it| it.cause == "last resort")?;
        "The heap was so full that it was collected as a last resort".into()
    };
    Some(format!(
        "{finding}. Keep less, or raise `--max-old-space-size`; `caroni tune SCRIPT` finds how far."
    ))
}

fn forced_collections(summary: &Summary) -> Option<String> {
    let share = costly(summary, caused_by(summary, &["requested", "testing"]))?;
    Some(format!(
        "Calls of `gc()` take {share} of the time. Left to itself, the collector does most of \
         that work beside the program."
    ))
}

fn external_memory(summary: &Summary) -> Option<String> {
    let share = costly(summary, caused_by(summary, &["external memory pressure"]))?;
    Some(format!(
        "Collections for the sake of memory outside the heap take {share} of the time. Reuse \
         large buffers in place of making new ones."
    ))
}

fn costly_scavenges(summary: &Summary) -> Option<String> {
    let share = costly(summary, summary.young.total_ms)?;
    Some(format!(
        "Scavenges take {share} of the time, at {}/s of allocation. With a larger young \
         generation there are fewer, and more objects die before one: raise \
         `--min-semi-space-size` and `--max-semi-space-size`. \
         `caroni flame --view=allocated SCRIPT` shows who allocates.",
        bytes(summary.allocation_bytes_per_s as f64),
    ))
}

fn much_promotion(summary: &Summary) -> Option<String> {
    // What is promoted and stays was worth promoting.
    let died_old = summary.promoted_bytes.checked_sub(summary.live.peak_bytes?)?;
    let share = died_old as f64 / summary.allocated_bytes.max(1) as f64;
    costly(summary, summary.pauses.total_ms + summary.marking_steps_ms)?;
    (share >= MUCH_PROMOTED).then(|| {
        format!(
            "{} of what is allocated is promoted and then dies, which is the dearest way to go. \
             Look for queues, batches and caches that hold objects for a short while.",
            percent(share),
        )
    })
}

fn costly_full_collections(summary: &Summary) -> Option<String> {
    let spent = summary.full.total_ms + summary.marking_start.total_ms + summary.marking_steps_ms;
    let share = costly(summary, spent - caused_by(summary, &["requested", "testing"]))?;
    Some(format!(
        "Full collections take {share} of the program's own thread. They are rarer if less is \
         promoted and the limit is far above the live size, and a spare core takes over their \
         marking."
    ))
}

fn long_pauses(summary: &Summary) -> Option<String> {
    let Summary { pauses, young, .. } = summary;
    let (kind, mend) = match (young.max_ms >= pauses.max_ms, summary.format) {
        (true, Format::GcLog) => ("scavenge", "Lower `--min-semi-space-size`, if it is set."),
        (true, Format::TraceGc) => ("scavenge", "A lower `--max-semi-space-size` shortens them."),
        (false, _) => ("full collection", "It is longest near the limit, and when forced."),
    };
    (pauses.max_ms >= LONG_PAUSE_MS).then(|| {
        let longest = milliseconds(pauses.max_ms);
        format!("A {kind} stopped the program for {longest}. {mend} A busy machine adds to it.")
    })
}

fn caused_by(summary: &Summary, causes: &[&str]) -> f64 {
    summary.causes.iter().filter(|it| causes.contains(&&*it.cause)).map(|it| it.total_ms).sum()
}

/// The share of the run that `ms` is, if that is much.
fn costly(summary: &Summary, ms: f64) -> Option<String> {
    let share = ms / summary.duration_ms;
    (summary.duration_ms >= SHORT_MS && share >= COSTLY).then(|| percent(share.min(1.0)))
}
