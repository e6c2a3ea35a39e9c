//! Requests from other threads.
//!
//! Calls and loops compare the stack pointer with `stack_limit`. A request is recorded, and then
//! raises the limit above every address, so that the next check fails. The isolate restores the
//! limit, and then takes the requests: one that it misses has raised the limit again.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::*;

const REQUESTED: usize = usize::MAX;

type Task = Box<dyn FnOnce(&mut Cx<'_>) -> Result<()> + Send>;

/// Gets the attention of an isolate that is running JavaScript.
#[derive(Default)]
pub struct Interrupts {
    pub(crate) stack_limit: AtomicUsize,
    is_pending: AtomicBool,
    tasks: Mutex<Vec<Task>>,
}

impl Interrupts {
    /// Makes the isolate look at its collector and its compiler soon.
    pub fn request_poll(&self) {
        self.is_pending.store(true, SeqCst);
        self.stack_limit.store(REQUESTED, SeqCst);
    }

    /// Runs `task` on the isolate's thread at its next call or loop. If the task throws or
    /// terminates, the interrupted code sees that.
    pub fn request(&self, task: impl FnOnce(&mut Cx<'_>) -> Result<()> + Send + 'static) {
        self.tasks().push(Box::new(task));
        self.request_poll();
    }

    fn tasks(&self) -> MutexGuard<'_, Vec<Task>> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_stack_limit(&self, limit: usize) {
        self.stack_limit.store(limit, SeqCst);
        if self.is_pending.load(SeqCst) {
            self.stack_limit.store(REQUESTED, SeqCst);
        }
    }

    #[inline(always)]
    pub(crate) fn is_requested(&self) -> bool {
        self.stack_limit.load(Relaxed) == REQUESTED
    }
}

impl Cx<'_> {
    /// Serves interrupts, which may collect or terminate. A loop that a script can make long, and
    /// that calls no function, calls this.
    #[inline]
    pub fn poll(&mut self) -> Result<()> {
        if self.isolate.interrupts.is_requested() { self.serve_interrupts() } else { Ok(()) }
    }

    #[cold]
    fn serve_interrupts(&mut self) -> Result<()> {
        let interrupts = &*self.isolate.interrupts;
        interrupts.is_pending.store(false, SeqCst);
        interrupts.set_stack_limit(self.isolate.native_stack_limit.get());
        self.poll_heap();
        self.install_compiled_code()?;
        loop {
            let mut tasks = interrupts.tasks();
            if tasks.is_empty() {
                return Ok(());
            }
            let task = tasks.remove(0);
            drop(tasks);
            self.scope(|cx, _| task(cx)).inspect_err(|_| interrupts.request_poll())?;
        }
    }
}
