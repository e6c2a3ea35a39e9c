//! `--heapsnapshot-near-heap-limit`
//!
//! The last snapshot is taken when the limit is reached. Any others are for comparing with it, and
//! are spread over the approach: they follow the full collections that leave the heap ever fuller.

use std::fs::File;
use std::io;
use std::sync::{Arc, OnceLock};

use caroni::{Error, GcEvent, GcKind, InterruptHandle, Isolate, IsolateBuilder};
use caroni_node::diagnostics;

use crate::complain;

/// The share of the limit at which the approach begins.
const NEAR: f64 = 0.7;

/// Builds an isolate that takes up to `count` snapshots.
pub fn build(mut builder: IsolateBuilder, count: usize) -> Result<Isolate, Error> {
    let handle = Arc::new(OnceLock::new());
    if count > 0 {
        builder = builder.on_near_heap_limit(|near| save(|file| near.write_heap_snapshot(file)));
    }
    if count > 1 {
        builder = builder.on_gc(watch_approach(count - 1, handle.clone()));
    }
    builder.build().inspect(|isolate| _ = handle.set(isolate.interrupt_handle()))
}

fn watch_approach(count: usize, handle: Arc<OnceLock<InterruptHandle>>) -> impl FnMut(&GcEvent) {
    let mut passed = 0;
    move |GcEvent { kind, after, .. }| {
        let fullness = (after.used - after.young.used + after.charged) as f64 / after.limit as f64;
        let stage = ((fullness - NEAR) / (1.0 - NEAR) * count as f64).ceil() as usize;
        if matches!(kind, GcKind::MarkSweep | GcKind::MarkCompact)
            && stage.min(count) > passed
            && let Some(handle) = handle.get()
        {
            passed = stage;
            handle.run(|scope| save(|file| scope.write_heap_snapshot(file)));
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
