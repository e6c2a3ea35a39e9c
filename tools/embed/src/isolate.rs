//! Running scripts, and looking at the heap.

use std::{fmt, io};

use serde::de::DeserializeOwned;

use crate::shared::Shared;
use crate::{HeapStatistics, InterruptHandle, IsolateBuilder, Result, Scope, boundary};

/// A heap and a global object. It can move between threads, and shares nothing with other isolates.
///
/// It stays usable after any error, and after a panic of a callback.
pub struct Isolate {
    pub(crate) engine: caroni_runtime::OwnedIsolate,
    pub(crate) interrupt_handle: InterruptHandle,
}

impl Isolate {
    /// Starts from the default settings.
    pub fn builder() -> IsolateBuilder {
        IsolateBuilder::default()
    }

    /// Runs a script and then the promise jobs, and [reads](Scope::read) the value of its last
    /// statement. Stack traces call the script `name`.
    pub fn evaluate<T: DeserializeOwned>(&mut self, name: &str, source: &str) -> Result<T> {
        self.scope(|scope| {
            let value = scope.evaluate(name, source)?;
            scope.run_jobs()?;
            scope.read(value)
        })
    }

    /// Runs `body` in a new [`Scope`], and then the [promise jobs](Scope::run_jobs). If both fail,
    /// the error is the first.
    ///
    /// ```
    /// let mut isolate = caroni::Isolate::builder().build()?;
    /// let greeting: String = isolate.scope(|scope| {
    ///     let greet = scope.evaluate("greet.js", "(name, times) => `hi ${name}`.repeat(times)")?;
    ///     let greeting = scope.call(greet, ("you ", 2))?;
    ///     scope.read(greeting)
    /// })?;
    /// assert_eq!(greeting, "hi you hi you ");
    /// # Ok::<(), caroni::Error>(())
    /// ```
    pub fn scope<R>(&mut self, body: impl FnOnce(&mut Scope<'_>) -> Result<R>) -> Result<R> {
        self.enter(|scope| {
            boundary::discard_stale_jobs(&scope.cx);
            let result = body(scope);
            let jobs = if boundary::has_stale_jobs(&scope.cx) { Ok(()) } else { scope.run_jobs() };
            result.and_then(|value| jobs.map(|()| value))
        })
    }

    /// A scope at whose end no JavaScript runs.
    pub(crate) fn enter<R>(&mut self, body: impl FnOnce(&mut Scope<'_>) -> R) -> R {
        self.engine.enter(|cx| {
            let result = body(Scope::of(cx));
            Shared::of(cx).resume_panic();
            result
        })
    }

    /// The handle with which other threads stop this isolate's scripts, or give it work.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.interrupt_handle.clone()
    }

    /// Frees everything that is unreachable now.
    pub fn collect_garbage(&mut self) {
        self.enter(|scope| scope.collect_garbage());
    }

    /// Collects, and streams a heap snapshot in the format of Chrome's DevTools. The writes are
    /// large, so `sink` needs no buffer. This works at the heap limit too.
    pub fn write_heap_snapshot(&mut self, sink: impl io::Write) -> io::Result<()> {
        self.enter(|scope| scope.write_heap_snapshot(sink))
    }

    /// The heap's present sizes.
    pub fn heap_statistics(&self) -> HeapStatistics {
        self.engine.heap().statistics()
    }
}

impl fmt::Debug for Isolate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Isolate").finish_non_exhaustive()
    }
}
