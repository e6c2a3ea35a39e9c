//! What an instruction does to registers and to the flow of control.

use crate::Instruction::{self, *};
use crate::any_operand::AnyOperand;
use crate::{CacheSlot, JumpOffset, Register, RegisterList};

const NONE: RegisterList = RegisterList { first: Register(0), count: 0 };

/// The registers that an instruction names. The fixed ones that it uses without naming them are
/// left out.
#[derive(Clone, Copy, Debug)]
pub struct RegisterEffects {
    reads: [RegisterList; 3],
    writes: RegisterList,
}

impl RegisterEffects {
    pub fn reads(self) -> impl Iterator<Item = Register> {
        self.reads.into_iter().flat_map(RegisterList::iter)
    }

    pub fn writes(self) -> impl Iterator<Item = Register> {
        self.writes.iter()
    }
}

impl Instruction {
    pub fn register_effects(self) -> RegisterEffects {
        let one = |first| RegisterList { first, count: 1 };
        let pair = |first| RegisterList { first, count: 2 };
        let mut reads = [NONE; 3];
        match self {
            Store { .. } | GetIterator { .. } => {}
            Move { source, .. } | Suspend { coroutine: source, .. } => reads[0] = one(source),
            IteratorStep { record, .. } => reads[0] = pair(record),
            _ => {
                let mut count = 0;
                self.visit_operands(|operand| {
                    reads[count] = match operand {
                        AnyOperand::Register(register) => one(register),
                        AnyOperand::RegisterList(list) => list,
                        _ => return,
                    };
                    count += 1;
                });
            }
        }
        RegisterEffects { reads, writes: self.written() }
    }

    /// Its place in the feedback vector.
    pub fn cache_slot(self) -> Option<CacheSlot> {
        let mut found = None;
        self.visit_operands(|operand| {
            if let AnyOperand::CacheSlot(slot) = operand {
                found = Some(slot);
            }
        });
        found
    }

    #[inline]
    pub(crate) fn written(self) -> RegisterList {
        match self {
            Store { target } | Move { target, .. } | Suspend { mode: target, .. } => {
                RegisterList { first: target, count: 1 }
            }
            GetIterator { record, .. } => RegisterList { first: record, count: 2 },
            _ => NONE,
        }
    }

    /// Where it may jump, given its own end offset. The table of a `Switch` is not included.
    pub fn jump_target(self, end: usize) -> Option<usize> {
        let mut target = None;
        self.visit_operands(|operand| {
            if let AnyOperand::JumpOffset(JumpOffset(distance)) = operand {
                target = Some(end.wrapping_add_signed(distance as isize));
            }
        });
        target
    }

    /// Whether control can go on to the instruction after it.
    pub fn falls_through(self) -> bool {
        !matches!(
            self,
            Jump { .. } | Loop { .. } | Return {} | Throw {} | Rethrow {} | ThrowError { .. }
        )
    }
}

/// The size of a `Jump`, and so of an entry in the table of a `Switch`.
pub const JUMP_SIZE: usize = 5;
