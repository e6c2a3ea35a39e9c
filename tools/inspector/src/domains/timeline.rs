//! The Memory panel's allocation timeline.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use caroni_record::timeline::{self, Update};
use caroni_runtime::{Cx, Interrupts, Result};
use serde::Deserialize;
use serde_json::json;

use super::heap_profiler::send_snapshot;
use crate::protocol::{self, Failure, Outcome, Reply, Request};
use crate::server::spawn;
use crate::session::{self, Session};
use crate::spool::Spool;

/// As in V8.
const SHORTEST_SPAN: Duration = Duration::from_millis(50);
/// An update walks the whole heap. The program then gets this many times as long for itself.
const SPAN_PER_UPDATE: u32 = 4;

/// While the session records, it keeps the thread that asks for updates going.
#[derive(Default)]
pub(super) struct State(RefCell<Option<Sender<()>>>);

/// The isolate has one timeline.
#[derive(Default)]
struct IsTaken(Cell<bool>);

fn state<'s>(session: Session<'s>) -> &'s RefCell<Option<Sender<()>>> {
    &session.domains.heap_profiler.timeline.0
}

pub(super) fn start(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        track_allocations: bool,
    }
    let Parameters { track_allocations } = request.parameters()?;
    abandon(cx, session);
    let IsTaken(is_taken) = cx.state();
    if is_taken.get() {
        return Err(Failure::new("Another session is recording a timeline"));
    }
    let ((recording, stopped), interrupts, id) =
        (mpsc::channel(), cx.interrupts().clone(), session.id);
    spawn(move || ask_for_updates(&interrupts, id, &stopped))?;
    state(session).replace(Some(recording));
    is_taken.set(true);
    timeline::start(cx, track_allocations);
    update(cx, session)?;
    Reply::empty()
}

pub(super) fn stop(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    update(cx, session)?;
    let spool = Spool::record(cx);
    abandon(cx, session);
    send_snapshot(cx, session, request, spool?)
}

pub(super) fn abandon(cx: &Cx<'_>, session: Session<'_>) {
    if state(session).take().is_some() {
        timeline::stop(cx);
        cx.state::<IsTaken>().0.set(false);
    }
}

fn update(cx: &mut Cx<'_>, session: Session<'_>) -> Result<()> {
    let is_recording = state(session).borrow().is_some();
    let Some(Update { last_seen_object_id, stats }) =
        is_recording.then(|| timeline::update(cx)).flatten()
    else {
        return Ok(());
    };
    if !stats.is_empty() {
        session.emit(cx, "HeapProfiler.heapStatsUpdate", json!({ "statsUpdate": stats }))?;
    }
    let seen =
        json!({ "lastSeenObjectId": last_seen_object_id, "timestamp": protocol::timestamp() });
    session.emit(cx, "HeapProfiler.lastSeenObjectId", seen)
}

fn ask_for_updates(interrupts: &Arc<Interrupts>, session: u32, stopped: &Receiver<()>) {
    let mut span = SHORTEST_SPAN;
    while stopped.recv_timeout(span) == Err(RecvTimeoutError::Timeout) {
        let (sender, cost) = mpsc::channel();
        interrupts.post(move |cx| {
            let start = Instant::now();
            let updated = session::with(cx, session, |cx, session| {
                if session.is_congested() { Ok(()) } else { update(cx, session) }
            });
            sender.send(start.elapsed()).ok();
            cx.catch(updated).map(drop)
        });
        let Ok(cost) = cost.recv() else { return };
        span = SHORTEST_SPAN.max(cost * SPAN_PER_UPDATE);
    }
}
