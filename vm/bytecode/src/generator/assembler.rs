//! Encodes a function's instructions. It resolves labels, and leaves out code that cannot be
//! reached, loads of what the accumulator already holds, and jumps to the next instruction.

use std::ops::Range;

use crate::effects::JUMP_SIZE;
use crate::encoding::encode;
use crate::locals::LocalsWriter;
use crate::positions::PositionWriter;
use crate::{FunctionCode, Handler, Instruction, JumpOffset, Position, Register};

/// The target of forward jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(u32);

/// A test of the accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Is {
    Truthy,
    Undefined,
    Null,
    Nullish,
    Hole,
}

/// Ends the list of jumps to a label; no jump ends at offset zero.
const NO_JUMP: u32 = 0;

pub(super) struct Assembler {
    bytes: Vec<u8>,
    /// For each label, the end of the latest jump to it. Until the label is bound, the operand of
    /// each such jump holds the end of the one before.
    labels: Vec<u32>,
    handlers: Vec<Handler>,
    positions: PositionWriter,
    locals: LocalsWriter,
    /// Where in the source the next instructions are.
    pub position: Position,
    reachable: bool,
    /// A register that holds the same value as the accumulator.
    mirror: Option<Register>,
    /// The end of the last instruction, if that is a `Jump` and nothing refers to its end.
    removable_jump: Option<u32>,
}

impl Assembler {
    pub(super) fn new() -> Self {
        Self {
            bytes: Vec::new(),
            labels: Vec::new(),
            handlers: Vec::new(),
            positions: PositionWriter::default(),
            locals: LocalsWriter::default(),
            position: Position::default(),
            reachable: true,
            mirror: None,
            removable_jump: None,
        }
    }

    pub(super) fn is_reachable(&self) -> bool {
        self.reachable
    }

    /// The positions count twice, because they are copied at the end.
    pub(super) fn memory(&self) -> usize {
        let jumps = size_of_val(&*self.labels) + size_of_val(&*self.handlers);
        self.bytes.len() + jumps + 2 * self.positions.bytes().len()
    }

    /// From here on `register` holds the variable whose name is at `source`.
    pub(super) fn name_register(&mut self, register: Register, source: u32) {
        self.locals.declare(self.offset(), register, source);
    }

    #[inline]
    pub(super) fn free_registers_from(&mut self, register: Register) {
        self.locals.free_from(self.offset(), register);
    }

    fn offset(&self) -> u32 {
        self.bytes.len() as u32
    }

    pub(super) fn emit(&mut self, instruction: Instruction) {
        use Instruction::*;
        if !self.reachable {
            return;
        }
        match instruction {
            Load { source: register } | Store { target: register } => {
                if self.mirror.replace(register) == Some(register) {
                    return;
                }
            }
            Move { source, target } if source == target => return,
            Move { target, .. } => self.mirror = self.mirror.filter(|&mirror| mirror != target),
            StoreContextSlot { .. } | StoreCellSlot { .. } => {}
            LoadUndefined {}
            | LoadNull {}
            | LoadTrue {}
            | LoadFalse {}
            | LoadHole {}
            | LoadSmi { .. }
            | LoadConstant { .. }
            | LoadContextSlot { .. }
            | LoadCellSlot { .. }
            | PopContext {}
            | Not {}
            | Typeof {}
            | TestTypeof { .. }
            | TestUndefined {}
            | TestNull {}
            | TestNullish {}
            | Switch { .. } => self.mirror = None,
            _ => {
                let subject = std::mem::take(&mut self.position.subject);
                self.positions
                    .record(self.offset(), Position { offset: self.position.offset, subject });
                self.mirror = None;
            }
        }
        self.append(instruction);
    }

    fn append(&mut self, instruction: Instruction) {
        encode(&mut self.bytes, instruction);
        self.reachable = instruction.falls_through();
        self.removable_jump = None;
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(NO_JUMP);
        Label(self.labels.len() as u32 - 1)
    }

    fn link(&mut self, label: Label, jump: impl FnOnce(JumpOffset) -> Instruction) {
        if self.reachable {
            self.append(jump(JumpOffset(self.labels[label.0 as usize].cast_signed())));
            self.labels[label.0 as usize] = self.offset();
        }
    }

    pub(super) fn jump(&mut self, label: Label) {
        if self.reachable {
            self.link(label, |target| Instruction::Jump { target });
            self.removable_jump = Some(self.offset());
        }
    }

    /// Jumps if `test` gives `outcome`.
    pub(super) fn jump_when(&mut self, test: Is, outcome: bool, label: Label) {
        use Instruction::*;
        self.link(label, |target| match (test, outcome) {
            (Is::Truthy, true) => JumpIfTrue { target },
            (Is::Truthy, false) => JumpIfFalse { target },
            (Is::Undefined, true) => JumpIfUndefined { target },
            (Is::Undefined, false) => JumpIfNotUndefined { target },
            (Is::Null, true) => JumpIfNull { target },
            (Is::Null, false) => JumpIfNotNull { target },
            (Is::Nullish, true) => JumpIfNullish { target },
            (Is::Nullish, false) => JumpIfNotNullish { target },
            (Is::Hole, true) => JumpIfHole { target },
            (Is::Hole, false) => JumpIfNotHole { target },
        });
    }

    pub(super) fn jump_if_object(&mut self, label: Label) {
        self.link(label, |target| Instruction::JumpIfObject { target });
    }

    /// Goes to `labels[i]` if the accumulator is `first + i`, and otherwise on.
    pub(super) fn switch(&mut self, first: i32, labels: &[Label]) {
        if !self.reachable {
            return;
        }
        self.emit(Instruction::Switch { first, count: labels.len() as u32 });
        for &label in labels {
            self.link(label, |target| Instruction::Jump { target });
            self.reachable = true;
        }
    }

    /// Makes `label` refer to the next instruction. All jumps to it must have been emitted.
    pub(super) fn bind(&mut self, label: Label) {
        let mut jump_end = std::mem::replace(&mut self.labels[label.0 as usize], NO_JUMP);
        if self.removable_jump == Some(jump_end) {
            jump_end = self.replace_operand(jump_end, 0);
            self.bytes.truncate(self.bytes.len() - JUMP_SIZE);
            self.removable_jump = None;
            self.reachable = true;
        }
        while jump_end != NO_JUMP {
            jump_end = self.replace_operand(jump_end, self.offset() - jump_end);
            self.join();
        }
    }

    fn replace_operand(&mut self, jump_end: u32, value: u32) -> u32 {
        let operand = self.bytes[..jump_end as usize].last_chunk_mut().expect("a jump ends here");
        u32::from_le_bytes(std::mem::replace(operand, value.to_le_bytes()))
    }

    /// Notes that control can also arrive here from elsewhere.
    fn join(&mut self) {
        self.reachable = true;
        self.mirror = None;
        self.removable_jump = None;
    }

    /// The offset of the next instruction, to start a loop or a protected range.
    pub(super) fn mark(&mut self) -> u32 {
        self.removable_jump = None;
        self.offset()
    }

    /// The end of a protected range. A last `Jump` cannot throw, and may yet be removed.
    pub(super) fn range_end(&self) -> u32 {
        self.removable_jump.map_or(self.offset(), |end| end - JUMP_SIZE as u32)
    }

    pub(super) fn loop_header(&mut self) -> u32 {
        self.mirror = None;
        self.mark()
    }

    pub(super) fn loop_back(&mut self, header: u32) {
        let distance = header.wrapping_sub(self.offset() + JUMP_SIZE as u32);
        self.emit(Instruction::Loop { target: JumpOffset(distance.cast_signed()) });
    }

    /// Starts the handler of a range. Those of the ranges inside it must have been started.
    pub(super) fn bind_handler(&mut self, range: Range<u32>) {
        debug_assert!(!self.reachable, "control falls into a handler");
        if !range.is_empty() {
            self.handlers.push(Handler {
                start: range.start,
                end: range.end,
                target: self.offset(),
            });
            self.join();
        }
    }

    /// Gives the code with the fields that the assembler knows.
    pub(super) fn finish(self) -> FunctionCode {
        FunctionCode {
            bytecode: self.bytes,
            handlers: self.handlers,
            positions: self.locals.finish(self.positions.bytes()),
            ..FunctionCode::default()
        }
    }
}
