//! One run of the program under a setting.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use caroni_analyze::gc::{Log, Summary};
use caroni_analyze::present::printable;
use caroni_analyze::tune::{self, Outcome, Run, Setting, Stage};
use nix::sys::signal::Signal;

use super::Tune;
use super::progress::Progress;
use crate::HEAP_LIMIT;
use crate::child::{self, Child, Load};

/// For a server to shut down in, when its load has ended.
const GRACE: Duration = Duration::from_secs(1);
/// Of what a failed run printed.
const SHOWN_BYTES: u64 = 2000;

pub struct Runner<'a> {
    options: &'a Tune,
    start: Instant,
    progress: Progress,
}

/// Why a run is over.
#[derive(Clone, Copy)]
enum End {
    Program(ExitStatus),
    Load(ExitStatus),
    /// Of the program, or of the time, while the load still waited.
    NeverListened,
    Stopped(Outcome),
}

impl tune::Runner for Runner<'_> {
    type Error = String;

    fn time_left(&self) -> Duration {
        match child::is_interrupted() {
            true => Duration::ZERO,
            false => self.options.budget.saturating_sub(self.start.elapsed()),
        }
    }

    fn run(&mut self, stage: Stage, setting: Setting, patience: Duration) -> Result<Run, String> {
        self.progress.start_run(stage, setting);
        let cannot_run = |error| format!("cannot run the program: {error}");
        let folder = tempfile::tempdir().map_err(cannot_run)?;
        let (run, end) = self.measure(setting, patience, folder.path()).map_err(cannot_run)?;
        if stage != Stage::Baseline || run.outcome != Outcome::Failed {
            return Ok(run);
        }
        let (what, output) = match end {
            End::Load(status) => (format!("the load failed ({status})"), "load"),
            End::Program(status) => (format!("the program failed ({status})"), "errors"),
            _ => ("the program never listened, so the load did not start".into(), "errors"),
        };
        let output = last_lines(&folder.path().join(output)).map_err(cannot_run)?;
        Err(format!("with the default sizes, {what}{output}"))
    }
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Tune) -> Self {
        Self { options, start: Instant::now(), progress: Progress::new(options.budget) }
    }

    fn measure(
        &self,
        setting: Setting,
        patience: Duration,
        folder: &Path,
    ) -> io::Result<(Run, End)> {
        let append = |name| File::options().create(true).append(true).open(folder.join(name));
        let log = folder.join("log");
        File::create(&log)?;
        let mut flags = self.options.engine.0.clone();
        flags.push(child::flag("gc-log", &log));
        flags.extend(setting.flags().into_iter().map(Into::into));
        let mut command = child::command(&flags, &self.options.program)?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(append("errors")?);
        let prepare =
            |script| Load::prepare(script, &mut command, folder, || Ok(append("load")?.into()));
        let load = self.options.load.as_deref().map(prepare).transpose()?;

        let (start, mut program) = (Instant::now(), Child::spawn(&mut command)?);
        let end = self.wait(&mut program, load, patience)?;
        let time = start.elapsed();
        let usage = program.stop(Signal::SIGTERM, GRACE)?;
        let outcome = match end {
            End::Stopped(outcome) => outcome,
            // A load may notice that its server has died before we do, or not mind.
            _ if usage.status.code() == Some(HEAP_LIMIT) => Outcome::OutOfMemory,
            End::Program(status) | End::Load(status) if status.success() => Outcome::Finished,
            _ => Outcome::Failed,
        };
        let run = Run {
            outcome,
            time_ms: time.as_secs_f64() * 1e3,
            cpu_ms: (usage.rusage.utime + usage.rusage.stime).as_secs_f64() * 1e3,
            peak_rss_bytes: usage.rusage.maxrss,
            gc: Summary::of(&Log::read(File::open(log)?)?),
        };
        Ok((run, end))
    }

    fn wait(
        &self,
        program: &mut Child,
        mut load: Option<Load>,
        patience: Duration,
    ) -> io::Result<End> {
        let start = Instant::now();
        loop {
            let load_status = load.as_mut().map(Load::poll).transpose()?.flatten();
            let is_unloaded = load.as_ref().is_some_and(|load| !load.has_started());
            let status = program.end()?.map(|end| end.status);
            // Ctrl-C reaches the program too, so this comes before its status.
            if child::is_interrupted() {
                return Ok(End::Stopped(Outcome::CutShort));
            }
            let is_late = tune::Runner::time_left(self).is_zero();
            return Ok(match (status, load_status) {
                (Some(status), _) if is_unloaded && status.success() => End::NeverListened,
                (Some(status), _) => End::Program(status),
                (None, Some(status)) => End::Load(status),
                _ if is_late && is_unloaded && patience == Duration::MAX => End::NeverListened,
                _ if is_late => End::Stopped(Outcome::CutShort),
                _ if start.elapsed() > patience => End::Stopped(Outcome::TooSlow),
                _ => {
                    self.progress.show(self.start.elapsed());
                    std::thread::sleep(child::TICK);
                    continue;
                }
            });
        }
    }
}

/// Each after a line break, and indented.
fn last_lines(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(SHOWN_BYTES)))?;
    file.take(SHOWN_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).lines().map(|it| format!("\n  {}", printable(it))).collect())
}
