//! Programs that some tests need, and that a machine may lack.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

/// Looks along `PATH`. Where the program is missing, the test says that it is left out; with `CI`
/// set, it fails.
#[track_caller]
pub fn program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&path).map(|folder| folder.join(name)).find(|it| it.is_file());
    if found.is_none() {
        assert!(env::var_os("CI").is_none(), "`{name}` is not installed");
        let test = std::panic::Location::caller();
        writeln!(io::stderr(), "left out the test at {test}: `{name}` is not installed").unwrap();
    }
    found
}
