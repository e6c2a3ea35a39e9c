//! The bytecode.
//!
//! An instruction either succeeds and goes on to the next, or fails, whereupon the matcher resumes
//! the latest choice on its stack. In Unicode mode no choice, capture or assertion ever sees a
//! position inside a surrogate pair.

use crate::syntax::tree::{Assertion, Direction};

/// An index into a program's code.
pub type Address = u32;
/// An index into the matcher's registers.
pub type Register = u32;
/// An index into a program's classes.
pub type ClassId = u32;
/// An index into a program's filters.
pub type FilterId = u16;

/// Where every program has an [`Instruction::Fail`].
pub const FAIL: Address = 0;
/// Where every program has an [`Instruction::Seek`].
pub const SEEK: Address = 1;
/// Where the pattern's own code begins.
pub const ENTRY: Address = 2;

/// The filter that admits everything, which is always a correct one.
pub const UNFILTERED: FilterId = 0;

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Fail,
    /// Moves to the next position at which a match could begin.
    Seek,
    Match,

    Unit(u16),
    EitherUnit(u16, u16),
    /// A range of the program's literals.
    Literal {
        start: u32,
        end: u32,
    },
    Class(ClassId),
    UnitBefore(u16),
    ClassBefore(ClassId),
    /// Tries the members of a string set, longest first.
    Strings(u32),
    BackReference {
        capture: u16,
        direction: Direction,
        ignore_case: bool,
    },
    Assert(Assertion),

    /// Takes `min..=max` code units of a class, as many as it can, leaving a single frame from
    /// which to give them back. Stops only where `follow` admits. It is `possessive` if `follow`
    /// admits no member of the class, so that giving back is futile.
    Greedy {
        class: ClassId,
        min: u32,
        max: u32,
        follow: FilterId,
        possessive: bool,
    },
    /// Takes any number of characters of a class, as few as it can. Stops only where `follow` admits.
    Lazy {
        class: ClassId,
        follow: FilterId,
    },

    Jump(Address),
    /// Prefers the next instruction to `alternative`. Leaves a choice only if the filters of both
    /// admit the input.
    Fork {
        alternative: Address,
        next_filter: FilterId,
        alternative_filter: FilterId,
    },

    /// Stores the position at which a group is entered. This need not be undone: a capture counts
    /// only when both its registers are set, and is always unset when its group is entered.
    OpenCapture(Register),
    /// Stores the position, to complete a capture or for [`Instruction::RequireProgress`].
    StorePosition(Register),
    ClearCaptures {
        start: u16,
        end: u16,
    },
    /// Fails an iteration that matched nothing.
    RequireProgress(Register),
    ResetCounter(Register),
    IncrementCounter(Register),
    JumpIfBelow {
        counter: Register,
        bound: u32,
        target: Address,
    },
    JumpIfReached {
        counter: Register,
        bound: u32,
        target: Address,
    },

    /// Begins a look-around. If its body fails, matching resumes at `otherwise`.
    EnterLook {
        otherwise: Address,
    },
    /// Drops the choices made since the innermost `EnterLook`, and returns to its position.
    LeaveLook,
}

const _: () = assert!(size_of::<Instruction>() == 16);

impl Instruction {
    pub fn fork(alternative: Address) -> Self {
        Self::Fork { alternative, next_filter: UNFILTERED, alternative_filter: UNFILTERED }
    }

    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(target)
            | Self::Fork { alternative: target, .. }
            | Self::JumpIfBelow { target, .. }
            | Self::JumpIfReached { target, .. }
            | Self::EnterLook { otherwise: target } => Some(target),
            _ => None,
        }
    }
}
