//! The pool of helper threads, which all heaps share, and parallel work within a pause.

use std::sync::{Arc, Mutex, OnceLock};

use crossbeam_deque::{Injector, Steal};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::os;
use crate::protocol::gate::Gate;
use crate::protocol::tickets::Tickets;
use crate::protocol::work::WorkQueue;
use crate::sync::lock;

/// The crate's only global state. A heap that wants more threads replaces it with a larger one.
static POOL: Mutex<Option<Arc<ThreadPool>>> = Mutex::new(None);

/// One heap's use of the pool. No thread starts until there is work for it.
pub(crate) struct Helpers {
    count: usize,
    pool: OnceLock<Option<Arc<ThreadPool>>>,
}

impl Helpers {
    pub(crate) fn new(count: usize) -> Self {
        Self { count, pool: OnceLock::new() }
    }

    /// How many cores there are besides the mutator's.
    pub(crate) fn spare_cores() -> usize {
        std::thread::available_parallelism().map_or(0, |cores| cores.get() - 1)
    }

    /// How many threads may help this heap at once.
    pub(crate) fn count(&self) -> usize {
        if matches!(self.pool.get(), Some(None)) { 0 } else { self.count }
    }

    /// Queues `job`, and returns false if the system gave no threads.
    pub(crate) fn spawn(&self, job: impl FnOnce() + Send + 'static) -> bool {
        let pool = self.pool.get_or_init(|| pool_of_at_least(self.count));
        pool.as_ref().map(|pool| pool.spawn(job)).is_some()
    }

    /// Runs `lead` here, and `assist` on as many of `wanted` helpers as turn up before it returns.
    /// `lead` must be able to do all the work alone.
    pub(crate) fn gang<R>(
        &self,
        wanted: usize,
        assist: &(dyn Fn() + Sync),
        lead: impl FnOnce() -> R,
    ) -> R {
        struct CloseOnDrop(Arc<Gate>);
        impl Drop for CloseOnDrop {
            fn drop(&mut self) {
                self.0.close();
            }
        }
        /// A pointer, since a reference must not outlive its target even unused.
        struct Assist(*const (dyn Fn() + Sync));
        // SAFETY: the target is `Sync`.
        unsafe impl Send for Assist {}

        let gate = CloseOnDrop(Arc::new(Gate::new()));
        for _ in 0..wanted.min(self.count()) {
            let gate = gate.0.clone();
            // SAFETY: this changes only the lifetime, for which the gate now stands.
            let assist = Assist(unsafe { std::mem::transmute::<&(dyn Fn() + Sync), _>(assist) });
            self.spawn(move || {
                let assist = assist;
                if let Some(_pass) = gate.enter() {
                    // SAFETY: `gang` neither returns nor unwinds while a pass is out.
                    unsafe { (*assist.0)() }
                }
            });
        }
        lead()
    }

    /// Runs `action` on each of `items`, with the aid of up to `wanted` helpers.
    pub(crate) fn for_each<T: Sync>(&self, wanted: usize, items: &[T], action: impl Fn(&T) + Sync) {
        let tickets = Tickets::new(items.len());
        let work = || {
            while let Some(ticket) = tickets.draw() {
                action(&items[ticket.number]);
            }
        };
        self.gang(wanted.min(items.len().saturating_sub(1)), &work, work);
    }
}

fn pool_of_at_least(threads: usize) -> Option<Arc<ThreadPool>> {
    let mut shared = lock(&POOL);
    if shared.as_ref().is_none_or(|pool| pool.current_num_threads() < threads) {
        let builder = ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(|_| os::run_in_background());
        if let Ok(pool) = builder.thread_name(|index| format!("caroni-gc-{index}")).build() {
            *shared = Some(Arc::new(pool));
        }
    }
    shared.clone()
}

impl<T> WorkQueue for Injector<T> {
    type Packet = T;

    fn steal(&self) -> Option<T> {
        std::iter::repeat_with(|| Injector::steal(self))
            .find(|steal| !steal.is_retry())
            .and_then(Steal::success)
    }

    fn is_empty(&self) -> bool {
        Injector::is_empty(self)
    }
}
