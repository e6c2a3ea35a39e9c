//! The arithmetic and bitwise operators.

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Increment,
    Decrement,
    Negate,
    BitNot,
}

impl Binary {
    /// The result for two small integers, if it is one too.
    #[inline(always)]
    pub(crate) fn on_smis(self, lhs: i32, rhs: i32) -> Option<i32> {
        match self {
            Self::Add => lhs.checked_add(rhs),
            Self::Subtract => lhs.checked_sub(rhs),
            Self::Multiply => {
                lhs.checked_mul(rhs).filter(|&product| product != 0 || (lhs | rhs) >= 0)
            }
            Self::Divide => (rhs > 0 && lhs % rhs == 0).then(|| lhs / rhs),
            Self::Remainder => (lhs >= 0 && rhs > 0).then(|| lhs % rhs),
            Self::Exponentiate => lhs.checked_pow(rhs.try_into().ok()?),
            Self::BitAnd => Some(lhs & rhs),
            Self::BitOr => Some(lhs | rhs),
            Self::BitXor => Some(lhs ^ rhs),
            Self::ShiftLeft => Some(lhs.wrapping_shl(rhs as u32)),
            Self::ShiftRight => Some(lhs.wrapping_shr(rhs as u32)),
            Self::ShiftRightUnsigned => (lhs as u32).wrapping_shr(rhs as u32).try_into().ok(),
        }
    }

    #[inline(always)]
    pub(crate) fn on_numbers(self, lhs: f64, rhs: f64) -> Word {
        match self {
            Self::Add => Word::double(lhs + rhs),
            Self::Subtract => Word::double(lhs - rhs),
            Self::Multiply => Word::double(lhs * rhs),
            Self::Divide => Word::number(lhs / rhs),
            Self::Remainder => Word::number(lhs % rhs),
            Self::Exponentiate => Word::number(exponentiate(lhs, rhs)),
            Self::ShiftRightUnsigned => {
                Word::unsigned((to_int32(lhs) as u32).wrapping_shr(to_int32(rhs) as u32))
            }
            _ => Word::smi(self.on_smis(to_int32(lhs), to_int32(rhs)).unwrap_or_default()),
        }
    }
}

impl Unary {
    /// The same operation with a constant on the right.
    #[inline(always)]
    pub(crate) fn as_binary(self) -> (Binary, i32) {
        match self {
            Self::Increment => (Binary::Add, 1),
            Self::Decrement => (Binary::Subtract, 1),
            Self::Negate => (Binary::Multiply, -1),
            Self::BitNot => (Binary::BitXor, -1),
        }
    }
}

impl<'s> Cx<'s> {
    /// ApplyStringOrNumericBinaryOperator
    pub(crate) fn binary(
        &mut self,
        operator: Binary,
        lhs: Local<'_>,
        rhs: Local<'_>,
    ) -> Result<Local<'s>> {
        let (mut lhs, mut rhs) = (self.root(lhs), self.root(rhs));
        if operator == Binary::Add {
            lhs = self.to_primitive(lhs, PreferredType::Default)?;
            rhs = self.to_primitive(rhs, PreferredType::Default)?;
            if lhs.is::<JsString>() || rhs.is::<JsString>() {
                let (first, second) = (self.to_string(lhs)?, self.to_string(rhs)?);
                return self.concat(first, second).map(Handle::upcast);
            }
        }
        if !lhs.is_number() || !rhs.is_number() {
            (lhs, rhs) = (self.to_numeric(lhs)?, self.to_numeric(rhs)?);
        }
        if let Some(result) =
            lhs.as_smi().zip(rhs.as_smi()).and_then(|(lhs, rhs)| operator.on_smis(lhs, rhs))
        {
            return Ok(self.value(result));
        }
        match (lhs.as_number(), rhs.as_number()) {
            // SAFETY: the result is a number.
            (Some(lhs), Some(rhs)) => Ok(unsafe { self.root_word(operator.on_numbers(lhs, rhs)) }),
            (None, None) => {
                self.bigint_binary(operator, lhs.expect(), rhs.expect()).map(Handle::upcast)
            }
            _ => {
                Err(self.type_error("Cannot mix BigInt and other types, use explicit conversions"))
            }
        }
    }

    pub(crate) fn unary(&mut self, operator: Unary, operand: Local<'_>) -> Result<Local<'s>> {
        let (operator, constant) = operator.as_binary();
        let operand = self.to_numeric(operand)?;
        let constant = if operand.is_number() {
            self.value(constant)
        } else {
            self.new_bigint(&constant.into())?.upcast()
        };
        self.binary(operator, operand, constant)
    }
}
