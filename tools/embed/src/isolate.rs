//! Running scripts, and looking at the heap.

use std::io;

use caroni_builtins::jobs;
use caroni_heap::Collection;

use crate::{Error, FromValue, GcCause, HeapStatistics, IsolateBuilder, internal};

/// A heap and a global object. It can move between threads, and shares nothing with other isolates.
pub struct Isolate {
    pub(crate) engine: caroni_runtime::OwnedIsolate,
}

impl Isolate {
    /// Starts from the default settings.
    pub fn builder() -> IsolateBuilder {
        IsolateBuilder::default()
    }

    /// Runs a script and then the promise jobs, and gives the value of its last statement. Stack
    /// traces call the script `name`. The isolate stays usable after an error.
    pub fn evaluate<T: FromValue>(&mut self, name: &str, source: &str) -> Result<T, Error> {
        self.engine.enter(|cx| {
            internal::evaluate(cx, name, source)
                .and_then(|value| jobs::run_jobs(cx).and_then(|()| T::convert(cx, value)))
                .map_err(|throw| Error::take(cx, throw))
        })
    }

    /// Frees everything that is unreachable now.
    pub fn collect_garbage(&mut self) {
        self.engine.enter(|cx| cx.collect(Collection::Full, GcCause::Requested));
    }

    /// Collects, and streams a heap snapshot in the format of Chrome's DevTools. The writes are
    /// large, so `sink` needs no buffer. This works at the heap limit too.
    pub fn write_heap_snapshot(&mut self, mut sink: impl io::Write) -> io::Result<()> {
        self.engine.enter(|cx| caroni_record::write_snapshot(cx, &mut sink))
    }

    /// The heap's present sizes.
    pub fn heap_statistics(&self) -> HeapStatistics {
        self.engine.heap().statistics()
    }
}
