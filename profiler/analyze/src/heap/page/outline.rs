//! The dominator tree, small enough to draw: like objects under like dominators are one box.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::heap::retention::{Link, Sort, Step, is_internal, sort, title};
use crate::heap::views::Heap;
use crate::present::{printable, shortened, units};
use crate::snapshot::{Node, NodeKind};

const MAX_DEPTH: usize = 16;
/// What is smaller than one part in so many of the heap is left out.
const RESOLUTION: u64 = 2000;

#[derive(Serialize)]
pub(super) struct Branch {
    name: String,
    detail: String,
    size: u64,
    children: Vec<Branch>,
}

pub(super) fn of(heap: &Heap<'_>) -> Branch {
    branch(heap, "heap".into(), vec![Node::ROOT], &mut Vec::new())
}

/// `lineage` has the sorts of the boxes above, and last that of the `members`.
fn branch(heap: &Heap<'_>, name: String, members: Vec<Node>, lineage: &mut Vec<Sort>) -> Branch {
    let Heap { snapshot, dominators, .. } = heap;
    let retained =
        |nodes: &[Node]| nodes.iter().map(|&it| dominators.retained_size(it)).sum::<u64>();
    let least = dominators.retained_size(Node::ROOT) / RESOLUTION + 1;
    let (size, count) = (retained(&members), members.len() as u64);
    let objects =
        if count > 1 { format!(" in {} objects", units::count(count)) } else { String::new() };
    let detail = format!("{}{objects}", units::bytes(size as f64));

    // The engine's parts, and the later links of a chain, are looked through.
    let (mut pending, mut by_name) = (members, BTreeMap::<_, Vec<Node>>::new());
    while let Some(node) = pending.pop().filter(|_| lineage.len() < MAX_DEPTH) {
        for child in dominators.children(node) {
            let (kind, sort) = (snapshot.kind(child), sort(snapshot, child));
            let is_link = matches!(sort, Sort::Specific(_)) && lineage.last() == Some(&sort);
            let is_piece = kind.is_string() && snapshot.kind(node).is_string();
            let is_part = kind == NodeKind::Synthetic
                || (is_internal(snapshot, child) && kind != NodeKind::Code);
            match is_link || is_piece || is_part {
                true => pending.push(child),
                false => by_name.entry((sort, holder_name(heap, child))).or_default().push(child),
            }
        }
    }
    // A dictionary's values have a name each, and are only large together.
    let mut groups = BTreeMap::<_, Vec<Node>>::new();
    for ((sort, name), nodes) in by_name {
        groups.entry((sort, name.filter(|_| retained(&nodes) >= least))).or_default().extend(nodes);
    }
    let mut children = Vec::new();
    for ((sort, name), nodes) in groups.into_iter().filter(|(_, nodes)| retained(nodes) >= least) {
        let is_code = snapshot.kind(nodes[0]) == NodeKind::Code;
        let title = if is_code { "(compiled code)".into() } else { title(snapshot, nodes[0]) };
        let name = name.map_or(title.clone(), |name| format!("{}: {title}", shortened(name, 60)));
        lineage.push(sort);
        let mut child = branch(heap, printable(&name).into(), nodes, lineage);
        lineage.pop();
        child.children.retain(|_| !is_code);
        children.push(child);
    }
    children.sort_by_key(|child| u64::MAX - child.size);
    Branch { name, detail, size, children }
}

fn holder_name<'a>(
    &Heap { snapshot, ref retainers, .. }: &Heap<'a>,
    node: Node,
) -> Option<&'a str> {
    let Link::From(from, edge) = retainers.link(node) else { return None };
    match Step::of(snapshot, from, snapshot.edge(edge as usize)) {
        Step::Variable(name) | Step::Property(name) => Some(name),
        _ => None,
    }
}
