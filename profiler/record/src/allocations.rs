//! The allocation sampler, and the `.heapprofile` format.
//!
//! Every allocated byte is equally likely to be chosen, whatever came before it: the gaps between
//! chosen bytes are exponential. An allocation of `s` bytes is thus sampled with the probability
//! `1 − e^(−s / interval)`, and counts for `s` divided by that.

use std::io::{self, Write};

use caroni_heap::{Cause, Collection};
use caroni_runtime::Cx;
use caroni_runtime::probe::{Allocation, Tag, Verdict};
use foldhash::HashSet;
use serde::Serialize;

use crate::file::write_profile;
use crate::recorder::{Shared, require_stopped, running};
use crate::stacks::{CallFrame, CallTree, Functions, ROOT};

/// The mean gap between samples that Node has by default.
pub const DEFAULT_INTERVAL: usize = 512 << 10;
/// Of a deeper stack, the outer frames are left out.
const DEPTH: usize = 128;
/// Dead samples are dropped whenever there are twice as many as there were, and this many at least.
const FEWEST_TO_PRUNE: usize = 4096;

/// Which allocations a profile counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allocations {
    /// Those that are alive when it is read.
    Live,
    /// Also those that have been collected.
    All,
}

/// Bytes by the stack that allocated them. It serializes as a `.heapprofile`, which is the inspector
/// protocol's `HeapProfiler.SamplingHeapProfile`.
#[derive(Clone, Debug, Serialize)]
pub struct HeapProfile {
    head: Node,
    samples: Vec<Sample>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    call_frame: CallFrame,
    self_size: u64,
    id: u32,
    children: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Sample {
    /// The bytes that it counts for.
    size: u64,
    node_id: u32,
    /// Also the tag of its object.
    ordinal: u32,
}

struct Sampler {
    interval: f64,
    counted: Allocations,
    random: fastrand::Rng,
    functions: Functions,
    tree: CallTree,
    samples: Vec<Sample>,
    last_ordinal: u32,
    prune_at: usize,
}

/// Starts sampling, once in `interval` bytes on average.
pub fn start(cx: &Cx<'_>, interval: usize, counted: Allocations) -> io::Result<()> {
    require_stopped::<Shared<Sampler>>(cx, "allocation sampler")?;
    if interval == 0 {
        let message = "the sampling interval must be at least 1 byte";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    let sampler = Shared::new(Sampler {
        interval: interval as f64,
        counted,
        random: fastrand::Rng::new(),
        functions: Functions::default(),
        tree: CallTree::default(),
        samples: Vec::new(),
        last_ordinal: 0,
        prune_at: FEWEST_TO_PRUNE,
    });
    running(cx).replace(Some(sampler.clone()));
    let gap = sampler.lock().draw_gap();
    cx.watch_allocations(Tag::Sample, gap, Box::new(move |cx, it| sampler.lock().record(cx, it)));
    Ok(())
}

/// The profile so far, if the sampler is running. To tell what is alive, it collects.
pub fn read(cx: &mut Cx<'_>) -> Option<HeapProfile> {
    if sampler(cx)?.lock().counted == Allocations::Live {
        cx.collect(Collection::Full, Cause::Snapshot);
    }
    read_without_collecting(cx)
}

/// Takes for alive whatever the collector has not yet found dead. Once a script has run out of
/// memory, that includes what only its stack held.
pub fn read_without_collecting(cx: &Cx<'_>) -> Option<HeapProfile> {
    let sampler = sampler(cx)?;
    let mut sampler = sampler.lock();
    sampler.prune(cx);
    Some(sampler.profile())
}

/// Reads, and stops.
pub fn stop(cx: &mut Cx<'_>) -> Option<HeapProfile> {
    let profile = read(cx);
    cx.unwatch_allocations(Tag::Sample);
    running::<Shared<Sampler>>(cx).take();
    profile
}

fn sampler(cx: &Cx<'_>) -> Option<Shared<Sampler>> {
    running(cx).borrow().clone()
}

impl Sampler {
    fn draw_gap(&mut self) -> usize {
        (-(1.0 - self.random.f64()).ln() * self.interval) as usize
    }

    fn record(&mut self, cx: &Cx<'_>, allocation: Allocation) -> Verdict {
        if self.samples.len() >= self.prune_at {
            self.prune(cx);
        }
        let stack: Vec<_> = cx.source_frames().take(self.tree.depth(DEPTH)).collect();
        let labels = stack.into_iter().rev().map(|frame| self.functions.number(frame));
        let node = labels.fold(ROOT, |node, label| self.tree.child(node, label));
        let bytes = allocation.bytes as f64;
        let size = (bytes / -(-bytes / self.interval).exp_m1()).round() as u64;
        self.last_ordinal = self.last_ordinal.wrapping_add(1);
        self.samples.push(Sample { size, node_id: node + 1, ordinal: self.last_ordinal });
        Verdict { tag: self.last_ordinal, gap: self.draw_gap() }
    }

    fn prune(&mut self, cx: &Cx<'_>) {
        if self.counted == Allocations::Live {
            let alive: HashSet<u32> = cx.heap().surviving_tags(Tag::Sample).into_iter().collect();
            self.samples.retain(|sample| alive.contains(&sample.ordinal));
        }
        self.prune_at = FEWEST_TO_PRUNE.max(2 * self.samples.len());
    }

    fn profile(&self) -> HeapProfile {
        let mut sizes = vec![0; self.tree.len()];
        self.samples.iter().for_each(|sample| sizes[sample.node_id as usize - 1] += sample.size);
        let head = self.subtree(ROOT, &self.tree.children(), &sizes);
        HeapProfile { head, samples: self.samples.clone() }
    }

    /// Leaves out the branches that have no bytes.
    fn subtree(&self, node: u32, children: &[Vec<u32>], sizes: &[u64]) -> Node {
        let own = children[node as usize].iter().map(|&it| self.subtree(it, children, sizes));
        Node {
            call_frame: self.functions.get(self.tree.label(node)).call_frame(),
            self_size: sizes[node as usize],
            id: node + 1,
            children: own.filter(|it| it.self_size > 0 || !it.children.is_empty()).collect(),
        }
    }
}

impl HeapProfile {
    /// Writes it as a `.heapprofile`. `sink` needs no buffer.
    pub fn write(&self, sink: impl Write) -> io::Result<()> {
        write_profile(sink, self)
    }
}
