//! The heap as a graph of named nodes and edges, for profilers to read.
//!
//! Every kind's edges follow from its [`Description`]. On top of that, what a script can see goes
//! by the script's names, after V8's conventions, which the tools know.

mod edges;
mod family;
mod identity;
mod location;
mod names;
mod stack;

use std::cell::Cell;

use caroni_heap::{Cause, Collection, ObjectIndex, Tail};
pub use edges::Edge;
pub use family::Family;
pub use location::{Locator, SourceLocation};
pub use names::{Category, Class, Label};
pub use stack::Activation;

use crate::*;

/// The live objects. Nothing moves or changes while the graph exists, as it borrows the context.
pub struct HeapGraph<'h> {
    isolate: &'h Isolate,
    index: ObjectIndex,
    /// The compressed addresses of each ephemeron's key, table and value; sorted.
    ephemerons: Vec<[u32; 3]>,
}

/// One heap object.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    graph: &'g HeapGraph<'g>,
    object: Raw<'g>,
    index: usize,
}

/// A value that lives as long as both a key and a table do.
pub struct Ephemeron<'g> {
    pub key: Node<'g>,
    pub table: Node<'g>,
    pub value: Node<'g>,
}

impl Cx<'_> {
    /// Collects, and shows what is left.
    pub fn heap_graph(&mut self) -> HeapGraph<'_> {
        let mut graph = self.strong_heap_graph();
        graph.ephemerons = graph.find_ephemerons();
        graph
    }

    /// As [`heap_graph`](Self::heap_graph), without the memory that it takes to find ephemerons by
    /// their keys. A weak table simply holds its values.
    pub fn strong_heap_graph(&mut self) -> HeapGraph<'_> {
        self.collect(Collection::Full, Cause::Snapshot);
        let index = self.isolate.heap.index_objects();
        HeapGraph { isolate: self.isolate, index, ephemerons: Vec::new() }
    }
}

impl HeapGraph<'_> {
    pub fn node_count(&self) -> usize {
        self.index.len()
    }

    /// The nodes in the order of their indices, which is that of their addresses.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.index.iter().enumerate().map(|(index, address)| {
            // SAFETY: the index holds only live objects, and nothing collects while it is borrowed.
            let object = unsafe { Raw::from_word(self.isolate, Word::pointer(address)) };
            Node { graph: self, object, index }
        })
    }

    /// The object that a slot's contents refer to, if they are a reference to one that is alive.
    #[inline]
    fn node(&self, word: Word) -> Option<Node<'_>> {
        let index = word.is_pointer().then(|| self.index.index_of(word.address()))??;
        // SAFETY: as in `nodes`.
        Some(Node { graph: self, object: unsafe { Raw::from_word(self.isolate, word) }, index })
    }

    pub fn global_object(&self) -> Node<'_> {
        let realm = self.node(self.isolate.roots.main_realm.word());
        let global = realm.and_then(|it| it.beside(it.object.expect::<Realm>().global_object()));
        global.expect("the main realm is a root")
    }

    pub fn for_each_root<'g>(&'g self, mut visitor: impl FnMut(RootKind, Node<'g>)) {
        let mut visit = |kind, slot: &Cell<u64>| {
            self.node(Word(slot.get())).into_iter().for_each(|node| visitor(kind, node));
        };
        self.isolate.for_each_root(&mut visit);
        self.isolate.handles().for_each(|slot| visit(RootKind::Handle, slot));
        self.isolate
            .persistents()
            .for_each_named(|name, slot| visit(RootKind::Persistent(name), slot));
    }

    /// The ephemerons, in the order by which [`Edge::Ephemeron`] numbers them.
    pub fn ephemerons(&self) -> impl ExactSizeIterator<Item = Ephemeron<'_>> {
        self.ephemerons.iter().map(|triple| {
            let [key, table, value] = triple.map(|offset| self.decompress(offset));
            Ephemeron { key, table, value }
        })
    }

    fn decompress(&self, offset: u32) -> Node<'_> {
        let address = self.isolate.heap.decompress(offset);
        self.node(Word::pointer(address)).expect("the offset is that of a node")
    }

    fn find_ephemerons(&self) -> Vec<[u32; 3]> {
        let tables = self.nodes().filter(|node| node.description().tail == Some(Tail::Ephemerons));
        let mut triples = Vec::new();
        for table in tables {
            for [key, value] in table.tail() {
                if let (Some(key), Some(value)) = (key, value) {
                    triples.push([key, table, value].map(Node::compress));
                }
            }
        }
        triples.sort_unstable();
        triples
    }
}

impl<'g> Node<'g> {
    /// The node's place among [`HeapGraph::nodes`].
    pub fn index(self) -> usize {
        self.index
    }

    /// An odd number that names the object for life.
    pub fn id(self) -> u32 {
        self.graph.isolate.heap.object_id(self.object.address())
    }

    /// The number that an allocation probe gave to the object.
    pub fn tag(self, tag: probe::Tag) -> Option<u32> {
        self.graph.isolate.heap.tag(tag, self.object.address())
    }

    /// The bytes of the object, and of what it owns outside the heap.
    pub fn size(self) -> usize {
        let payload = self.object.cast::<Foreign>().map_or(0, |foreign| foreign.payload_size());
        // SAFETY: a node is a live object.
        payload + unsafe { self.graph.isolate.heap.size_of(self.object.address()) }
    }

    /// The characters, if the node is a flat string.
    pub fn text(self) -> Option<Chars<'g>> {
        self.object.cast::<FlatString>().map(Raw::chars)
    }

    fn shape(self) -> Raw<'g, Shape> {
        self.object.try_shape().expect("a node is an object")
    }

    fn description(self) -> &'static Description {
        self.shape().instance_kind().description()
    }

    fn compress(self) -> u32 {
        self.graph.isolate.heap.compress(self.object.address())
    }

    /// The node of another value, if that is a heap object.
    #[inline]
    fn beside<T>(self, value: Raw<'_, T>) -> Option<Self> {
        self.graph.node(value.word())
    }

    /// What a slot refers to.
    ///
    /// # Safety
    /// The object has a word at `offset`.
    #[inline]
    unsafe fn target(self, offset: usize) -> Option<Self> {
        // SAFETY: the caller's contract.
        self.graph.node(Word(unsafe { self.object.address().plus(offset).load_word() }))
    }

    /// What the last `N` slots of each element of the tail refer to.
    fn tail<const N: usize>(self) -> impl Iterator<Item = [Option<Self>; N]> {
        let layout = self.shape().layout();
        let size = layout.tail_kind().map_or(0, Tail::element_size);
        let first_slot =
            layout.tail_offset() + size.checked_sub(N * 8).expect("the tail has slots");
        // SAFETY: a node is a live object.
        let length = unsafe { self.object.address().header() }.aux() as usize;
        (0..length).map(move |element| {
            // SAFETY: the word is within that element.
            std::array::from_fn(|slot| unsafe {
                self.target(first_slot + element * size + slot * 8)
            })
        })
    }
}
