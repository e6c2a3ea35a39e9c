//! What the compiler tells the runtime about optimized code: how to read its frames, and how to
//! rebuild the interpreter's from them. A *slot* is a word of the frame, numbered as registers are.

use caroni_bytecode::{CacheSlot, Instruction, Register};
use caroni_heap::Header;

use super::Reason;
use crate::Word;

/// An index into the constants of one optimized version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConstantId(pub u32);

/// An instruction, by the offset of its start in one of the [`Inlining`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub inlining: u32,
    pub offset: u32,
}

/// A function whose bytecode is part of the code. The first is the outermost.
#[derive(Clone, Copy, Debug)]
pub struct Inlining {
    pub code: ConstantId,
    pub caller: Option<Origin>,
    pub is_construction: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    pub header: Header,
    pub size: usize,
    pub site: Option<AllocationSite>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AllocationSite {
    pub code: ConstantId,
    pub slot: CacheSlot,
    /// The address of the 32 bits in which the heap advises pretenuring.
    pub cell: usize,
}

/// A field of an object, by its offset in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldPlace {
    Slot(u32),
    Int32(u32),
    /// The offset of the first store, in the header.
    Storage,
}

/// Where a value is.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// In `Tables::immediates`.
    Immediate(u32),
    Constant(ConstantId),
    Tagged(u32),
    Int32(u32),
    Float64(u32),
    Boolean(u32),
    /// In `State::removed`.
    Removed(u32),
}

/// One frame for the interpreter. A register that is left out is undefined, but the context is that
/// of the callee, and the outermost frame keeps its fixed registers.
pub struct FrameState {
    /// Where the innermost frame goes on, or the call in which another waits.
    pub origin: Origin,
    pub registers: Box<[(Register, Source)]>,
    pub accumulator: Source,
    /// The actual arguments of an inlined call, if anything will read them.
    pub arguments: Box<[Source]>,
}

/// An object that the code has done without.
pub enum Removed {
    Object {
        header: Header,
        fields: Box<[(FieldPlace, Source)]>,
    },
    /// `call` is the callee and the arguments, or empty for those of the outermost frame.
    Arguments {
        sloppy: bool,
        call: Box<[Source]>,
    },
}

pub struct State {
    /// Outermost first.
    pub frames: Box<[FrameState]>,
    pub removed: Box<[Removed]>,
}

/// A way out to the interpreter.
pub struct Exit {
    pub state: u32,
    /// The instruction that is to blame.
    pub origin: Origin,
    pub reason: Reason,
}

/// What the runtime is called for, where its arguments do not say.
#[derive(Clone, Copy, Default)]
pub enum Work {
    #[default]
    None,
    /// The instruction's register 0 is the slot `window`.
    Execute {
        instruction: Instruction,
        window: u32,
    },
    Allocate(Allocation),
}

/// A slot that holds a value at a safepoint.
#[derive(Clone, Copy)]
pub struct LiveSlot {
    pub slot: u32,
    /// In `Tables::variables`.
    pub variable: Option<u32>,
}

/// A place at which the collector can run.
#[derive(Clone, Default)]
pub struct Safepoint {
    pub origin: Origin,
    /// The slot at which the frame ends.
    pub end: u32,
    /// Those besides the callee, `this` and `new.target`.
    pub live: Box<[LiveSlot]>,
    /// The function and the receiver of each inlined call, innermost first. Only a safepoint at which
    /// a script can ask for a stack trace has them.
    pub activations: Box<[[Source; 2]]>,
    pub work: Work,
}

#[derive(Default)]
pub struct Tables {
    pub inlinings: Vec<Inlining>,
    pub safepoints: Vec<Safepoint>,
    pub states: Vec<State>,
    pub exits: Vec<Exit>,
    pub immediates: Vec<Word>,
    /// What the offsets of the code's `PcTable` stand for.
    pub positions: Vec<Origin>,
    /// Registers that hold a value from some instruction on, so that snapshots can name it.
    pub variables: Vec<(Origin, Register)>,
    /// The bytes of stack that the frame needs, or the interpreter's frames in its place.
    pub stack_size: usize,
    /// The graph as text, if that was asked for.
    pub listing: Option<String>,
}

impl Tables {
    /// At the first safepoint, only the fixed registers are live.
    pub fn new(inlinings: Vec<Inlining>) -> Self {
        let bare = Safepoint { end: Register::CONTEXT.0, ..Safepoint::default() };
        Self {
            inlinings,
            safepoints: vec![bare],
            positions: vec![Origin::default()],
            ..Self::default()
        }
    }

    pub fn add_position(&mut self, origin: Origin) -> u32 {
        self.positions.push(origin);
        self.positions.len() as u32 - 1
    }

    pub fn add_immediate(&mut self, word: Word) -> Source {
        const RECENT: usize = 16;
        let mut recent = self.immediates.iter().enumerate().rev().take(RECENT);
        let index = recent.find(|it| *it.1 == word).map_or(self.immediates.len(), |it| it.0);
        if index == self.immediates.len() {
            self.immediates.push(word);
        }
        Source::Immediate(index as u32)
    }

    /// An instruction, and then each call that it is inlined in.
    pub(super) fn chain(&self, origin: Origin) -> impl Iterator<Item = Origin> {
        std::iter::successors(Some(origin), |inner| self.inlinings[inner.inlining as usize].caller)
    }

    /// Gives up spare capacity, and tells the bytes that are left.
    pub(super) fn trim(&mut self) -> usize {
        fn trimmed<T>(list: &mut Vec<T>, parts: impl Fn(&T) -> usize) -> usize {
            list.shrink_to_fit();
            size_of_val(&list[..]) + list.iter().map(parts).sum::<usize>()
        }
        let of_frame = |it: &FrameState| {
            size_of_val(it) + size_of_val(&*it.registers) + size_of_val(&*it.arguments)
        };
        let of_removed = |it: &Removed| {
            size_of_val(it)
                + match it {
                    Removed::Object { fields, .. } => size_of_val(&**fields),
                    Removed::Arguments { call, .. } => size_of_val(&**call),
                }
        };
        let of_state = |it: &State| {
            it.frames.iter().map(of_frame).chain(it.removed.iter().map(of_removed)).sum()
        };
        trimmed(&mut self.safepoints, |it| size_of_val(&*it.live) + size_of_val(&*it.activations))
            + trimmed(&mut self.states, of_state)
            + trimmed(&mut self.inlinings, |_| 0)
            + trimmed(&mut self.exits, |_| 0)
            + trimmed(&mut self.immediates, |_| 0)
            + trimmed(&mut self.positions, |_| 0)
            + trimmed(&mut self.variables, |_| 0)
    }
}
