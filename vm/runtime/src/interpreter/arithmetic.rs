//! The fast paths of operators. A `hint` is the address of the instruction's first operand.

use caroni_bytecode::{Hint, Register};

use super::machine::{Flow, Machine};
use super::operators::hint_for;
use crate::*;

impl Machine<'_> {
    #[inline(always)]
    fn add_hint(&self, hint: *const u8, seen: Hint) {
        // SAFETY: see the module.
        unsafe { self.code.add_hint(hint, seen) }
    }

    #[inline(always)]
    pub(super) fn is_truthy(&self) -> bool {
        match self.accumulator {
            Word::TRUE => true,
            word if word.bits() <= Word::UNDEFINED.bits() => false,
            word if let Some(integer) = word.as_smi() => integer != 0,
            _ => self.acc().is::<JsObject>() || to_boolean(self.acc()),
        }
    }

    /// The operands as doubles, if both are numbers.
    #[inline(always)]
    pub(super) fn doubles(&self, hint: *const u8, lhs: Word, rhs: Word) -> Option<(f64, f64)> {
        let doubles = (lhs.as_number()?, rhs.as_number()?);
        let are_smis = lhs.is_smi() && rhs.is_smi();
        self.add_hint(
            hint,
            if are_smis { Hint::DOUBLE } else { Hint::DOUBLE.with(Hint::DOUBLE_OPERAND) },
        );
        Some(doubles)
    }

    #[inline(always)]
    pub(super) fn binary(
        &mut self,
        operator: Binary,
        hint: *const u8,
        lhs: Word,
        rhs: Word,
    ) -> Flow {
        if let Some((lhs, rhs)) = Word::as_smis(lhs, rhs)
            && let Some(result) = operator.on_smis(lhs, rhs)
        {
            self.add_hint(hint, Hint::SMI);
            return self.load(Word::smi(result));
        }
        let Some((lhs, rhs)) = self.doubles(hint, lhs, rhs) else { return Flow::Slow };
        self.load(match operator {
            Binary::Add | Binary::Subtract | Binary::Multiply => operator.on_numbers(lhs, rhs),
            _ => on_numbers(operator, lhs, rhs),
        })
    }

    #[inline(always)]
    pub(super) fn unary(&mut self, operator: Unary, hint: *const u8) -> Flow {
        let (operator, constant) = operator.as_binary();
        self.binary(operator, hint, self.accumulator, Word::smi(constant))
    }

    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        hint: *const u8,
        lhs: Register,
        smis: impl Fn(&i32, &i32) -> bool,
        doubles: impl Fn(&f64, &f64) -> bool,
    ) -> Flow {
        let (lhs, rhs) = (self.get(lhs).word(), self.accumulator);
        if let Some((lhs, rhs)) = Word::as_smis(lhs, rhs) {
            return self.decide(smis(&lhs, &rhs));
        }
        let Some((lhs, rhs)) = self.doubles(hint, lhs, rhs) else { return Flow::Slow };
        self.decide(doubles(&lhs, &rhs))
    }

    #[inline(always)]
    pub(super) fn equal<const IS_STRICT: bool>(&mut self, hint: *const u8, lhs: Register) -> Flow {
        let (lhs, rhs) = (self.get(lhs), self.accumulator);
        if let Some((lhs, rhs)) = Word::as_smis(lhs.word(), rhs) {
            return self.decide(lhs == rhs);
        }
        // SAFETY: see the module; the accumulator is current.
        match unsafe { try_equal::<IS_STRICT>(lhs, rhs, self.code.word(), hint) } {
            Some(is_equal) => self.decide(is_equal),
            None => Flow::Slow,
        }
    }
}

// What follows is out of line, so that the main loop's state stays in registers.

#[inline(never)]
fn to_boolean(value: Raw<'_>) -> bool {
    value.to_boolean()
}

#[inline(never)]
fn on_numbers(operator: Binary, lhs: f64, rhs: f64) -> Word {
    operator.on_numbers(lhs, rhs)
}

/// Equality, unless that takes a conversion or flattening a string.
///
/// # Safety
/// `rhs` is a current value, and `hint` is one of `code`.
#[inline(never)]
unsafe fn try_equal<const IS_STRICT: bool>(
    lhs: Raw<'_>,
    rhs: Word,
    code: Word,
    hint: *const u8,
) -> Option<bool> {
    // SAFETY: the caller's contract.
    let rhs = unsafe { Raw::from_word(lhs.isolate, rhs) };
    let seen = Hint(hint_for(lhs) | hint_for(rhs));
    // SAFETY: the caller's contract.
    unsafe { Raw::<Code>::from_word(lhs.isolate, code).add_hint(hint, seen) };
    if IS_STRICT
        || lhs.is::<JsObject>() && rhs.is::<JsObject>()
        || lhs.is::<JsString>() && rhs.is::<JsString>()
        || lhs.is_number() && rhs.is_number()
    {
        lhs.try_strict_equals(rhs)
    } else {
        (lhs.is_nullish() || rhs.is_nullish()).then(|| lhs.is_nullish() && rhs.is_nullish())
    }
}
