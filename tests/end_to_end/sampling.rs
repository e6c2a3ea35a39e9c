//! For the tests that need CPU samples.

use crate::harness::Outcome;

/// Calls `attempt` with ever more milliseconds to spin for, until it has the samples that it needs.
/// Otherwise it says what is missing.
///
/// A busy machine can keep the sampler's thread from running, so no fixed time is always enough.
#[track_caller]
pub fn until_sampled<T>(mut attempt: impl FnMut(u32) -> Result<T, String>) -> T {
    let mut missing = String::new();
    for ms in [50, 200, 800, 3200, 12_800] {
        match attempt(ms) {
            Ok(found) => return found,
            Err(what) => missing = what,
        }
    }
    panic!("{missing}")
}

/// The outcome of a subcommand, which must exit with 0 unless it found no samples.
#[track_caller]
pub fn sampled(outcome: Outcome) -> Result<Outcome, String> {
    if outcome.stderr.contains("gave no samples") {
        Err(outcome.stderr)
    } else {
        Ok(outcome.exits(0))
    }
}

/// A statement that is busy for `ms` milliseconds.
pub fn spin(ms: u32) -> String {
    format!("for (const end = Date.now() + {ms}; Date.now() < end;);")
}
