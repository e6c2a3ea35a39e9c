//! The methods of the protocol.

pub(crate) mod console;
mod evaluation;
mod harmless;
mod heap_profiler;
mod profiler;
pub(crate) mod runtime;
pub(crate) mod shorthands;
mod timeline;
mod top_level_await;

use std::cell::Cell;

use caroni_runtime::Cx;

use crate::protocol::{Outcome, Reply, Request};
use crate::server;
use crate::session::Session;

/// What a session has switched on, and its counters.
#[derive(Default)]
pub(crate) struct DomainStates {
    pub(crate) last_object_serial: Cell<u64>,
    pub(crate) last_exception_serial: Cell<u64>,
    is_runtime_enabled: Cell<bool>,
    console: console::State,
    profiler: profiler::State,
    heap_profiler: heap_profiler::State,
}

pub(crate) fn serve(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    match request.method.split_once('.').unwrap_or_default() {
        ("Runtime", "enable") => runtime::enable(cx, session),
        ("Runtime", "disable") => runtime::disable(cx, session),
        ("Runtime", "getIsolateId") => runtime::isolate_id(cx),
        ("Runtime", "getHeapUsage") => runtime::heap_usage(cx),
        ("Runtime", "runIfWaitingForDebugger") => {
            server::stop_waiting(cx);
            Reply::empty()
        }
        ("Runtime", "globalLexicalScopeNames") => runtime::lexical_names(cx),
        ("Runtime", "getProperties") => runtime::properties(cx, session, request),
        ("Runtime", "releaseObject") => runtime::release_object(cx, session, request),
        ("Runtime", "releaseObjectGroup") => runtime::release_group(cx, session, request),
        ("Runtime", "discardConsoleEntries") => console::discard(cx, session),
        ("Runtime", "evaluate") => evaluation::evaluate(cx, session, request),
        ("Runtime", "callFunctionOn") => evaluation::call_function(cx, session, request),
        ("Runtime", "awaitPromise") => evaluation::await_promise(cx, session, request),
        ("Runtime", "compileScript") => evaluation::check_syntax(cx, session, request),

        ("Profiler" | "HeapProfiler", "enable") => Reply::empty(),
        ("Profiler", "disable") => profiler::disable(cx, session),
        ("Profiler", "setSamplingInterval") => profiler::set_interval(session, request),
        ("Profiler", "start") => profiler::start(cx, session),
        ("Profiler", "stop") => profiler::stop(cx, session),

        ("HeapProfiler", "disable") => heap_profiler::disable(cx, session),
        ("HeapProfiler", "collectGarbage") => heap_profiler::collect_garbage(cx),
        ("HeapProfiler", "takeHeapSnapshot") => heap_profiler::take_snapshot(cx, session, request),
        ("HeapProfiler", "startTrackingHeapObjects") => timeline::start(cx, session, request),
        ("HeapProfiler", "stopTrackingHeapObjects") => timeline::stop(cx, session, request),
        ("HeapProfiler", "startSampling") => heap_profiler::start_sampling(cx, session, request),
        ("HeapProfiler", "getSamplingProfile") => heap_profiler::read_samples(cx, session),
        ("HeapProfiler", "stopSampling") => heap_profiler::stop_sampling(cx, session),
        ("HeapProfiler", "getHeapObjectId") => heap_profiler::id_of_object(cx, session, request),
        ("HeapProfiler", "getObjectByHeapObjectId") => {
            heap_profiler::object_of_id(cx, session, request)
        }
        ("HeapProfiler", "addInspectedHeapObject") => heap_profiler::select(cx, session, request),

        ("Debugger", _) => Err(request.not_found(": Caroni has no breakpoints")),
        _ => Err(request.not_found("")),
    }
}

/// Stops the recordings that the session has started.
pub(crate) fn disable_all(cx: &mut Cx<'_>, session: Session<'_>) {
    profiler::abandon(cx, session);
    heap_profiler::abandon(cx, session);
}
