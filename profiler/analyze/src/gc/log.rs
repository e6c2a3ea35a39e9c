//! Finds the pauses in a file, whatever other lines it has.

use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytes;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{log_line, trace_line};

/// A longer line is read in pieces.
const LONGEST_LINE: u64 = 1 << 20;
/// No time or size in a real log is larger, and sums of such figures stay finite.
const LARGEST_FIGURE: f64 = 1e15;
/// More than the number of collections that V8 prints again when it runs out of memory.
const RECAP_LENGTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    GcLog,
    TraceGc,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Young,
    MarkingStart,
    Full,
}

/// In bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sizes {
    pub used: f64,
    pub committed: f64,
    pub external: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Pause {
    pub kind: Kind,
    pub cause: Rc<str>,
    pub end_ms: f64,
    pub pause_ms: f64,
    /// The marking steps that the program's own thread took before this pause.
    pub steps_ms: f64,
    pub before: Sizes,
    pub after: Sizes,
    pub promoted: Option<f64>,
    pub limit: Option<f64>,
}

impl Pause {
    fn is_plausible(&self) -> bool {
        let sizes = [self.before, self.after].map(|it| [it.used, it.committed, it.external]);
        let figures = [self.end_ms, self.pause_ms, self.steps_ms].into_iter();
        (figures.chain(sizes.into_iter().flatten()).chain(self.promoted).chain(self.limit))
            .all(|figure| (0.0..LARGEST_FIGURE).contains(&figure))
    }
}

pub struct Log {
    pub(super) format: Format,
    /// The pauses of each heap, in order, and at least one. Workers and restarts make more heaps.
    pub(super) heaps: Vec<Vec<Pause>>,
    pub(super) other_lines: u64,
    pub(super) out_of_memory: bool,
}

impl Log {
    /// Reads what `--gc-log` or `--trace-gc` wrote, in UTF-8 or with a byte order mark.
    pub fn read(input: impl Read) -> io::Result<Self> {
        let mut input = BufReader::new(DecodeReaderBytes::new(input));
        let (mut logged, mut traced) = (Heaps::default(), Heaps::default());
        let (mut other_lines, mut out_of_memory, mut in_recap) = (0, false, false);
        let mut bytes = Vec::new();
        while input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? > 0 {
            let line = String::from_utf8_lossy(&bytes);
            let mut is_other = true;
            if let Some(pause) = log_line::parse(&line)?.filter(Pause::is_plausible) {
                logged.add("", pause);
                is_other = false;
            }
            for (heap, pause) in trace_line::parse(&line).filter(|(_, it)| it.is_plausible()) {
                if !(in_recap && traced.has_lately_seen(heap, &pause)) {
                    traced.add(heap, pause);
                    is_other = false;
                }
            }
            if is_other {
                other_lines += 1;
                let dies = line.contains("JavaScript heap out of memory")
                    || line.contains("caroni: out of memory");
                out_of_memory |= dies;
                in_recap = !dies && (in_recap || line.contains("<--- Last few GCs --->"));
            }
            bytes.clear();
        }
        // A file with both forms has each collection twice, and the JSON says more.
        let (format, heaps) = match logged.all.is_empty() && !traced.all.is_empty() {
            true => (Format::TraceGc, traced.all),
            false => (Format::GcLog, logged.all),
        };
        Ok(Self { format, heaps, other_lines, out_of_memory })
    }

    pub fn is_empty(&self) -> bool {
        self.heaps.is_empty()
    }

    pub(super) fn pauses(&self) -> impl Iterator<Item = &Pause> + Clone {
        self.heaps.iter().flatten()
    }

    /// The heap that grew largest.
    pub(super) fn main_heap(&self) -> &[Pause] {
        let peak = |heap: &&Vec<Pause>| heap.iter().map(|it| it.before.used as u64).max();
        self.heaps.iter().max_by_key(peak).map_or(&[], Vec::as_slice)
    }
}

#[derive(Default)]
struct Heaps {
    all: Vec<Vec<Pause>>,
    latest_by_name: FxHashMap<String, usize>,
    causes: FxHashSet<Rc<str>>,
}

impl Heaps {
    fn add(&mut self, name: &str, mut pause: Pause) {
        match self.causes.get(&pause.cause) {
            Some(shared) => pause.cause = shared.clone(),
            None => _ = self.causes.insert(pause.cause.clone()),
        }
        // Where time runs backwards, by more than rounding, a process was started again.
        let goes_on = |heap: &&mut Vec<Pause>| heap[heap.len() - 1].end_ms <= pause.end_ms + 1.0;
        match self.latest_by_name.get(name).map(|&index| &mut self.all[index]).filter(goes_on) {
            Some(heap) => heap.push(pause),
            None => {
                self.latest_by_name.insert(name.into(), self.all.len());
                self.all.push(vec![pause]);
            }
        }
    }

    /// Only the start of the line is compared, because V8 may cut off the rest of a repeat.
    fn has_lately_seen(&self, name: &str, pause: &Pause) -> bool {
        let head = |it: &Pause| (it.end_ms, it.pause_ms, it.before, it.after);
        self.latest_by_name.get(name).is_some_and(|&index| {
            self.all[index].iter().rev().take(RECAP_LENGTH).any(|seen| head(seen) == head(pause))
        })
    }
}
