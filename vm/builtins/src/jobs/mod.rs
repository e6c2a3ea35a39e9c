//! The job queue, and work that becomes due later.
//!
//! A host calls [`run_jobs`] whenever no script is running. While [`has_deferred_work`] holds, it
//! then sleeps in [`wait_for_work`], or in its own loop until [`next_deadline`] or its
//! [waker](set_waker) is called, and runs jobs again.

mod deferred;
mod queue;

use caroni_runtime::*;
pub use deferred::{Deferred, defer, has_deferred_work, next_deadline, set_waker, wait_for_work};
pub(crate) use queue::enqueue_in;
pub use queue::{Job, discard_jobs, enqueue, enqueue_call, has_jobs};

/// Runs jobs, and the deferred work that is due, until there is neither. If one throws or
/// terminates, the rest stay queued.
pub fn run_jobs(cx: &mut Cx<'_>) -> Result<()> {
    loop {
        queue::drain(cx)?;
        crate::weak_ref::clear_kept_objects(cx);
        if cx.scope(|cx, _| crate::weak_ref::enqueue_cleanup_jobs(cx))? {
            continue;
        }
        let Some(task) = deferred::take_due(cx) else { return Ok(()) };
        cx.scope(|cx, _| task(cx))?;
    }
}
