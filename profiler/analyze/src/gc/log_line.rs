//! A line of `--gc-log`.

use std::io;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::log::{Kind, Pause, Sizes};

const VERSION: u64 = 1;

/// What tells a line of any version from the program's own JSON.
#[derive(Deserialize)]
struct Signature {
    version: u64,
    #[serde(rename = "pause_ms")]
    _pause: IgnoredAny,
}

#[derive(Deserialize)]
struct Entry<'a> {
    version: u64,
    kind: &'a str,
    cause: &'a str,
    start_ms: f64,
    pause_ms: f64,
    incremental_ms: f64,
    before: Heap,
    after: Heap,
    promoted: f64,
}

#[derive(Deserialize)]
struct Heap {
    used: f64,
    committed: f64,
    external: f64,
    limit: f64,
}

/// `None` for any other line, and for one that was cut off.
pub(super) fn parse(line: &str) -> io::Result<Option<Pause>> {
    let Some(json) = line.find('{').map(|start| &line[start..]) else { return Ok(None) };
    match serde_json::from_str::<Entry>(json) {
        Ok(entry) if entry.version == VERSION => Ok(Some(entry.into())),
        _ => match serde_json::from_str(json) {
            Ok(Signature { version, .. }) if version > VERSION => Err(io::Error::other(format!(
                "the log has version {version}, which needs a newer Caroni"
            ))),
            _ => Ok(None),
        },
    }
}

impl From<Entry<'_>> for Pause {
    fn from(entry: Entry<'_>) -> Self {
        let sizes = |&Heap { used, committed, external, .. }| Sizes { used, committed, external };
        Self {
            kind: match entry.kind {
                "scavenge" => Kind::Young,
                "mark-sweep" | "mark-compact" => Kind::Full,
                _ => Kind::MarkingStart,
            },
            cause: entry.cause.into(),
            end_ms: entry.start_ms + entry.pause_ms,
            pause_ms: entry.pause_ms,
            steps_ms: entry.incremental_ms,
            before: sizes(&entry.before),
            after: sizes(&entry.after),
            promoted: Some(entry.promoted),
            limit: Some(entry.after.limit),
        }
    }
}
