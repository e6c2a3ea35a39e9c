//! Stopping a call from another thread. It ends without running its `finally` blocks, and throws.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use caroni_runtime::*;
use signal_hook::consts::SIGINT;
use signal_hook::iterator::Signals;

use crate::arguments::throw_with;
use crate::binary::size;
use crate::system_error::SystemError;

/// `callWithin(body, milliseconds)`
pub(super) fn call_within<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let limit = size(args.get(1)) as u64;
    let (_hangs_up_on_return, line) = channel::<()>();
    let times_out =
        move || line.recv_timeout(Duration::from_millis(limit)) == Err(RecvTimeoutError::Timeout);
    let message = format!("Script execution timed out after {limit}ms");
    call_unless(cx, args.get(0), times_out, "ERR_SCRIPT_EXECUTION_TIMEOUT", &message)
}

/// `callUntilSigint(body)`
pub(super) fn call_until_sigint<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut signals =
        Signals::new([SIGINT]).map_err(|error| SystemError::new(error, "sigaction").throw(cx))?;
    let handle = signals.handle();
    let is_signalled = move || signals.forever().next().is_some();
    let message = "Script execution was interrupted by `SIGINT`";
    let result =
        call_unless(cx, args.get(0), is_signalled, "ERR_SCRIPT_EXECUTION_INTERRUPTED", message);
    handle.close();
    result
}

/// `must_stop` blocks another thread. The caller makes it return once the call is over.
fn call_unless<'s>(
    cx: &mut Cx<'s>,
    body: Local<'_>,
    must_stop: impl FnOnce() -> bool + Send + 'static,
    code: &str,
    message: &str,
) -> Result<Local<'s>> {
    // Only the isolate's thread touches this. The interrupt takes it, or else the call's end does.
    let is_running = Arc::new(AtomicBool::new(true));
    let (interrupts, is_still_running) = (cx.interrupts().clone(), is_running.clone());
    let watchdog = std::thread::Builder::new().name("caroni-watchdog".into()).spawn(move || {
        if must_stop() {
            interrupts.request(move |cx| match is_still_running.swap(false, Relaxed) {
                true => Err(cx.terminate(Termination::Interrupted)),
                false => Ok(()),
            });
        }
    });
    watchdog.map_err(|error| SystemError::new(error, "pthread_create").throw(cx))?;

    let result = cx.call(body, Undefined, &[]);
    if is_running.swap(false, Relaxed) || cx.termination() != Some(Termination::Interrupted) {
        return result;
    }
    cx.take_termination();
    Err(throw_with(cx, ErrorType::Error, message, &[("code", code)]))
}
