//! The call stacks under which objects were allocated.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::error::ensure;
use super::header::Fields;
use super::read::narrow;
use super::scanner::Scanner;
use super::strings::Strings;
use super::{Node, ReadError};

/// A call stack: a frame, and the stack of its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trace(u32);

/// Caroni gives the position of the expression, and V8 that of its function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    pub function: String,
    /// Empty for a built-in.
    pub script: String,
    /// From 1, or 0 if it is not known.
    pub line: u32,
    pub column: u32,
}

/// Empty unless the process ran with `--track-heap-objects`.
#[derive(Default)]
pub struct Traces {
    frames: Vec<Frame>,
    /// The names of each frame's function and script, until the strings are read.
    frame_names: Vec<[u32; 2]>,
    /// A caller comes before its callees.
    entries: Vec<Entry>,
    entries_by_id: FxHashMap<u32, Trace>,
    /// The id of each node's entry, up to the last node that has one.
    node_entries: Vec<u32>,
}

#[derive(Default)]
struct Entry {
    caller: Option<Trace>,
    frame: u32,
    allocated_bytes: u64,
}

impl Traces {
    pub fn is_empty(&self) -> bool {
        self.node_entries.is_empty()
    }

    /// Every stack, callers first.
    pub fn all(&self) -> impl Iterator<Item = Trace> + use<> {
        (0..self.entries.len() as u32).map(Trace)
    }

    pub fn of(&self, node: Node) -> Option<Trace> {
        let id = self.node_entries.get(node.index()).filter(|&&id| id != 0)?;
        self.entries_by_id.get(id).copied()
    }

    /// `None` for the tree's root.
    pub fn caller(&self, Trace(at): Trace) -> Option<Trace> {
        self.entries[at as usize].caller
    }

    /// Innermost first, without the tree's root.
    pub fn frames(&self, trace: Trace) -> impl Iterator<Item = &Frame> {
        let entry = |Trace(at)| &self.entries[at as usize];
        successors(Some(entry(trace)), move |callee| callee.caller.map(entry))
            .take_while(|entry| entry.caller.is_some())
            .map(|entry| &self.frames[entry.frame as usize])
    }

    /// All that was ever allocated with just this stack, live or not.
    pub fn allocated_bytes(&self, Trace(at): Trace) -> u64 {
        self.entries[at as usize].allocated_bytes
    }

    pub(super) fn frame_names(&self) -> impl Iterator<Item = u32> {
        self.frame_names.iter().flatten().copied()
    }

    pub(super) fn set_node(&mut self, node: Node, entry_id: u32) {
        self.node_entries.resize(node.index(), 0);
        self.node_entries.push(entry_id);
    }

    pub(super) fn read_frames(
        &mut self,
        scanner: &mut Scanner<'_>,
        fields: &Fields,
    ) -> Result<(), ReadError> {
        let [name, script, line, column] =
            fields.require(["name", "script_name", "line", "column"])?;
        scanner.rows(fields.width(), |row| {
            let (line, column) = (narrow(row[line])?, narrow(row[column])?);
            self.frames.push(Frame { line, column, ..Frame::default() });
            self.frame_names.push([narrow(row[name])?, narrow(row[script])?]);
            Ok(())
        })
    }

    /// Each entry is some numbers and then an array of its callees. Recursion in the program makes
    /// the nesting deep, so this does not recurse.
    pub(super) fn read_tree(
        &mut self,
        scanner: &mut Scanner<'_>,
        fields: &Fields,
    ) -> Result<(), ReadError> {
        let [id, frame, size, children] =
            fields.require(["id", "function_info_index", "size", "children"])?;
        ensure!(id.max(frame).max(size) < children, "`children` is not a trace's last field");
        let (mut row, mut caller) = (vec![0; children], None);
        scanner.expect(b'[', "an array")?;
        loop {
            while scanner.eat(b']')? {
                let Some(Trace(finished)) = caller else { return Ok(()) };
                caller = self.entries[finished as usize].caller;
                scanner.eat(b',')?;
            }
            for cell in &mut row {
                *cell = scanner.number()?;
                scanner.expect(b',', "a comma")?;
            }
            scanner.expect(b'[', "an array")?;
            let trace = Trace(narrow(self.entries.len() as u64)?);
            self.entries.push(Entry {
                caller,
                frame: narrow(row[frame])?,
                allocated_bytes: row[size],
            });
            self.entries_by_id.insert(narrow(row[id])?, trace);
            caller = Some(trace);
        }
    }

    pub(super) fn link(&mut self, strings: &Strings) -> Result<(), ReadError> {
        let known = |entry: &Entry| (entry.frame as usize) < self.frames.len();
        ensure!(self.entries.iter().all(known), "a trace refers to a function that is not listed");
        let named = self.frame_names().all(|key| (key as usize) < strings.len());
        ensure!(named, "a traced function's name is not among the strings");
        for (frame, names) in self.frames.iter_mut().zip(&self.frame_names) {
            [frame.function, frame.script] = names.map(|key| strings.get(key).into());
        }
        Ok(())
    }
}
