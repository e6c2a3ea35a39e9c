//! The main loop, which sends each instruction to its fast path.

use caroni_bytecode::{Hint, JUMP_SIZE, Opcode, OperandReader, Register, operands};

use super::bytecode::Operands;
use super::machine::{Flow, Machine, done};
use crate::*;

/// Interprets a frame from `offset` until it returns or throws.
///
/// # Safety
/// The frame is started and the top one, and its registers suit that offset.
pub(crate) unsafe fn run(
    isolate: &Isolate,
    entry_frame: Frame,
    offset: u32,
    accumulator: Word,
) -> Word {
    // SAFETY: the caller's contract.
    let mut machine = unsafe { Machine::new(isolate, entry_frame, offset, accumulator) };
    loop {
        machine.note_start();
        let mut flow = machine.step::<1>();
        if let Flow::Slow = flow {
            flow = machine.take_result(machine.execute());
        }
        match flow {
            Flow::Next | Flow::Slow => {}
            Flow::Return if machine.frame == entry_frame => return machine.accumulator,
            // SAFETY: the function has just returned.
            Flow::Return => machine.pop_frame(unsafe {
                super::result_of(isolate, machine.frame, machine.accumulator)
            }),
            Flow::Throw if machine.catch() => {}
            Flow::Throw | Flow::Unwind => loop {
                if machine.frame == entry_frame {
                    return Word::EXCEPTION;
                }
                machine.pop_frame(Word::UNDEFINED);
                if machine.catch() {
                    break;
                }
            },
        }
    }
}

impl Machine<'_> {
    /// By value, so that the main loop's state stays in registers.
    #[cold]
    #[inline(never)]
    fn step_extra_wide(mut self) -> (Self, Flow) {
        let flow = self.step::<4>();
        (self, flow)
    }

    /// Reads an instruction, and runs it if it has a fast path that applies.
    #[inline(always)]
    fn step<const WIDTH: usize>(&mut self) -> Flow {
        // SAFETY: an instruction starts here, and its opcode is trusted.
        let opcode: Opcode = unsafe { std::mem::transmute(Operands::<1>(&mut self.pc).byte()) };
        let hint = self.pc;

        macro_rules! dispatch {
            ($($($name:ident)|+ { $($fields:tt)* } => $flow:expr,)*) => {
                dispatch!(@each $([$($name)+] { $($fields)* } $flow;)*)
            };
            (@each $([$($name:ident)+] $fields:tt $flow:expr;)*) => {
                match opcode {
                    $($(Opcode::$name => {
                        let operands::$name $fields = operands::$name::read(&mut Operands::<WIDTH>(&mut self.pc));
                        $flow
                    })+)*
                }
            };
        }
        let smi = |value: i32| Word::smi(value);

        dispatch! {
            // No prefix follows another.
            Wide {} => if WIDTH == 1 { self.step::<2>() } else { Flow::Slow },
            ExtraWide {} => if WIDTH == 1 {
                let flow;
                (*self, flow) = self.step_extra_wide();
                flow
            } else {
                Flow::Slow
            },

            LoadUndefined {} => self.load(Word::UNDEFINED),
            LoadNull {} => self.load(Word::NULL),
            LoadTrue {} => self.load(Word::TRUE),
            LoadFalse {} => self.load(Word::FALSE),
            LoadHole {} => self.load(Word::HOLE),
            LoadSmi { value } => self.load(smi(value)),
            LoadConstant { constant } => self.load(self.constant::<Value>(constant).word()),
            Load { source } => self.set_acc(self.get(source).word()),
            Store { target } => self.store(target, self.accumulator),
            Move { source, target } => self.store(target, self.get(source).word()),

            PopContext {} => self.store(Register::CONTEXT, self.context(1).word()),
            LoadContextSlot { depth, index } => self.load(self.context(depth).slot(index as usize).word()),
            StoreContextSlot { hint, depth, index } => done(hint.has(Hint::PLAIN).then(|| self.context(depth).set_at(index as usize, self.acc()))),
            LoadGlobal | LoadGlobalForTypeof { cache, .. } => self.load_global(cache),
            StoreGlobal { cache, .. } => done(self.site(cache).and_then(|site| site.entry.set_table_value(self.acc()))),
            ThrowIfHole { .. } => if self.acc().is_hole() { Flow::Slow } else { Flow::Next },

            GetNamed { object, name, cache } => self.get_named(object, name, cache),
            SetNamed { object, name, cache } => self.set_named::<false>(object, name, cache),
            DefineNamed { object, name, cache } => self.set_named::<true>(object, name, cache),
            GetKeyed { object, cache } => self.get_keyed(object, cache),
            SetKeyed { object, key, cache } => self.set_keyed::<false>(object, key, cache),
            DefineKeyed { object, key, cache } => self.set_keyed::<true>(object, key, cache),

            Add { lhs, .. } => self.binary(Binary::Add, hint, self.get(lhs).word(), self.accumulator),
            Subtract { lhs, .. } => self.binary(Binary::Subtract, hint, self.get(lhs).word(), self.accumulator),
            Multiply { lhs, .. } => self.binary(Binary::Multiply, hint, self.get(lhs).word(), self.accumulator),
            Divide { lhs, .. } => self.binary(Binary::Divide, hint, self.get(lhs).word(), self.accumulator),
            Remainder { lhs, .. } => self.binary(Binary::Remainder, hint, self.get(lhs).word(), self.accumulator),
            BitAnd { lhs, .. } => self.binary(Binary::BitAnd, hint, self.get(lhs).word(), self.accumulator),
            BitOr { lhs, .. } => self.binary(Binary::BitOr, hint, self.get(lhs).word(), self.accumulator),
            BitXor { lhs, .. } => self.binary(Binary::BitXor, hint, self.get(lhs).word(), self.accumulator),
            ShiftLeft { lhs, .. } => self.binary(Binary::ShiftLeft, hint, self.get(lhs).word(), self.accumulator),
            ShiftRight { lhs, .. } => self.binary(Binary::ShiftRight, hint, self.get(lhs).word(), self.accumulator),
            ShiftRightUnsigned { lhs, .. } => self.binary(Binary::ShiftRightUnsigned, hint, self.get(lhs).word(), self.accumulator),
            AddSmi { rhs, .. } => self.binary(Binary::Add, hint, self.accumulator, smi(rhs)),
            SubtractSmi { rhs, .. } => self.binary(Binary::Subtract, hint, self.accumulator, smi(rhs)),
            MultiplySmi { rhs, .. } => self.binary(Binary::Multiply, hint, self.accumulator, smi(rhs)),
            BitAndSmi { rhs, .. } => self.binary(Binary::BitAnd, hint, self.accumulator, smi(rhs)),
            BitOrSmi { rhs, .. } => self.binary(Binary::BitOr, hint, self.accumulator, smi(rhs)),
            ShiftLeftSmi { rhs, .. } => self.binary(Binary::ShiftLeft, hint, self.accumulator, smi(rhs)),
            ShiftRightSmi { rhs, .. } => self.binary(Binary::ShiftRight, hint, self.accumulator, smi(rhs)),
            ShiftRightUnsignedSmi { rhs, .. } => self.binary(Binary::ShiftRightUnsigned, hint, self.accumulator, smi(rhs)),
            Increment { .. } => self.unary(Unary::Increment, hint),
            Decrement { .. } => self.unary(Unary::Decrement, hint),
            Negate { .. } => self.unary(Unary::Negate, hint),
            BitNot { .. } => self.unary(Unary::BitNot, hint),
            ToNumber | ToNumeric { .. } => match self.accumulator {
                word if word.is_smi() => self.load(word),
                word => done(self.doubles(hint, word, word).map(drop)),
            },
            Not {} => self.decide(!self.is_truthy()),

            Equal { lhs, .. } => self.equal::<false>(hint, lhs),
            StrictEqual { lhs, .. } => self.equal::<true>(hint, lhs),
            Less { lhs, .. } => self.compare(hint, lhs, i32::lt, f64::lt),
            LessOrEqual { lhs, .. } => self.compare(hint, lhs, i32::le, f64::le),
            Greater { lhs, .. } => self.compare(hint, lhs, i32::gt, f64::gt),
            GreaterOrEqual { lhs, .. } => self.compare(hint, lhs, i32::ge, f64::ge),
            InstanceOf { lhs, cache } => self.instance_of(lhs, cache),
            TestTypeof { name } => self.decide(self.acc().has_type(name)),
            TestUndefined {} => self.decide(self.acc().is_undefined()),
            TestNull {} => self.decide(self.acc().is_null()),
            TestNullish {} => self.decide(self.acc().is_nullish()),

            Jump { target } => self.jump_if(true, target),
            Loop { target } => self.loop_to(target),
            JumpIfTrue { target } => self.jump_if(self.is_truthy(), target),
            JumpIfFalse { target } => self.jump_if(!self.is_truthy(), target),
            JumpIfUndefined { target } => self.jump_if(self.acc().is_undefined(), target),
            JumpIfNotUndefined { target } => self.jump_if(!self.acc().is_undefined(), target),
            JumpIfNull { target } => self.jump_if(self.acc().is_null(), target),
            JumpIfNotNull { target } => self.jump_if(!self.acc().is_null(), target),
            JumpIfNullish { target } => self.jump_if(self.acc().is_nullish(), target),
            JumpIfNotNullish { target } => self.jump_if(!self.acc().is_nullish(), target),
            JumpIfHole { target } => self.jump_if(self.acc().is_hole(), target),
            JumpIfNotHole { target } => self.jump_if(!self.acc().is_hole(), target),
            JumpIfObject { target } => self.jump_if(self.acc().is::<JsObject>(), target),
            Switch { first, count } => {
                let integer = self.acc().as_number().map(|number| (number, number as i32)).filter(|&(number, integer)| number == integer.into());
                let case = integer.map_or(count, |(_, integer)| (integer.wrapping_sub(first) as u32).min(count));
                self.pc = self.pc.wrapping_add(case as usize * JUMP_SIZE);
                Flow::Next
            },

            CallMethod { callee, receiver, arguments, cache } => self.call(callee, self.get(receiver).word(), arguments, cache),
            Call { callee, arguments, cache } => self.call(callee, Word::UNDEFINED, arguments, cache),
            Construct { callee, new_target, arguments, cache } => self.construct(callee, new_target, arguments, self.site(cache)),
            Return {} => Flow::Return,
            Suspend { .. } => match self.take_result(self.execute()) {
                Flow::Next => Flow::Return,
                flow => flow,
            },
            CoerceThis {} => if self.get(Register::THIS).is::<JsObject>() { Flow::Next } else { Flow::Slow },
            RequireNewTarget {} => if self.get(Register::NEW_TARGET).is_undefined() { Flow::Slow } else { Flow::Next },
            Debugger {} => Flow::Next,

            PushContext | CloneContext | LoadCellSlot | StoreCellSlot | Delete | Exponentiate | ToString
            | ToPropertyKey | Typeof | In | CallIntrinsic | Throw | Rethrow | ThrowError | CreateClosure | CreateObject
            | CreateArray | CreateArrayFromConstant | AppendElement | CreateRegExp | CreateArguments | CreateRest
            | GetTemplateObject | GetIterator | IteratorStep | ForInNext { .. } => Flow::Slow,
        }
    }

    #[inline(always)]
    fn store(&self, register: Register, value: Word) -> Flow {
        self.set(register, value);
        Flow::Next
    }
}
