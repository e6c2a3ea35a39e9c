//! The signals that ask for a snapshot, or that would end the program before its profiles are written.
//!
//! A handler only sets a flag. A thread then interrupts the isolate, so a busy loop is served too.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;
use std::{io, thread};

use caroni_record::{default_file_name, write_snapshot};
use caroni_runtime::{Cx, Interrupts};
use nix::sys::signal::Signal;
use signal_hook::consts::FORBIDDEN;
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::{prepare, save, write_due};
use crate::stdio::Stream;

const ENDING: [Signal; 2] = [Signal::SIGINT, Signal::SIGTERM];
/// When an ending signal has waited this long, on a blocking call or a large file, another ends the
/// process at once.
const PATIENCE: Duration = Duration::from_secs(1);
const OVERDUE: &str =
    "caroni: ending once the recordings are written; Ctrl-C again gives them up\n";

enum Action {
    /// Writes one in this folder.
    Snapshot(PathBuf),
    /// Writes what is due and ends the process, unless the script listens.
    End,
}

struct Interception {
    signal: Signal,
    action: Action,
    has_arrived: Arc<AtomicBool>,
    is_heard: AtomicBool,
}

#[derive(Default)]
struct Interceptions(OnceCell<Arc<[Interception]>>);

pub(super) fn intercept(
    cx: &Cx<'_>,
    snapshots: Option<(Signal, PathBuf)>,
    delays_ending: bool,
) -> Result<(), String> {
    // Past the limit on a file's size, a write then fails as it does on a full disk.
    signal_hook::flag::register(Signal::SIGXFSZ as i32, Arc::default()).map_err(cannot_listen)?;
    let mut actions = Vec::new();
    if let Some((signal, folder)) = snapshots {
        if FORBIDDEN.contains(&(signal as i32)) || signal == Signal::SIGPROF {
            return Err(format!("{signal} cannot ask for a snapshot; SIGUSR2 can"));
        }
        let example = prepare(&folder.join("Heap.heapsnapshot"))?;
        actions.push((signal, Action::Snapshot(example.with_file_name(""))));
    }
    for signal in ENDING {
        if delays_ending && actions.iter().all(|(taken, _)| *taken != signal) {
            actions.push((signal, Action::End));
        }
    }
    if actions.is_empty() {
        return Ok(());
    }
    install(cx, actions).map_err(cannot_listen)
}

fn cannot_listen(error: io::Error) -> String {
    format!("cannot listen for signals: {error}")
}

fn install(cx: &Cx<'_>, actions: Vec<(Signal, Action)>) -> io::Result<()> {
    let register = |(signal, action)| {
        let has_arrived = Arc::<AtomicBool>::default();
        signal_hook::flag::register(signal as i32, has_arrived.clone())?;
        Ok(Interception { signal, action, has_arrived, is_heard: AtomicBool::new(false) })
    };
    let all: Arc<[_]> = actions.into_iter().map(register).collect::<io::Result<_>>()?;
    let arrivals = Signals::new(all.iter().map(|it| it.signal as i32))?;
    cx.state::<Interceptions>().0.get_or_init(|| all.clone());
    let interrupts = cx.interrupts().clone();
    let thread = thread::Builder::new().name("caroni-signals".into());
    thread.spawn(move || relay(arrivals, &all, &interrupts)).map(drop)
}

fn relay(mut arrivals: Signals, all: &[Interception], interrupts: &Interrupts) {
    let mut overdue: Option<Receiver<()>> = None;
    while let Some(number) = arrivals.forever().next() {
        let is_ending = all.iter().any(|it| it.signal as i32 == number && it.would_end());
        if is_ending && overdue.take().is_some_and(|it| it.try_recv() == Err(TryRecvError::Empty)) {
            end_process(number);
        }
        let (serving, served) = mpsc::channel();
        interrupts.request(move |cx| {
            serve(cx);
            drop(serving);
            Ok(())
        });
        if is_ending && served.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            // Launchers pass on a signal that the process also gets itself, which is no second one.
            arrivals.pending().for_each(drop);
            overdue = Some(served);
            Stream::Error.complain(OVERDUE);
        }
    }
}

impl Interception {
    fn would_end(&self) -> bool {
        matches!(self.action, Action::End) && !self.is_heard.load(SeqCst)
    }
}

fn interceptions<'s>(cx: &Cx<'s>) -> &'s [Interception] {
    cx.state::<Interceptions>().0.get().map_or(&[], |all| all)
}

/// Acts on the signals that have arrived.
pub(crate) fn serve(cx: &mut Cx<'_>) {
    for arrived in interceptions(cx).iter().filter(|it| it.has_arrived.swap(false, SeqCst)) {
        if let Action::Snapshot(folder) = &arrived.action {
            let path = folder.join(default_file_name("Heap", "heapsnapshot"));
            save(&path, |file| write_snapshot(cx, file));
        } else if arrived.would_end() {
            write_due(cx);
            end_process(arrived.signal as i32);
        }
    }
}

/// Notes whether the script listens for a signal from now on. Tells whether that is intercepted, and
/// so must not get its default action back.
pub(crate) fn note_listening(cx: &mut Cx<'_>, signal: Signal, is_heard: bool) -> bool {
    serve(cx);
    let interception = interceptions(cx).iter().find(|it| it.signal == signal);
    interception.inspect(|it| it.is_heard.store(is_heard, SeqCst)).is_some()
}

/// The parent sees the signal as the cause, as it would have without a handler.
fn end_process(number: i32) {
    // It fails only for a signal that it does not know.
    let _ = emulate_default_handler(number);
}
