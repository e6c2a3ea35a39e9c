//! V8 keeps each variable that a module exports in a nameless cell. Its name is the key before it
//! in one of the module's tables.

use super::{Edge, EdgeKind, Node, NodeKind, Snapshot};

impl Snapshot {
    /// Makes the edge from each such cell to its value a variable.
    pub(super) fn name_exports(&mut self) {
        let is_a = |node, name| self.kind(node) == NodeKind::Hidden && self.name(node) == name;
        let modules = self.nodes().filter(|&node| is_a(node, "system / SourceTextModule"));
        let mut tables: Vec<_> =
            modules.flat_map(|module| self.edges(module)).map(|edge| edge.target()).collect();
        tables.retain(|&table| self.kind(table) == NodeKind::Array);
        tables.sort_unstable();
        tables.dedup();
        let exports: Vec<(Node, Node)> = (tables.iter())
            .flat_map(|&table| self.edges(table).windows(2))
            .map(|pair| (pair[0].target(), pair[1].target()))
            .filter(|&(name, cell)| {
                self.kind(name) == NodeKind::String && is_a(cell, "system / Cell")
            })
            .collect();
        for (name, cell) in exports {
            let is_value = |&it: &usize| self.edge_name(self.edges[it]) == Some("value");
            if let Some(number) = self.edge_range(cell).take(2).find(is_value) {
                let value = self.edges[number].target();
                self.edges[number] = Edge::new(EdgeKind::Variable, self.name_key(name), value);
            }
        }
    }
}
