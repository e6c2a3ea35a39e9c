//! For the tests that count what the system's allocator hands out.

use caroni::{Isolate, IsolateBuilder};

pub const MB: usize = 1 << 20;

/// Everything happens on the calling thread, where it can be counted.
pub fn builder(megabytes: usize) -> IsolateBuilder {
    Isolate::builder().max_old_space(megabytes * MB).gc_threads(0).jitless(true)
}

/// The names and sources of the programs in `text`, where each follows a line `//: name`.
/// `CARONI_ONLY` keeps those whose names contain it.
pub fn programs(text: &str) -> Vec<(&str, &str)> {
    let only = std::env::var("CARONI_ONLY").unwrap_or_default();
    let programs: Vec<_> = (text.split("\n//: ").skip(1))
        .map(|program| program.split_once('\n').unwrap())
        .filter(|(name, _)| name.contains(&only))
        .collect();
    assert!(!programs.is_empty());
    programs
}
