//! The `Profiler` domain, which the Performance panel records with.

use std::cell::Cell;
use std::time::Duration;

use caroni_record::cpu;
use caroni_runtime::Cx;
use serde::Deserialize;

use crate::protocol::{Failure, Outcome, Reply, Request};
use crate::session::Session;

#[derive(Default)]
pub(super) struct State {
    interval: Cell<Option<Duration>>,
    /// The isolate has one sampler. This says whether it runs for this session.
    is_recording: Cell<bool>,
}

pub(super) fn set_interval(session: Session<'_>, request: &Request) -> Outcome {
    #[derive(Deserialize)]
    struct Parameters {
        interval: u32,
    }
    let state = &session.domains.profiler;
    if state.is_recording.get() {
        return Err(Failure::new("Cannot change sampling interval when profiling."));
    }
    let interval = Duration::from_micros(request.parameters::<Parameters>()?.interval.into());
    state.interval.set(Some(interval.clamp(*cpu::INTERVALS.start(), *cpu::INTERVALS.end())));
    Reply::empty()
}

pub(super) fn start(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    let state = &session.domains.profiler;
    if !state.is_recording.get() {
        cpu::start(cx, state.interval.get().unwrap_or(cpu::DEFAULT_INTERVAL))?;
        state.is_recording.set(true);
    }
    Reply::empty()
}

pub(super) fn stop(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    let profile = session.domains.profiler.is_recording.take().then(|| cpu::stop(cx)).flatten();
    Reply::field("profile", profile.ok_or_else(|| Failure::new("No recording profiles found"))?)
}

pub(super) fn disable(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    abandon(cx, session);
    Reply::empty()
}

pub(super) fn abandon(cx: &mut Cx<'_>, session: Session<'_>) {
    if session.domains.profiler.is_recording.take() {
        cpu::stop(cx);
    }
}
