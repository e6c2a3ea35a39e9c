//! Values as the compiler knows them, their boxing, and the registers and accumulator that hold them.

use caroni_bytecode::{ConstantIndex, Register};
use caroni_runtime::{ConstantView, Frame, Kind, Word};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Emitter;
use crate::assembler::Assembler;
use crate::shorthands::Shorthands;

#[derive(Clone, Copy)]
pub(super) enum Operand {
    /// Any value, boxed.
    Tagged(Value),
    /// A JavaScript object.
    Object(Value),
    /// Anything but a pointer.
    Constant(Word),
    Integer(Value),
    /// A double. If `is_often_integer`, boxing it makes a Smi where it can.
    Float {
        value: Value,
        is_often_integer: bool,
    },
    /// 0 or 1, in eight bits.
    Boolean(Value),
}

/// What a register is known to hold. Pointers are always read from the frame, where the collector
/// keeps them current.
#[derive(Clone, Copy)]
pub(super) enum Fact {
    Is(Operand),
    Smi,
    Object,
}

impl Operand {
    pub(super) const UNDEFINED: Self = Self::Constant(Word::UNDEFINED);

    pub(super) fn may_be_pointer(self) -> bool {
        matches!(self, Self::Tagged(_) | Self::Object(_))
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self, Self::Integer(_)) || self.as_smi().is_some()
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self, Self::Float { .. })
            || matches!(self, Self::Constant(word) if word.is_number() && !word.is_smi())
    }

    pub(super) fn as_smi(self) -> Option<i32> {
        if let Self::Constant(word) = self { word.as_smi() } else { None }
    }
}

impl Emitter<'_, '_> {
    pub(super) fn set_acc(&mut self, operand: Operand) {
        (self.acc, self.acc_register) = (operand, None);
    }

    /// The boxed contents of a register.
    pub(super) fn load_register(&mut self, register: Register) -> Value {
        match self.acc {
            Operand::Tagged(value) | Operand::Object(value)
                if self.acc_register == Some(register) =>
            {
                value
            }
            _ => self.load(I64, self.frame, Frame::offset_of(register)),
        }
    }

    pub(super) fn get(&mut self, register: Register) -> Operand {
        match self.facts.get(&register).copied() {
            Some(Fact::Is(known)) => known,
            Some(Fact::Smi) => {
                Operand::Integer(self.load(I32, self.frame, Frame::offset_of(register)))
            }
            None if register != Register::THIS || !self.this_is_object => {
                Operand::Tagged(self.load_register(register))
            }
            _ => Operand::Object(self.load_register(register)),
        }
    }

    pub(super) fn set(&mut self, register: Register, operand: Operand) {
        let boxed = self.boxed(operand);
        self.store(boxed, self.frame, Frame::offset_of(register));
        self.acc_register = self.acc_register.filter(|&alias| alias != register);
        self.learn(register, operand);
    }

    /// Notes that a register holds `operand`, from here to the next label.
    pub(super) fn learn(&mut self, register: Register, operand: Operand) {
        match operand {
            Operand::Tagged(_) | Operand::Boolean(_) => self.facts.remove(&register),
            Operand::Object(_) => self.facts.insert(register, Fact::Object),
            _ => self.facts.insert(register, Fact::Is(operand)),
        };
    }

    /// Lets go of unboxed copies before a call, which would only have to save them.
    pub(super) fn forget_copies(&mut self) {
        self.facts.retain(|_, fact| {
            if let Fact::Is(Operand::Integer(_)) = fact {
                *fact = Fact::Smi;
            }
            !matches!(fact, Fact::Is(Operand::Float { .. }))
        });
    }

    pub(super) fn constant(&mut self, index: ConstantIndex) -> Operand {
        match self.job.constants[index.0 as usize] {
            ConstantView::Immediate(word) => Operand::Constant(word),
            ConstantView::Slot(address) => Operand::Tagged(self.load_absolute(I64, address)),
            ref other => unreachable!("{other:?} is no value"),
        }
    }

    pub(super) fn boxed(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Tagged(value) | Operand::Object(value) => value,
            Operand::Constant(word) => self.word(word),
            Operand::Integer(value) => self.box_integer(value),
            Operand::Boolean(value) => self.box_boolean(value),
            Operand::Float { value, is_often_integer } => self.box_float(value, is_often_integer),
        }
    }

    /// The operand as a pointer. It must not be the hole.
    pub(super) fn pointer(&mut self, operand: Operand, exit: Block) -> Value {
        let value = self.boxed(operand);
        if !matches!(operand, Operand::Object(_)) {
            let tag = self.and(value, Word::NOT_POINTER);
            self.exit_if(tag, exit);
        }
        value
    }

    pub(super) fn object(&mut self, operand: Operand, exit: Block) -> Value {
        let value = self.pointer(operand, exit);
        if !matches!(operand, Operand::Object(_)) {
            let kind = self.kind_of(value);
            self.guard_compare(
                IntCC::UnsignedGreaterThanOrEqual,
                kind,
                Kind::PlainObject as i64,
                exit,
            );
        }
        value
    }

    /// The operand as a 32-bit integer, if it is a Smi.
    pub(super) fn smi(&mut self, operand: Operand, exit: Block) -> Value {
        if let Operand::Integer(value) = operand {
            return value;
        }
        if let Some(constant) = operand.as_smi() {
            return self.integer(I32, constant.into());
        }
        let value = self.boxed(operand);
        let is_smi = self.is_smi(value);
        self.guard(is_smi, exit);
        self.builder.ins().ireduce(I32, value)
    }

    fn unbox_double(&mut self, value: Value, exit: Block) -> Value {
        let is_number = self.is_number(value);
        self.guard(is_number, exit);
        self.double_in(value)
    }

    /// The operand as a double, if it is a number.
    pub(super) fn float(&mut self, operand: Operand, exit: Block) -> Value {
        match operand {
            Operand::Float { value, .. } => return value,
            Operand::Integer(value) => return self.builder.ins().fcvt_from_sint(F64, value),
            Operand::Constant(word) if let Some(number) = word.as_number() => {
                return self.builder.ins().f64const(number);
            }
            _ => {}
        }
        let (value, integer, join) = (self.boxed(operand), self.block(), self.join_block(F64));
        let is_smi = self.is_smi(value);
        self.exit_if(is_smi, integer);
        let double = self.unbox_double(value, exit);
        self.jump_with(join, double);
        self.defer(integer, move |emitter| {
            let integer = emitter.builder.ins().ireduce(I32, value);
            let converted = emitter.builder.ins().fcvt_from_sint(F64, integer);
            emitter.jump_with(join, converted);
        });
        self.enter_join(join)
    }

    /// A number as a 32-bit integer, by `convert` if it is a double.
    fn integer_by(
        &mut self,
        operand: Operand,
        exit: Block,
        convert: fn(&mut Self, Value, Block) -> Value,
    ) -> Value {
        if operand.is_integer() {
            return self.smi(operand, exit);
        }
        if operand.is_float() {
            let float = self.float(operand, exit);
            return convert(self, float, exit);
        }
        let (value, double, join) = (self.boxed(operand), self.cold_block(), self.join_block(I32));
        let integer = self.smi(Operand::Tagged(value), double);
        self.jump_with(join, integer);
        self.defer(double, move |emitter| {
            let float = emitter.unbox_double(value, exit);
            let converted = convert(emitter, float, exit);
            emitter.jump_with(join, converted);
        });
        self.enter_join(join)
    }

    /// The operand as a 32-bit integer, if it is a number that equals one.
    pub(super) fn exact_integer(&mut self, operand: Operand, exit: Block) -> Value {
        self.integer_by(operand, exit, |emitter, float, exit| {
            let integer = emitter.low_integer_bits(float);
            let back = emitter.builder.ins().fcvt_from_sint(F64, integer);
            let is_exact = emitter.builder.ins().fcmp(FloatCC::Equal, back, float);
            emitter.guard(is_exact, exit);
            integer
        })
    }

    /// ToInt32 of a number that is NaN or within the range of 64 bits.
    pub(super) fn truncated(&mut self, operand: Operand, exit: Block) -> Value {
        self.integer_by(operand, exit, |emitter, float, exit| {
            let wide = emitter.builder.ins().fcvt_to_sint_sat(I64, float);
            emitter.guard_compare(IntCC::NotEqual, wide, i64::MAX, exit);
            emitter.guard_compare(IntCC::NotEqual, wide, i64::MIN, exit);
            emitter.builder.ins().ireduce(I32, wide)
        })
    }
}
