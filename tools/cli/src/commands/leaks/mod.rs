//! `caroni leaks`

mod clock;
pub mod series;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use caroni_analyze::heap::leaks::LEAST_SNAPSHOTS;
use nix::sys::signal::Signal;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::heap::findings::{FindingOptions, LEAKS, Progress};
use super::report_output::cannot_write;
use crate::child::{self, Child, Load, PassedOn};
use crate::flags::seconds;
use crate::{HEAP_LIMIT, complain};

/// For the program to shut down in.
const GRACE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(
    after_help = "It ends with the program, after --duration, with --load, or at Ctrl-C. The \
                        exit status is 1 for a leak, 0 for none and 2 for an error. The flags of \
                        `caroni --help` may be given too."
)]
pub struct Leaks {
    /// Stop the program after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,
    /// For a server: a shell command that drives it, given $URL and $PORT
    #[arg(long, value_name = "COMMAND")]
    load: Option<String>,
    /// Leave the snapshots in FOLDER, which must be new or empty
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Print JSON in place of text, and the program's output to the standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    findings: FindingOptions,
    #[command(flatten)]
    engine: PassedOn,
    /// The script, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "SCRIPT")]
    program: Vec<OsString>,
}

/// Why the watch is over.
enum End {
    Program(ExitStatus),
    Load(ExitStatus),
    Stopped(SystemTime),
    NeverListened,
}

impl Leaks {
    pub fn run(self) -> Result<i32, String> {
        self.findings.check(self.program[0].as_ref())?;
        child::note_misplaced_flags::<Self>(&self.program);
        let home = match &self.keep {
            Some(folder) => empty_folder(folder).map_err(|error| cannot_write(folder, error))?,
            None => std::env::temp_dir(),
        };
        let scratch = tempfile::Builder::new().prefix("caroni-leaks-").tempdir_in(&home);
        let scratch = scratch.map_err(|error| cannot_write(&home, error))?;
        child::outlive_interrupts()?;
        let (began, taken) = (SystemTime::now(), scratch.path().join("taken"));
        let cannot_run = |error| format!("cannot run the program: {error}");
        let end = self.watch(scratch.path(), &taken).map_err(cannot_run)?;
        let series::Choice { mut files, is_opening } =
            series::chosen(&taken).map_err(cannot_run)?;

        let failure = end.failure();
        match (&failure, &end) {
            (_, End::Program(status)) if status.code() == Some(HEAP_LIMIT) => {}
            (Some(failure), _) if is_opening || files.len() < LEAST_SNAPSHOTS => {
                return Err(failure.clone());
            }
            (_, &End::Stopped(ended)) if is_opening && has_been_idle(began, ended, &files) => {
                files.clear()
            }
            _ => {}
        }
        if files.len() < LEAST_SNAPSHOTS {
            return Err(
                "the program did too little for a leak to show; let it work for longer, or \
                        drive a server with --load"
                    .into(),
            );
        }
        if let Some(folder) = &self.keep {
            files = moved(&files, folder).map_err(|error| cannot_write(folder, error))?;
        }
        end_at_next_interrupt(scratch.path().into()).map_err(cannot_run)?;
        let subject = Some(child::in_words(&self.program));
        match (self.findings.find(Progress::new(), &files, subject, self.json)?, failure) {
            (LEAKS, Some(failure)) => {
                complain(failure);
                Ok(LEAKS)
            }
            // A program that did not get to its end has not been cleared.
            (status, failure) => failure.map_or(Ok(status), Err),
        }
    }

    /// Runs the program, and leaves its snapshots in `taken`.
    fn watch(&self, scratch: &Path, taken: &Path) -> io::Result<End> {
        let taking = scratch.join("taking");
        fs::create_dir(&taking)?;
        let flags = [&self.engine.0[..], &[child::flag("snapshot-series", &taking)]].concat();
        let mut command = child::command(&flags, &self.program)?;
        if self.json {
            command.stdout(io::stderr());
        }
        let prepare =
            |script| Load::prepare(script, &mut command, scratch, || Ok(io::stderr().into()));
        let mut load = self.load.as_deref().map(prepare).transpose()?;
        if io::stderr().is_terminal() {
            complain("watching the program; Ctrl-C stops it and shows the findings");
        }
        let (start, mut program) = (Instant::now(), Child::spawn(&mut command)?);
        let end = loop {
            let load_status = load.as_mut().map(Load::poll).transpose()?.flatten();
            let status = program.end()?.map(|end| end.status);
            // Ctrl-C reaches the program too, so this comes before its status.
            let is_over =
                child::is_interrupted() || self.duration.is_some_and(|it| start.elapsed() >= it);
            let is_unloaded = load.as_ref().is_some_and(|load| !load.has_started());
            break match (status, load_status) {
                _ if is_unloaded && (is_over || status.is_some_and(|it| it.success())) => {
                    End::NeverListened
                }
                _ if is_over => End::Stopped(SystemTime::now()),
                (Some(status), _) => End::Program(status),
                (None, Some(status)) => End::Load(status),
                (None, None) => {
                    thread::sleep(child::TICK);
                    continue;
                }
            };
        };
        // What the program frees as it shuts down is not seen.
        fs::rename(&taking, taken)?;
        drop(load);
        let status = program.stop(Signal::SIGTERM, GRACE)?.status;
        // A load may notice that its server has died before we do.
        Ok(if status.code() == Some(HEAP_LIMIT) { End::Program(status) } else { end })
    }
}

impl End {
    fn failure(&self) -> Option<String> {
        match self {
            Self::Program(status) if !status.success() => {
                Some(format!("the program failed ({status})"))
            }
            Self::Load(status) if !status.success() => Some(format!("the load failed ({status})")),
            Self::NeverListened => {
                Some("the program never listened, so the load did not start".into())
            }
            _ => None,
        }
    }
}

/// Whether the last of the snapshots is from the first half of the run.
fn has_been_idle(began: SystemTime, ended: SystemTime, files: &[PathBuf]) -> bool {
    let last = files.last().and_then(|file| file.metadata().ok()?.modified().ok());
    last.is_none_or(|last| ended.duration_since(last).ok() > last.duration_since(began).ok())
}

/// The analysis of a large heap takes a while, and its snapshots must not be left behind.
fn end_at_next_interrupt(scratch: PathBuf) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    thread::spawn(move || {
        signals.forever().next();
        let _ = fs::remove_dir_all(scratch);
        crate::fail(super::ERROR, "interrupted")
    });
    Ok(())
}

fn empty_folder(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    match folder.read_dir()?.next() {
        Some(_) => Err(io::ErrorKind::DirectoryNotEmpty.into()),
        None => std::path::absolute(folder),
    }
}

fn moved(files: &[PathBuf], folder: &Path) -> io::Result<Vec<PathBuf>> {
    let renamed = (1..).zip(files).map(|(number, file)| {
        let name = folder.join(format!("{number}.heapsnapshot"));
        fs::rename(file, &name).map(|()| name)
    });
    renamed.collect()
}
