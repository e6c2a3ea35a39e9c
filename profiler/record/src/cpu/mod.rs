//! The CPU sampler. It samples by the clock on the wall, so waiting counts as working does.

mod metronome;
mod profile;

use std::io;
use std::ops::RangeInclusive;
use std::time::Duration;

use caroni_runtime::Cx;
use metronome::Metronome;
pub use profile::CpuProfile;
use profile::Recording;

use crate::recorder::{Shared, require_stopped, running};

/// As in Node.
pub const DEFAULT_INTERVAL: Duration = Duration::from_millis(1);
/// At a shorter interval the program would do little but take signals.
pub const INTERVALS: RangeInclusive<Duration> =
    Duration::from_micros(20)..=Duration::from_secs(3600);

struct Sampler {
    recording: Shared<Recording>,
    metronome: Metronome,
}

pub fn start(cx: &Cx<'_>, interval: Duration) -> io::Result<()> {
    require_stopped::<Sampler>(cx, "CPU sampler")?;
    if !INTERVALS.contains(&interval) {
        let (least, most) = INTERVALS.into_inner();
        let message = format!("the sampling interval must be from {least:?} to {most:?}");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    let recording = Shared::new(Recording::new(interval));
    let listening = recording.clone();
    let ticker = cx.watch_ticks(Box::new(move |tick| listening.lock().add(tick)))?;
    let metronome = Metronome::start(ticker, interval).inspect_err(|_| cx.unwatch_ticks())?;
    running(cx).replace(Some(Sampler { recording, metronome }));
    Ok(())
}

/// The profile so far, if the sampler is running.
pub fn read(cx: &Cx<'_>) -> Option<CpuProfile> {
    let sampler = running::<Sampler>(cx).borrow();
    let Sampler { recording, metronome } = sampler.as_ref()?;
    cx.flush_ticks();
    let mut recording = recording.lock();
    recording.add_idle(metronome.take_idle_ticks());
    Some(recording.profile())
}

/// Reads, and stops.
pub fn stop(cx: &Cx<'_>) -> Option<CpuProfile> {
    let profile = read(cx)?;
    running::<Sampler>(cx).take();
    cx.unwatch_ticks();
    Some(profile)
}
