//! How failures pass between the embedder's code and the engine's.
//!
//! An exception becomes an [`Error`] and back at each crossing. A termination stays pending in the
//! isolate until it reaches the outermost call, so a callback that ignores it cannot revive the
//! script. A panic travels as a termination, and resumes at each crossing into the embedder's code.

use std::cell::Cell;

use caroni_builtins::jobs;
use caroni_runtime::{self as engine, Cx, Termination};

use crate::shared::Shared;
use crate::{Error, Result, Scope, promise};

#[derive(Default)]
struct Crossings {
    callback_depth: Cell<usize>,
    /// A script was stopped, and its jobs are still queued. A snapshot may yet want to show them.
    has_stale_jobs: Cell<bool>,
}

pub(crate) fn is_in_callback(cx: &Cx<'_>) -> bool {
    cx.state::<Crossings>().callback_depth.get() > 0
}

pub(crate) fn has_stale_jobs(cx: &Cx<'_>) -> bool {
    cx.state::<Crossings>().has_stale_jobs.get()
}

pub(crate) fn discard_stale_jobs(cx: &Cx<'_>) {
    if cx.state::<Crossings>().has_stale_jobs.take() {
        jobs::discard_jobs(cx);
        promise::forget_rejections(cx);
    }
}

/// Calls the embedder from the engine.
pub(crate) fn call_back<'s, T>(
    cx: &mut Cx<'s>,
    callback: impl FnOnce(&mut Scope<'s>) -> Result<T>,
) -> engine::Result<T> {
    let depth = &cx.state::<Crossings>().callback_depth;
    depth.update(|depth| depth + 1);
    let outcome = Shared::of(cx).shield(|| callback(Scope::of(cx)).map_err(Error::into_inert));
    depth.update(|depth| depth - 1);
    match (outcome, cx.termination()) {
        (_, Some(termination)) => Err(cx.terminate(termination)),
        (None, None) => Err(cx.terminate(Termination::Interrupted)),
        (Some(result), None) => result.map_err(|error| error.throw(cx)),
    }
}

/// The error for the pending termination, which ends here unless JavaScript frames remain.
pub(crate) fn report_termination(cx: &Cx<'_>) -> Error {
    let error = Error::of_termination(cx, cx.termination());
    if !is_in_callback(cx) {
        cx.take_termination();
        cx.state::<Crossings>().has_stale_jobs.set(true);
    }
    Shared::of(cx).resume_panic();
    error
}

impl<'s> Scope<'s> {
    /// Calls the engine from the embedder.
    pub(crate) fn attempt<T>(
        &mut self,
        operation: impl FnOnce(&mut Cx<'s>) -> engine::Result<T>,
    ) -> Result<T> {
        let cx = &mut self.cx;
        if cx.termination().is_some() {
            return Err(report_termination(cx));
        }
        operation(cx).map_err(|throw| Error::take(cx, throw))
    }

    /// As [`attempt`](Self::attempt), for an operation that may well queue jobs or run them.
    pub(crate) fn run<T>(
        &mut self,
        operation: impl FnOnce(&mut Cx<'s>) -> engine::Result<T>,
    ) -> Result<T> {
        discard_stale_jobs(&self.cx);
        self.attempt(operation)
    }
}
