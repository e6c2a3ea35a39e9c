//! The heap limit as a guarantee. These tests have a binary of their own, because they count what
//! the system's allocator hands out.

mod accounting;
mod callback;
mod failure;
mod neighbours;
mod report;

use std::path::Path;

use caroni::{Error, Isolate, IsolateBuilder, OutOfMemoryReport, Result};

const MB: usize = 1 << 20;

/// Everything happens on the calling thread, where it can be counted.
fn builder(megabytes: usize) -> IsolateBuilder {
    Isolate::builder().max_old_space(megabytes * MB).gc_threads(0).jitless(true)
}

#[track_caller]
fn report_of<T: std::fmt::Debug>(result: Result<T>) -> OutOfMemoryReport {
    match result {
        Err(Error::HeapLimit { report: Some(report), .. }) => *report,
        other => panic!("not out of memory: {other:?}"),
    }
}

/// The names and sources of the programs in a file, where each follows a line `//: name`.
/// `CARONI_ONLY` keeps those whose names contain it.
fn programs(file: &str) -> Vec<(String, String)> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/limits").join(file);
    let (text, only) = (std::fs::read_to_string(path).unwrap(), std::env::var("CARONI_ONLY"));
    let programs: Vec<_> = (text.split("\n//: ").skip(1))
        .map(|program| program.split_once('\n').unwrap())
        .filter(|(name, _)| name.contains(only.as_deref().unwrap_or("")))
        .map(|(name, source)| (name.to_owned(), source.to_owned()))
        .collect();
    assert!(!programs.is_empty());
    programs
}
