//! The backtrack stack, which grows only with permission.

use std::collections::TryReserveError;

use super::Step;
use crate::program::instruction::{Address, FAIL, FilterId, Register};

/// The first grant, in frames.
const INITIAL_CAPACITY: usize = 64;

/// Machine code relies on the layout: a 16-bit tag, counted from 0, and then the fields as in C.
#[derive(Clone, Copy, Debug)]
#[repr(u16)]
pub enum Frame {
    /// A path not yet taken.
    Choice {
        address: Address,
        position: u32,
    },
    /// A choice for each position from `highest` down to `lowest` that `follow` admits.
    Retreat {
        follow: FilterId,
        address: Address,
        lowest: u32,
        highest: u32,
    },
    /// A choice that also marks where a look-around began.
    Look {
        address: Address,
        position: u32,
    },
    RestoreRegister {
        register: Register,
        value: u32,
    },
    RestoreCapture {
        capture: u16,
        start: u32,
        end: u32,
    },
}

#[derive(Debug, Default)]
pub struct Stack {
    /// All that has been granted.
    pub(super) frames: Vec<Frame>,
    pub(super) depth: usize,
}

impl Stack {
    #[inline(always)]
    pub fn push(&mut self, frame: Frame) -> Result<(), Step> {
        *self.frames.get_mut(self.depth).ok_or(Step::NeedsStack)? = frame;
        self.depth += 1;
        Ok(())
    }

    /// Pushes a frame that restores a value, unless there is no choice left to restore it for.
    #[inline(always)]
    pub fn push_undo(&mut self, frame: Frame) -> Result<(), Step> {
        if self.depth == 0 { Ok(()) } else { self.push(frame) }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Frame> {
        self.depth = self.depth.checked_sub(1)?;
        Some(self.frames[self.depth])
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    #[inline]
    pub fn truncate(&mut self, depth: usize) {
        self.depth = self.depth.min(depth);
    }

    /// Removes the latest `Look` frame and the choices above it. Frames that restore values stay,
    /// because captures outlive a look-around. Returns the position at which the look-around
    /// began, and the number of frames visited.
    pub fn leave_look(&mut self) -> (usize, usize) {
        let look = self.frames[..self.depth].iter().enumerate().rev().find_map(|(index, frame)| {
            match *frame {
                Frame::Look { position, .. } => Some((index, position)),
                _ => None,
            }
        });
        let (base, position) = look.expect("a look-around was entered");
        let top = self.depth;
        let mut kept = base;
        for index in base + 1..top {
            let frame = self.frames[index];
            if base > 0
                && matches!(frame, Frame::RestoreRegister { .. } | Frame::RestoreCapture { .. })
            {
                self.frames[kept] = frame;
                kept += 1;
            }
        }
        self.depth = kept;
        (position as usize, top - base)
    }

    /// Growing by half keeps the cost amortised without asking for much that goes unused.
    fn increment(&self) -> usize {
        (self.frames.capacity() / 2).max(INITIAL_CAPACITY)
    }

    pub fn request(&self) -> usize {
        self.increment() * size_of::<Frame>()
    }

    pub fn grow(&mut self) -> Result<(), TryReserveError> {
        self.frames.try_reserve_exact(self.increment())?;
        self.frames.resize(self.frames.capacity(), Frame::Choice { address: FAIL, position: 0 });
        Ok(())
    }

    pub fn heap_size(&self) -> usize {
        self.frames.capacity() * size_of::<Frame>()
    }
}
