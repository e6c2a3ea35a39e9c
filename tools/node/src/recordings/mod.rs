//! The snapshots and profiles that flags ask for, which are written however the program ends.

pub(crate) mod signals;

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, path};

use caroni::{Allocations, Error, Isolate, internal};
use caroni_record::{allocations, cpu, perf_map, tracking};
use caroni_runtime::Cx;
pub use nix::sys::signal::Signal;

use crate::stdio::Stream;
use crate::system_error::{errno, reason};

const FAILURE: i32 = 1;

#[derive(Default)]
pub struct Recordings {
    /// The file, and the time between samples.
    pub cpu_profile: Option<(PathBuf, Duration)>,
    /// The file, the mean bytes between samples, and which of them count.
    pub heap_profile: Option<(PathBuf, usize, Allocations)>,
    /// The file for a snapshot at the program's end.
    pub last_snapshot: Option<PathBuf>,
    /// A signal that asks for a snapshot, and the folder for those.
    pub snapshot_signal: Option<(Signal, PathBuf)>,
    pub track_allocations: bool,
    pub redact_snapshots: bool,
    pub perf_map: bool,
}

/// The files that are due at the end.
#[derive(Default)]
struct Due {
    cpu_profile: RefCell<Option<PathBuf>>,
    heap_profile: RefCell<Option<PathBuf>>,
    snapshot: RefCell<Option<PathBuf>>,
    has_failed: Cell<bool>,
}

impl Recordings {
    /// Starts them. A file that cannot be written is refused now, and not after a long run.
    pub fn start(self, isolate: &mut Isolate) -> Result<(), String> {
        internal::enter(isolate, |cx| self.start_in(cx))
    }

    /// Writes what is still due once a program has ended. If a file could not be written, the
    /// program has not succeeded.
    pub fn finish(isolate: &mut Isolate, outcome: Result<i32, Error>) -> Result<i32, Error> {
        internal::enter(isolate, |cx| {
            let due = cx.state::<Due>();
            if matches!(outcome, Err(Error::HeapLimit { .. })) {
                // A collection would take what the unwound stack held, which may be all that grew.
                save_cpu_profile(cx);
                if let Some(profile) = allocations::read_without_collecting(cx) {
                    due.save(&due.heap_profile, |file| profile.write(file));
                }
            }
            write_due(cx);
            signals::serve(cx);
            outcome.map(|status| if status == 0 && due.has_failed.get() { FAILURE } else { status })
        })
    }

    fn start_in(self, cx: &mut Cx<'_>) -> Result<(), String> {
        let due = cx.state::<Due>();
        let outlasts_signals = self.cpu_profile.is_some()
            || self.heap_profile.is_some()
            || self.last_snapshot.is_some();
        signals::intercept(cx, self.snapshot_signal, outlasts_signals)?;
        due.snapshot.replace(self.last_snapshot.as_deref().map(prepare).transpose()?);
        caroni_record::redact_snapshots(cx, self.redact_snapshots);
        if self.track_allocations {
            tracking::start(cx);
        }
        if self.perf_map {
            perf_map::start(cx).map_err(|error| cannot_write(&perf_map::path(), &error))?;
        }
        if let Some((path, interval, counted)) = self.heap_profile {
            allocations::start(cx, interval, counted).map_err(|error| error.to_string())?;
            due.heap_profile.replace(Some(prepare(&path)?));
        }
        if let Some((path, interval)) = self.cpu_profile {
            cpu::start(cx, interval).map_err(|error| error.to_string())?;
            due.cpu_profile.replace(Some(prepare(&path)?));
        }
        Ok(())
    }
}

/// Writes the files that are due. What ends a program in the middle of a script calls this first,
/// while the objects that only the stack holds are still alive.
pub(crate) fn write_due(cx: &mut Cx<'_>) {
    let due = cx.state::<Due>();
    save_cpu_profile(cx);
    if due.heap_profile.borrow().is_some()
        && let Some(profile) = allocations::stop(cx)
    {
        due.save(&due.heap_profile, |file| profile.write(file));
    }
    due.save(&due.snapshot, |file| caroni_record::write_snapshot(cx, file));
}

/// Whether a profile of the heap or a snapshot is due.
pub(crate) fn is_heap_recorded_at_end(cx: &Cx<'_>) -> bool {
    let due = cx.state::<Due>();
    due.heap_profile.borrow().is_some() || due.snapshot.borrow().is_some()
}

fn save_cpu_profile(cx: &Cx<'_>) {
    let due = cx.state::<Due>();
    if due.cpu_profile.borrow().is_some()
        && let Some(profile) = cpu::stop(cx)
    {
        due.save(&due.cpu_profile, |file| profile.write(file));
    }
}

impl Due {
    fn save(
        &self,
        path: &RefCell<Option<PathBuf>>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) {
        if path.take().is_some_and(|path| !save(&path, write)) {
            self.has_failed.set(true);
        }
    }
}

/// Tells whether the file was written, and the user if it was not.
fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> bool {
    let Err(error) = caroni_record::write_recording(path, write) else { return true };
    Stream::Error.complain(&format!("caroni: {}\n", cannot_write(path, &error)));
    false
}

/// Makes a file's folder, and gives a path that stays right if the program changes its own.
fn prepare(path: &Path) -> Result<PathBuf, String> {
    let prepared = path::absolute(path).and_then(|path| {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        caroni_record::check_writable(&path).map(|()| path)
    });
    prepared.map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {}", path.display(), reason(errno(error)))
}
