//! The `.heapsnapshot` format, streamed straight from the heap.
//!
//! No copy of the graph is built. Each section of the file is another walk over the heap, during
//! which nothing moves, so each walk finds the same nodes and edges in the same order.

mod format;
mod output;
mod roots;
mod strings;
mod traces;

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use caroni_runtime::Cx;
use caroni_runtime::inspect::{Edge, HeapGraph, Label, Locator, Node};
use format::{EdgeType, NodeType, Origin};
use output::Output;
use roots::{Synthetic, Target};
use strings::Strings;

use crate::timeline;
use crate::tracking::{self, Traces};

#[derive(Default)]
struct IsRedacted(Cell<bool>);

/// Two runs of one program give their objects the same ids, so those cannot tell the runs apart.
#[derive(Default)]
struct Series {
    seed: RandomState,
    taken: Cell<u64>,
}

impl Series {
    fn next(&self) -> Origin {
        self.taken.update(|taken| taken + 1);
        Origin { heap: format!("{:016x}", self.seed.hash_one(())), number: self.taken.get() }
    }
}

/// Says whether the isolate's snapshots leave out the contents of strings, whoever asks for them.
pub fn redact_snapshots(cx: &Cx<'_>, is_redacted: bool) {
    cx.state::<IsRedacted>().0.set(is_redacted);
}

/// Collects, and writes what is left. It allocates nothing in the heap.
pub fn write_snapshot(cx: &mut Cx<'_>, sink: &mut dyn Write) -> io::Result<()> {
    let (is_redacted, samples) = (cx.state::<IsRedacted>().0.get(), timeline::samples(cx));
    let (origin, traces) = (cx.state::<Series>().next(), tracking::traces(cx));
    let traces = traces.as_ref().map(|traces| traces.lock());
    let (graph, traces) = (&cx.heap_graph(), traces.as_deref());
    let mut writer = Writer {
        graph,
        traces,
        node_width: format::node_fields(traces.is_some()).len(),
        edge_counts: Vec::new(),
        strings: Strings::new(graph, is_redacted),
        output: Output::new(sink),
    };
    writer.header(origin)?;
    writer.section("nodes", Writer::nodes)?;
    writer.section("edges", Writer::edges)?;
    writer.section("trace_function_infos", |writer| {
        traces.map_or(Ok(()), |it| it.write_sites(&mut writer.strings, &mut writer.output))
    })?;
    writer.section("trace_tree", |writer| {
        traces.map_or(Ok(()), |it| it.write_tree(&mut writer.output))
    })?;
    writer.section("samples", |writer| {
        samples.iter().for_each(|&(time, id)| writer.output.row([time.as_micros() as usize, id]));
        Ok(())
    })?;
    writer.section("locations", Writer::locations)?;
    writer.section("strings", |writer| writer.strings.write(&mut writer.output))?;
    writer.output.text("}\n");
    writer.output.finish()
}

struct Writer<'g, 'w> {
    graph: &'g HeapGraph<'g>,
    traces: Option<&'g Traces>,
    /// How many fields a node has.
    node_width: usize,
    /// Those that the header has counted, so as to save a walk. A large one is counted again.
    edge_counts: Vec<u8>,
    strings: Strings<'g>,
    output: Output<'w>,
}

/// The id that files give for one of the heap's. The synthetic nodes have the lowest.
pub(crate) fn public_id(id: u32) -> usize {
    id as usize + 2 * Synthetic::ALL.len()
}

fn node_id(node: Node<'_>) -> usize {
    public_id(node.id())
}

fn edge_count(node: Node<'_>) -> usize {
    let mut count = 0;
    node.for_each_edge(|_, _| count += 1);
    count
}

impl<'g> Writer<'g, '_> {
    fn header(&mut self, origin: Origin) -> io::Result<()> {
        let nodes = Synthetic::ALL.len() + self.graph.node_count();
        let root_edges: usize = Synthetic::ALL.map(|it| it.edge_count(self.graph)).iter().sum();
        self.edge_counts.reserve_exact(self.graph.node_count());
        let keep = |&count: &usize| self.edge_counts.push(count.try_into().unwrap_or(u8::MAX));
        let edges = root_edges + self.graph.nodes().map(edge_count).inspect(keep).sum::<usize>();
        if u32::try_from(nodes * self.node_width).is_err() {
            return Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                "too many objects for a snapshot",
            ));
        }
        let sites = self.traces.map(|it| it.sites.len());
        self.output.text(&format::header(nodes, edges, sites, origin));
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

    /// Where a node's fields start in the `nodes` section.
    fn offset_of(&self, target: Target<'_>) -> usize {
        self.node_width
            * match target {
                Target::Synthetic(synthetic) => synthetic as usize,
                Target::Object(node) => Synthetic::ALL.len() + node.index(),
            }
    }

    #[inline]
    fn node(&mut self, [kind, name, id, size, edges]: [usize; 5], trace: impl FnOnce() -> usize) {
        match self.traces {
            Some(_) => self.output.row([kind, name, id, size, edges, trace(), 0]),
            None => self.output.row([kind, name, id, size, edges, 0]),
        }
    }

    fn nodes(&mut self) -> io::Result<()> {
        for synthetic in Synthetic::ALL {
            let name = self.strings.index(Label::Fixed(synthetic.name()));
            let (id, edges) = (2 * synthetic as usize + 1, synthetic.edge_count(self.graph));
            self.node([NodeType::Synthetic as usize, name, id, 0, edges], || 0);
        }
        self.graph.nodes().try_for_each(|node| {
            let (kind, name) = (NodeType::of(node.category()), self.strings.name_of(node));
            let size = node.size().min(u32::MAX as usize);
            let edges = match self.edge_counts[node.index()] {
                u8::MAX => edge_count(node),
                count => count.into(),
            };
            let fields = [kind as usize, name, node_id(node), size, edges];
            self.node(fields, || traces::trace_node_id(node));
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
            Edge::Local(name, function) => {
                (EdgeType::Context, strings.index_of_local(name, function))
            }
            Edge::Internal(name) => (EdgeType::Internal, strings.index(Label::Fixed(name))),
            Edge::Weak(name) => (EdgeType::Weak, strings.index(Label::Fixed(name))),
            Edge::Shortcut(name) => (EdgeType::Shortcut, strings.index(Label::Fixed(name))),
            Edge::Ephemeron(number) => (EdgeType::Internal, strings.index_of_ephemeron(number)),
        };
        self.output.row([kind as usize, name, self.offset_of(target)]);
    }

    fn locations(&mut self) -> io::Result<()> {
        let mut locator = Locator::default();
        self.graph.nodes().try_for_each(|node| {
            let Some(location) = locator.locate(node) else { return Ok(()) };
            let [object, script] =
                [node, location.script].map(|it| self.offset_of(Target::Object(it)));
            let [id, line, column] =
                [location.script_id, location.position.line, location.position.column]
                    .map(|it| it as usize);
            self.output.row([object, id, script, line, column]);
            self.output.status()
        })
    }
}
