//! Fails the n-th allocation of each program, for every n.
//!
//! This binary must hold one test only. Heaps free their tables through an epoch that the whole
//! process shares: another thread could hold it back, which looks like a leak, or leave garbage
//! for this one to free, which hides a leak.

#[path = "../common/mod.rs"]
mod common;

use std::panic::catch_unwind;

use caroni::{Error, Isolate, Result, internal};

use common::{builder, programs};

fn fail_after(isolate: &mut Isolate, count: Option<usize>) {
    internal::enter(isolate, |cx| cx.heap().fail_after(count));
}

/// What the program logs, from its promise jobs too.
fn run(isolate: &mut Isolate, source: &str) -> Result<String> {
    isolate
        .evaluate::<()>("program.js", &format!("(log => {{ {source} }})(globalThis.log = [])"))?;
    isolate.evaluate("result.js", "log.join('|')")
}

/// The heap is verified around each collection, of which an out-of-memory has at least one.
fn isolate() -> Isolate {
    let mut builder =
        builder(8).on_near_heap_limit(|near| near.write_heap_snapshot(std::io::sink()).unwrap());
    builder.engine_options().heap.verify = true;
    builder.build().unwrap()
}

/// Whether the program got by with `count` allocations. If not, it must have failed cleanly, and
/// have left nothing half made: the same isolate then runs it correctly.
fn survives(source: &str, count: usize, expected: &str) -> bool {
    let mut isolate = isolate();
    fail_after(&mut isolate, Some(count));
    let first = run(&mut isolate, source);
    fail_after(&mut isolate, None);
    match &first {
        Ok(log) => assert_eq!(log, expected),
        Err(Error::HeapLimit { report: Some(_), .. }) => {
            assert_eq!(run(&mut isolate, source).unwrap(), expected);
        }
        Err(error) => panic!("{error}"),
    }
    first.is_ok()
}

/// Frees all that waits for the epoch, and leaves its queue in the same state every time.
///
/// A flush with something deferred adds a node to the queue, and every 128th pin takes up to eight
/// away. Those nodes are then garbage themselves, which the second round frees.
fn settle_epoch() {
    for _ in 0..2 {
        crossbeam_epoch::pin().defer(|| ());
        crossbeam_epoch::pin().flush();
        (0..128 * 8).for_each(|_| drop(crossbeam_epoch::pin()));
    }
}

/// Runs `body`, and gives the bytes that it took from the system's allocator and did not give back.
fn leaked_by(body: impl FnOnce()) -> i64 {
    settle_epoch();
    allocation_counter::measure(|| (body(), settle_epoch()).1).bytes_current
}

/// The number of allocations that were failed.
fn fail_each_allocation(source: &str) -> Result<usize, String> {
    let expected = run(&mut isolate(), source).map_err(|error| error.to_string())?;
    for count in 0.. {
        let mut outcome = None;
        let leaked =
            leaked_by(|| outcome = catch_unwind(|| survives(source, count, &expected)).ok());
        match outcome {
            None => return Err(format!("a panic with {count} allocations")),
            _ if leaked != 0 => {
                return Err(format!("{leaked} bytes leaked with {count} allocations"));
            }
            Some(true) => return Ok(count),
            Some(false) => {}
        }
    }
    unreachable!("the program ends")
}

#[test]
fn any_allocation_can_fail() {
    let (mut total, mut faults) = (0, Vec::new());
    for (name, source) in programs(include_str!("built_ins.js")) {
        match fail_each_allocation(source) {
            Ok(count) if count > 0 => total += count,
            other => faults.push(format!("{name}: {other:?}")),
        }
    }
    println!("failed {total} allocations");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
