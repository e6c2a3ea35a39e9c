//! Reading bytecode without checks, and writing its hints.

use caroni_bytecode::{Hint, Instruction, Opcode, OperandReader};

use crate::*;

/// Reads operands of `WIDTH` bytes.
pub(super) struct Operands<'p, const WIDTH: usize>(pub(super) &'p mut *const u8);

impl<const WIDTH: usize> Operands<'_, WIDTH> {
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> [u8; N] {
        // SAFETY: the instruction has this operand.
        let bytes = unsafe { self.0.cast::<[u8; N]>().read() };
        *self.0 = self.0.wrapping_add(N);
        bytes
    }
}

impl<const WIDTH: usize> OperandReader for Operands<'_, WIDTH> {
    #[inline(always)]
    fn unsigned(&mut self) -> u32 {
        match WIDTH {
            1 => self.byte().into(),
            2 => u16::from_le_bytes(self.take()).into(),
            _ => u32::from_le_bytes(self.take()),
        }
    }

    #[inline(always)]
    fn signed(&mut self) -> i32 {
        match WIDTH {
            1 => self.byte().cast_signed().into(),
            2 => i16::from_le_bytes(self.take()).into(),
            _ => self.int32(),
        }
    }

    #[inline(always)]
    fn byte(&mut self) -> u8 {
        self.take::<1>()[0]
    }

    #[inline(always)]
    fn int32(&mut self) -> i32 {
        i32::from_le_bytes(self.take())
    }
}

impl Raw<'_, Code> {
    #[inline(always)]
    pub(super) fn first_instruction(self) -> *mut u8 {
        // SAFETY: code has bytecode before it runs.
        unsafe { self.load::<ByteArray>(Code::BYTECODE_OFFSET) }
            .address()
            .plus(ByteArray::TAIL_OFFSET)
            .as_ptr()
    }

    /// As `instruction_at`, and quickly if the instruction has no prefix.
    ///
    /// # Safety
    /// An instruction starts there.
    #[inline(always)]
    pub(super) unsafe fn trusted_instruction_at(self, start: u32) -> (Instruction, u32) {
        let first = self.first_instruction().cast_const();
        let mut pc = first.wrapping_add(start as usize);
        // SAFETY: the caller's contract.
        let opcode: Opcode = unsafe { std::mem::transmute(Operands::<1>(&mut pc).byte()) };
        if matches!(opcode, Opcode::Wide | Opcode::ExtraWide) {
            return self.instruction_at(start);
        }
        let instruction = Instruction::read_operands(opcode, &mut Operands::<1>(&mut pc));
        (instruction, (pc.addr() - first.addr()) as u32)
    }

    /// Adds to the hint at this address in the bytecode.
    ///
    /// # Safety
    /// It is the address of a hint, and no slice of the bytecode is in use.
    #[inline(always)]
    pub(super) unsafe fn add_hint(self, hint: *const u8, seen: Hint) {
        // SAFETY: the caller's contract.
        unsafe {
            if hint.read() & seen.0 != seen.0 {
                hint.cast_mut().write(hint.read() | seen.0);
                self.set_is_stale(true);
            }
        }
    }
}
