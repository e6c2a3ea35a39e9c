//! The `HeapProfiler` domain, which the Memory panel uses.

use std::cell::Cell;

use caroni_heap::{Cause, Collection};
use caroni_record::allocations::{self, Allocations, HeapProfile};
use caroni_runtime::*;
use serde::Deserialize;
use serde_json::json;

use super::runtime::ObjectId;
use super::{shorthands, timeline};
use crate::mirror::{Mirror, holdings};
use crate::protocol::{Failure, Outcome, Reply, Request};
use crate::session::Session;
use crate::spool::Spool;

/// As the protocol has it.
const DEFAULT_SAMPLING_INTERVAL: f64 = 32768.0;

#[derive(Default)]
pub(super) struct State {
    /// The isolate has one sampler. This says whether it runs for this session.
    is_sampling: Cell<bool>,
    pub(super) timeline: timeline::State,
}

pub(super) fn collect_garbage(cx: &mut Cx<'_>) -> Outcome {
    cx.collect(Collection::Full, Cause::Requested);
    Reply::empty()
}

pub(super) fn take_snapshot(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    let spool = Spool::record(cx)?;
    send_snapshot(cx, session, request, spool)
}

pub(super) fn send_snapshot(
    cx: &mut Cx<'_>,
    session: Session<'_>,
    request: &Request,
    spool: Spool,
) -> Outcome {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Parameters {
        report_progress: bool,
    }
    if request.parameters::<Parameters>()?.report_progress {
        let progress = json!({ "done": spool.size(), "total": spool.size(), "finished": true });
        session.emit(cx, "HeapProfiler.reportHeapSnapshotProgress", progress)?;
    }
    session.send_snapshot(cx, spool)?;
    Reply::empty()
}

pub(super) fn start_sampling(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Parameters {
        #[serde(rename = "samplingInterval")]
        interval: Option<f64>,
        #[serde(rename = "includeObjectsCollectedByMajorGC")]
        with_old_garbage: bool,
        #[serde(rename = "includeObjectsCollectedByMinorGC")]
        with_young_garbage: bool,
    }
    let Parameters { interval, with_old_garbage, with_young_garbage } = request.parameters()?;
    let counted =
        if with_old_garbage || with_young_garbage { Allocations::All } else { Allocations::Live };
    let is_sampling = &session.domains.heap_profiler.is_sampling;
    if !is_sampling.get() {
        allocations::start(cx, interval.unwrap_or(DEFAULT_SAMPLING_INTERVAL) as usize, counted)?;
        is_sampling.set(true);
    }
    Reply::empty()
}

pub(super) fn read_samples(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    let is_sampling = session.domains.heap_profiler.is_sampling.get();
    reply_with(is_sampling.then(|| allocations::read(cx)).flatten())
}

pub(super) fn stop_sampling(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    reply_with(take_samples(cx, session))
}

fn take_samples(cx: &mut Cx<'_>, session: Session<'_>) -> Option<HeapProfile> {
    session.domains.heap_profiler.is_sampling.take().then(|| allocations::stop(cx)).flatten()
}

fn reply_with(profile: Option<HeapProfile>) -> Outcome {
    let profile =
        profile.ok_or_else(|| Failure::new("The sampling heap profiler was not started"))?;
    Reply::field("profile", profile)
}

pub(super) fn id_of_object(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    let object = holdings::find(cx, session, &request.parameters::<ObjectId>()?.object_id)?;
    let id = caroni_record::snapshot_id(cx, object).ok_or_else(unavailable)?;
    Reply::field("heapSnapshotObjectId", id.to_string())
}

pub(super) fn object_of_id(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    let object = find(cx, &request.parameters::<ObjectId>()?.object_id)?;
    Reply::field("result", Mirror::new(cx, session, &request.parameters()?).show(cx, object)?)
}

/// Makes an object of a snapshot the Console's `$0`.
pub(super) fn select(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Parameters {
        heap_object_id: String,
    }
    let object = find(cx, &request.parameters::<Parameters>()?.heap_object_id)?;
    cx.set(session.record, shorthands::SELECTED, object)?;
    Reply::empty()
}

fn find<'s>(cx: &mut Cx<'s>, id: &str) -> Outcome<Local<'s>> {
    let object = id.parse().ok().and_then(|id| caroni_record::object_with_snapshot_id(cx, id));
    object.ok_or_else(unavailable)
}

fn unavailable() -> Failure {
    Failure::new("Object is not available")
}

pub(super) fn disable(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    abandon(cx, session);
    cx.delete(session.record, shorthands::SELECTED)?;
    Reply::empty()
}

pub(super) fn abandon(cx: &mut Cx<'_>, session: Session<'_>) {
    take_samples(cx, session);
    timeline::abandon(cx, session);
}
