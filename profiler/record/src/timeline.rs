//! The allocation timeline: how much is still alive of what each span of time allocated.
//!
//! Ids ascend, and each update gives one to every object that has none. So a span is a range of ids.

use std::time::{Duration, Instant};

use caroni_runtime::Cx;

use crate::recorder::running;
use crate::snapshot::public_id;
use crate::tracking;

struct Timeline {
    spans: Vec<Span>,
    /// Whether allocation stacks are tracked only for this.
    owns_tracking: bool,
}

struct Span {
    end: Instant,
    last_id: usize,
    alive: Alive,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Alive {
    count: usize,
    bytes: usize,
}

/// What the inspector tells its client after an update.
pub struct Update {
    /// For `HeapProfiler.lastSeenObjectId`.
    pub last_seen_object_id: usize,
    /// For `HeapProfiler.heapStatsUpdate`: the index, the objects and the bytes of each span that has
    /// changed.
    pub stats: Vec<usize>,
}

/// Starts afresh. The first update's span has all that was allocated before.
pub fn start(cx: &Cx<'_>, track_allocations: bool) {
    stop(cx);
    let owns_tracking = track_allocations && tracking::start(cx);
    running(cx).replace(Some(Timeline { spans: Vec::new(), owns_tracking }));
}

/// Ends a span, if the timeline is running. It collects and walks the whole heap, so a caller spaces
/// its calls by how long they take.
pub fn update(cx: &mut Cx<'_>) -> Option<Update> {
    let mut timeline = running::<Timeline>(cx).borrow_mut();
    let spans = &mut timeline.as_mut()?.spans;
    let mut now = vec![Alive::default(); spans.len() + 1];
    for node in cx.heap_graph().nodes() {
        let id = public_id(node.id());
        let alive = &mut now[spans.partition_point(|span| span.last_id < id)];
        alive.count += 1;
        alive.bytes += node.size();
    }
    let last_id = public_id(cx.heap().next_object_id()) - 2;
    spans.push(Span { end: Instant::now(), last_id, alive: Alive::default() });
    let mut stats = Vec::new();
    for (index, (span, alive)) in spans.iter_mut().zip(now).enumerate() {
        if std::mem::replace(&mut span.alive, alive) != alive {
            stats.extend([index, alive.count, alive.bytes]);
        }
    }
    Some(Update { last_seen_object_id: last_id, stats })
}

/// Forgets the timeline. A snapshot that is to have it comes first, right after a last update.
pub fn stop(cx: &Cx<'_>) {
    if running::<Timeline>(cx).take().is_some_and(|timeline| timeline.owns_tracking) {
        tracking::stop(cx);
    }
}

/// The end of each span, counted from that of the first, and its last id.
pub(crate) fn samples(cx: &Cx<'_>) -> Vec<(Duration, usize)> {
    let timeline = running::<Timeline>(cx).borrow();
    let spans = timeline.as_ref().map_or(&[][..], |timeline| &timeline.spans);
    spans.iter().map(|span| (span.end - spans[0].end, span.last_id)).collect()
}
