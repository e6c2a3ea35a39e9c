//! Immediate dominators, by Lengauer and Tarjan's algorithm with path compression: O(m log n).
//!
//! Semi-NCA is a little faster on most graphs, but quadratic on a linked list whose values are
//! also in an array. Nothing here recurses, and vertices are named by their depth-first numbers.

use crate::snapshot::{Node, PerNode, Snapshot};

const NONE: u32 = u32::MAX;

/// The nodes in an order in which each follows its dominator, and the position of that dominator.
/// Only the edges whose numbers `counts` accepts are followed. What the root cannot reach hangs
/// from it.
pub(super) fn dominators(
    snapshot: &Snapshot,
    counts: impl Fn(usize) -> bool + Copy,
) -> (Vec<Node>, Vec<u32>) {
    let Search { order, numbers, parents, .. } = Search::run(snapshot, counts);

    // An edge from an earlier vertex is settled at once, so only the others need to be kept.
    let mut semis = parents.clone();
    let mut ends = vec![0u32; order.len() + 1];
    for_each_edge(snapshot, &numbers, counts, |from, to| match from < to {
        true => semis[to as usize] = semis[to as usize].min(from),
        false => ends[to as usize] += 1,
    });
    let mut total = 0;
    for end in &mut ends {
        total += *end;
        *end = total;
    }
    let (mut starts, mut sources) = (ends, vec![0; total as usize]);
    for_each_edge(snapshot, &numbers, counts, |from, to| {
        if from >= to {
            starts[to as usize] -= 1;
            sources[starts[to as usize] as usize] = from;
        }
    });
    drop(numbers);

    let labels = vec![NONE; order.len()];
    let forest = Forest { ancestors: parents, semis, labels, path: Vec::new() };
    (order, forest.solve(|to| &sources[starts[to] as usize..starts[to + 1] as usize]))
}

fn for_each_edge(
    snapshot: &Snapshot,
    numbers: &PerNode<u32>,
    counts: impl Fn(usize) -> bool,
    mut visit: impl FnMut(u32, u32),
) {
    for node in snapshot.nodes() {
        for edge in snapshot.edge_range(node).filter(|&edge| counts(edge)) {
            visit(numbers[node], numbers[snapshot.edge(edge).target()]);
        }
    }
}

/// A depth-first spanning tree.
struct Search<'a> {
    snapshot: &'a Snapshot,
    order: Vec<Node>,
    numbers: PerNode<u32>,
    parents: Vec<u32>,
}

impl<'a> Search<'a> {
    fn run(snapshot: &'a Snapshot, counts: impl Fn(usize) -> bool + Copy) -> Self {
        let (order, parents) = (Vec::new(), Vec::new());
        let mut search = Self { snapshot, order, numbers: PerNode::new(snapshot, NONE), parents };
        search.descend(Node::ROOT, counts);

        // What nothing holds still dominates what it holds. Only cycles are left after that.
        let mut held = PerNode::new(snapshot, false);
        let lost: Vec<_> = snapshot.nodes().filter(|&node| search.numbers[node] == NONE).collect();
        for edge in lost.iter().flat_map(|&node| snapshot.edge_range(node)) {
            held[snapshot.edge(edge).target()] |= counts(edge);
        }
        lost.iter().filter(|&&node| !held[node]).for_each(|&node| search.descend(node, counts));
        for node in lost {
            if search.numbers[node] == NONE {
                search.number(node, 0);
            }
        }
        search
    }

    fn number(&mut self, node: Node, parent: u32) -> u32 {
        self.numbers[node] = self.order.len() as u32;
        self.order.push(node);
        self.parents.push(parent);
        self.numbers[node]
    }

    fn descend(&mut self, start: Node, counts: impl Fn(usize) -> bool) {
        let snapshot = self.snapshot;
        let mut stack = vec![(self.number(start, 0), snapshot.edge_range(start))];
        while let Some((parent, edges)) = stack.last_mut() {
            let mut targets = edges.filter(|&it| counts(it)).map(|it| snapshot.edge(it).target());
            match targets.find(|&target| self.numbers[target] == NONE) {
                Some(target) => {
                    let number = self.number(target, *parent);
                    stack.push((number, snapshot.edge_range(target)));
                }
                None => drop(stack.pop()),
            }
        }
    }
}

/// Vertices are finished from last to first, and each is then linked to its parent.
struct Forest {
    ancestors: Vec<u32>,
    semis: Vec<u32>,
    /// For a finished vertex, the one with the least semidominator on the path that its link skips.
    /// For any other, the head of the list of those whose semidominator it is.
    labels: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    fn solve<'a>(mut self, later_sources: impl Fn(usize) -> &'a [u32]) -> Vec<u32> {
        // Until a vertex leaves its semidominator's list, its entry is the link to the next.
        let mut dominators = vec![0; self.semis.len()];
        for vertex in (0..self.semis.len()).rev() {
            let mut next = self.labels[vertex];
            while next != NONE {
                let (waiting, least) = (next as usize, self.least(next, vertex));
                next = dominators[waiting];
                let is_final = self.semis[least] == self.semis[waiting];
                dominators[waiting] = if is_final { vertex } else { least } as u32;
            }
            if vertex == 0 {
                break;
            }
            for &source in later_sources(vertex).iter().filter(|&&it| it as usize != vertex) {
                let least = self.least(source, vertex);
                self.semis[vertex] = self.semis[vertex].min(self.semis[least]);
            }
            self.labels[vertex] = vertex as u32;
            let head = &mut self.labels[self.semis[vertex] as usize];
            dominators[vertex] = std::mem::replace(head, vertex as u32);
        }
        for vertex in 1..dominators.len() {
            if dominators[vertex] != self.semis[vertex] {
                dominators[vertex] = dominators[dominators[vertex] as usize];
            }
        }
        dominators
    }

    /// The vertex with the least semidominator among `start` and its ancestors after `current`.
    fn least(&mut self, start: u32, current: usize) -> usize {
        let mut above = start as usize;
        while self.ancestors[above] as usize > current {
            self.path.push(above);
            above = self.ancestors[above] as usize;
        }
        while let Some(vertex) = self.path.pop() {
            if self.semis[self.labels[above] as usize] < self.semis[self.labels[vertex] as usize] {
                self.labels[vertex] = self.labels[above];
            }
            self.ancestors[vertex] = self.ancestors[above];
            above = vertex;
        }
        self.labels[start as usize] as usize
    }
}
