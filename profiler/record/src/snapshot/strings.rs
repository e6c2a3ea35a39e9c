//! The table of strings, most of which is never held in memory.
//!
//! ```text
//! [the heap's flat strings, in the order of their nodes][a name for each ephemeron][the rest]
//! ```
//!
//! The index of a heap string is its rank in a bitmap of the nodes. Only the rest, which is the
//! names of classes, fields and variables, is kept in a map.
//!
//! A redacted snapshot has the text of a heap string only if that names a property, a function or a
//! script.

use std::borrow::Cow;
use std::fmt::Write;
use std::io;

use caroni_runtime::inspect::{Category, Ephemeron, HeapGraph, Label, Node};
use caroni_runtime::{FunctionInfo, Raw};
use foldhash::HashMap;

use super::node_id;
use super::output::Output;

/// The most code units of a string that are written.
const MAX_LENGTH: usize = 1024;

/// The name of a string or a regular expression whose text is left out.
const REDACTED: &str = "(redacted)";

const RECENT_NAMES: usize = 251;

/// Which of 64 nodes are flat strings, and how many strings come before them.
#[derive(Clone, Copy, Default)]
struct Cell {
    bits: u64,
    rank: usize,
}

pub(super) struct Strings<'g> {
    graph: &'g HeapGraph<'g>,
    cells: Vec<Cell>,
    heap_strings: usize,
    /// In a redacted snapshot, a bit for each heap string: whether it is the name of something.
    names: Option<Vec<u64>>,
    rest: HashMap<Cow<'g, str>, usize>,
    /// Of the rest, by address: a few names of fields make up most edges.
    recent: [Option<(&'g str, usize)>; RECENT_NAMES],
    classes: HashMap<u32, usize>,
}

impl<'g> Strings<'g> {
    pub(super) fn new(graph: &'g HeapGraph<'g>, is_redacted: bool) -> Self {
        let mut cells = vec![Cell::default(); graph.node_count().div_ceil(64)];
        let mut heap_strings = 0;
        for node in graph.nodes().filter(|node| node.text().is_some()) {
            let cell = &mut cells[node.index() / 64];
            if cell.bits == 0 {
                cell.rank = heap_strings;
            }
            cell.bits |= 1 << (node.index() % 64);
            heap_strings += 1;
        }
        let names = is_redacted.then(|| vec![0; heap_strings.div_ceil(64)]);
        let (rest, classes) = Default::default();
        Self { graph, cells, heap_strings, names, rest, recent: [None; RECENT_NAMES], classes }
    }

    #[inline]
    pub(super) fn name_of(&mut self, node: Node<'g>) -> usize {
        self.index(self.label_of(node))
    }

    #[inline]
    fn label_of(&self, node: Node<'g>) -> Label<'g> {
        let is_data = || matches!(node.category(), Category::String | Category::RegExp);
        if self.names.is_some() && is_data() { Label::Fixed(REDACTED) } else { node.label() }
    }

    #[inline]
    pub(super) fn index(&mut self, label: Label<'g>) -> usize {
        match label {
            Label::Text(node) => {
                let Cell { bits, rank } = self.cells[node.index() / 64];
                let index = rank + (bits & ((1 << (node.index() % 64)) - 1)).count_ones() as usize;
                if let Some(names) = &mut self.names {
                    names[index / 64] |= 1 << (index % 64);
                }
                index
            }
            Label::Fixed(name) => {
                let slot = name.as_ptr().addr() % RECENT_NAMES;
                match self.recent[slot] {
                    Some((known, index)) if std::ptr::eq(known, name) => index,
                    _ => {
                        let index = self.intern(name.into());
                        self.recent[slot].insert((name, index)).1
                    }
                }
            }
            Label::Class(class) => self.classes.get(&class.key()).copied().unwrap_or_else(|| {
                let index = self.intern(class.to_string().into());
                self.classes.insert(class.key(), index);
                index
            }),
            Label::Symbol(_) | Label::Rope(_) | Label::Identifier(..) => {
                self.intern(label.to_string().into())
            }
        }
    }

    /// As `name (in function)`, if there is a function and that has a name.
    pub(super) fn index_of_local(
        &mut self,
        name: Label<'g>,
        function: Option<Raw<'_, FunctionInfo>>,
    ) -> usize {
        match function.map(|it| it.debug_name()).filter(|it| !it.is_empty()) {
            Some(function) => self.intern(format!("{name} (in {function})").into()),
            None => self.index(name),
        }
    }

    pub(super) fn index_of_ephemeron(&self, number: usize) -> usize {
        self.heap_strings + number
    }

    fn intern(&mut self, name: Cow<'g, str>) -> usize {
        let next = self.heap_strings + self.graph.ephemerons().len() + self.rest.len();
        *self.rest.entry(name).or_insert(next)
    }

    pub(super) fn write(&self, output: &mut Output<'_>) -> io::Result<()> {
        let mut text = String::new();
        for (index, chars) in self.graph.nodes().filter_map(Node::text).enumerate() {
            text.clear();
            if self.names.as_ref().is_none_or(|names| names[index / 64] >> (index % 64) & 1 != 0) {
                write!(text, "{}", chars.slice(0..chars.len().min(MAX_LENGTH)))
                    .map_err(io::Error::other)?;
            }
            output.string(&text);
            output.status()?;
        }
        for ephemeron in self.graph.ephemerons() {
            output.string(&self.ephemeron_name(&ephemeron));
            output.status()?;
        }
        let mut rest: Vec<_> = self.rest.iter().collect();
        rest.sort_unstable_by_key(|&(_, index)| index);
        rest.into_iter().for_each(|(name, _)| output.string(name));
        Ok(())
    }

    /// DevTools parses this name, with a pattern that matches within one line.
    fn ephemeron_name(&self, &Ephemeron { key, table, value }: &Ephemeron<'g>) -> String {
        let [key, value] =
            [key, value].map(|node| format!("{} @{}", self.label_of(node), node_id(node)));
        let table = node_id(table);
        format!("1 / part of key ({key}) -> value ({value}) pair in WeakMap (table @{table})")
            .replace(['\n', '\r', '\u{2028}', '\u{2029}'], " ")
    }
}
