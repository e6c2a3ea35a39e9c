//! The main loop, and the fast paths of the instructions.

use std::sync::atomic::Ordering::Relaxed;

use caroni_bytecode::{Hint, JUMP_SIZE, Opcode, OperandReader, Register, operands};

use super::machine::{Flow, Machine, Operands};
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
        let start = machine.pc;
        isolate.probes.ticks.interpreter_pc.store(start.cast_mut(), Relaxed);
        let mut flow = machine.step::<1>(start);
        if let Flow::Slow = flow {
            flow = machine.take_result(machine.execute(start));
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
    #[inline(never)]
    fn step_prefixed<const WIDTH: usize>(mut self, start: *const u8) -> (Self, Flow) {
        let flow = self.step::<WIDTH>(start);
        (self, flow)
    }

    #[inline(always)]
    fn prefixed<const WIDTH: usize>(&mut self, start: *const u8) -> Flow {
        let (machine, flow) = self.step_prefixed::<WIDTH>(start);
        *self = machine;
        flow
    }

    /// Reads the instruction that begins at `start`, and runs it if it has a fast path that applies.
    #[inline(always)]
    fn step<const WIDTH: usize>(&mut self, start: *const u8) -> Flow {
        // SAFETY: the generator wrote an opcode here.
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
            Wide {} => self.prefixed::<2>(start),
            ExtraWide {} => self.prefixed::<4>(start),

            LoadUndefined {} => self.load(Word::UNDEFINED),
            LoadNull {} => self.load(Word::NULL),
            LoadTrue {} => self.load(Word::TRUE),
            LoadFalse {} => self.load(Word::FALSE),
            LoadHole {} => self.load(Word::HOLE),
            LoadSmi { value } => self.load(smi(value)),
            LoadConstant { constant } => self.load(self.constant::<Value>(constant).word()),
            Load { source } => self.load(self.get(source).word()),
            Store { target } => self.store(target, self.accumulator),
            Move { source, target } => self.store(target, self.get(source).word()),

            PopContext {} => self.store(Register::CONTEXT, self.context(1).word()),
            LoadContextSlot { depth, index } => self.load(self.context(depth).slot(index as usize).word()),
            StoreContextSlot { hint, depth, index } => done(hint.has(Hint::PLAIN).then(|| self.context(depth).set_at(index as usize, self.acc()))),
            LoadGlobal | LoadGlobalForTypeof { cache, .. } => {
                self.load_or_slow(self.code.site(cache).and_then(|site| site.entry.table_value()).map(Handle::word))
            },
            StoreGlobal { cache, .. } => done(self.code.site(cache).and_then(|site| site.entry.set_table_value(self.acc()))),
            ThrowIfHole { .. } => if self.acc().is_hole() { Flow::Slow } else { Flow::Next },

            GetNamed { object, name, cache } => {
                self.load_or_slow(self.get(object).load_cached(self.code.site(cache), self.constant(name)).map(Handle::word))
            },
            SetNamed { object, name, cache } => done(self.get(object).store_cached(self.code.site(cache), self.constant(name), self.acc(), false)),
            DefineNamed { object, name, cache } => done(self.get(object).store_cached(self.code.site(cache), self.constant(name), self.acc(), true)),
            GetKeyed { object, cache } => self.load_or_slow(self.get(object).load_keyed_quickly(self.code.site(cache), self.acc()).map(Handle::word)),
            SetKeyed { object, key, cache } => done(self.get(object).store_keyed_quickly(self.code.site(cache), self.get(key), self.acc(), false)),
            DefineKeyed { object, key, cache } => done(self.get(object).store_keyed_quickly(self.code.site(cache), self.get(key), self.acc(), true)),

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
                word if word.is_smi() => Flow::Next,
                word => done(self.doubles(hint, word, word).map(drop)),
            },
            Not {} => self.load(Word::boolean(!self.is_truthy())),

            Equal | StrictEqual { lhs, .. } => self.compare(hint, lhs, i32::eq, f64::eq),
            Less { lhs, .. } => self.compare(hint, lhs, i32::lt, f64::lt),
            LessOrEqual { lhs, .. } => self.compare(hint, lhs, i32::le, f64::le),
            Greater { lhs, .. } => self.compare(hint, lhs, i32::gt, f64::gt),
            GreaterOrEqual { lhs, .. } => self.compare(hint, lhs, i32::ge, f64::ge),
            InstanceOf { lhs, cache } => self.load_or_slow(self.get(lhs).instance_of_cached(self.acc(), self.code.site(cache)).map(Word::boolean)),
            TestTypeof { name } => self.load(Word::boolean(self.acc().has_type(name))),
            TestUndefined {} => self.load(Word::boolean(self.acc().is_undefined())),
            TestNull {} => self.load(Word::boolean(self.acc().is_null())),
            TestNullish {} => self.load(Word::boolean(self.acc().is_nullish())),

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
            Construct { callee, new_target, arguments, cache } => self.construct(start, callee, new_target, arguments, self.code.site(cache)),
            Return {} => Flow::Return,
            Suspend { .. } => match self.take_result(self.execute(start)) {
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

    #[inline(always)]
    fn is_truthy(&self) -> bool {
        self.accumulator == Word::TRUE
            || (self.accumulator != Word::FALSE && self.acc().to_boolean())
    }

    /// The operands as doubles, if both are numbers.
    #[inline(always)]
    fn doubles(&self, hint: *const u8, lhs: Word, rhs: Word) -> Option<(f64, f64)> {
        let seen = if lhs.is_smi() && rhs.is_smi() {
            Hint::DOUBLE
        } else {
            Hint::DOUBLE.with(Hint::DOUBLE_OPERAND)
        };
        // SAFETY: the hint is an arithmetic instruction's first operand.
        lhs.as_number().zip(rhs.as_number()).inspect(|_| unsafe { self.code.add_hint(hint, seen) })
    }

    #[inline(always)]
    fn binary(&mut self, operator: Binary, hint: *const u8, lhs: Word, rhs: Word) -> Flow {
        if let Some(result) =
            lhs.as_smi().zip(rhs.as_smi()).and_then(|(lhs, rhs)| operator.on_smis(lhs, rhs))
        {
            // SAFETY: the hint is an arithmetic instruction's first operand.
            unsafe { self.code.add_hint(hint, Hint::SMI) };
            return self.load(Word::smi(result));
        }
        self.load_or_slow(
            self.doubles(hint, lhs, rhs).map(|(lhs, rhs)| operator.on_numbers(lhs, rhs)),
        )
    }

    #[inline(always)]
    fn unary(&mut self, operator: Unary, hint: *const u8) -> Flow {
        let (operator, constant) = operator.as_binary();
        self.binary(operator, hint, self.accumulator, Word::smi(constant))
    }

    #[inline(always)]
    fn compare(
        &mut self,
        hint: *const u8,
        lhs: Register,
        smis: fn(&i32, &i32) -> bool,
        doubles: fn(&f64, &f64) -> bool,
    ) -> Flow {
        let (lhs, rhs) = (self.get(lhs).word(), self.accumulator);
        if let Some((lhs, rhs)) = lhs.as_smi().zip(rhs.as_smi()) {
            return self.load(Word::boolean(smis(&lhs, &rhs)));
        }
        self.load_or_slow(
            self.doubles(hint, lhs, rhs).map(|(lhs, rhs)| Word::boolean(doubles(&lhs, &rhs))),
        )
    }
}

#[inline(always)]
fn done(fast_path: Option<()>) -> Flow {
    fast_path.map_or(Flow::Slow, |()| Flow::Next)
}
