//! The `.heapsnapshot` format, streamed straight from the heap.
//!
//! No copy of the graph is built. Each section of the file is another walk over the heap, during
//! which nothing moves, so each walk finds the same nodes and edges in the same order.

mod format;
mod output;
mod roots;
mod strings;

use std::io::{self, Write};

use caroni_runtime::Cx;
use caroni_runtime::inspect::{Edge, HeapGraph, Label, Locator, Node};
use format::{EdgeType, NODE_FIELDS, NodeType};
use output::Output;
use roots::{Synthetic, Target};
use strings::Strings;

/// Collects, and writes what is left. It allocates nothing in the heap.
pub fn write_snapshot(cx: &mut Cx<'_>, sink: &mut dyn Write) -> io::Result<()> {
    let graph = &cx.heap_graph();
    let mut writer = Writer { graph, strings: Strings::new(graph), output: Output::new(sink) };
    writer.header()?;
    writer.section("nodes", Writer::nodes)?;
    writer.section("edges", Writer::edges)?;
    for empty in ["trace_function_infos", "trace_tree", "samples"] {
        writer.section(empty, |_| Ok(()))?;
    }
    writer.section("locations", Writer::locations)?;
    writer.section("strings", |writer| writer.strings.write(&mut writer.output))?;
    writer.output.text("}\n");
    writer.output.finish()
}

struct Writer<'g, 'w> {
    graph: &'g HeapGraph<'g>,
    strings: Strings<'g>,
    output: Output<'w>,
}

/// The synthetic nodes come first, and have the lowest ids.
fn node_id(node: Node<'_>) -> usize {
    node.id() as usize + 2 * Synthetic::ALL.len()
}

/// Where a node's fields start in the `nodes` section.
fn node_offset(target: Target<'_>) -> usize {
    NODE_FIELDS.len()
        * match target {
            Target::Synthetic(synthetic) => synthetic as usize,
            Target::Object(node) => Synthetic::ALL.len() + node.index(),
        }
}

fn edge_count(node: Node<'_>) -> usize {
    let mut count = 0;
    node.for_each_edge(|_, _| count += 1);
    count
}

impl<'g> Writer<'g, '_> {
    fn header(&mut self) -> io::Result<()> {
        let nodes = Synthetic::ALL.len() + self.graph.node_count();
        let root_edges: usize = Synthetic::ALL.map(|it| it.edge_count(self.graph)).iter().sum();
        let edges = root_edges + self.graph.nodes().map(edge_count).sum::<usize>();
        if u32::try_from(nodes * NODE_FIELDS.len()).is_err() {
            return Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                "too many objects for a snapshot",
            ));
        }
        self.output.text(&format::header(nodes, edges));
        Ok(())
    }

    fn section(
        &mut self,
        name: &str,
        rows: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.output.open_array(name);
        rows(self)?;
        self.output.close_array();
        Ok(())
    }

    fn nodes(&mut self) -> io::Result<()> {
        for synthetic in Synthetic::ALL {
            let name = self.strings.index(Label::Fixed(synthetic.name()));
            let (id, edges) = (2 * synthetic as usize + 1, synthetic.edge_count(self.graph));
            self.output.row([NodeType::Synthetic as usize, name, id, 0, edges, 0]);
        }
        self.graph.nodes().try_for_each(|node| {
            let (kind, name) = (NodeType::of(node.category()), self.strings.index(node.label()));
            let size = node.size().min(u32::MAX as usize);
            self.output.row([kind as usize, name, node_id(node), size, edge_count(node), 0]);
            self.output.status()
        })
    }

    fn edges(&mut self) -> io::Result<()> {
        for synthetic in Synthetic::ALL {
            synthetic.for_each_edge(self.graph, |edge, target| self.edge(edge, target));
        }
        self.graph.nodes().try_for_each(|node| {
            node.for_each_edge(|edge, target| self.edge(edge, Target::Object(target)));
            self.output.status()
        })
    }

    fn edge(&mut self, edge: Edge<'g>, target: Target<'g>) {
        let strings = &mut self.strings;
        let (kind, name) = match edge {
            Edge::Element(index) => (EdgeType::Element, index as usize),
            Edge::Property(label) => (EdgeType::Property, strings.index(label)),
            Edge::Variable(name) => (EdgeType::Context, strings.index(Label::Fixed(name))),
            Edge::Internal(name) => (EdgeType::Internal, strings.index(Label::Fixed(name))),
            Edge::Weak(name) => (EdgeType::Weak, strings.index(Label::Fixed(name))),
            Edge::Shortcut(name) => (EdgeType::Shortcut, strings.index(Label::Fixed(name))),
            Edge::Ephemeron(number) => (EdgeType::Internal, strings.index_of_ephemeron(number)),
        };
        self.output.row([kind as usize, name, node_offset(target)]);
    }

    fn locations(&mut self) -> io::Result<()> {
        let mut locator = Locator::default();
        self.graph.nodes().try_for_each(|node| {
            let Some(location) = locator.locate(node) else { return Ok(()) };
            let [object, script] = [node, location.script].map(Target::Object).map(node_offset);
            let [id, line, column] =
                [location.script_id, location.position.line, location.position.column]
                    .map(|it| it as usize);
            self.output.row([object, id, script, line, column]);
            self.output.status()
        })
    }
}
