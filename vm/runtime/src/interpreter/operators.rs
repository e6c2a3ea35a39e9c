//! The general path of the operators, which also records their hints.

use std::cmp::Ordering;

use caroni_bytecode::{Hint, Instruction, Opcode, Register, TypeName};

use super::instructions::Running;
use crate::*;

impl Raw<'_> {
    #[inline]
    pub(super) fn has_type(self, name: TypeName) -> bool {
        self.type_name()
            == match name {
                TypeName::Undefined => Name::Undefined,
                TypeName::Object => Name::Object,
                TypeName::Boolean => Name::Boolean,
                TypeName::Number => Name::Number,
                TypeName::String => Name::String,
                TypeName::Symbol => Name::Symbol,
                TypeName::BigInt => Name::BigInt,
                TypeName::Function => Name::Function,
            }
    }
}

#[inline(always)]
pub(super) fn hint_for<P: Place>(value: Handle<'_, P, Value>) -> u8 {
    match value.word() {
        word if word.is_smi() => 0,
        word if word.is_number() => Hint::DOUBLE.with(Hint::DOUBLE_OPERAND).0,
        _ if value.is::<JsString>() => Hint::STRING.0,
        word if word.is_pointer() => Hint::OTHER.with(Hint::HEAP).0,
        _ => Hint::OTHER.0,
    }
}

fn hint_for_result(value: Local<'_>) -> u8 {
    hint_for(value) & !Hint::DOUBLE_OPERAND.0
}

impl<'s> Running<'s> {
    pub(super) fn operator(self, cx: &mut Cx<'s>, instruction: Instruction) -> Result<Local<'s>> {
        use Instruction::*;
        let acc = self.acc;
        match instruction {
            Add { lhs, .. } => self.binary(cx, Binary::Add, self.get(lhs), acc),
            Subtract { lhs, .. } => self.binary(cx, Binary::Subtract, self.get(lhs), acc),
            Multiply { lhs, .. } => self.binary(cx, Binary::Multiply, self.get(lhs), acc),
            Divide { lhs, .. } => self.binary(cx, Binary::Divide, self.get(lhs), acc),
            Remainder { lhs, .. } => self.binary(cx, Binary::Remainder, self.get(lhs), acc),
            Exponentiate { lhs, .. } => self.binary(cx, Binary::Exponentiate, self.get(lhs), acc),
            BitAnd { lhs, .. } => self.binary(cx, Binary::BitAnd, self.get(lhs), acc),
            BitOr { lhs, .. } => self.binary(cx, Binary::BitOr, self.get(lhs), acc),
            BitXor { lhs, .. } => self.binary(cx, Binary::BitXor, self.get(lhs), acc),
            ShiftLeft { lhs, .. } => self.binary(cx, Binary::ShiftLeft, self.get(lhs), acc),
            ShiftRight { lhs, .. } => self.binary(cx, Binary::ShiftRight, self.get(lhs), acc),
            ShiftRightUnsigned { lhs, .. } => {
                self.binary(cx, Binary::ShiftRightUnsigned, self.get(lhs), acc)
            }
            AddSmi { rhs, .. } => self.binary(cx, Binary::Add, acc, cx.value(rhs)),
            SubtractSmi { rhs, .. } => self.binary(cx, Binary::Subtract, acc, cx.value(rhs)),
            MultiplySmi { rhs, .. } => self.binary(cx, Binary::Multiply, acc, cx.value(rhs)),
            BitAndSmi { rhs, .. } => self.binary(cx, Binary::BitAnd, acc, cx.value(rhs)),
            BitOrSmi { rhs, .. } => self.binary(cx, Binary::BitOr, acc, cx.value(rhs)),
            ShiftLeftSmi { rhs, .. } => self.binary(cx, Binary::ShiftLeft, acc, cx.value(rhs)),
            ShiftRightSmi { rhs, .. } => self.binary(cx, Binary::ShiftRight, acc, cx.value(rhs)),
            ShiftRightUnsignedSmi { rhs, .. } => {
                self.binary(cx, Binary::ShiftRightUnsigned, acc, cx.value(rhs))
            }
            Increment { .. } => self.unary(cx, Unary::Increment),
            Decrement { .. } => self.unary(cx, Unary::Decrement),
            Negate { .. } => self.unary(cx, Unary::Negate),
            BitNot { .. } => self.unary(cx, Unary::BitNot),
            ToNumber { .. } => cx.to_number(self.converted()).map(|number| cx.value(number)),
            ToNumeric { .. } => cx.to_numeric(self.converted()),
            ToString {} => cx.to_string(acc).map(Handle::upcast),
            ToPropertyKey {} if acc.is_number() => Ok(acc),
            ToPropertyKey {} => cx.to_property_key(acc).map(Handle::as_value),
            Typeof {} => Ok(cx.name(acc.type_name()).upcast()),
            TestTypeof { name } => Ok(cx.value(cx.raw(acc).has_type(name))),

            Equal { lhs, .. } => {
                cx.loose_equals(self.compared(lhs), acc).map(|equal| cx.value(equal))
            }
            StrictEqual { lhs, .. } => {
                cx.strict_equals(self.compared(lhs), acc).map(|equal| cx.value(equal))
            }
            Less { lhs, .. } => self.order(cx, lhs, Ordering::is_lt),
            LessOrEqual { lhs, .. } => self.order(cx, lhs, Ordering::is_le),
            Greater { lhs, .. } => self.order(cx, lhs, Ordering::is_gt),
            GreaterOrEqual { lhs, .. } => self.order(cx, lhs, Ordering::is_ge),
            InstanceOf { lhs, cache } => cx
                .instance_of_at(self.site(cache), self.get(lhs), acc)
                .map(|answer| cx.value(answer)),
            In { key } => {
                let key = self.get(key);
                let object = acc.cast::<JsObject>().ok_or_else(|| {
                    cx.type_error(format_args!(
                        "Cannot use 'in' operator to search for '{key}' in {acc}"
                    ))
                })?;
                let key = cx.to_property_key(key)?;
                let has = if key.is_private() {
                    cx.has_own_property(object, key)
                } else {
                    cx.has_property(object, key)
                };
                has.map(|has| cx.value(has))
            }
            other => unreachable!("every tier runs `{other}` itself"),
        }
    }

    pub(super) fn add_hint(self, seen: u8) {
        let start = self.code.first_instruction().wrapping_add(self.start as usize);
        // SAFETY: the instruction has a hint, which follows its opcode and any prefix.
        unsafe {
            let is_prefixed = start.read() <= Opcode::ExtraWide as u8;
            self.code.add_hint(start.add(1 + usize::from(is_prefixed)), Hint(seen));
        }
    }

    fn add_arithmetic_hint(self, seen: u8) {
        self.add_hint(if seen == 0 { Hint::SMI.0 } else { seen });
    }

    fn binary(
        self,
        cx: &mut Cx<'s>,
        operator: Binary,
        lhs: Local<'_>,
        rhs: Local<'_>,
    ) -> Result<Local<'s>> {
        cx.binary(operator, lhs, rhs).inspect(|&result| {
            self.add_arithmetic_hint(hint_for(lhs) | hint_for(rhs) | hint_for_result(result))
        })
    }

    fn unary(self, cx: &mut Cx<'s>, operator: Unary) -> Result<Local<'s>> {
        cx.unary(operator, self.acc).inspect(|&result| {
            self.add_arithmetic_hint(hint_for(self.acc) | hint_for_result(result))
        })
    }

    /// The operand of a conversion, once the hint covers it.
    fn converted(self) -> Local<'s> {
        self.add_hint(hint_for(self.acc));
        self.acc
    }

    /// The left operand of a comparison, once the hint covers both.
    fn compared(self, lhs: Register) -> Local<'s> {
        self.add_hint(hint_for(self.get(lhs)) | hint_for(self.acc));
        self.get(lhs)
    }

    fn order(
        self,
        cx: &mut Cx<'s>,
        lhs: Register,
        holds: fn(Ordering) -> bool,
    ) -> Result<Local<'s>> {
        cx.compare(self.compared(lhs), self.acc)
            .map(|ordering| cx.value(ordering.is_some_and(holds)))
    }
}
