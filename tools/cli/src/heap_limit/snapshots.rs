//! `--heapsnapshot-near-heap-limit`
//!
//! The last snapshot is taken when the limit is reached. Any others are for comparing with it, and
//! are spread over the approach, which is cut into as many stages of fullness.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use caroni::{
    Error, GcCause, GcEvent, GcKind, HeapStatistics, InterruptHandle, Isolate, IsolateBuilder,
    Scope,
};
use caroni_node::diagnostics;

use crate::complain;

/// The share of the limit at which the approach begins.
const NEAR: f64 = 0.7;

/// Builds an isolate that takes up to `count` snapshots.
pub fn build(mut builder: IsolateBuilder, count: usize) -> Result<Isolate, Error> {
    let approach = Arc::new(Approach { stages: count.saturating_sub(1), ..Approach::default() });
    if count > 0 {
        // A script can get here and go on, if it was building a string that proves too long.
        let mut is_first = true;
        builder = builder.on_near_heap_limit(move |near| {
            if std::mem::take(&mut is_first) {
                save(|file| near.write_heap_snapshot(file));
            }
        });
    }
    if count > 1 {
        let approach = approach.clone();
        builder = builder.on_gc(move |event| approach.observe(event));
    }
    builder.build().inspect(|isolate| _ = approach.isolate.set(isolate.interrupt_handle()))
}

#[derive(Default)]
struct Approach {
    stages: usize,
    passed: AtomicUsize,
    /// A look has been asked for, or has found mostly garbage, since the last full collection that
    /// the heap chose to make. This bounds the collections that looking adds.
    has_looked: AtomicBool,
    isolate: OnceLock<InterruptHandle>,
}

impl Approach {
    /// The stage that the heap is in, if that is a new one.
    fn new_stage(&self, heap: &HeapStatistics) -> Option<usize> {
        let fullness = (heap.used - heap.young.used + heap.external) as f64 / heap.limit as f64;
        let stage = ((fullness - NEAR) / (1.0 - NEAR) * self.stages as f64).ceil() as usize;
        Some(stage.min(self.stages)).filter(|&stage| stage > self.passed.load(Relaxed))
    }

    fn observe(self: &Arc<Self>, event: &GcEvent) {
        let is_full = matches!(event.kind, GcKind::MarkSweep | GcKind::MarkCompact);
        if is_full && !matches!(event.cause, GcCause::Requested | GcCause::Snapshot) {
            self.has_looked.store(false, Relaxed);
        }
        if self.new_stage(&event.after).is_some()
            && let Some(isolate) = self.isolate.get()
            && !self.has_looked.swap(true, Relaxed)
        {
            let approach = self.clone();
            isolate.run(move |scope| approach.look(scope));
        }
    }

    fn look(&self, scope: &mut Scope<'_>) {
        scope.collect_garbage();
        if let Some(stage) = self.new_stage(&scope.heap_statistics()) {
            self.passed.store(stage, Relaxed);
            save(|file| scope.write_heap_snapshot(file));
            self.has_looked.store(false, Relaxed);
        }
    }
}

/// A snapshot that cannot be written does not change how the program ends.
fn save(write: impl FnOnce(&mut File) -> io::Result<()>) {
    let path = diagnostics::fresh_snapshot_path();
    match caroni_record::write_whole_file(&path, write) {
        Ok(()) => complain(format_args!("wrote a heap snapshot to {}", path.display())),
        Err(error) => complain(format_args!("cannot write {}: {error}", path.display())),
    }
}
