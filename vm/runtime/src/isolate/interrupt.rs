//! Work from other threads.
//!
//! Calls and loops compare the stack pointer with `stack_limit`. Work is recorded, and then raises
//! the limit above every address, so that the next check fails. The isolate restores the limit, and
//! then takes the work: any that it misses has raised the limit again.
//!
//! A built-in expects a poll to collect, but not to change the array or the table that it is
//! walking. So there are two kinds of task:
//!
//! | queued by | may | runs at |
//! |---|---|---|
//! | [`Interrupts::request`] | allocate, collect, terminate | any [`Cx::poll`] |
//! | [`Interrupts::post`] | also run JavaScript | a script's call or loop, and [`Cx::run_tasks`] |

use std::collections::VecDeque;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::*;

const REQUESTED: usize = usize::MAX;

type Task = Box<dyn FnOnce(&mut Cx<'_>) -> Result<()> + Send>;
type Waker = Arc<dyn Fn() + Send + Sync>;

/// Reaches an isolate from any thread, through an `Arc` that may outlive it.
///
/// If a task throws or terminates, the interrupted code sees that, so a task catches what it does
/// not mean to pass on. A task that its isolate does not live to run is dropped, which hangs up any
/// channel that it holds.
#[derive(Default)]
pub struct Interrupts {
    pub(crate) stack_limit: AtomicUsize,
    is_pending: AtomicBool,
    has_posted: AtomicBool,
    /// Only the isolate's thread uses this.
    is_running_posted: AtomicBool,
    mailbox: Mutex<Mailbox>,
}

#[derive(Default)]
struct Mailbox {
    requested: VecDeque<Task>,
    posted: VecDeque<Task>,
    waker: Option<Waker>,
    is_closed: bool,
}

impl Interrupts {
    /// Makes the isolate look at its collector and its compiler soon.
    pub fn request_poll(&self) {
        let was_pending = self.is_pending.swap(true, SeqCst);
        self.stack_limit.store(REQUESTED, SeqCst);
        if !was_pending {
            let waker = self.mailbox().waker.clone();
            waker.inspect(|wake| wake());
        }
    }

    /// Runs `task` on the isolate's thread at its next poll, even inside a long built-in or a
    /// posted task. It must not run JavaScript, or change what a script can see.
    pub fn request(&self, task: impl FnOnce(&mut Cx<'_>) -> Result<()> + Send + 'static) {
        self.deliver(Box::new(task), |mailbox, task| mailbox.requested.push_back(task));
    }

    /// Runs `task` on the isolate's thread where any JavaScript may run, also in a busy loop.
    /// Posted tasks run in order, and never one inside another.
    pub fn post(&self, task: impl FnOnce(&mut Cx<'_>) -> Result<()> + Send + 'static) {
        self.deliver(Box::new(task), |mailbox, task| {
            mailbox.posted.push_back(task);
            self.has_posted.store(true, SeqCst);
        });
    }

    /// Has `waker` called, on any thread, when a task or the collector needs the isolate. An event
    /// loop calls [`Cx::run_tasks`] before each sleep, and ends the sleep in `waker`.
    pub fn set_waker(&self, waker: impl Fn() + Send + Sync + 'static) {
        self.mailbox().waker = Some(Arc::new(waker));
    }

    fn deliver(&self, task: Task, put: impl FnOnce(&mut Mailbox, Task)) {
        let mut mailbox = self.mailbox();
        if !mailbox.is_closed {
            put(&mut mailbox, task);
            drop(mailbox);
            self.request_poll();
        }
    }

    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_requested(&self) -> Option<Task> {
        self.mailbox().requested.pop_front()
    }

    fn take_posted(&self) -> Option<Task> {
        let mut mailbox = self.mailbox();
        let task = mailbox.posted.pop_front();
        self.has_posted.store(!mailbox.posted.is_empty(), SeqCst);
        task
    }

    pub(crate) fn can_run_posted(&self) -> bool {
        self.has_posted.load(SeqCst) && !self.is_running_posted.load(Relaxed)
    }

    /// Drops the waiting tasks, and all later ones.
    pub(super) fn close(&self) {
        let closed = Mailbox { is_closed: true, ..Mailbox::default() };
        // The lock is released first, because dropping a task may send another.
        let abandoned = std::mem::replace(&mut *self.mailbox(), closed);
        drop(abandoned);
    }

    pub(super) fn set_stack_limit(&self, limit: usize) {
        self.stack_limit.store(limit, SeqCst);
        if self.is_pending.load(SeqCst) || self.can_run_posted() {
            self.stack_limit.store(REQUESTED, SeqCst);
        }
    }

    #[inline(always)]
    pub(crate) fn is_requested(&self) -> bool {
        self.stack_limit.load(Relaxed) == REQUESTED
    }
}

impl Cx<'_> {
    /// Serves interrupts, which may collect or terminate but run no JavaScript. A loop that a script
    /// can make long, and that calls no function, calls this.
    #[inline]
    pub fn poll(&mut self) -> Result<()> {
        if self.isolate.interrupts.is_requested() { self.serve_requests() } else { Ok(()) }
    }

    /// Polls, and runs the posted tasks. The caller is ready for whatever a script can do.
    #[inline]
    pub fn run_tasks(&mut self) -> Result<()> {
        let interrupts = &self.isolate.interrupts;
        if interrupts.is_requested() { self.serve_requests_and_posts() } else { Ok(()) }
    }

    #[cold]
    fn serve_requests(&mut self) -> Result<()> {
        let interrupts = &*self.isolate.interrupts;
        let was_pending = interrupts.is_pending.swap(false, SeqCst);
        self.restore_stack_limit();
        if !was_pending {
            return Ok(());
        }
        self.serve_pending().inspect_err(|_| interrupts.request_poll())
    }

    fn serve_pending(&mut self) -> Result<()> {
        self.flush_ticks();
        self.advance_collector();
        self.do_upkeep();
        self.unlink_invalid_code();
        self.install_compiled_code()?;
        while let Some(task) = self.isolate.interrupts.take_requested() {
            self.scope(|cx, _| task(cx))?;
        }
        Ok(())
    }

    #[cold]
    fn serve_requests_and_posts(&mut self) -> Result<()> {
        self.serve_requests()?;
        let interrupts = &*self.isolate.interrupts;
        if !interrupts.can_run_posted() {
            return Ok(());
        }
        interrupts.is_running_posted.store(true, Relaxed);
        self.restore_stack_limit();
        let result = std::iter::from_fn(|| interrupts.take_posted())
            .try_for_each(|task| self.scope(|cx, _| task(cx)));
        interrupts.is_running_posted.store(false, Relaxed);
        self.restore_stack_limit();
        result
    }

    fn restore_stack_limit(&self) {
        self.isolate.interrupts.set_stack_limit(self.isolate.native_stack_limit.get());
    }
}
