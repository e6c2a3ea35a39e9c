//! The thread that says when to sample.

use std::convert::Infallible;
use std::io;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use caroni_runtime::probe::Ticker;

use crate::recorder::Shared;

/// Ticks until it is dropped.
pub(super) struct Metronome {
    /// When the isolate was found idle. It is not woken to say so.
    idle_ticks: Shared<Vec<Instant>>,
    /// The thread ends when the sender is dropped.
    thread: Option<(Sender<Infallible>, JoinHandle<()>)>,
}

impl Metronome {
    pub(super) fn start(ticker: Ticker, interval: Duration) -> io::Result<Self> {
        let (idle_ticks, (keep_going, stopped)) = (Shared::<Vec<_>>::default(), channel());
        let found_idle = idle_ticks.clone();
        let beat = move || {
            let mut due = Instant::now() + interval;
            while stopped.recv_timeout(due - Instant::now()) == Err(RecvTimeoutError::Timeout) {
                let now = Instant::now();
                if !ticker.tick() {
                    found_idle.lock().push(now);
                }
                // A late beat does not delay the next, nor are missed ones made up for in a burst.
                due = (due + interval).max(now + interval / 2);
            }
        };
        let thread = thread::Builder::new().name("caroni-sampler".into()).spawn(beat)?;
        Ok(Self { idle_ticks, thread: Some((keep_going, thread)) })
    }

    pub(super) fn take_idle_ticks(&self) -> Vec<Instant> {
        std::mem::take(&mut self.idle_ticks.lock())
    }
}

impl Drop for Metronome {
    fn drop(&mut self) {
        if let Some((keep_going, thread)) = self.thread.take() {
            drop(keep_going);
            // A panic there has been reported already.
            let _ = thread.join();
        }
    }
}
