//! Takes snapshots of a running program, evenly spaced however long it turns out to run.
//!
//! A snapshot is due every `stride` ticks of the [clock](super::clock), and is named by its tick. When
//! there are too many, the stride is doubled and every other one is deleted.
//!
//! The program's own process does this, with [`start`]. `caroni leaks` then calls [`chosen`].

use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use caroni::{Isolate, internal};

use super::clock::{Clock, NAP, TICK};

const MOST_SNAPSHOTS: u64 = 12;
/// Work that is no longer than this, and is outweighed by waiting, was the program's start-up.
const LONGEST_START_UP: Duration = Duration::from_secs(3);
const SHORTEST_LULL: Duration = Duration::from_millis(30);
/// A series with fewer does not replace that of the start-up.
const ENOUGH_SNAPSHOTS: usize = 4;

#[derive(Clone, Copy)]
enum Phase {
    /// Until the program has waited for longer than it has worked, if that comes early.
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

struct Series<'a> {
    folder: &'a Path,
    clock: &'a mut Clock,
    phase: Phase,
    worked: Duration,
    waited: Duration,
}

/// Takes snapshots into `folder` until that is moved away. A server whose address is asked for, by
/// `--load`, is left alone until it listens.
pub fn start(isolate: &mut Isolate, folder: PathBuf) -> io::Result<()> {
    let listening = std::env::var_os(caroni_node::LISTENING_FILE_VARIABLE).map(PathBuf::from);
    let mut clock = internal::enter(isolate, |cx| Clock::new(cx, listening.is_some()));
    let run = move || {
        while listening.as_ref().is_some_and(|file| !file.exists()) {
            thread::sleep(NAP);
        }
        let phase = if listening.is_some() { Phase::Main } else { Phase::Opening };
        let Err(error) = take_all(&folder, &mut clock, phase);
        if folder.exists() && error.kind() != ErrorKind::BrokenPipe {
            crate::complain(format_args!("no more snapshots go to {}: {error}", folder.display()));
        }
    };
    thread::Builder::new().name("caroni-leaks".into()).spawn(run).map(drop)
}

fn take_all(folder: &Path, clock: &mut Clock, mut phase: Phase) -> io::Result<Infallible> {
    loop {
        Series { folder, clock, phase, worked: Duration::ZERO, waited: Duration::ZERO }.run()?;
        phase = Phase::Main;
    }
}

impl Series<'_> {
    /// Returns when the phase is over.
    fn run(mut self) -> io::Result<()> {
        let mut stride = self.first_stride()?;
        let mut tick = stride;
        while !self.is_over() {
            self.take(tick)?;
            if tick == MOST_SNAPSHOTS * stride {
                let mut odd = (1..MOST_SNAPSHOTS).step_by(2);
                odd.try_for_each(|index| fs::remove_file(self.file(index * stride)))?;
                stride *= 2;
            }
            let due = self.worked + TICK.mul_f64(stride as f64);
            while self.worked < due && !self.is_over() {
                self.advance()?;
            }
            tick += stride;
        }
        Ok(())
    }

    /// As much work as the program does in the time that a snapshot takes. With less, a large heap
    /// would leave it hardly any time.
    fn first_stride(&mut self) -> io::Result<u64> {
        self.clock.pause(|_| Ok(()))?;
        while self.worked.is_zero() && !self.is_over() {
            self.advance()?;
        }
        let start = Instant::now();
        self.take(0)?;
        let (resume, before) = (Instant::now() + start.elapsed(), self.worked);
        while (self.worked == before || Instant::now() < resume) && !self.is_over() {
            self.advance()?;
        }
        Ok((self.worked - before).div_duration_f64(TICK) as u64)
    }

    fn advance(&mut self) -> io::Result<()> {
        match self.clock.advance()? {
            Duration::ZERO => self.waited += NAP,
            work => self.worked += work,
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Opening)
            && self.worked < LONGEST_START_UP
            && self.waited > self.worked + SHORTEST_LULL
    }

    fn file(&self, tick: u64) -> PathBuf {
        self.folder.join(format!("{tick}.{}", self.phase.extension()))
    }

    fn take(&mut self, tick: u64) -> io::Result<()> {
        let file = self.file(tick);
        self.clock.pause(move |cx| {
            caroni_record::write_recording(&file, |sink| caroni_record::write_snapshot(cx, sink))
        })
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
    let stride = ticks.get(1).copied().unwrap_or(1);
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
