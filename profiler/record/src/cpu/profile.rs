//! From ticks to the `.cpuprofile` format.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::{Duration, Instant, SystemTime};

use caroni_runtime::probe::{Activity, SourceFrame, Tick};
use serde::Serialize;

use crate::file::write_profile;
use crate::stacks::{CallFrame, CallTree, Functions, ROOT};

/// Time by the stack that spent it. It serializes as a `.cpuprofile`, which is the inspector
/// protocol's `Profiler.Profile`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CpuProfile {
    nodes: Vec<Node>,
    /// Times are in microseconds, and these two count from 1970.
    start_time: u64,
    end_time: u64,
    samples: Vec<u32>,
    time_deltas: Vec<u64>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    id: u32,
    call_frame: CallFrame,
    hit_count: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    position_ticks: Vec<LineTicks>,
}

#[derive(Clone, Debug, Serialize)]
struct LineTicks {
    /// Counts from 1, unlike the line of a call frame.
    line: u32,
    ticks: u64,
}

pub(super) struct Recording {
    start: Instant,
    start_date: SystemTime,
    interval: Duration,
    functions: Functions,
    tree: CallTree,
    /// The nodes for the host's time between scripts, for the collector's and for none.
    program: u32,
    collector: u32,
    idle: u32,
    /// The microseconds from the start, and the node.
    samples: Vec<(u64, u32)>,
    /// By node and line.
    line_ticks: BTreeMap<(u32, u32), u64>,
}

fn microseconds(duration: Duration) -> u64 {
    duration.as_micros() as u64
}

impl Recording {
    pub(super) fn new(interval: Duration) -> Self {
        let (mut functions, mut tree) = (Functions::default(), CallTree::default());
        let [program, collector, idle] = ["(program)", "(garbage collector)", "(idle)"]
            .map(|name| tree.child(ROOT, functions.invent(name)));
        Self {
            start: Instant::now(),
            start_date: SystemTime::now(),
            interval,
            functions,
            tree,
            program,
            collector,
            idle,
            samples: Vec::new(),
            line_ticks: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, Tick { time, count, activity }: Tick<'_>) {
        let node = match activity {
            Activity::Collecting => self.collector,
            Activity::Running([]) => self.program,
            Activity::Running(stack) => self.add_stack(stack, count),
        };
        let (first, step) = (microseconds(time - self.start), microseconds(self.interval));
        self.samples.extend((0..count).map(|repeat| (first + repeat * step, node)));
    }

    fn add_stack(&mut self, stack: &[SourceFrame<'_>], count: u64) -> u32 {
        let stack = &stack[..self.tree.depth(stack.len())];
        let labels = stack.iter().rev().map(|&frame| self.functions.number(frame));
        let node = labels.fold(ROOT, |node, label| self.tree.child(node, label));
        let original = stack[0].original_position().map(|original| original.position);
        if let Some(position) = original.or_else(|| self.functions.position(stack[0])) {
            *self.line_ticks.entry((node, position.line + 1)).or_default() += count;
        }
        node
    }

    pub(super) fn add_idle(&mut self, times: Vec<Instant>) {
        let sample = |time: Instant| (microseconds(time - self.start), self.idle);
        self.samples.extend(times.into_iter().map(sample));
    }

    pub(super) fn profile(&mut self) -> CpuProfile {
        self.samples.sort_by_key(|&(time, _)| time);
        let id = |node: u32| node + 1;
        let describe = |(node, children): (u32, Vec<u32>)| Node {
            id: id(node),
            call_frame: self.functions.get(self.tree.label(node)).call_frame(),
            hit_count: 0,
            children: children.into_iter().map(id).collect(),
            position_ticks: Vec::new(),
        };
        let mut nodes: Vec<Node> = (0..).zip(self.tree.children()).map(describe).collect();
        for (&(node, line), &ticks) in &self.line_ticks {
            nodes[node as usize].position_ticks.push(LineTicks { line, ticks });
        }
        let (mut samples, mut time_deltas, mut last) = (Vec::new(), Vec::new(), 0);
        for &(time, node) in &self.samples {
            nodes[node as usize].hit_count += 1;
            samples.push(id(node));
            time_deltas.push(time - std::mem::replace(&mut last, time));
        }
        let since_1970 = self.start_date.duration_since(SystemTime::UNIX_EPOCH);
        let start_time = microseconds(since_1970.unwrap_or_default());
        let end_time = start_time + last.max(microseconds(self.start.elapsed()));
        CpuProfile { nodes, start_time, end_time, samples, time_deltas }
    }
}

impl CpuProfile {
    /// Writes it as a `.cpuprofile`. `sink` needs no buffer.
    pub fn write(&self, sink: impl Write) -> io::Result<()> {
        write_profile(sink, self)
    }
}
