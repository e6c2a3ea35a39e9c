//! Whatever a script makes the engine take from the system's allocator has been charged.

use caroni::Error;

use crate::{MB, builder, programs};

const LIMIT_MB: usize = 16;
/// For the collector's worklists, and scratch space of bounded size.
const UNCHARGED: usize = 3 * MB / 2;

/// What is wrong with how the program runs, if anything.
fn fault(source: &str) -> Option<String> {
    let mut isolate = builder(LIMIT_MB).explain_out_of_memory(false).build().unwrap();
    let mut result = Ok(());
    let taken = allocation_counter::measure(|| result = isolate.evaluate("grow.js", source));
    let (taken, heap) = (taken.bytes_max as usize, isolate.heap_statistics());
    // The parser's arena doubles, and only the part that it writes is resident and charged.
    let spare = if source.contains("eval(") { 3 } else { 1 };
    match result {
        Err(error) if !matches!(error, Error::HeapLimit { .. }) => Some(error.to_string()),
        _ if heap.peak_committed > heap.max_reserved => Some(format!("{heap:?}")),
        _ if taken > heap.peak_external * spare + UNCHARGED => {
            Some(format!("took {} KB, but charged {} KB", taken >> 10, heap.peak_external >> 10))
        }
        _ => None,
    }
}

#[test]
fn scratch_space_is_charged() {
    let faults: Vec<_> = (programs(include_str!("growth.js")).iter())
        .filter_map(|(name, source)| Some(format!("{name}: {:.300}", fault(source)?)))
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
