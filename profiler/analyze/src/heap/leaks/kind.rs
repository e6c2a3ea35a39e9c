//! The usual ways to leak, each known by the shape that it gives the graph.

use serde::Serialize;

use super::trail::Trail;
use super::{Birth, Evidence};
use crate::heap::retention::{Link, Step};
use crate::snapshot::{Node, NodeKind};

macro_rules! kinds {
    ($($kind:ident: $description:literal, $mend:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[serde(rename_all = "kebab-case")]
        pub(super) enum Kind { $($kind,)* }

        impl Kind {
            /// What it is, and its usual mend.
            pub fn in_words(self) -> [&'static str; 2] {
                match self { $(Self::$kind => [$description, $mend],)* }
            }
        }
    };
}

kinds! {
    Map: "entries are added to a Map and never removed",
        "Delete each entry when it is done with, or bound the Map and evict the oldest. If the keys \
         are objects, a WeakMap lets an entry go with its key.";
    Set: "members are added to a Set and never removed",
        "Delete each member when it is done with, also after an error or an early exit. For objects \
         that are only marked, use a WeakSet.";
    Array: "an array only grows",
        "Remove the elements that are done with, or keep only the latest so many.";
    ArraySlots: "an array gets ever longer, with numbers or emptied slots",
        "If it is a queue with a moving head, cut off the used part now and then, or use a ring. \
         Otherwise keep only the latest so many, or a running total.";
    Dictionary: "an object gets ever more keys",
        "Delete each key when it is done with, or bound their number. Keys made from ids, URLs or \
         times never repeat.";
    Listeners: "listeners are added and never removed",
        "Remove each listener when its owner ends, and pass the very function that was added: `bind` \
         and `=>` make a new one each time. `once` or an AbortSignal can do that for you.";
    Callbacks: "callbacks pile up, each with the variables that it can see",
        "Unregister each callback when its owner ends, also after an error or a time-out.";
    Timers: "timers are started and never cleared",
        "Call `clearInterval` or `clearTimeout` on every path by which the timer's owner ends.";
    PromiseReactions: "handlers pile up on a promise that never settles",
        "Each `then`, `await` or `Promise.race` on a pending promise is kept until it settles. Race \
         against a new promise each time, or listen to an AbortSignal and remove the listener.";
    PromiseChain: "each promise waits for the next, so none is ever settled",
        "Write the recursion as a loop with `await`, or start the next turn without returning it.";
    ClosureChain: "each function keeps the one before it alive",
        "Wrap or replace the function only once. Closures that are made in one call share their \
         variables, so clear a variable that holds the earlier value.";
    WeakMapChain: "each value of a WeakMap is the key of the next, and the first key is alive",
        "Let go of the first key, or delete each entry when it has been followed.";
    Chain: "a linked structure only grows",
        "Unlink the nodes that are done with. One reference to an old node keeps all that follow it.";
    Errors: "errors are kept, and with them the objects on their stacks",
        "Keep the message, or `error.stack` as a string, in place of the error; and only so many.";
    Substrings: "short substrings keep the long strings that they were cut from",
        "Copy a substring that you keep, as with `Buffer.from(part).toString()`; and keep only so many.";
    Text: "a string only grows",
        "Write the text out and start anew, or keep only its end.";
    Buffers: "buffers are kept, each with all the memory that it is a view of",
        "Release each when it is done with. Copy a small part that you keep: `subarray` and \
         `Buffer.slice` share the whole.";
    GrowingBuffer: "a buffer is replaced by ever larger ones",
        "Drop the part that has been used, or keep only the latest so much.";
    Backpressure: "a stream is given data faster than it passes it on",
        "When `write` or `push` returns false, wait for `drain` or for the next `read`; `pipeline` does \
         so. See that the stream is read, and that each write calls its callback.";
    Finalizers: "a FinalizationRegistry's targets never die",
        "The held value and the callback must not refer to the target. Call `unregister` when you have \
         cleaned up yourself.";
    DetachedElements: "elements are kept after they have left the document",
        "Drop the references to an element, and its listeners, when you remove it.";
    Handles: "the host holds ever more objects",
        "Close each socket, file, watcher or native handle, also after an error.";
    Objects: "objects are kept and never released",
        "Clear the last reference on the path when its object is done with.";
}

impl Kind {
    pub fn of(evidence: &Evidence<'_>, trail: &Trail, members: &[Node]) -> Self {
        let snapshot = evidence.snapshot;
        let is_a = |node: Node, class: &str| {
            snapshot.kind(node) == NodeKind::Object && snapshot.name(node) == class
        };
        let step = |node: Node| match evidence.tree.link(node) {
            Link::From(from, edge) => Step::of(snapshot, from, snapshot.edge(edge as usize)),
            _ => Step::Inside,
        };
        let (holder, tail) = (trail.holder, trail.tail());
        let (item, class) = (snapshot.kind(tail[0]), snapshot.name(tail[0]));
        let object = if item == NodeKind::Object { class } else { "" };
        let is_listening = |&node: &Node| {
            matches!(step(node), Step::Property("_events" | "<symbol kEvents>" | "#listeners"))
                || (snapshot.kind(node) == NodeKind::Native
                    && snapshot.name(node).contains("EventListener"))
        };
        let to_item = &trail.nodes[..=trail.chain.or(trail.item).unwrap_or(0)];
        let is_callback = item == NodeKind::Closure
            || object == "Listener"
            || (object == "Object"
                && tail.get(1).is_some_and(|&it| snapshot.kind(it) == NodeKind::Closure));
        let is_buffering = |&node: &Node| {
            matches!(step(node), Step::Property("_writableState" | "_readableState"))
        };
        // The last links, since the first may be of another sort.
        let links = trail
            .chain
            .zip(trail.item)
            .map(|(first, last)| &trail.nodes[(first + 1).max(last.saturating_sub(8))..=last]);
        match links {
            _ if object == "Timeout" => Self::Timers,
            _ if is_mostly_cut_from(evidence, members) => Self::Substrings,
            _ if is_callback && to_item.iter().rev().take(8).any(is_listening) => Self::Listeners,
            _ if to_item.iter().rev().take(6).any(is_buffering) => Self::Backpressure,
            _ if is_a(holder, "FinalizationRegistry") => Self::Finalizers,
            _ if class.starts_with("Detached ") && item == NodeKind::Native => {
                Self::DetachedElements
            }
            Some(links) if links.iter().any(|&it| is_a(it, "Promise")) => Self::PromiseChain,
            Some(links) if links.iter().any(|&it| matches!(step(it), Step::WeakMapValue(_))) => {
                Self::WeakMapChain
            }
            Some(links) if links.iter().any(|&it| snapshot.is_scope(it)) => Self::ClosureChain,
            Some(_) => Self::Chain,
            None if is_a(holder, "Promise") => Self::PromiseReactions,
            None if snapshot.kind(holder) == NodeKind::Synthetic => Self::Handles,
            None if snapshot.kind(holder).is_string() => Self::Text,
            None if object.ends_with("Error") && tail.len() > 1 => Self::Errors,
            None if trail.item.is_some() && snapshot.field(tail[0], "buffer").is_some() => {
                Self::Buffers
            }
            None if trail.item.is_none() && object == "ArrayBuffer" => Self::GrowingBuffer,
            None if is_a(holder, "Map") => Self::Map,
            None if is_a(holder, "Set") => Self::Set,
            None if is_callback && trail.item.is_some() => Self::Callbacks,
            None if is_a(holder, "Array") && trail.item.is_none() => Self::ArraySlots,
            None if is_a(holder, "Array") => Self::Array,
            None if snapshot.field(holder, "table").is_some() => Self::Map,
            None if is_a(holder, "Object") || snapshot.name(holder).starts_with("global") => {
                Self::Dictionary
            }
            None => Self::Objects,
        }
    }
}

fn is_mostly_cut_from(evidence: &Evidence<'_>, members: &[Node]) -> bool {
    let Evidence { snapshot, tree, births, .. } = evidence;
    let (mut parents, mut all) = (0, 0);
    for &node in members.iter().filter(|&&node| births[node] != Birth::BeforeFirst) {
        let is_parent = tree.retainer(node).is_some_and(|it| snapshot.kind(it) == NodeKind::Slice);
        parents += if is_parent { snapshot.self_size(node) } else { 0 };
        all += snapshot.self_size(node);
    }
    // A slice that is most of its parent wastes nothing, but the file does not give its length.
    10 * parents > 9 * all
}
