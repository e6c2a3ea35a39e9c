//! Ticks: what an isolate's thread was doing at the moments that a CPU sampler chose.
//!
//! ```text
//! the sampler's thread      the signal handler             the isolate, later
//! Ticker::tick  ──signal──▶ copies the frames' imprints ──▶ resolves them, and calls the listener
//!                           to the buffer
//! ```
//!
//! The handler reads only the JavaScript stack, whose top every tier keeps exact. What it copies are
//! references that no collector knows of, so the buffer is emptied before every collection, and during
//! one the handler copies no frames. It is also emptied at a poll, which the ticker asks for when it is
//! half full.
//!
//! The handler and the isolate are one thread. The atomics order them against the compiler, and the
//! handler always runs to its end before the isolate goes on.

use std::cell::RefCell;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize, compiler_fence};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{io, iter};

use super::SourceFrame;
use super::frames::{Imprint, ProgramCounters};
use super::signal::{self, Thread};
use crate::*;

const BUFFER_WORDS: usize = 64 << 10;
/// Of a deeper stack, the outer frames are left out.
const MAX_DEPTH: usize = 1024;

// A record is these words, and then two for each frame.
const TIME: usize = 0;
const COUNT: usize = 1;
const IS_COLLECTING: usize = 2;
const MACHINE_PC: usize = 3;
const INTERPRETER_PC: usize = 4;
const DEPTH: usize = 5;
const HEADER_WORDS: usize = 6;

pub enum Activity<'t> {
    /// Innermost first. It is empty while the host runs between scripts.
    Running(&'t [SourceFrame<'t>]),
    Collecting,
}

pub struct Tick<'t> {
    pub time: Instant,
    /// More than 1 if later ticks found the buffer full. The thread had then not polled for long, so
    /// it was still in the same pause or built-in.
    pub count: u64,
    pub activity: Activity<'t>,
}

/// It may be called at the start of a collection, and must not call the heap.
pub type TickListener = Box<dyn FnMut(Tick<'_>) + Send>;

/// Makes an isolate tick, from another thread.
pub struct Ticker {
    shared: Arc<Shared>,
    interrupts: Arc<Interrupts>,
}

struct Shared {
    epoch: Instant,
    /// The thread that is in the isolate. It cannot leave while this is locked.
    thread: Mutex<Option<Thread>>,
    is_idle: AtomicBool,
    /// Tells this isolate's signals from those for another that the same thread has entered.
    is_due: AtomicBool,
    words: Box<[AtomicU64]>,
    length: AtomicUsize,
    last_record: AtomicUsize,
}

#[derive(Default)]
pub(crate) struct Ticks {
    /// The start of the instruction that the interpreter began last.
    pub(crate) interpreter_pc: AtomicPtr<u8>,
    is_collecting: AtomicBool,
    is_emptying: AtomicBool,
    /// Made for the first listener and then kept, because a signal can arrive late.
    shared: OnceLock<Arc<Shared>>,
    listener: RefCell<Option<TickListener>>,
}

impl Shared {
    fn new() -> Self {
        Self {
            epoch: Instant::now(),
            thread: Mutex::new(Some(Thread::current())),
            is_idle: AtomicBool::new(false),
            is_due: AtomicBool::new(false),
            words: iter::repeat_with(AtomicU64::default).take(BUFFER_WORDS).collect(),
            length: AtomicUsize::new(0),
            last_record: AtomicUsize::new(0),
        }
    }

    fn thread(&self) -> MutexGuard<'_, Option<Thread>> {
        self.thread.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ticks {
    pub(super) fn set_thread(&self, thread: impl FnOnce() -> Option<Thread>) {
        if let Some(shared) = self.shared.get() {
            *shared.thread() = thread();
        }
    }
}

impl Ticker {
    /// Has the isolate's thread note what it is doing. If the isolate is idle, or no thread is in it,
    /// this wakes nobody and returns false.
    pub fn tick(&self) -> bool {
        let shared = &self.shared;
        match &*shared.thread() {
            Some(thread) if !shared.is_idle.load(Relaxed) => {
                shared.is_due.store(true, SeqCst);
                // SAFETY: the thread is in the isolate, and stays while the lock is held.
                unsafe { thread.interrupt() }
            }
            _ => return false,
        }
        if shared.length.load(Relaxed) > BUFFER_WORDS / 2 {
            self.interrupts.request_poll();
        }
        true
    }
}

impl Isolate {
    /// The work of the signal handler.
    ///
    /// # Safety
    /// The calling thread is in this isolate.
    pub(super) unsafe fn take_tick(&self, machine_pc: usize) {
        let ticks = &self.probes.ticks;
        let Some(shared) = ticks.shared.get().filter(|it| it.is_due.swap(false, SeqCst)) else {
            return;
        };
        let start = shared.length.load(SeqCst);
        let Some(record) = shared.words.get(start..start + HEADER_WORDS + 2 * MAX_DEPTH) else {
            shared.words[shared.last_record.load(Relaxed) + COUNT].fetch_add(1, Relaxed);
            return;
        };
        let (is_collecting, mut depth) = (ticks.is_collecting.load(SeqCst), 0);
        // Frames that were added while the buffer is emptied could keep that from ever ending.
        if !is_collecting && !ticks.is_emptying.load(SeqCst) {
            for (words, frame) in record[HEADER_WORDS..].chunks(2).zip(self.stack.frames()) {
                // SAFETY: the top, and each of its callers, is such a frame at every moment.
                let imprint = unsafe { Imprint::of(frame) };
                words[0].store(imprint.subject.0, Relaxed);
                words[1].store(imprint.offset.into(), Relaxed);
                depth += 1;
            }
        }
        record[TIME].store(shared.epoch.elapsed().as_nanos() as u64, Relaxed);
        record[COUNT].store(1, Relaxed);
        record[IS_COLLECTING].store(is_collecting.into(), Relaxed);
        record[MACHINE_PC].store(machine_pc as u64, Relaxed);
        record[INTERPRETER_PC].store(ticks.interpreter_pc.load(Relaxed).addr() as u64, Relaxed);
        record[DEPTH].store(depth as u64, Relaxed);
        shared.last_record.store(start, Relaxed);
        shared.length.store(start + HEADER_WORDS + 2 * depth, SeqCst);
    }

    /// The heap calls this around all its work.
    pub(crate) fn note_collecting(&self, is_collecting: bool) {
        compiler_fence(SeqCst);
        self.probes.ticks.is_collecting.store(is_collecting, Relaxed);
        compiler_fence(SeqCst);
        if is_collecting {
            self.deliver_ticks();
        }
    }

    /// Empties the buffer into the listener. No object may be half moved.
    pub(crate) fn deliver_ticks(&self) {
        let ticks = &self.probes.ticks;
        let Some(shared) = ticks.shared.get().filter(|it| it.length.load(SeqCst) > 0) else {
            return;
        };
        ticks.is_emptying.store(true, SeqCst);
        let (mut listener, mut stack, mut start) = (ticks.listener.borrow_mut(), Vec::new(), 0);
        while shared.length.compare_exchange(start, 0, SeqCst, SeqCst).is_err() {
            let word = |index: usize| shared.words[start + index].load(Relaxed);
            let end = HEADER_WORDS + 2 * word(DEPTH) as usize;
            let imprints = (HEADER_WORDS..end)
                .step_by(2)
                .map(|at| Imprint { subject: Word(word(at)), offset: word(at + 1) as u32 });
            let [machine, interpreter] = [MACHINE_PC, INTERPRETER_PC].map(|at| word(at) as usize);
            let counters = ProgramCounters { machine, interpreter };
            stack.clear();
            // SAFETY: see the module. The listener cannot collect.
            stack.extend(unsafe { counters.source_frames(self, imprints) });
            let activity = match word(IS_COLLECTING) {
                0 => Activity::Running(&stack),
                _ => Activity::Collecting,
            };
            if let Some(listener) = &mut *listener {
                let time = shared.epoch + Duration::from_nanos(word(TIME));
                listener(Tick { time, count: word(COUNT), activity });
            }
            start += end;
        }
        ticks.is_emptying.store(false, SeqCst);
    }
}

impl Cx<'_> {
    /// Gives `listener` the ticks that the result brings about, some time after each.
    pub fn watch_ticks(&self, listener: TickListener) -> io::Result<Ticker> {
        signal::install_handler()?;
        self.unwatch_ticks();
        let ticks = &self.isolate.probes.ticks;
        ticks.listener.replace(Some(listener));
        let shared = ticks.shared.get_or_init(|| Arc::new(Shared::new())).clone();
        Ok(Ticker { shared, interrupts: self.interrupts().clone() })
    }

    /// Gives the listener the ticks that it has not had yet.
    pub fn flush_ticks(&self) {
        self.isolate.deliver_ticks();
    }

    /// Flushes, and drops the listener.
    pub fn unwatch_ticks(&self) {
        self.flush_ticks();
        self.isolate.probes.ticks.listener.take();
    }

    /// Runs `wait`, in which the host sleeps for want of work. A CPU profile shows that as idle.
    pub fn idle<R>(&self, wait: impl FnOnce() -> R) -> R {
        let shared = self.isolate.probes.ticks.shared.get();
        shared.inspect(|shared| shared.is_idle.store(true, Relaxed));
        let result = wait();
        shared.inspect(|shared| shared.is_idle.store(false, Relaxed));
        result
    }
}
