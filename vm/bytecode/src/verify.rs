//! A check of what the tiers take on trust. It looks for mistakes of the generator, and so
//! assumes that the bytes decode.

use std::fmt;

use crate::any_operand::AnyOperand;
use crate::effects::JUMP_SIZE;
use crate::{Constant, FunctionCode, Instruction, Opcode, Register, instructions};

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

/// Checks that registers, constants, cache slots, jumps and handlers are in range and of the right
/// kind, and that control cannot run off the end. Inner functions are not checked.
pub fn verify(code: &FunctionCode) -> Result<(), VerifyError> {
    let length = code.bytecode.len();
    let mut starts = vec![None; length];
    let mut runs_off = true;
    for (offset, instruction, end) in instructions(&code.bytecode) {
        starts[offset] = Some(instruction.opcode());
        runs_off = instruction.falls_through() || end > length;
    }
    let verifier = Verifier { code, starts };
    let at = |offset| move |problem| VerifyError { offset, problem };

    require(!runs_off, "control runs off the end").map_err(at(length))?;
    let fixed = Register::FIRST_PARAMETER.0 + code.parameter_count;
    require(fixed <= code.register_count, "too few registers for the parameters").map_err(at(0))?;
    for (offset, instruction, end) in instructions(&code.bytecode) {
        verifier
            .check_operands(instruction)
            .and(verifier.check_flow(instruction, end))
            .map_err(at(offset))?;
    }
    for handler in &code.handlers {
        let [start, end, target] =
            [handler.start, handler.end, handler.target].map(|offset| offset as usize);
        let is_sound = start < end
            && end <= target
            && [start, end, target].iter().all(|&offset| verifier.is_start(offset));
        require(is_sound, "a handler is not on instructions").map_err(at(start))?;
    }
    Ok(())
}

type Checked = Result<(), &'static str>;

fn require(condition: bool, problem: &'static str) -> Checked {
    if condition { Ok(()) } else { Err(problem) }
}

struct Verifier<'a> {
    code: &'a FunctionCode,
    /// The opcode of the instruction that starts at each offset.
    starts: Vec<Option<Opcode>>,
}

impl Verifier<'_> {
    fn is_start(&self, offset: usize) -> bool {
        matches!(self.starts.get(offset), Some(Some(_)))
    }

    fn check_operands(&self, instruction: Instruction) -> Checked {
        let code = self.code;
        let effects = instruction.register_effects();
        let in_frame = effects
            .reads()
            .chain(effects.writes())
            .all(|register| register.0 < code.register_count);
        require(in_frame, "a register is out of range")?;
        let is_writable =
            |register| register != Register::CALLEE && register != Register::NEW_TARGET;
        require(effects.writes().all(is_writable), "a read-only register is written")?;

        let mut result = Ok(());
        instruction.visit_operands(|operand| {
            result = result.and(match operand {
                AnyOperand::CacheSlot(slot) => {
                    require(slot.0 < code.cache_count, "a cache slot is out of range")
                }
                AnyOperand::ConstantIndex(index) => {
                    let constant = code.constants.get(index.0 as usize);
                    require(
                        constant.is_some_and(|constant| self.suits(instruction, constant)),
                        "a constant is missing or of the wrong kind",
                    )
                }
                _ => Ok(()),
            });
        });
        result
    }

    fn suits(&self, instruction: Instruction, constant: &Constant) -> bool {
        use Instruction::*;
        match instruction {
            LoadConstant { .. } => matches!(
                constant,
                Constant::Number(_) | Constant::String(_) | Constant::BigInt { .. }
            ),
            PushContext { .. } => matches!(constant, Constant::Scope(_)),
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
