//! The part of an isolate that its handles keep, on any thread and for any time.

use std::any::Any;
use std::cell::OnceCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use caroni_runtime::{self as engine, Cx, Interrupts, Termination};

use crate::{Error, Result, traced};

/// A handle that was dropped. Only the isolate's thread can release it.
pub(crate) enum Dropped {
    Persistent(engine::Persistent),
    Traced(usize),
}

pub(crate) struct Shared {
    pub(crate) interrupts: Arc<Interrupts>,
    mail: Mutex<Mail>,
}

#[derive(Default)]
struct Mail {
    dropped: Vec<Dropped>,
    is_release_requested: bool,
    is_termination_requested: bool,
    /// A callback's panic, on its way past the JavaScript frames.
    panic: Option<Box<dyn Any + Send>>,
}

#[derive(Default)]
struct Home(OnceCell<Arc<Shared>>);

impl Shared {
    pub(crate) fn of<'s>(cx: &Cx<'s>) -> &'s Arc<Self> {
        let make = || Self { interrupts: cx.interrupts().clone(), mail: Mutex::default() };
        cx.state::<Home>().0.get_or_init(|| Arc::new(make()))
    }

    pub(crate) fn check_isolate(&self, cx: &Cx<'_>) -> Result<()> {
        Arc::ptr_eq(&self.interrupts, cx.interrupts()).then_some(()).ok_or(Error::WrongIsolate)
    }

    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has `handle` released at the isolate's next poll, if not before.
    pub(crate) fn release_soon(&self, handle: Dropped) {
        let mut mail = self.mail();
        mail.dropped.push(handle);
        if !std::mem::replace(&mut mail.is_release_requested, true) {
            drop(mail);
            self.interrupts.request(|cx| {
                Self::of(cx).mail().is_release_requested = false;
                Self::release_dropped(cx)
            });
        }
    }

    pub(crate) fn release_dropped(cx: &mut Cx<'_>) -> engine::Result<()> {
        let shared = Self::of(cx);
        std::iter::from_fn(|| shared.mail().dropped.pop()).try_for_each(|handle| match handle {
            Dropped::Persistent(root) => {
                root.release(cx);
                Ok(())
            }
            Dropped::Traced(index) => cx.scope(|cx, _| traced::release(cx, index)),
        })
    }

    pub(crate) fn request_termination(&self) {
        if !std::mem::replace(&mut self.mail().is_termination_requested, true) {
            self.terminate_if(Self::cancel_termination);
        }
    }

    /// Whether there was a request to cancel.
    pub(crate) fn cancel_termination(&self) -> bool {
        std::mem::take(&mut self.mail().is_termination_requested)
    }

    /// The reason is looked at when the isolate polls, since it may have lapsed by then.
    fn terminate_if(&self, has_reason: fn(&Self) -> bool) {
        self.interrupts.request(move |cx| match has_reason(Self::of(cx)) {
            true => Err(cx.terminate(Termination::Interrupted)),
            false => Ok(()),
        });
    }

    /// Runs the embedder's code under the engine's frames, which cannot unwind. A panic stops the
    /// script, and is kept for [`resume_panic`](Self::resume_panic).
    pub(crate) fn shield<R>(&self, callback: impl FnOnce() -> R) -> Option<R> {
        let keep = |payload| {
            let _earlier = self.mail().panic.replace(payload);
            self.terminate_if(|shared| shared.mail().panic.is_some());
        };
        panic::catch_unwind(AssertUnwindSafe(callback)).map_err(keep).ok()
    }

    pub(crate) fn resume_panic(&self) {
        let payload = self.mail().panic.take();
        if let Some(payload) = payload {
            panic::resume_unwind(payload);
        }
    }
}
