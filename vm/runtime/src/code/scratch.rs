//! Counting the parser's and the generator's memory against the heap limit.
//!
//! They read the source where it lies in the heap, so nothing may collect while they run. If a
//! charge does not fit as things stand, they stop, the heap makes room, and they start again.

use std::cell::RefCell;
use std::fmt;

use caroni_bytecode::{CompileError, Meter, Options};
use caroni_heap::{Cause, Charge, Collection, Heap};

use crate::*;

struct Scratch<'h> {
    heap: &'h Heap,
    charge: RefCell<Option<Charge>>,
}

impl Meter for Scratch<'_> {
    fn allows(&self, bytes: usize) -> bool {
        let mut held = self.charge.borrow_mut();
        let paid = held.as_ref().map_or(0, Charge::bytes);
        if bytes <= paid.max(UNCHARGED_SCRATCH) {
            return true;
        }
        let Some(more) = self.heap.try_charge(bytes - paid) else { return false };
        match &mut *held {
            Some(charge) => charge.absorb(more),
            None => *held = Some(more),
        }
        true
    }
}

impl fmt::Debug for Scratch<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.charge.fmt(formatter)
    }
}

impl Cx<'_> {
    /// Has `compile` work on `script` within the limit, and throws its error.
    pub(super) fn run_front_end<T>(
        &mut self,
        script: Local<'_, Script>,
        compile: impl Fn(&Self, Options<'_>) -> Result<T, CompileError>,
    ) -> Result<T> {
        let mut has_compacted = false;
        loop {
            let meter = Scratch { heap: self.heap(), charge: RefCell::default() };
            let compiled = compile(self, Options { meter: &meter, ..self.generator_options() });
            drop(meter);
            match compiled {
                Err(CompileError::TooLarge { bytes }) if has_compacted => drop(self.charge(bytes)?),
                Err(CompileError::TooLarge { .. }) => {
                    self.collect(Collection::Compact, Cause::LastResort);
                    has_compacted = true;
                }
                other => return other.map_err(|error| self.compile_error(script, error)),
            }
        }
    }
}
