//! The event loop. A turn has Node's phases: timers, input and output, immediates.
//!
//! | to | use |
//! |---|---|
//! | call a script from outside any | [`callback::run`] |
//! | wait for a socket or a pipe | [`Watch`] |
//! | do blocking work on another thread | [`pool::spawn`] |
//! | reach the loop from another thread | [`Cx::interrupts`] |
//!
//! Whatever waits is in the heap, under a root that says what it waits for, so that the limit counts
//! it and a snapshot explains it.

mod between_turns;
pub(crate) mod callback;
pub(crate) mod pool;
pub(crate) mod queues;
mod slots;
mod watch;

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use between_turns::run_between_turns;
use caroni_builtins::jobs;
use caroni_runtime::*;
use mio::{Events, Poll, Registry, Token, Waker};
use queues::{IMMEDIATES, TIMERS};
pub(crate) use watch::Watch;

use crate::system_error::SystemError;

const WAKER: Token = Token(usize::MAX);
const EVENTS_PER_TURN: usize = 256;
/// The least delay of a timer, and the poller's resolution.
const MILLISECOND: Duration = Duration::from_millis(1);

struct Poller {
    poll: RefCell<Poll>,
    waker: Arc<Waker>,
}

struct EventLoop {
    origin: Instant,
    /// The time that has been spent asleep.
    idle: Cell<Duration>,
    poller: OnceCell<Poller>,
}

impl Default for EventLoop {
    fn default() -> Self {
        Self { origin: Instant::now(), idle: Cell::default(), poller: OnceCell::new() }
    }
}

impl Poller {
    fn new() -> io::Result<Self> {
        let poll = Poll::new()?;
        let waker = Arc::new(Waker::new(poll.registry(), WAKER)?);
        Ok(Self { poll: RefCell::new(poll), waker })
    }

    fn of<'s>(cx: &Cx<'s>) -> &'s Self {
        cx.state::<EventLoop>().poller.get().expect("the loop is opened before any script runs")
    }

    /// Ends the loop's sleep, or its next one, from any thread.
    fn alarm(&self) -> impl Fn() + Send + Sync + use<> {
        let waker = self.waker.clone();
        // It fails only for a bad descriptor, and the waker owns its own.
        move || drop(waker.wake())
    }
}

/// Starts the clock, and takes the loop's file descriptors before a script can use them all up.
pub(crate) fn open(cx: &mut Cx<'_>) -> Result<()> {
    let poller =
        Poller::new().map_err(|error| SystemError::new(error, "epoll_create").throw(cx))?;
    jobs::set_waker(cx, poller.alarm());
    cx.interrupts().set_waker(poller.alarm());
    cx.state::<EventLoop>().poller.get_or_init(|| poller);
    Ok(())
}

/// The time since the program started, by which timers are set.
pub(crate) fn uptime(cx: &Cx<'_>) -> Duration {
    cx.state::<EventLoop>().origin.elapsed()
}

/// The part of the uptime in which the loop has had nothing to do.
pub(crate) fn idle_time(cx: &Cx<'_>) -> Duration {
    cx.state::<EventLoop>().idle.get()
}

/// Lends the poller's registry, to which a source is added with the token of a [`Watch`].
pub(crate) fn with_registry<R>(cx: &Cx<'_>, body: impl FnOnce(&Registry) -> R) -> R {
    body(Poller::of(cx).poll.borrow().registry())
}

/// Whether anything keeps the program from ending.
pub(crate) fn is_alive(cx: &mut Cx<'_>) -> Result<bool> {
    Ok(watch::any_referenced(cx)
        || pool::is_busy(cx)
        || jobs::has_deferred_work(cx)
        || TIMERS.is_referenced(cx)?
        || IMMEDIATES.is_referenced(cx)?)
}

/// Runs until nothing keeps the program from ending.
pub(crate) fn run(cx: &mut Cx<'_>) -> Result<()> {
    if !is_alive(cx)? {
        return Ok(());
    }
    // Node takes so long to get here that a `setTimeout(f, 0)` of the main script precedes its
    // `setImmediate`, and programs have come to expect that.
    if let Some(rest) = TIMERS.due_in(cx)?.filter(|&rest| rest <= MILLISECOND) {
        cx.idle(|| std::thread::sleep(rest));
    }
    TIMERS.run_round(cx)?;
    let mut events = Events::with_capacity(EVENTS_PER_TURN);
    while is_alive(cx)? {
        wait(cx, &mut events)?;
        for event in events.iter().filter(|event| event.token() != WAKER) {
            watch::dispatch(cx, event)?;
        }
        pool::finish_work(cx)?;
        // This serves other threads, finalizers and `Atomics.waitAsync`.
        callback::run(cx, |cx| cx.run_tasks())?;
        IMMEDIATES.run_round(cx)?;
        TIMERS.run_round(cx)?;
    }
    Ok(())
}

/// Sleeps until something is ready or due. The collector gets the time that the program leaves.
fn wait(cx: &mut Cx<'_>, events: &mut Events) -> Result<()> {
    between_turns::run_pending(cx);
    let mut patience = patience(cx)?;
    if patience != Some(Duration::ZERO) {
        cx.poll_heap();
        let collector = cx.heap().poll_deadline().map(|rest| rest.max(MILLISECOND));
        patience = self::patience(cx)?.into_iter().chain(collector).min();
    }
    let start = Instant::now();
    let polled = cx.idle(|| Poller::of(cx).poll.borrow_mut().poll(events, patience));
    cx.state::<EventLoop>().idle.update(|idle| idle + start.elapsed());
    match polled {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => {
            Err(SystemError::new(error, "epoll_wait").throw(cx))
        }
        _ => Ok(()),
    }
}

/// How long the program has nothing to do, if not for ever.
fn patience(cx: &mut Cx<'_>) -> Result<Option<Duration>> {
    if IMMEDIATES.is_referenced(cx)? {
        return Ok(Some(Duration::ZERO));
    }
    let deferred = jobs::next_deadline(cx).map(|at| at.saturating_duration_since(Instant::now()));
    Ok(TIMERS.due_in(cx)?.into_iter().chain(deferred).min())
}
