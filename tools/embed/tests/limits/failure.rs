//! Fails the n-th allocation of each program, for every n.

use std::panic::catch_unwind;

use caroni::{Error, Isolate, Result, internal};

use crate::{builder, programs};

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

/// Runs `body`, and gives the bytes that it took from the system's allocator and did not give back.
///
/// A heap's last tables are freed only when the epoch has moved on, and then perhaps by another
/// test's thread. A true leak is there every time.
fn leaked_by(mut body: impl FnMut()) -> i64 {
    let settle = || (0..8).for_each(|_| crossbeam_epoch::pin().flush());
    let mut once = || {
        settle();
        allocation_counter::measure(|| (body(), settle()).1).bytes_current
    };
    (0..20).map(|_| once()).find(|&bytes| bytes <= 0).unwrap_or_else(once)
}

/// The number of allocations that were failed.
fn fail_each_allocation(source: &str) -> Result<usize, String> {
    let expected = run(&mut isolate(), source).map_err(|error| error.to_string())?;
    for count in 0.. {
        let mut outcome = Ok(false);
        let leaked = leaked_by(|| {
            outcome = outcome
                .and_then(|_| catch_unwind(|| survives(source, count, &expected)).map_err(drop));
        });
        match outcome {
            Err(()) => return Err(format!("a panic with {count} allocations")),
            _ if leaked > 0 => {
                return Err(format!("{leaked} bytes leaked with {count} allocations"));
            }
            Ok(true) => return Ok(count),
            Ok(false) => {}
        }
    }
    unreachable!("the program ends")
}

#[test]
fn any_allocation_can_fail() {
    let (mut total, mut faults) = (0, Vec::new());
    for (name, source) in programs("built_ins.js") {
        match fail_each_allocation(&source) {
            Ok(count) if count > 0 => total += count,
            other => faults.push(format!("{name}: {other:?}")),
        }
    }
    println!("failed {total} allocations");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
