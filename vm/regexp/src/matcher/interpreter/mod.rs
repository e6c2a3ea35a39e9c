//! Executes bytecode, with one instance for each width of input.
//!
//! An instruction that finds the stack full leaves a state from which it can be executed again.
//! Every method is inlined into [`Interpreter::run`], so that the fields live in machine registers.

mod attempts;
mod loops;
mod text;

use std::convert::Infallible;
use std::mem;

use super::Step;
use super::stack::Frame;
use super::state::{Memory, Thread, UNSET};
use crate::input::{Unit, splits_pair, unit_at, unit_before};
use crate::machine::{Loan, MachineCode};
use crate::program::instruction::{Address, ClassId, FAIL, FilterId, Instruction, SEEK};
use crate::program::{Class, Program};
use crate::syntax::tree::Direction;

/// The work between pauses. An instruction, a frame and a code unit scanned each count one.
const FUEL: isize = 1 << 17;

/// What to do after an instruction.
enum Flow {
    Next,
    Goto(Address),
    /// Execute the same instruction again.
    Again,
    Backtrack,
}

impl Flow {
    #[inline(always)]
    fn next_if(condition: bool) -> Self {
        if condition { Self::Next } else { Self::Backtrack }
    }

    #[inline(always)]
    fn goto_if(condition: bool, target: Address) -> Self {
        if condition { Self::Goto(target) } else { Self::Next }
    }
}

pub struct Interpreter<'a, U> {
    program: &'a Program,
    input: &'a [U],
    memory: &'a mut Memory,
    thread: Thread,
    fuel: isize,
}

impl<'a, U: Unit> Interpreter<'a, U> {
    pub fn run(
        program: &'a Program,
        input: &'a [U],
        thread: &mut Thread,
        memory: &'a mut Memory,
    ) -> Step {
        assert!(input.len() < UNSET as usize, "the input is too long");
        let mut interpreter = Self { program, input, memory, thread: *thread, fuel: FUEL };
        let Err(step) = interpreter.run_until_stopped();
        *thread = Thread { work: (FUEL - interpreter.fuel) as usize, ..interpreter.thread };
        step
    }

    #[inline(always)]
    fn run_until_stopped(&mut self) -> Result<Infallible, Step> {
        if mem::take(&mut self.thread.fresh) {
            self.begin()?;
        }
        let machine_code = self.program.machine_code[usize::from(U::WIDE)].get();
        loop {
            self.fuel -= 1;
            if self.fuel < 0 {
                return Err(Step::Paused);
            }
            if let Some(code) = machine_code
                && self.thread.address != SEEK
                && self.thread.progress == 0
            {
                self.lend_to(&**code)?;
            }
            match self.execute()? {
                Flow::Next => self.thread.address += 1,
                Flow::Goto(address) => self.thread.address = address,
                Flow::Again => {}
                Flow::Backtrack => self.thread.address = self.backtrack()?,
            }
        }
    }

    #[inline(always)]
    fn lend_to(&mut self, code: &dyn MachineCode) -> Result<(), Step> {
        let Memory { registers, stack } = &mut *self.memory;
        let Thread { address, position, sticky, .. } = self.thread;
        let (frames, depth, fuel) = (&mut stack.frames[..], stack.depth, self.fuel);
        let mut loan = Loan { registers, frames, depth, address, position, fuel, sticky };
        let outcome = code.run(U::classify(self.input), &mut loan);
        (self.thread.address, self.thread.position) = (loan.address, loan.position);
        (stack.depth, self.fuel) = (loan.depth, loan.fuel);
        outcome.map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn execute(&mut self) -> Result<Flow, Step> {
        let (program, input, position) = (self.program, self.input, self.thread.position);
        Ok(match program.code[self.thread.address as usize] {
            Instruction::Fail => Flow::Backtrack,
            Instruction::Seek => self.seek()?,
            Instruction::Match => {
                self.memory.registers[1] = position as u32;
                return Err(Step::Matched);
            }

            Instruction::Unit(unit) => {
                self.move_if(unit_at(input, position) == Some(unit.into()), position + 1)
            }
            Instruction::EitherUnit(a, b) => {
                let found = unit_at(input, position);
                self.move_if(found == Some(a.into()) || found == Some(b.into()), position + 1)
            }
            Instruction::UnitBefore(unit) => self.move_if(
                unit_before(input, position) == Some(unit.into()),
                position.wrapping_sub(1),
            ),
            Instruction::Literal { start, end } => {
                self.literal(&program.literals[start as usize..end as usize])
            }
            Instruction::Class(class) => {
                self.move_to(self.class(class).step(input, position, Direction::Forward))
            }
            Instruction::ClassBefore(class) => {
                self.move_to(self.class(class).step(input, position, Direction::Backward))
            }
            Instruction::Strings(set) => self.strings(set)?,
            Instruction::BackReference { capture, direction, ignore_case } => {
                self.back_reference(capture, direction, ignore_case)
            }
            Instruction::Assert(assertion) => Flow::next_if(self.holds(assertion)),

            Instruction::Greedy { class, min, max, follow, possessive } => {
                self.greedy(self.class(class), min, max, follow, possessive)?
            }
            Instruction::Lazy { class, follow } => self.lazy(self.class(class), follow)?,

            Instruction::Jump(target) => Flow::Goto(target),
            Instruction::Fork { alternative, next_filter, alternative_filter } => {
                let viable = self.admits(next_filter, position);
                if viable && self.admits(alternative_filter, position) {
                    self.push_choice(alternative, position)?;
                }
                Flow::goto_if(!viable, alternative)
            }

            Instruction::OpenCapture(register) => {
                self.memory.registers[register as usize] = position as u32;
                Flow::Next
            }
            Instruction::StorePosition(register) => {
                self.memory.set(register, position as u32)?;
                Flow::Next
            }
            Instruction::ClearCaptures { start, end } => {
                self.spend((end - start).into());
                self.memory.clear_captures(start..end)?;
                Flow::Next
            }
            Instruction::RequireProgress(start) => {
                Flow::next_if(self.memory.get(start) != position as u32)
            }
            Instruction::ResetCounter(counter) => {
                self.memory.set(counter, 0)?;
                Flow::Next
            }
            Instruction::IncrementCounter(counter) => {
                self.memory.set(counter, self.memory.get(counter).saturating_add(1))?;
                Flow::Next
            }
            Instruction::JumpIfBelow { counter, bound, target } => {
                Flow::goto_if(self.memory.get(counter) < bound, target)
            }
            Instruction::JumpIfReached { counter, bound, target } => {
                Flow::goto_if(self.memory.get(counter) >= bound, target)
            }

            Instruction::EnterLook { otherwise } => {
                self.memory
                    .stack
                    .push(Frame::Look { address: otherwise, position: position as u32 })?;
                Flow::Next
            }
            Instruction::LeaveLook => {
                let (origin, frames) = self.memory.stack.leave_look();
                self.spend(frames);
                self.move_to(Some(origin))
            }
        })
    }

    /// Unwinds to the latest choice, or else to the next attempt, and returns its address.
    #[inline(always)]
    fn backtrack(&mut self) -> Result<Address, Step> {
        while self.fuel >= 0 {
            match self.memory.stack.pop() {
                None => return self.abandon_attempt(),
                Some(Frame::Choice { address, position } | Frame::Look { address, position }) => {
                    self.thread.position = position as usize;
                    return Ok(address);
                }
                Some(Frame::Retreat { address, follow, lowest, highest }) => {
                    if self.retreat(address, follow, lowest as usize, highest as usize)? {
                        return Ok(address);
                    }
                }
                Some(Frame::RestoreRegister { register, value }) => {
                    self.memory.registers[register as usize] = value
                }
                Some(Frame::RestoreCapture { capture, start, end }) => {
                    self.memory.write_capture(capture, start, end)
                }
            }
            self.fuel -= 1;
        }
        Ok(FAIL)
    }

    #[inline(always)]
    fn class(&self, class: ClassId) -> &'a Class {
        &self.program.classes[class as usize]
    }

    #[inline(always)]
    fn admits(&self, filter: FilterId, position: usize) -> bool {
        self.program.filters[usize::from(filter)].admits_at(self.input, position)
    }

    #[inline(always)]
    fn inside_character(&self, position: usize) -> bool {
        self.program.flags.either_unicode() && splits_pair(self.input, position)
    }

    #[inline(always)]
    fn push_choice(&mut self, address: Address, position: usize) -> Result<(), Step> {
        self.memory.stack.push(Frame::Choice { address, position: position as u32 })
    }

    #[inline(always)]
    fn move_if(&mut self, condition: bool, position: usize) -> Flow {
        self.move_to(condition.then_some(position))
    }

    #[inline(always)]
    fn move_to(&mut self, position: Option<usize>) -> Flow {
        let Some(position) = position else {
            return Flow::Backtrack;
        };
        self.thread.position = position;
        Flow::Next
    }

    #[inline(always)]
    fn spend(&mut self, work: usize) {
        self.fuel -= work as isize;
    }
}
