//! Everything that survives between the steps of a match.

use std::ops::Range;

use super::Step;
use super::stack::{Frame, Stack};
use crate::program::instruction::{Address, Register};

/// In a capture's register: no position. Inputs are shorter than this.
pub const UNSET: u32 = u32::MAX;

/// The most code units that one execution of an instruction scans. One that has more to scan
/// notes how far it came and is executed again, so that the match can pause in between.
pub const MAX_SCAN: usize = 1 << 14;

/// Where the match is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Thread {
    pub address: Address,
    pub position: usize,
    /// The code units that earlier executions of the current instruction have dealt with.
    pub progress: usize,
    /// The first attempt is the only one.
    pub sticky: bool,
    /// `position` is the caller's, and has not yet been compared with the input.
    pub fresh: bool,
    /// The fuel that the last step has used.
    pub work: usize,
}

/// The registers, and the stack that can undo changes to them.
#[derive(Debug, Default)]
pub struct Memory {
    /// Register 0, the start of capture 0, is also where the current attempt began.
    pub registers: Vec<u32>,
    pub stack: Stack,
}

impl Memory {
    #[inline]
    pub fn reset(&mut self, register_count: usize) {
        self.stack.truncate(0);
        self.registers.clear();
        self.registers.resize(register_count, UNSET);
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> u32 {
        self.registers[register as usize]
    }

    /// Sets a register until the match backtracks past this point.
    #[inline(always)]
    pub fn set(&mut self, register: Register, value: u32) -> Result<(), Step> {
        let slot = &mut self.registers[register as usize];
        self.stack.push_undo(Frame::RestoreRegister { register, value: *slot })?;
        *slot = value;
        Ok(())
    }

    #[inline]
    pub fn capture(&self, index: usize) -> Option<Range<usize>> {
        let (start, end) = (self.registers[2 * index], self.registers[2 * index + 1]);
        (start != UNSET && end != UNSET).then_some(start as usize..end as usize)
    }

    #[inline]
    pub fn write_capture(&mut self, capture: u16, start: u32, end: u32) {
        self.registers[2 * usize::from(capture)..][..2].copy_from_slice(&[start, end]);
    }

    /// If the stack fills up, a second call carries on where this one stopped.
    #[inline]
    pub fn clear_captures(&mut self, captures: Range<u16>) -> Result<(), Step> {
        for capture in captures {
            if let Some(range) = self.capture(capture.into()) {
                let (start, end) = (range.start as u32, range.end as u32);
                self.stack.push_undo(Frame::RestoreCapture { capture, start, end })?;
                self.write_capture(capture, UNSET, UNSET);
            }
        }
        Ok(())
    }

    pub fn heap_size(&self) -> usize {
        self.stack.heap_size() + self.registers.capacity() * size_of::<u32>()
    }
}
