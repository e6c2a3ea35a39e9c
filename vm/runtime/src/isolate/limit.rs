//! What happens when the heap, having collected all it can, still refuses an allocation.
//!
//! The caches go first. Then the embedder may raise the limit. Failing that, it gets a last look at
//! the heap, with the stack still in place, and the script is terminated.

use std::cell::{Cell, RefCell};

use caroni_heap::{Cause, Collection, OutOfMemory};

use crate::*;

/// The embedder's part. Its methods run inside an allocation, among half-made objects: they may
/// collect and inspect the heap, but must not allocate in it or run a script.
pub trait LimitHandler: Send {
    /// Tells whether it has raised the limit, so that `bytes` are worth another try.
    fn make_room(&mut self, cx: &mut Cx<'_>, bytes: usize) -> bool;

    /// The script is about to be terminated for want of `bytes`.
    fn give_up(&mut self, cx: &mut Cx<'_>, bytes: usize);
}

/// Lets go of whatever can be made again. It runs as a [`LimitHandler`] does.
pub type CacheDropper = fn(&mut Cx<'_>);

#[derive(Default)]
struct LastResorts {
    droppers: RefCell<Vec<CacheDropper>>,
    handler: Cell<Option<Box<dyn LimitHandler>>>,
}

impl Cx<'_> {
    pub fn set_limit_handler(&self, handler: impl LimitHandler + 'static) {
        self.state::<LastResorts>().handler.set(Some(Box::new(handler)));
    }

    /// Has `dropper` called before the heap gives up. Adding one twice does no harm.
    pub fn add_cache_dropper(&self, dropper: CacheDropper) {
        let mut droppers = self.state::<LastResorts>().droppers.borrow_mut();
        if !droppers.iter().any(|&known| std::ptr::fn_addr_eq(known, dropper)) {
            droppers.push(dropper);
        }
    }

    /// Tries all that is left for an `attempt` that needs `bytes`, and has just failed.
    #[cold]
    pub(super) fn insist<T>(
        &mut self,
        bytes: usize,
        attempt: impl FnMut(&mut Self) -> Result<T, OutOfMemory>,
    ) -> Result<T> {
        self.retry(bytes, attempt).map_err(|_| self.out_of_memory(bytes))
    }

    /// As [`insist`](Self::insist), but leaves giving up to the caller.
    #[cold]
    pub(super) fn retry<T>(
        &mut self,
        bytes: usize,
        mut attempt: impl FnMut(&mut Self) -> Result<T, OutOfMemory>,
    ) -> Result<T, OutOfMemory> {
        let mut is_promising = self.drop_caches_for(bytes);
        loop {
            if is_promising && let Ok(success) = attempt(self) {
                return Ok(success);
            }
            is_promising = self.ask_handler(|handler, cx| handler.make_room(cx, bytes));
            if !is_promising {
                return Err(OutOfMemory);
            }
        }
    }

    /// Whether that made room.
    fn drop_caches_for(&mut self, bytes: usize) -> bool {
        if bytes > self.heap().statistics().limit {
            return false;
        }
        self.do_all_upkeep();
        let droppers = self.state::<LastResorts>().droppers.borrow().clone();
        droppers.into_iter().for_each(|dropper| self.scope(|cx, _| dropper(cx)));
        self.collect(Collection::Compact, Cause::LastResort);
        self.heap().has_room_for(bytes)
    }

    /// Terminates the script for want of `bytes`, which a higher limit would not provide.
    #[cold]
    pub fn out_of_memory(&mut self, bytes: usize) -> Throw {
        self.ask_handler(|handler, cx| handler.give_up(cx, bytes));
        self.terminate(Termination::OutOfMemory)
    }

    /// The handler hears nothing of what fails while a script is already being terminated.
    fn ask_handler<R: Default>(
        &mut self,
        ask: impl FnOnce(&mut dyn LimitHandler, &mut Cx<'_>) -> R,
    ) -> R {
        let slot = &self.state::<LastResorts>().handler;
        let Some(mut handler) = self.termination().is_none().then(|| slot.take()).flatten() else {
            return R::default();
        };
        let answer = self.scope(|cx, _| ask(&mut *handler, cx));
        slot.set(Some(handler));
        answer
    }
}
