//! Shorthands for common instructions and short sequences.

use caroni_syntax::{Name, Span};

use super::Generator;
use super::assembler::{Is, Label};
use super::folding::as_smi;
use super::frame::Shared;
use crate::Instruction::{self, *};
use crate::{
    Constant, ConstantIndex, ErrorKind, Intrinsic, Position, Register, RegisterList, Text,
};

pub(super) const NO_ARGUMENTS: RegisterList = RegisterList { first: Register(0), count: 0 };

/// A value that is at hand, to be put in a list of registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    Accumulator,
    In(Register),
    String(Name),
    Literal(&'static str),
    Smi(i32),
    Boolean(bool),
    Undefined,
}

pub(super) fn single(first: Register) -> RegisterList {
    RegisterList { first, count: 1 }
}

pub(super) fn text_of(string: &str) -> Text {
    string.encode_utf16().collect()
}

impl Generator<'_> {
    pub(super) fn emit(&mut self, instruction: Instruction) {
        self.frame.code.emit(instruction);
    }

    /// Sets the source position of the instructions that follow.
    pub(super) fn at(&mut self, offset: u32) {
        self.frame.code.position = Position { offset, subject: 0..0 };
    }

    /// Emits one instruction at a position of its own, which allocation traces then show.
    pub(super) fn emit_at(&mut self, offset: u32, instruction: Instruction) {
        let around = std::mem::take(&mut self.frame.code.position);
        self.at(offset);
        self.emit(instruction);
        self.frame.code.position = around;
    }

    /// The same as [`at`](Self::at), with the text that an error message of the next one should quote.
    pub(super) fn at_subject(&mut self, offset: u32, subject: Span) {
        self.frame.code.position = Position { offset, subject: subject.into() };
    }

    /// Runs `body` and frees the registers that it allocated.
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.frame.top;
        let result = body(self);
        self.frame.top = top;
        self.frame.code.free_registers_from(top);
        result
    }

    pub(super) fn register(&mut self) -> Register {
        self.frame.registers(1).first
    }

    pub(super) fn load(&mut self, source: Register) {
        self.emit(Load { source });
    }

    pub(super) fn store(&mut self, target: Register) {
        self.emit(Store { target });
    }

    /// Copies the accumulator to a new register.
    pub(super) fn spill(&mut self) -> Register {
        let target = self.register();
        self.store(target);
        target
    }

    pub(super) fn load_value(&mut self, value: Value) {
        let instruction = match value {
            Value::Accumulator => return,
            Value::In(source) => Load { source },
            Value::String(name) => LoadConstant { constant: self.string(name) },
            Value::Literal(text) => LoadConstant { constant: self.literal(text) },
            Value::Smi(value) => LoadSmi { value },
            Value::Boolean(true) => LoadTrue {},
            Value::Boolean(false) => LoadFalse {},
            Value::Undefined => LoadUndefined {},
        };
        self.emit(instruction);
    }

    pub(super) fn set(&mut self, target: Register, value: Value) {
        if let Value::In(source) = value {
            self.emit(Move { source, target });
        } else {
            self.load_value(value);
            self.store(target);
        }
    }

    /// A new register that holds `value`.
    pub(super) fn register_with(&mut self, value: Value) -> Register {
        let target = self.register();
        self.set(target, value);
        target
    }

    /// A register that holds `value`: a new one unless it is in one already.
    pub(super) fn hold(&mut self, value: Value) -> Register {
        if let Value::In(register) = value { register } else { self.register_with(value) }
    }

    pub(super) fn load_number(&mut self, number: f64) {
        let instruction = match as_smi(number) {
            Some(value) => LoadSmi { value },
            None => LoadConstant {
                constant: self
                    .frame
                    .shared_constant(Shared::Number(number.to_bits()), || Constant::Number(number)),
            },
        };
        self.emit(instruction);
    }

    pub(super) fn text(&self, name: Name) -> Text {
        self.names.text(name).into()
    }

    pub(super) fn string(&mut self, name: Name) -> ConstantIndex {
        self.frame.shared_constant(Shared::String(name), || {
            Constant::String(self.names.text(name).into())
        })
    }

    fn literal(&mut self, text: &'static str) -> ConstantIndex {
        self.frame.shared_constant(Shared::Literal(text), || Constant::String(text_of(text)))
    }

    pub(super) fn label(&mut self) -> Label {
        self.frame.code.label()
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.frame.code.bind(label);
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.frame.code.jump(label);
    }

    pub(super) fn jump_if(&mut self, test: Is, label: Label) {
        self.frame.code.jump_when(test, true, label);
    }

    pub(super) fn jump_unless(&mut self, test: Is, label: Label) {
        self.frame.code.jump_when(test, false, label);
    }

    /// Emits `body` to run only if the accumulator passes `test`.
    pub(super) fn when(&mut self, test: Is, body: impl FnOnce(&mut Self)) {
        let done = self.label();
        self.jump_unless(test, done);
        body(self);
        self.bind(done);
    }

    pub(super) fn unless(&mut self, test: Is, body: impl FnOnce(&mut Self)) {
        let done = self.label();
        self.jump_if(test, done);
        body(self);
        self.bind(done);
    }

    pub(super) fn either(
        &mut self,
        test: Is,
        passed: impl FnOnce(&mut Self),
        failed: impl FnOnce(&mut Self),
    ) {
        let done = self.label();
        self.when(test, |g| {
            passed(g);
            g.jump(done);
        });
        failed(self);
        self.bind(done);
    }

    pub(super) fn throw_error(&mut self, kind: ErrorKind, message: &str) {
        let message = self.frame.constant(Constant::String(text_of(message)));
        self.emit(ThrowError { kind, message });
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, values: &[Value]) {
        self.scoped(|g| {
            let arguments = g.list_of(values);
            g.emit(CallIntrinsic { intrinsic, arguments });
        });
    }

    /// Puts values in consecutive registers, using those that they are in where it can.
    fn list_of(&mut self, values: &[Value]) -> RegisterList {
        let count = values.len() as u32;
        let (mut first, mut in_place) = (self.frame.top, 0);
        if let Some(&Value::In(start)) = values.first() {
            let is_next = |&(&value, index): &(&Value, u32)| value == Value::In(start.plus(index));
            let run = values.iter().zip(0..).take_while(is_next).count() as u32;
            if run == count || start.plus(run) == self.frame.top {
                (first, in_place) = (start, run);
            }
        }
        self.frame.registers(count - in_place);
        // The accumulator goes first, because loading the others overwrites it.
        for from_accumulator in [true, false] {
            for (&value, index) in values.iter().zip(0..).skip(in_place as usize) {
                if (value == Value::Accumulator) == from_accumulator {
                    self.set(first.plus(index), value);
                }
            }
        }
        RegisterList { first, count }
    }

    pub(super) fn get_named(&mut self, object: Register, name: Name) {
        let (name, cache) = (self.string(name), self.frame.cache());
        self.emit(GetNamed { object, name, cache });
    }

    /// Gets a property that a protocol of the language names.
    pub(super) fn get_literal(&mut self, object: Register, name: &'static str) {
        let (name, cache) = (self.literal(name), self.frame.cache());
        self.emit(GetNamed { object, name, cache });
    }

    pub(super) fn get_keyed(&mut self, object: Register) {
        let cache = self.frame.cache();
        self.emit(GetKeyed { object, cache });
    }

    pub(super) fn define_keyed(&mut self, object: Register, key: Register) {
        let cache = self.frame.cache();
        self.emit(DefineKeyed { object, key, cache });
    }

    pub(super) fn call_method(
        &mut self,
        callee: Register,
        receiver: Register,
        arguments: RegisterList,
    ) {
        let cache = self.frame.cache();
        self.emit(CallMethod { callee, receiver, arguments, cache });
    }

    /// Calls the function in the accumulator.
    pub(super) fn call_on(&mut self, receiver: Register, arguments: RegisterList) {
        self.scoped(|g| {
            let callee = g.spill();
            g.call_method(callee, receiver, arguments);
        });
    }

    /// Whether a property of this name is an element, which the named instructions do not handle.
    pub(super) fn is_array_index(&self, name: Name) -> bool {
        let digit = |unit: u16| char::from_u32(unit.into())?.to_digit(10);
        match self.names.text(name) {
            [] | [0x30, _, ..] => false,
            text => text
                .iter()
                .try_fold(0u32, |index, &unit| index.checked_mul(10)?.checked_add(digit(unit)?))
                .is_some_and(|index| index != u32::MAX),
        }
    }
}
