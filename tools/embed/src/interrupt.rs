//! Reaching an isolate from another thread.

use std::fmt;
use std::sync::Arc;

use crate::shared::Shared;
use crate::{Scope, boundary};

/// Interrupts an isolate from any thread. Once the isolate is dropped, it does nothing.
#[derive(Clone)]
pub struct InterruptHandle(pub(crate) Arc<Shared>);

impl InterruptHandle {
    /// Stops the running script, also inside a long built-in, or else the next one. No `catch` or
    /// `finally` runs, its promise jobs are dropped, and its caller gets
    /// [`Error::Terminated`](crate::Error::Terminated). The isolate stays usable.
    pub fn terminate(&self) {
        self.0.request_termination();
    }

    /// Withdraws a [`terminate`](Self::terminate) that has not taken effect, as a watchdog must
    /// that fires just after its script has ended.
    pub fn cancel_termination(&self) {
        self.0.cancel_termination();
    }

    /// Runs `task` on the isolate's thread, at the next call or loop of a script or when the next
    /// [`Isolate::scope`](crate::Isolate::scope) ends. Tasks run in order, as callbacks.
    pub fn run(&self, task: impl FnOnce(&mut Scope<'_>) + Send + 'static) {
        self.0.interrupts.post(|cx| {
            boundary::call_back(cx, |scope| {
                task(scope);
                Ok(())
            })
        });
    }
}

impl fmt::Debug for InterruptHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("InterruptHandle").finish_non_exhaustive()
    }
}
