//! `show`: one object, and what it refers to.

use std::fmt;

use serde::Serialize;

use super::{Heap, Object, rest, size};
use crate::heap::source::{Definitions, Site, Sources};
use crate::present::{Table, printable, shortened};
use crate::snapshot::{Edge, EdgeKind, Node, Snapshot, weak_map_table_id};

const MAX_FRAMES: usize = 10;

#[derive(Serialize)]
pub struct Details {
    #[serde(flatten)]
    object: Object,
    #[serde(rename = "type")]
    kind: &'static str,
    path: String,
    dominator: Option<Object>,
    defined_at: Option<Site>,
    /// Innermost first.
    allocation_stack: Vec<Site>,
    /// The program's own first, and then by the size of the target.
    edges: Vec<Reference>,
    #[serde(skip)]
    rows: usize,
}

#[derive(Serialize)]
struct Reference {
    edge: String,
    #[serde(rename = "type")]
    kind: &'static str,
    target: Object,
}

impl Details {
    pub fn new(heap: &Heap<'_>, node: Node, rows: usize) -> Self {
        let (snapshot, mut sources) = (heap.snapshot, Sources::default());
        let mut edges = snapshot.edges(node).to_vec();
        edges.sort_by_key(|&edge| {
            let is_own =
                matches!(edge.kind(), EdgeKind::Property | EdgeKind::Element | EdgeKind::Variable)
                    && snapshot.edge_name(edge) != Some("__proto__");
            (!is_own, u64::MAX - heap.dominators.retained_size(edge.target()))
        });
        let reference = |edge: Edge| Reference {
            edge: edge_label(snapshot, edge),
            kind: edge.kind().name(),
            target: heap.object(edge.target()),
        };
        let traces = snapshot.traces();
        let frames = traces.of(node).into_iter().flat_map(|trace| traces.frames(trace));
        let frames = frames.filter(|frame| frame.line > 0).take(MAX_FRAMES);
        Self {
            object: heap.object(node),
            kind: snapshot.kind(node).name(),
            path: heap.path(node, |_| false),
            dominator: heap.dominators.dominator(node).map(|it| heap.object(it)),
            defined_at: Definitions::new(snapshot).of(node).map(|frame| sources.site(&frame)),
            allocation_stack: frames.map(|frame| sources.site(frame)).collect(),
            edges: edges.into_iter().map(reference).collect(),
            rows,
        }
    }
}

pub(super) fn edge_label(snapshot: &Snapshot, edge: Edge) -> String {
    match snapshot.edge_name(edge) {
        Some(name) if weak_map_table_id(name).is_some() => "(WeakMap value)".into(),
        Some(name) => name.into(),
        None => format!("[{}]", edge.index().unwrap_or(0)),
    }
}

impl fmt::Display for Details {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Object { id, shallow_size, retained_size, .. } = self.object;
        writeln!(out, "{} @{id}\n", printable(&self.object.in_words()))?;
        let mut fact = |label: &str, text: &str| writeln!(out, "{label:11}{}", printable(text));
        fact("Size", &format!("{}, and retains {}", size(shallow_size), size(retained_size)))?;
        fact("Path", &self.path)?;
        if let Some(dominator) = &self.dominator {
            fact("Dominator", &format!("{} @{}", dominator.name, dominator.id))?;
        }
        self.defined_at
            .iter()
            .try_for_each(|site| fact("Defined", &format!("at {}", site.position())))?;
        for (depth, site) in self.allocation_stack.iter().enumerate() {
            let (label, word) = if depth == 0 { ("Allocated", "at") } else { ("", "called from") };
            fact(label, &format!("{word} {}", site.in_function()))?;
        }
        if self.edges.is_empty() {
            return Ok(());
        }
        let mut table = Table::new(&["edge", "type", ">retained", ">id", "target"]);
        for Reference { edge, kind, target } in self.edges.iter().take(self.rows) {
            let (retained, id) = (size(target.retained_size), format!("@{}", target.id));
            table.row([&*shortened(edge, 40), kind, &retained, &id, &target.in_words()]);
        }
        write!(out, "\n{table}{}", rest(self.edges.len(), self.rows))
    }
}
