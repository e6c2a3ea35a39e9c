//! The way from the server's threads to the isolate's.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError, mpsc};
use std::time::Duration;

use caroni_runtime::{Cx, Interrupts, Result};

pub(super) struct Link {
    interrupts: Arc<Interrupts>,
    has_news: Mutex<bool>,
    news: Condvar,
    /// Only the isolate's thread uses this.
    is_serving: Arc<AtomicBool>,
}

impl Link {
    pub(super) fn new(interrupts: Arc<Interrupts>) -> Self {
        let (has_news, news, is_serving) = Default::default();
        Self { interrupts, has_news, news, is_serving }
    }

    /// Has the isolate run `task`, and waits for that. There is no result if the task throws, which
    /// the interrupted script does not see, or if the isolate is gone.
    pub(super) fn call<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Cx<'_>) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let ((sender, receiver), is_serving) = (mpsc::channel(), self.is_serving.clone());
        self.interrupts.post(move |cx| {
            is_serving.store(true, Relaxed);
            let result = task(cx);
            is_serving.store(false, Relaxed);
            cx.catch(result)?.map(|value| sender.send(value)).ok();
            Ok(())
        });
        *self.has_news.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.news.notify_one();
        receiver.recv().ok()
    }

    /// Whether the isolate is inside a task, where no other can run.
    pub(super) fn is_serving(&self) -> bool {
        self.is_serving.load(Relaxed)
    }

    /// Lets the isolate sleep until it is called, and at most for `patience`.
    pub(super) fn sleep(&self, patience: Duration) {
        let has_news = self.has_news.lock().unwrap_or_else(PoisonError::into_inner);
        let woken = self.news.wait_timeout_while(has_news, patience, |has_news| !*has_news);
        *woken.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}
