//! Measures how much work a program has done.
//!
//! The wall's time would count waiting, the snapshots themselves, and whatever else the machine is
//! doing. So a busy program is measured by its thread's processor time. One that only wakes now and
//! then, too briefly for that, gets a tick for each time that it is found to have allocated. What
//! the collector does in idle time is no work of the program's.

use std::io;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use caroni_record::tracking::Meter;
use caroni_runtime::{Cx, Interrupts};
use nix::time::ClockId;

pub const TICK: Duration = Duration::from_millis(1);
/// The time between two looks at the program.
pub const NAP: Duration = Duration::from_millis(2);

pub struct Clock {
    meter: Meter,
    interrupts: Arc<Interrupts>,
    /// A server is stopped only between its callbacks, so that it has the least in flight.
    is_server: bool,
    allocations: u64,
    processor_time: Duration,
    was_in_script: bool,
}

impl Clock {
    pub fn new(cx: &Cx<'_>, is_server: bool) -> Self {
        let (meter, interrupts) = (caroni_record::tracking::meter(cx), cx.interrupts().clone());
        let processor_time = Duration::ZERO;
        Self { meter, interrupts, is_server, allocations: 0, processor_time, was_in_script: false }
    }

    /// Sleeps for a [`NAP`], and gives the work done since the last call.
    pub fn advance(&mut self) -> io::Result<Duration> {
        std::thread::sleep(NAP);
        let (allocations, processor_time) = (self.allocations, self.processor_time);
        self.pause(|_| Ok(()))?;
        let has_allocated = self.allocations > allocations;
        Ok(match self.processor_time.saturating_sub(processor_time) {
            spent if spent >= TICK && (has_allocated || self.was_in_script) => spent,
            _ if has_allocated => TICK,
            _ => Duration::ZERO,
        })
    }

    /// Runs `task` on the program's thread, without counting it. That fails with `BrokenPipe` once the
    /// isolate is gone.
    pub fn pause(
        &mut self,
        task: impl FnOnce(&mut Cx<'_>) -> io::Result<()> + Send + 'static,
    ) -> io::Result<()> {
        let (done, outcome) = mpsc::channel();
        let timed = move |cx: &mut Cx<'_>| {
            let time = task(cx).and_then(|()| Ok(ClockId::CLOCK_THREAD_CPUTIME_ID.now()?));
            // The receiver waits for this.
            let _ = done.send((time, cx.frames().next().is_some()));
        };
        let is_server = self.is_server;
        self.interrupts.request(move |cx| {
            if is_server {
                caroni_node::run_between_turns(cx, timed)
            } else {
                timed(cx)
            }
            Ok(())
        });
        let (time, is_in_script) = outcome.recv().map_err(|_| io::ErrorKind::BrokenPipe)?;
        (self.processor_time, self.was_in_script) = (time?.into(), is_in_script);
        self.allocations = self.meter.allocations();
        Ok(())
    }
}
