//! Matching, in steps that the caller drives.

mod backreference;
mod interpreter;
mod stack;
mod state;

use std::collections::TryReserveError;
use std::ops::Range;

use crate::program::instruction::SEEK;
use crate::{Input, Program};
use interpreter::Interpreter;
pub use stack::Frame;
pub use state::UNSET;
use state::{Memory, Thread};

/// Why [`Matcher::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Step {
    /// The captures are ready.
    Matched,
    /// There is no match.
    Failed,
    /// A slice of work is done. Serve interrupts, then run again.
    Paused,
    /// The backtrack stack is full. Account for [`Matcher::stack_request`] more bytes, call
    /// [`Matcher::grow_stack`] and run again, or else abandon the match with an error.
    NeedsStack,
}

/// The state of a match. It holds only offsets, so the input may move between steps.
///
/// It can be started afresh at any time and with any program, and keeps its memory when it is.
#[derive(Debug, Default)]
pub struct Matcher {
    thread: Thread,
    memory: Memory,
}

impl Matcher {
    /// Allocates nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Prepares to find the first match that begins at or after the code unit `index`, or if
    /// `sticky` only at it. The program's own `y` flag is not consulted, so that one program can
    /// serve both ways. In Unicode mode, an index inside a surrogate pair means that pair.
    #[inline]
    pub fn start(&mut self, program: &Program, index: usize, sticky: bool) {
        self.thread = Thread {
            address: SEEK,
            position: index,
            progress: 0,
            sticky: sticky || program.search.anchored,
            fresh: true,
            work: 0,
        };
        self.memory.reset(program.register_count);
    }

    /// Continues the match. Until it is `Matched` or `Failed`, every call must pass the program
    /// given to [`start`](Self::start) and the same text, in either representation.
    #[inline]
    pub fn run(&mut self, program: &Program, input: Input<'_>) -> Step {
        match input {
            Input::Latin1(units) => {
                Interpreter::run(program, units, &mut self.thread, &mut self.memory)
            }
            Input::Utf16(units) => {
                Interpreter::run(program, units, &mut self.thread, &mut self.memory)
            }
        }
    }

    /// After `Matched`: the code units of a capture, or `None` if its group took no part. `index`
    /// must be below the program's [`capture_count`](Program::capture_count).
    #[inline]
    pub fn capture(&self, index: usize) -> Option<Range<usize>> {
        self.memory.capture(index)
    }

    /// The work of the last [`run`](Self::run), in instructions and code units.
    #[inline]
    pub fn work(&self) -> usize {
        self.thread.work
    }

    /// The bytes by which [`grow_stack`](Self::grow_stack) would increase [`heap_size`](Self::heap_size).
    pub fn stack_request(&self) -> usize {
        self.memory.stack.request()
    }

    /// Grants the request. On failure nothing has changed.
    pub fn grow_stack(&mut self) -> Result<(), TryReserveError> {
        self.memory.stack.grow()
    }

    /// The bytes that the matcher owns: its stack, and four for each register of the largest
    /// program that it has run. Dropping it is the way to give them back.
    pub fn heap_size(&self) -> usize {
        self.memory.heap_size()
    }
}
