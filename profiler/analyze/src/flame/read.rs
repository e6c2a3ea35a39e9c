//! Tells the kinds of input apart by their contents.

use std::io::{self, Read};

use rustc_hash::FxHashMap;

use super::stacks::{Frame, ROOT, Stacks};
use super::{View, dominators, profile};
use crate::snapshot::{Snapshot, Trace};

/// The first key of any file is within so many bytes.
const START_LENGTH: u64 = 256;

impl Stacks {
    /// Reads a CPU profile, a heap profile or a heap snapshot, in the view that is its own unless
    /// another is asked for.
    pub fn read(file: impl Read, view: Option<View>) -> Result<Self, String> {
        let in_words = |error: io::Error| error.to_string();
        let (mut input, mut start) = (crate::input::decoded(file).map_err(in_words)?, Vec::new());
        input.by_ref().take(START_LENGTH).read_to_end(&mut start).map_err(in_words)?;
        let input = start.chain(input);
        if start.split(|&byte| byte == b'"').nth(1) != Some(b"snapshot") {
            return profile::read(input, view);
        }
        let snapshot = || Snapshot::read(input).map_err(|error| error.to_string());
        match view.unwrap_or(View::Retained) {
            View::Cpu => {
                Err("a heap snapshot has the views `retained`, `live` and `allocated`".into())
            }
            View::Retained => Ok(dominators::retained(&snapshot()?)),
            view => by_allocation_stack(&snapshot()?, view),
        }
    }
}

fn by_allocation_stack(snapshot: &Snapshot, view: View) -> Result<Stacks, String> {
    let traces = snapshot.traces();
    if traces.is_empty() {
        return Err(
            "the snapshot has no allocation stacks; `--track-heap-objects` records them".into()
        );
    }
    let mut stacks = Stacks::new(view);
    let mut live = FxHashMap::<Option<Trace>, u64>::default();
    for node in snapshot.nodes().filter(|_| view == View::Live) {
        *live.entry(traces.of(node)).or_default() += snapshot.self_size(node);
    }
    stacks.add(ROOT, live.get(&None).copied().unwrap_or(0));
    let mut copies = FxHashMap::default();
    for trace in traces.all() {
        let mut stack = ROOT;
        if let Some((caller, frame)) = traces.caller(trace).zip(traces.frames(trace).next()) {
            let (name, file) = (frame.function.clone(), frame.script.clone());
            let frame = stacks.number(Frame { name, file, line: frame.line });
            stack = stacks.enter(copies[&caller], frame);
        }
        copies.insert(trace, stack);
        let live = || live.get(&Some(trace)).copied().unwrap_or(0);
        stacks.add(stack, if view == View::Live { live() } else { traces.allocated_bytes(trace) });
    }
    Ok(stacks)
}
