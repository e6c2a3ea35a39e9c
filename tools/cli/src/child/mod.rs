//! The user's program, run by a subcommand in a process of its own.

mod load;
mod passed_on;

use std::ffi::OsString;
use std::io;
use std::process::{self, Command};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub use load::Load;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
pub use passed_on::PassedOn;
use signal_hook::consts::{SIGINT, SIGTERM};
use wait4::{ResUse, Wait4};

/// How often whoever waits for a child looks at it.
pub const TICK: Duration = Duration::from_millis(4);

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C and SIGTERM only set [`is_interrupted`].
pub fn outlive_interrupts() -> Result<(), String> {
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| {
        let registered = signal_hook::flag::register(signal, IS_INTERRUPTED.clone());
        registered.map(drop).map_err(|error| format!("cannot handle signals: {error}"))
    })
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// This binary, with `flags`, and then a script and its arguments.
pub fn command(flags: &[OsString], program: &[OsString]) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(flags).arg("--").args(program);
    Ok(command)
}

/// `--name=value`, for a value that may be a path.
pub fn flag(name: &str, value: impl Into<OsString>) -> OsString {
    OsString::from_iter([format!("--{name}=").into(), value.into()])
}

/// A script and its arguments, for a title.
pub fn in_words(program: &[OsString]) -> String {
    program.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// Whatever follows a script is the script's. That surprises those who meant it for the subcommand.
pub fn note_misplaced_flags<Subcommand: clap::Args>(program: &[OsString]) {
    let own = Subcommand::augment_args(clap::Command::new(""));
    for word in program.iter().skip(1).filter_map(|word| word.to_str()) {
        let name = word.strip_prefix("--").and_then(|rest| rest.split('=').next());
        if name.is_some() && own.get_arguments().any(|flag| flag.get_long() == name) {
            crate::complain(format_args!("note: {word} follows the script, and so goes to it"));
        }
    }
}

/// A process, which is killed if it is dropped while it runs.
pub struct Child {
    process: process::Child,
    /// Once this is known, the process's id may be another's.
    end: Option<ResUse>,
}

impl Child {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { process: command.spawn()?, end: None })
    }

    /// How it ended and what it used, unless it still runs.
    pub fn end(&mut self) -> io::Result<Option<ResUse>> {
        if self.end.is_none() {
            self.end = self.process.try_wait4()?;
        }
        Ok(self.end)
    }

    /// As [`end`](Self::end), after waiting for at most `patience`.
    pub fn wait(&mut self, patience: Duration) -> io::Result<Option<ResUse>> {
        let start = Instant::now();
        while self.end()?.is_none() && start.elapsed() < patience {
            std::thread::sleep(TICK);
        }
        Ok(self.end)
    }

    /// Asks it to end, and kills it if it has not after `grace`.
    pub fn stop(&mut self, mut signal: Signal, grace: Duration) -> io::Result<ResUse> {
        loop {
            self.signal(std::mem::replace(&mut signal, Signal::SIGKILL));
            if let Some(end) = self.wait(grace)? {
                return Ok(end);
            }
        }
    }

    pub fn signal(&self, signal: Signal) {
        if self.end.is_none() {
            // A child that has not been waited for is always there to be signalled.
            let _ = kill(Pid::from_raw(self.process.id().cast_signed()), signal);
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.stop(Signal::SIGKILL, TICK);
    }
}
