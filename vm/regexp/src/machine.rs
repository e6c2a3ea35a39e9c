//! What a compiler to machine code needs to know.
//!
//! Machine code works on the interpreter's own state, and can stop before any instruction. The
//! interpreter then executes that one and enters the code again. So the code leaves out whatever is
//! rare, and it never has to pause, grow the stack or call out.

use std::fmt;

pub use crate::matcher::{Frame, UNSET};
pub use crate::program::instruction::{Address, ENTRY, FAIL, Instruction, Register, SEEK};
pub use crate::program::{Class, Filter};
pub use crate::syntax::tree::Assertion;
use crate::unicode::{CharSet, FOLDED_WORD_CHARACTERS, LINE_TERMINATORS, WORD_CHARACTERS};
use crate::{Input, Program, Step};

/// The size of a code unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Latin1,
    Utf16,
}

/// A match in progress, as the interpreter lends it.
pub struct Loan<'a> {
    pub registers: &'a mut [u32],
    /// The whole stack, of which `depth` frames are in use.
    pub frames: &'a mut [Frame],
    pub depth: usize,
    pub address: Address,
    pub position: usize,
    /// The work that is left until the next pause.
    pub fuel: isize,
    pub sticky: bool,
}

/// One program, compiled for one width.
pub trait MachineCode: Send + Sync {
    /// Gives `Matched` or `Failed`, or `None` if the interpreter has to go on.
    fn run(&self, input: Input<'_>, loan: &mut Loan<'_>) -> Option<Step>;
}

impl fmt::Debug for dyn MachineCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("machine code")
    }
}

/// A program's parts, for a compiler.
#[derive(Clone, Copy)]
pub struct Listing<'p> {
    pub code: &'p [Instruction],
    pub literals: &'p [u16],
    pub classes: &'p [Class],
    pub filters: &'p [Filter],
    pub capture_count: usize,
    pub register_count: usize,
    /// Whether a surrogate pair is one character.
    pub is_unicode: bool,
    pub min_length: usize,
    /// An attempt that fails rules out the rest of its run of this class.
    pub leading_run: Option<&'p Class>,
    /// What a match begins with, unless the interpreter has a faster way to find that.
    pub first: Option<Filter>,
}

impl Program {
    pub fn listing(&self) -> Listing<'_> {
        Listing {
            code: &self.code,
            literals: &self.literals,
            classes: &self.classes,
            filters: &self.filters,
            capture_count: self.capture_count,
            register_count: self.register_count,
            is_unicode: self.flags.either_unicode(),
            min_length: self.search.min_length,
            leading_run: self.search.leading_run.map(|class| &self.classes[class as usize]),
            first: self.search.only_filter(),
        }
    }

    /// Matches use the code from their next step on. Only the first for each width is kept.
    pub fn install(&self, width: Width, code: Box<dyn MachineCode>) {
        self.machine_code[width as usize].get_or_init(|| code);
    }
}

impl Class {
    pub fn line_terminators() -> Self {
        Self::new(&CharSet::new(LINE_TERMINATORS), false)
    }

    /// As [`Assertion::WordBoundary`] sees them.
    pub fn word_characters(folded: bool) -> Self {
        let more = if folded { FOLDED_WORD_CHARACTERS } else { &[] };
        Self::new(&CharSet::new([WORD_CHARACTERS, more].concat()), false)
    }
}

impl Input<'_> {
    #[inline]
    pub fn width(self) -> Width {
        match self {
            Self::Latin1(_) => Width::Latin1,
            Self::Utf16(_) => Width::Utf16,
        }
    }
}
