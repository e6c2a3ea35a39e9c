//! `--gc-log`: a line of JSON for each pause. `docs/cli.md` describes the fields.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use caroni::{GcEvent, HeapStatistics, SpaceSize};
use serde_json::{Value, json};

/// Changes when a field is removed or changes its meaning.
const VERSION: u32 = 1;

/// Each line is written whole and at once, so the log can be followed, and survives a crash.
pub fn listener(path: &Path) -> Result<impl FnMut(&GcEvent) + Send + use<>, String> {
    let name = path.display().to_string();
    let failure = move |error: io::Error| format!("cannot write the GC log {name}: {error}");
    let mut log = Some(File::create(path).map_err(&failure)?);
    Ok(move |event: &GcEvent| {
        if let Some(file) = &mut log
            && let Err(error) = file.write_all(format!("{}\n", entry(event)).as_bytes())
        {
            crate::complain(failure(error));
            log = None;
        }
    })
}

fn entry(event: &GcEvent) -> Value {
    let ms = |duration: Duration| duration.as_micros() as f64 / 1e3;
    json!({
        "version": VERSION,
        "kind": event.kind.name(),
        "cause": event.cause.name(),
        "start_ms": ms(event.start),
        "pause_ms": ms(event.pause),
        "phases_ms": {
            "scavenge": ms(event.phases.scavenge),
            "mark": ms(event.phases.mark),
            "weak": ms(event.phases.weak),
            "compact": ms(event.phases.compact),
            "sweep": ms(event.phases.sweep),
        },
        "concurrent_ms": ms(event.concurrent),
        "incremental_ms": ms(event.incremental),
        "steps": event.steps,
        "longest_step_ms": ms(event.longest_step),
        "since_marking_start_ms": ms(event.since_marking_start),
        "before": sizes(&event.before),
        "after": sizes(&event.after),
        "survived": event.survived,
        "promoted": event.promoted,
        "compacted": event.compacted,
        "peak_committed": event.after.peak_committed,
        "max_reserved": event.after.max_reserved,
    })
}

fn sizes(heap: &HeapStatistics) -> Value {
    let space = |size: SpaceSize| json!({ "used": size.used, "committed": size.committed });
    json!({
        "used": heap.used,
        "committed": heap.committed,
        "external": heap.external,
        "limit": heap.limit,
        "spaces": {
            "young": space(heap.young),
            "old": space(heap.old),
            "pinned": space(heap.pinned),
            "shape": space(heap.shape),
            "large": space(heap.large),
        },
    })
}
