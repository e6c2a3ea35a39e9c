//! Where profilers listen to a running isolate: its allocations, its time and its machine code.
//!
//! A listener sees the stack as [`SourceFrame`]s. It can read the heap, but neither allocate in it nor
//! keep a reference to it, so profiling changes nothing of what lives and dies.

mod allocation;
mod frames;
mod pc_table;
mod signal;
mod ticks;

use std::cell::RefCell;
use std::ops::Range;

pub use allocation::{Allocation, AllocationProbe, Verdict};
pub use caroni_heap::Tag;
pub use frames::{FunctionKey, SourceFrame};
pub use pc_table::PcTable;
pub(crate) use signal::Occupancy;
pub use ticks::{Activity, Tick, TickListener, Ticker};

use crate::*;

/// Is told of a function, and of the addresses of the machine code that it has just been given.
pub type CodeListener = Box<dyn FnMut(SourceFrame<'_>, Range<usize>) + Send>;

#[derive(Default)]
pub(crate) struct Probes {
    pub(crate) allocations: allocation::Watchers,
    pub(crate) ticks: ticks::Ticks,
    code: RefCell<Option<CodeListener>>,
}

impl Cx<'_> {
    pub fn watch_machine_code(&self, listener: CodeListener) {
        self.isolate.probes.code.replace(Some(listener));
    }

    pub(crate) fn announce_machine_code(&self, code: Raw<'_, Code>, addresses: Range<usize>) {
        if let Some(listener) = &mut *self.isolate.probes.code.borrow_mut() {
            listener(SourceFrame::entering(code.info()), addresses);
        }
    }
}
