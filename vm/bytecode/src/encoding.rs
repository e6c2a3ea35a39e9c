//! Instructions to bytes and back.

use crate::{ErrorKind, Instruction, Intrinsic, Opcode, OperandReader, OperandWriter, TypeName};

/// Reads operands of `width` bytes. Past the end it reads zeros, for the verifier to notice.
struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    width: usize,
}

impl Reader<'_> {
    #[inline]
    fn take(&mut self, count: usize) -> u32 {
        let bytes = self.bytes.get(self.offset..self.offset + count).unwrap_or_default();
        self.offset += count;
        bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
    }
}

impl OperandReader for Reader<'_> {
    fn unsigned(&mut self) -> u32 {
        self.take(self.width)
    }
    fn signed(&mut self) -> i32 {
        let unused_bits = 32 - 8 * self.width;
        (self.unsigned() << unused_bits).cast_signed() >> unused_bits
    }
    fn byte(&mut self) -> u8 {
        self.take(1) as u8
    }
    fn int32(&mut self) -> i32 {
        self.take(4).cast_signed()
    }
}

/// The instruction that starts at `offset`, with its prefix if it has one, and its end offset.
///
/// # Panics
/// If no instruction starts there.
pub fn decode(bytecode: &[u8], offset: usize) -> (Instruction, usize) {
    let opcode_at = |offset: usize| Opcode::ALL[usize::from(bytecode[offset])];
    let (width, offset) = match opcode_at(offset) {
        Opcode::Wide => (2, offset + 1),
        Opcode::ExtraWide => (4, offset + 1),
        _ => (1, offset),
    };
    let mut reader = Reader { bytes: bytecode, offset: offset + 1, width };
    (Instruction::read_operands(opcode_at(offset), &mut reader), reader.offset)
}

/// As [`decode`], for bytes that may be anything.
pub(crate) fn try_decode(bytecode: &[u8], offset: usize) -> Option<(Instruction, usize)> {
    let opcode_at = |offset: usize| Opcode::ALL.get(usize::from(*bytecode.get(offset)?)).copied();
    let is_prefix = |opcode| matches!(opcode, Opcode::Wide | Opcode::ExtraWide);
    let position = offset + usize::from(is_prefix(opcode_at(offset)?));
    // An operand that is an enum comes first.
    let starts_below =
        |count| bytecode.get(position + 1).is_some_and(|&it| usize::from(it) < count);
    let is_valid = match opcode_at(position)? {
        Opcode::CallIntrinsic => starts_below(Intrinsic::ALL.len()),
        Opcode::TestTypeof => starts_below(TypeName::ALL.len()),
        Opcode::ThrowError => starts_below(ErrorKind::ALL.len()),
        opcode => !is_prefix(opcode),
    };
    is_valid.then(|| decode(bytecode, offset)).filter(|&(_, end)| end <= bytecode.len())
}

/// Each instruction with its start and end offsets.
pub fn instructions(bytecode: &[u8]) -> impl Iterator<Item = (usize, Instruction, usize)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        (start < bytecode.len()).then(|| {
            let (instruction, end) = decode(bytecode, start);
            next = end;
            (start, instruction, end)
        })
    })
}

/// Writes operands of `width` bytes, and learns the width that they need.
struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    width: usize,
    needed: usize,
}

impl Writer<'_> {
    #[inline]
    fn scaled(&mut self, bits: u32, fits_one: bool, fits_two: bool) {
        if !fits_one {
            self.needed = self.needed.max(if fits_two { 2 } else { 4 });
        }
        match self.width {
            1 => self.bytes.push(bits as u8),
            width => self.bytes.extend_from_slice(&bits.to_le_bytes()[..width]),
        }
    }
}

impl OperandWriter for Writer<'_> {
    fn unsigned(&mut self, value: u32) {
        self.scaled(value, u8::try_from(value).is_ok(), u16::try_from(value).is_ok());
    }
    fn signed(&mut self, value: i32) {
        self.scaled(
            value.cast_unsigned(),
            i8::try_from(value).is_ok(),
            i16::try_from(value).is_ok(),
        );
    }
    fn byte(&mut self, value: u8) {
        self.bytes.push(value);
    }
    fn int32(&mut self, value: i32) {
        self.bytes.extend_from_slice(&value.to_le_bytes());
    }
}

/// Appends an instruction in its shortest form.
pub(crate) fn encode(bytes: &mut Vec<u8>, instruction: Instruction) {
    let start = bytes.len();
    let mut writer = Writer { bytes, width: 1, needed: 1 };
    loop {
        writer.byte(instruction.opcode() as u8);
        instruction.write_operands(&mut writer);
        if writer.needed == writer.width {
            return;
        }
        writer.bytes.truncate(start);
        writer.width = writer.needed;
        writer.byte(if writer.width == 2 { Opcode::Wide } else { Opcode::ExtraWide } as u8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Hint, JumpOffset, Register};

    #[test]
    fn instructions_round_trip_in_their_shortest_form() {
        let add = |rhs| Instruction::AddSmi { hint: Hint::STRING, rhs };
        let samples = [
            (add(-128), 3),
            (add(128), 5),
            (add(-32_769), 7),
            (Instruction::Move { source: Register(255), target: Register(0) }, 3),
            (Instruction::Move { source: Register(1), target: Register(65_536) }, 10),
            (Instruction::Loop { target: JumpOffset(-70_000) }, 5),
        ];
        for (instruction, size) in samples {
            let mut bytes = Vec::new();
            encode(&mut bytes, instruction);
            assert_eq!(instructions(&bytes).collect::<Vec<_>>(), [(0, instruction, size)]);
        }
    }
}
