//! A check of what the tiers take on trust: for mistakes of the generator, and for code from a cache.

mod contexts;
mod untrusted;

use std::fmt;

pub(crate) use contexts::Contexts;
pub use untrusted::Untrusted;

use crate::any_operand::AnyOperand;
use crate::effects::JUMP_SIZE;
use crate::encoding::try_decode;
use crate::{CacheSlot, Constant, FunctionCode, Instruction, Opcode, Register, decode};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    pub offset: usize,
    pub problem: &'static str,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bad bytecode at offset {}: {}", self.offset, self.problem)
    }
}

impl std::error::Error for VerifyError {}

impl VerifyError {
    fn at(offset: usize) -> impl Fn(&'static str) -> Self {
        move |problem| Self { offset, problem }
    }
}

/// Each instruction with its start and end offsets.
type Listing = Vec<(usize, Instruction, usize)>;

/// Checks that the bytes are instructions, that registers, constants, cache slots, jumps and
/// handlers are in range and of the right kind, and that control cannot run off the end.
/// [`Untrusted`] also checks contexts, constants and inner functions.
pub fn verify(code: &FunctionCode) -> Result<(), VerifyError> {
    verified_listing(code).map(drop)
}

fn verified_listing(code: &FunctionCode) -> Result<Listing, VerifyError> {
    let (length, at) = (code.bytecode.len(), VerifyError::at);
    let mut listing = Listing::with_capacity(length / 3);
    let mut starts = vec![None; length];
    let mut offset = 0;
    while offset < length {
        let decoded = try_decode(&code.bytecode, offset);
        let (instruction, end) = decoded.ok_or("there is no instruction").map_err(at(offset))?;
        starts[offset] = Some(instruction.opcode());
        listing.push((offset, instruction, end));
        offset = end;
    }
    let mut verifier =
        Verifier { code, starts, cache_users: vec![None; code.cache_count as usize] };

    let stops = listing.last().is_some_and(|(_, last, _)| !last.falls_through());
    require(stops, "control runs off the end").map_err(at(length))?;
    let fixed = u64::from(Register::FIRST_PARAMETER.0) + u64::from(code.parameter_count);
    require(fixed <= code.register_count.into(), "too few registers for the parameters")
        .map_err(at(0))?;
    for &(offset, instruction, end) in &listing {
        verifier.check_operands(instruction, offset).map_err(at(offset))?;
        verifier.check_flow(instruction, end).map_err(at(offset))?;
    }
    for handler in &code.handlers {
        let [start, end, target] =
            [handler.start, handler.end, handler.target].map(|offset| offset as usize);
        let is_sound = start < end
            && end <= target
            && [start, end, target].iter().all(|&offset| verifier.is_start(offset));
        require(is_sound, "a handler is not on instructions").map_err(at(start))?;
    }
    Ok(listing)
}

type Checked = Result<(), &'static str>;

fn require(condition: bool, problem: &'static str) -> Checked {
    if condition { Ok(()) } else { Err(problem) }
}

struct Verifier<'a> {
    code: &'a FunctionCode,
    /// The opcode of the instruction that starts at each offset.
    starts: Vec<Option<Opcode>>,
    /// The offset of the first instruction that uses each cache slot.
    cache_users: Vec<Option<u32>>,
}

impl Verifier<'_> {
    fn is_start(&self, offset: usize) -> bool {
        matches!(self.starts.get(offset), Some(Some(_)))
    }

    fn check_operands(&mut self, instruction: Instruction, offset: usize) -> Checked {
        let mut result = Ok(());
        instruction.visit_operands(|operand| {
            result = result.and(match operand {
                AnyOperand::Register(first) => {
                    let is_record = matches!(
                        instruction,
                        Instruction::GetIterator { .. } | Instruction::IteratorStep { .. }
                    );
                    self.check_registers(instruction, first, 1 + u32::from(is_record))
                }
                AnyOperand::RegisterList(list) => {
                    self.check_registers(instruction, list.first, list.count)
                }
                AnyOperand::CacheSlot(slot) => self.claim(slot, instruction, offset),
                AnyOperand::ConstantIndex(index) => {
                    let constant = self.code.constants.get(index.0 as usize);
                    require(
                        constant.is_some_and(|constant| self.suits(instruction, constant)),
                        "a constant is missing or of the wrong kind",
                    )
                }
                _ => Ok(()),
            });
        });
        result?;
        let is_writable =
            |register| register != Register::CALLEE && register != Register::NEW_TARGET;
        require(instruction.written().iter().all(is_writable), "a read-only register is written")
    }

    fn check_registers(&self, instruction: Instruction, first: Register, count: u32) -> Checked {
        let end = first.0.checked_add(count).filter(|&end| end <= self.code.register_count);
        let names_context =
            (first.0..end.ok_or("a register is out of range")?).contains(&Register::CONTEXT.0);
        require(
            !names_context || matches!(instruction, Instruction::Move { .. }),
            "the context is used as a value",
        )
    }

    /// What a cache holds depends on its instruction, so only equal loads of a global share one.
    fn claim(&mut self, slot: CacheSlot, instruction: Instruction, offset: usize) -> Checked {
        let user = self.cache_users.get_mut(slot.0 as usize);
        let first = *user.ok_or("a cache slot is out of range")?.get_or_insert(offset as u32);
        let may_share = || {
            matches!(instruction.opcode(), Opcode::LoadGlobal | Opcode::LoadGlobalForTypeof)
                && decode(&self.code.bytecode, first as usize).0 == instruction
        };
        require(first as usize == offset || may_share(), "a cache slot is used twice")
    }

    fn suits(&self, instruction: Instruction, constant: &Constant) -> bool {
        use Instruction::*;
        match instruction {
            LoadConstant { .. } => matches!(
                constant,
                Constant::Number(_) | Constant::String(_) | Constant::BigInt { .. }
            ),
            PushContext { .. } | CloneContext { .. } => matches!(constant, Constant::Scope(_)),
            CreateClosure { .. } => matches!(constant, Constant::Function(_)),
            CreateObject { values, .. } => match constant {
                Constant::Keys { names, .. } => names.len() == values.count as usize,
                _ => false,
            },
            CreateArrayFromConstant { .. } => matches!(constant, Constant::Elements(_)),
            GetTemplateObject { .. } => matches!(constant, Constant::Template { .. }),
            Suspend { .. } => match constant {
                Constant::Registers(live) => {
                    live.is_sorted() && live.last() < Some(&self.code.register_count)
                }
                _ => false,
            },
            _ => matches!(constant, Constant::String(_)),
        }
    }

    fn check_flow(&self, instruction: Instruction, end: usize) -> Checked {
        if let Instruction::Switch { count, .. } = instruction {
            let entry = |index: u32| end + index as usize * JUMP_SIZE;
            let is_table =
                (0..count).all(|index| self.starts.get(entry(index)) == Some(&Some(Opcode::Jump)));
            return require(is_table && self.is_start(entry(count)), "a switch lacks its table");
        }
        let Some(target) = instruction.jump_target(end) else { return Ok(()) };
        require(self.is_start(target), "a jump does not land on an instruction")?;
        require(
            (target < end) == matches!(instruction, Instruction::Loop { .. }),
            "a jump goes the wrong way",
        )
    }
}
