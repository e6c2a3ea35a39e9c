//! What the recorders have in common.

use std::cell::RefCell;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use caroni_runtime::Cx;

struct Running<T>(RefCell<Option<T>>);

impl<T> Default for Running<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

/// The isolate's one recorder of a type, while that is running.
pub(crate) fn running<'s, T: Send + 'static>(cx: &Cx<'s>) -> &'s RefCell<Option<T>> {
    &cx.state::<Running<T>>().0
}

/// Fails if such a recorder is running.
pub(crate) fn require_stopped<T: Send + 'static>(cx: &Cx<'_>, name: &str) -> io::Result<()> {
    if running::<T>(cx).borrow().is_some() {
        let message = format!("the {name} is already running");
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
    }
    Ok(())
}

/// What a recorder shares with its probe.
#[derive(Default)]
pub(crate) struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(value)))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
