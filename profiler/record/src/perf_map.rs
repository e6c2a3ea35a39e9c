//! The file from which Linux `perf` learns the names of compiled code.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use caroni_runtime::Cx;

use crate::stacks::{Function, Functions};

/// Where `perf` looks.
pub fn path() -> PathBuf {
    format!("/tmp/perf-{}.map", std::process::id()).into()
}

/// Adds a line to a new map for each piece of machine code that the isolate installs from now on.
pub fn start(cx: &Cx<'_>) -> io::Result<()> {
    // Anyone can foresee the name, so what is there is replaced, and never written through.
    fs::remove_file(path()).or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }
    })?;
    let mut map = File::options().append(true).create_new(true).mode(0o644).open(path())?;
    let mut functions = Functions::default();
    cx.watch_machine_code(Box::new(move |frame, addresses| {
        let number = functions.number(frame);
        let symbol = symbol(functions.get(number));
        let line = format!("{:x} {:x} {symbol}\n", addresses.start, addresses.len());
        // A full disk costs `perf` a name, which is no reason to stop the program.
        let _ = map.write_all(line.as_bytes());
    }));
    Ok(())
}

/// As Node's, which tools for flame graphs know by its `JS:`.
fn symbol(Function { name, script_name, start, .. }: &Function) -> String {
    let start = start.unwrap_or_default();
    format!("JS:{name} {script_name}:{}:{}", start.line + 1, start.column + 1)
        .replace(char::is_control, " ")
}
