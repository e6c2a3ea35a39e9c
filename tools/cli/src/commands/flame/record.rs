//! Runs a script under the profiler that a view needs.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use caroni_analyze::flame::{Stacks, View};
use nix::sys::signal::Signal;

use crate::child::{self, Child, Load, flag};
use crate::complain;

const FILE: &str = "recording";
/// Finer than the default, which is meant for production.
const HEAP_INTERVAL: &str = "32768";
/// For a program that was interrupted to write what it has.
const GRACE: Duration = Duration::from_secs(120);
/// Ctrl-C reaches the program too, and a second signal would cut its writing short.
const HEAD_START: Duration = Duration::from_secs(1);

pub fn record(
    flags: &[OsString],
    program: &[OsString],
    view: View,
    load: Option<&str>,
) -> Result<Stacks, String> {
    child::outlive_interrupts()?;
    let cannot_run = |error| format!("cannot run the program: {error}");
    let folder = tempfile::tempdir().map_err(cannot_run)?;
    let failure = run(flags, program, view, load, folder.path()).map_err(cannot_run)?;
    match (File::open(folder.path().join(FILE)), failure) {
        (Ok(file), failure) => {
            failure.into_iter().for_each(complain);
            Stacks::read(file, Some(view))
        }
        (Err(_), failure) => Err(failure.unwrap_or("the program ended without a profile".into())),
    }
}

/// Tells what went wrong, if anything did.
fn run(
    flags: &[OsString],
    program: &[OsString],
    view: View,
    load: Option<&str>,
    folder: &Path,
) -> io::Result<Option<String>> {
    let sampling = |name: &str| {
        vec![
            format!("--{name}").into(),
            flag(&format!("{name}-dir"), folder),
            flag(&format!("{name}-name"), FILE),
        ]
    };
    let heap = || [sampling("heap-prof"), vec![flag("heap-prof-interval", HEAP_INTERVAL)]].concat();
    let recording = match view {
        View::Cpu => sampling("cpu-prof"),
        View::Live => heap(),
        View::Allocated => [heap(), vec!["--heap-prof-all".into()]].concat(),
        View::Retained => vec![flag("heapsnapshot-on-exit", folder.join(FILE))],
    };
    let mut command = child::command(&[flags, &recording].concat(), program)?;
    let prepare = |script| Load::prepare(script, &mut command, folder, || Ok(io::stderr().into()));
    let mut load = load.map(prepare).transpose()?;
    let mut program = Child::spawn(&mut command)?;
    let failure =
        |what, status: ExitStatus| (!status.success()).then(|| format!("{what} failed ({status})"));
    loop {
        if child::is_interrupted() {
            if program.wait(HEAD_START)?.is_none() {
                program.stop(Signal::SIGINT, GRACE)?;
            }
            return Ok(None);
        } else if let Some(status) = load.as_mut().map(Load::poll).transpose()?.flatten() {
            return program.stop(Signal::SIGINT, GRACE).map(|_| failure("the load", status));
        } else if let Some(end) = program.wait(child::TICK)?.filter(|_| !child::is_interrupted()) {
            return Ok(failure("the program", end.status));
        }
    }
}
