//! The lines of the program that a leak comes from.

use std::collections::BTreeMap;

use super::trail::Trail;
use super::{Birth, Evidence};
use crate::heap::source::is_users;
use crate::snapshot::{Frame, Node, Trace};

/// Each is a stack of the user's frames, innermost first, and is empty if that is not known.
pub(super) struct Stacks<'a> {
    pub allocating: Vec<&'a Frame>,
    /// That which made the holder enlarge its table, and so is adding to it.
    pub storing: Vec<&'a Frame>,
}

impl<'a> Stacks<'a> {
    pub fn of(evidence: &Evidence<'a>, trail: &Trail, members: &[Node]) -> Self {
        let Evidence { positions, births, .. } = evidence;
        let new = |nodes: &mut dyn Iterator<Item = Node>| -> Vec<Node> {
            nodes.filter(|&node| births[node] != Birth::BeforeFirst).collect()
        };
        let all = new(&mut members.iter().copied());
        let items = trail.new_items(evidence, members);
        let place = positions[trail.holder].place;
        let is_store = |&it: &Node| positions[it].place == place && !positions[it].is_whole;
        let stores = new(&mut evidence.tree.order().iter().copied().filter(is_store));

        let stacks =
            |is_wanted| [&items, &stores, &all].map(|it| commonest(evidence, it, is_wanted));
        let mut found = stacks(is_users);
        if found.iter().all(Vec::is_empty) {
            found = stacks(|script| !script.is_empty());
        }
        let storing = if trail.chain.is_none() { found[1].clone() } else { Vec::new() };
        Self {
            allocating: found.into_iter().find(|it| !it.is_empty()).unwrap_or_default(),
            storing,
        }
    }
}

/// Of the frame that allocated most of these bytes, the stack that allocated most.
fn commonest<'a>(
    evidence: &Evidence<'a>,
    nodes: &[Node],
    is_wanted: fn(&str) -> bool,
) -> Vec<&'a Frame> {
    let (snapshot, traces) = (evidence.snapshot, evidence.snapshot.traces());
    let frames = |trace| traces.frames(trace).filter(|it| it.line > 0 && is_wanted(&it.script));
    let mut by_trace = BTreeMap::<Trace, u64>::new();
    for &node in nodes {
        if let Some(trace) = traces.of(node) {
            *by_trace.entry(trace).or_default() += snapshot.self_size(node);
        }
    }
    let (mut by_line, all) =
        (BTreeMap::<_, (u64, (u64, Trace))>::new(), by_trace.values().sum::<u64>());
    for (trace, bytes) in by_trace {
        if let Some(frame) = frames(trace).next() {
            let (sum, most) = by_line.entry((&frame.script, frame.line)).or_insert((0, (0, trace)));
            (*sum, *most) = (*sum + bytes, (bytes, trace).max(*most));
        }
    }
    // A line that made next to none of them has only touched what others made.
    let best = by_line.into_values().max().filter(|&(sum, _)| 50 * sum >= all);
    best.map_or(Vec::new(), |(_, (_, trace))| frames(trace).collect())
}
