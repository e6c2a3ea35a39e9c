//! Reaching the heap limit, and moving it.

use std::cell::Cell;
use std::io;

use caroni_runtime::{Cx, LimitHandler};

use crate::builder::{MB, OLD_SPACE_MB};
use crate::shared::Shared;
use crate::{Error, HeapStatistics, Isolate, OutOfMemoryReport, Result};

pub(crate) type NearLimitCallback = Box<dyn FnMut(&mut NearHeapLimit<'_, '_>) + Send>;

/// An allocation that does not fit, although the heap has collected all it can. The script is
/// stopped inside it, and goes on only if the limit is [raised](Self::set_heap_limit).
///
/// ```
/// let mut isolate = caroni::Isolate::builder()
///     .max_old_space(8 << 20)
///     .heap_limit_ceiling(32 << 20)
///     .on_near_heap_limit(|near| {
///         let more = near.heap_statistics().limit + (8 << 20);
///         if let Err(refusal) = near.set_heap_limit(more) {
///             eprintln!("{refusal}");
///         }
///     })
///     .build()?;
/// isolate.evaluate::<()>("fits.js", "const kept = new ArrayBuffer(20 << 20)")?;
/// assert_eq!(isolate.heap_statistics().limit, 24 << 20);
///
/// let error = isolate.evaluate::<()>("too-much.js", "new ArrayBuffer(20 << 20)").unwrap_err();
/// assert!(matches!(error, caroni::Error::HeapLimit { report: Some(_), .. }));
/// # Ok::<(), caroni::Error>(())
/// ```
pub struct NearHeapLimit<'c, 's> {
    cx: &'c mut Cx<'s>,
    requested: usize,
}

impl NearHeapLimit<'_, '_> {
    /// The size of the allocation, in bytes.
    pub fn requested(&self) -> usize {
        self.requested
    }

    /// The heap's present sizes.
    pub fn heap_statistics(&self) -> HeapStatistics {
        self.cx.heap().statistics()
    }

    /// The most that the limit can be raised to.
    pub fn ceiling(&self) -> usize {
        self.cx.heap().highest_limit()
    }

    /// As [`Isolate::set_heap_limit`].
    pub fn set_heap_limit(&mut self, bytes: usize) -> Result<()> {
        set_limit(self.cx, bytes)
    }

    /// As [`Isolate::write_heap_snapshot`]. The snapshot has what the running functions hold.
    pub fn write_heap_snapshot(&mut self, mut sink: impl io::Write) -> io::Result<()> {
        caroni_record::write_snapshot(self.cx, &mut sink)
    }
}

impl std::fmt::Debug for NearHeapLimit<'_, '_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("NearHeapLimit").field("requested", &self.requested).finish()
    }
}

impl Isolate {
    /// Changes [`max_old_space`](crate::IsolateBuilder::max_old_space). It is an error to ask for
    /// more than the [ceiling](crate::IsolateBuilder::heap_limit_ceiling), or less than is live.
    pub fn set_heap_limit(&mut self, bytes: usize) -> Result<()> {
        self.enter(|scope| set_limit(&mut scope.cx, bytes))
    }
}

fn set_limit(cx: &mut Cx<'_>, bytes: usize) -> Result<()> {
    let (heap, least) = (cx.heap(), OLD_SPACE_MB.start() * MB);
    let ceiling = heap.highest_limit();
    if !(least..=ceiling).contains(&bytes) {
        let (least, ceiling) = (least / MB, ceiling / MB);
        return Err(Error::InvalidOption(format!(
            "the heap limit must be from {least} MB to this isolate's ceiling of {ceiling} MB"
        )));
    }
    if !heap.set_limit(bytes) {
        cx.collect(caroni_heap::Collection::Compact, crate::GcCause::Requested);
    }
    let refusal = || Error::InvalidOption("the heap holds more than that limit allows".into());
    heap.set_limit(bytes).then_some(()).ok_or_else(refusal)
}

/// The report on the latest out-of-memory, until an error takes it.
#[derive(Default)]
struct Latest(Cell<Option<Box<OutOfMemoryReport>>>);

/// The error for a pending out-of-memory. Each callback that it passes through sees the report.
pub(crate) fn error(cx: &Cx<'_>) -> Error {
    let Latest(latest) = cx.state();
    let report = latest.take();
    if crate::boundary::is_in_callback(cx) {
        latest.set(report.clone());
    }
    Error::HeapLimit { limit: cx.heap().statistics().limit, report }
}

/// The settings of the builder that bear on the limit.
pub(crate) struct Policy {
    pub(crate) callbacks: Vec<NearLimitCallback>,
    pub(crate) explains: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self { callbacks: Vec::new(), explains: true }
    }
}

impl LimitHandler for Policy {
    fn make_room(&mut self, cx: &mut Cx<'_>, requested: usize) -> bool {
        let (shared, limit) = (Shared::of(cx), cx.heap().statistics().limit);
        let mut near = NearHeapLimit { cx, requested };
        let has_raised = |callback: &mut NearLimitCallback| {
            callback(&mut near);
            near.heap_statistics().limit > limit
        };
        shared.shield(|| self.callbacks.iter_mut().any(has_raised)).unwrap_or(false)
    }

    fn give_up(&mut self, cx: &mut Cx<'_>, requested: usize) {
        let explain =
            || Shared::of(cx).shield(|| caroni_record::explain_out_of_memory(cx, requested));
        let report = self.explains.then(explain).flatten();
        cx.state::<Latest>().0.set(report.map(Box::new));
    }
}
