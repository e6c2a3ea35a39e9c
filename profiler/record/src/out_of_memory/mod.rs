//! The report that explains an out-of-memory: what was running, what fills the heap, and what holds it.
//!
//! One walk from the roots counts each object under its class and under the route by which it was
//! reached. Beside the heap's index it needs a bit for each object, and tables of bounded size.

mod classes;
mod routes;
mod survey;
mod text;

use caroni_runtime::{Cx, FrameView, FunctionInfo, Raw, Script};
use survey::Survey;

const MAX_FRAMES: usize = 10;
const MAX_CLASSES: usize = 6;
/// Longer names are cut short.
const MAX_NAME: usize = 100;

/// Why the heap is full. It displays as a page of text. Sizes are in bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutOfMemoryReport {
    /// The limit that was reached.
    pub limit: usize,
    /// What was reachable, with the off-heap memory that it held.
    pub live: usize,
    /// The allocation that failed.
    pub requested: usize,
    /// The innermost running functions, as `name (script:line:column)`.
    pub stack: Vec<String>,
    /// The classes that take most, largest first.
    pub classes: Vec<ClassUsage>,
    /// The references that lead from a root to most of the largest class.
    pub path: Vec<RetainerStep>,
    /// How many running functions `stack` leaves out.
    more_frames: usize,
    /// The part of the largest class that `path` leads to.
    held_by_path: usize,
    /// How many of the last steps of `path` go round again, as in a linked list.
    repeating_steps: usize,
    /// The part of `live` that no object owns: a built-in's scratch space, or the host's.
    working_memory: usize,
}

/// The live objects of one class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClassUsage {
    /// For people to read, with the place that defines it, if a script does.
    pub name: String,
    /// The number of objects.
    pub count: usize,
    /// Their size, with their elements, tables and buffers, but not the other objects in those.
    pub bytes: usize,
}

/// One reference on the way from a root.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RetainerStep {
    /// A root, a variable, `.property`, or `[*]` for any of the items of a collection.
    pub reference: String,
    /// The class of what it refers to.
    pub class: String,
}

/// Collects, and explains why `requested` bytes did not fit. It allocates nothing in the heap.
pub fn explain_out_of_memory(cx: &mut Cx<'_>, requested: usize) -> OutOfMemoryReport {
    let stack: Vec<_> = cx.frames().take(MAX_FRAMES).map(describe_frame).collect();
    let (more_frames, heap) = (cx.frames().count() - stack.len(), cx.heap());
    let graph = cx.strong_heap_graph();
    let Survey { classes, routes, .. } = Survey::of(&graph);
    let (statistics, ranking) = (heap.statistics(), classes.largest(MAX_CLASSES));
    let path = ranking.first().map(|&class| routes.heaviest(class, &classes)).unwrap_or_default();
    let live = statistics.used + statistics.external;
    OutOfMemoryReport {
        limit: statistics.limit,
        live,
        requested,
        stack,
        classes: ranking.into_iter().map(|class| classes.usage(class)).collect(),
        path: path.steps,
        more_frames,
        held_by_path: path.bytes,
        repeating_steps: path.repeating,
        working_memory: live.saturating_sub(classes.total_bytes()).min(statistics.external),
    }
}

fn describe_frame(frame: FrameView<'_>) -> String {
    let info = frame.code_and_offset().map_or(frame.function.shared(), |(code, _)| code.info());
    let place = match info.script().zip(frame.code_and_offset()) {
        Some((script, (code, offset))) => describe_place(script, code.position_at(offset).offset),
        None => "built-in".into(),
    };
    match info.debug_name() {
        name if name.is_empty() => place,
        name => format!("{} ({place})", presentable(name)),
    }
}

fn describe_function(info: Raw<'_, FunctionInfo>) -> String {
    match (info.debug_name(), info.script()) {
        (name, Some(script)) if name.is_empty() && info.source_start() == 0 => script_name(script),
        (name, _) if name.is_empty() => "an anonymous function".into(),
        (name, _) => presentable(name),
    }
}

fn describe_place(script: Raw<'_, Script>, offset: u32) -> String {
    let (file, position) = match script.original(offset) {
        Some(original) => (original.file.replace(char::is_control, "\u{FFFD}"), original.position),
        None => (script_name(script), script.locate(offset)),
    };
    format!("{file}:{}:{}", position.line + 1, position.column + 1)
}

fn script_name(script: Raw<'_, Script>) -> String {
    match script.name() {
        name if name.is_empty() => "<anonymous>".into(),
        name => name.to_string().replace(char::is_control, "\u{FFFD}"),
    }
}

/// A script's text as one short line, with nothing in it that a terminal would obey.
fn presentable(text: impl ToString) -> String {
    let mut text = text.to_string().replace(char::is_control, "\u{FFFD}");
    if let Some((end, _)) = text.char_indices().nth(MAX_NAME) {
        text.replace_range(end.., "…");
    }
    text
}
