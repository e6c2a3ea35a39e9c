//! Holding the program for a client, before its start and after its end.

use std::cell::Cell;
use std::time::{Duration, Instant};

use caroni_runtime::{Cx, Result};

use super::{endpoint, tell};
use crate::domains::runtime;
use crate::session;

/// The longest that other tasks than the server's wait for a waiting isolate.
const NAP: Duration = Duration::from_millis(50);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// A client that has stalled does not keep the process from ending.
const MAX_UNANSWERED_PINGS: u32 = 3;

/// A quick client says so before the wait has begun.
#[derive(Default)]
struct MayRun(Cell<bool>);

/// Serves requests until one is `Runtime.runIfWaitingForDebugger`.
pub fn wait_for_debugger(cx: &mut Cx<'_>) -> Result<()> {
    let MayRun(may_run) = cx.state();
    serve_while(cx, |_| Ok(!may_run.take()))
}

pub(crate) fn stop_waiting(cx: &Cx<'_>) {
    cx.state::<MayRun>().0.set(true);
}

/// Serves the clients of a program that has ended until they leave, so that they can finish their
/// recordings.
pub fn wait_for_disconnect(cx: &mut Cx<'_>) -> Result<()> {
    if !for_each_client(cx, runtime::report_end)? {
        return Ok(());
    }
    tell("Waiting for the debugger to disconnect...");
    let mut last_ping = Instant::now();
    serve_while(cx, |cx| {
        if last_ping.elapsed() < PING_INTERVAL {
            return for_each_client(cx, |_, _| Ok(()));
        }
        last_ping = Instant::now();
        for_each_client(cx, |cx, session| {
            let is_stalled = session.outbox.is_some_and(|it| it.send_ping() > MAX_UNANSWERED_PINGS);
            if is_stalled { session::close(cx, session.id) } else { Ok(()) }
        })
    })
}

/// Tells whether the server has any.
fn for_each_client(
    cx: &mut Cx<'_>,
    body: impl Fn(&mut Cx<'_>, session::Session<'_>) -> Result<()>,
) -> Result<bool> {
    let mut has_clients = false;
    for id in session::ids(cx) {
        session::with(cx, id, |cx, session| {
            has_clients |= session.outbox.is_some();
            session.outbox.map_or(Ok(()), |_| body(cx, session))
        })?;
    }
    Ok(has_clients)
}

fn serve_while(
    cx: &mut Cx<'_>,
    mut goes_on: impl FnMut(&mut Cx<'_>) -> Result<bool>,
) -> Result<()> {
    while let Some(endpoint) = endpoint(cx).filter(|endpoint| !endpoint.link.is_serving()) {
        if !goes_on(cx)? {
            break;
        }
        cx.idle(|| endpoint.link.sleep(NAP));
        cx.run_tasks()?;
    }
    Ok(())
}
