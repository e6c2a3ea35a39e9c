//! Takes snapshots of a running program, evenly spaced however long it turns out to run.
//!
//! The clock counts the ticks in which the program allocates, so that the snapshots have like amounts
//! of work between them, and waiting looks like nothing at all. A snapshot is due every `stride`
//! ticks. When there are too many, the stride is doubled and every other one is deleted.
//!
//! The program's own process does this, with [`start`]. `caroni leaks` then calls [`chosen`].

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use caroni::{Isolate, internal};
use caroni_record::tracking::{self, Meter};
use caroni_runtime::Interrupts;

const TICK: Duration = Duration::from_millis(4);
const MOST_SNAPSHOTS: u64 = 12;
/// Work that is no longer than this, and is followed by a longer lull, was the program's start-up.
const LONGEST_START_UP: Duration = Duration::from_secs(3);
/// A series with fewer does not replace that of the start-up.
const ENOUGH_SNAPSHOTS: usize = 4;

#[derive(Clone, Copy)]
enum Phase {
    /// Until the first lull, if that comes early.
    Opening,
    Main,
}

impl Phase {
    fn extension(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Main => "main",
        }
    }
}

struct Series {
    folder: PathBuf,
    phase: Phase,
    ticks: u64,
    stride: u64,
}

/// Takes snapshots into `folder` until that is moved away. A server whose address is asked for, by
/// `--load`, is left alone until it listens.
pub fn start(isolate: &mut Isolate, folder: PathBuf) -> io::Result<()> {
    let (meter, interrupts) =
        internal::enter(isolate, |cx| (tracking::meter(cx), cx.interrupts().clone()));
    let listening = std::env::var_os(caroni_node::LISTENING_FILE_VARIABLE).map(PathBuf::from);
    let run = move || {
        while listening.as_ref().is_some_and(|file| !file.exists()) {
            thread::sleep(TICK);
        }
        let phase = if listening.is_some() { Phase::Main } else { Phase::Opening };
        let series = Series { folder: folder.clone(), phase, ticks: 0, stride: 1 };
        if let Err(error) = series.run(&meter, &interrupts)
            && folder.exists()
        {
            crate::complain(format_args!("no more snapshots go to {}: {error}", folder.display()));
        }
    };
    thread::Builder::new().name("caroni-leaks".into()).spawn(run).map(drop)
}

impl Series {
    fn run(mut self, meter: &Meter, interrupts: &Arc<Interrupts>) -> io::Result<()> {
        let (mut allocations, mut last_taken) = (meter.allocations(), Instant::now());
        loop {
            thread::sleep(TICK);
            if std::mem::replace(&mut allocations, meter.allocations()) == allocations {
                continue;
            }
            let worked = TICK.mul_f64(self.ticks as f64);
            let has_had_lull =
                last_taken.elapsed() > worked + 8 * TICK && worked < LONGEST_START_UP;
            if matches!(self.phase, Phase::Opening) && has_had_lull {
                self = Self { phase: Phase::Main, ticks: 0, stride: 1, ..self };
            }
            self.ticks += 1;
            if self.ticks.is_multiple_of(self.stride) {
                if !self.take(interrupts)? {
                    return Ok(());
                }
                self.thin()?;
                last_taken = Instant::now();
            }
        }
    }

    fn file(&self, tick: u64) -> PathBuf {
        self.folder.join(format!("{tick}.{}", self.phase.extension()))
    }

    /// Tells whether the isolate was still there.
    fn take(&self, interrupts: &Interrupts) -> io::Result<bool> {
        let (file, (done, outcome)) = (self.file(self.ticks), mpsc::channel());
        interrupts.request(move |cx| {
            let write = |sink: &mut dyn io::Write| caroni_record::write_snapshot(cx, sink);
            // The receiver waits for this.
            let _ = done.send(caroni_record::write_recording(&file, write));
            Ok(())
        });
        outcome.recv().map_or(Ok(false), |written| written.map(|()| true))
    }

    fn thin(&mut self) -> io::Result<()> {
        if self.ticks < MOST_SNAPSHOTS * self.stride {
            return Ok(());
        }
        let mut odd = (1..MOST_SNAPSHOTS).step_by(2);
        odd.try_for_each(|index| fs::remove_file(self.file(index * self.stride)))?;
        self.stride *= 2;
        Ok(())
    }
}

/// The snapshots to compare, oldest first. The first quarter are left out, since a program fills its
/// caches then.
pub struct Choice {
    pub files: Vec<PathBuf>,
    /// They may show no more than the program's start-up.
    pub is_opening: bool,
}

pub fn chosen(folder: &Path) -> io::Result<Choice> {
    let mut phase = Phase::Main;
    let mut ticks = taken(folder, phase)?;
    if ticks.len() < ENOUGH_SNAPSHOTS && taken(folder, Phase::Opening)?.len() > ticks.len() {
        phase = Phase::Opening;
        ticks = taken(folder, phase)?;
    }
    // The program may have been stopped while they were being thinned.
    let stride = ticks.first().copied().unwrap_or(1);
    ticks.retain(|tick| tick.is_multiple_of(stride));
    let worked = TICK.mul_f64(ticks.last().map_or(0.0, |&last| last as f64));
    let files = ticks[ticks.len() / 4..].iter();
    Ok(Choice {
        files: files.map(|tick| folder.join(format!("{tick}.{}", phase.extension()))).collect(),
        is_opening: matches!(phase, Phase::Opening) && worked < LONGEST_START_UP,
    })
}

fn taken(folder: &Path, phase: Phase) -> io::Result<Vec<u64>> {
    let mut ticks = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == phase.extension()) {
            let tick = path.file_stem().and_then(|stem| stem.to_str()?.parse::<u64>().ok());
            ticks.push(tick.ok_or(ErrorKind::InvalidFilename)?);
        }
    }
    ticks.sort_unstable();
    Ok(ticks)
}
