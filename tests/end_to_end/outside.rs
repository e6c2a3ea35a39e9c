//! Programs that some tests need, and that a machine may lack.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

/// Looks along `PATH`, and [leaves the test out](leave_out) if the program is missing.
#[track_caller]
pub fn program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&path).map(|folder| folder.join(name)).find(|it| it.is_file());
    if found.is_none() {
        leave_out(&format!("`{name}` is not installed"));
    }
    found
}

/// Says that the test is left out. With `CI` set, it fails.
#[track_caller]
pub fn leave_out(reason: &str) {
    assert!(env::var_os("CI").is_none(), "{reason}");
    let test = std::panic::Location::caller();
    // Not `eprintln!`, whose output a test harness may swallow.
    let _unwritable = writeln!(io::stderr(), "left out the test at {test}: {reason}");
}
