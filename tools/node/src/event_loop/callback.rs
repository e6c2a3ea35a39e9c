//! Calling a script from the loop.

use caroni_builtins::jobs;
use caroni_runtime::*;

use super::queues::NEXT_TICKS;
use crate::{rejections, uncaught};

/// Runs `body`, which calls a script, and then all that must precede the next callback: the
/// `nextTick` queue, the promise jobs, and the reports of unhandled rejections.
///
/// An exception counts as uncaught, so an error here is a termination.
pub(crate) fn run(cx: &mut Cx<'_>, body: impl FnOnce(&mut Cx<'_>) -> Result<()>) -> Result<()> {
    contain(cx, body)?;
    while !contain(cx, settle)? {}
    Ok(())
}

/// Tells whether `body` ran to its end.
pub(crate) fn contain(
    cx: &mut Cx<'_>,
    body: impl FnOnce(&mut Cx<'_>) -> Result<()>,
) -> Result<bool> {
    cx.scope(|cx, _| {
        let result = body(cx);
        let completion = cx.catch(result)?;
        if let Err(exception) = completion {
            uncaught::handle_exception(cx, exception)?;
        }
        cx.set_async_context(None);
        Ok(completion.is_ok())
    })
}

fn settle(cx: &mut Cx<'_>) -> Result<()> {
    loop {
        NEXT_TICKS.drain(cx)?;
        jobs::run_jobs(cx)?;
        if NEXT_TICKS.is_empty(cx)? && !rejections::report(cx)? {
            return Ok(());
        }
    }
}
