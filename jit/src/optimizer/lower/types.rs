//! Telling the type of a boxed value, with no more tests than what is known of it leaves open.

use caroni_runtime::{Kind, Word};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Lowering;
use super::values::Operand;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

/// The types that one test of the word tells from all others, the wider ones first.
const TESTABLE: [Type; 8] = [
    Type::NUMBER,
    Type::SMI,
    Type::DOUBLE,
    Type::NULLISH,
    Type::UNDEFINED,
    Type::NULL,
    Type::BOOLEAN,
    Type::HOLE,
];

/// The fewest ranges that have the kinds of `wanted`, and none of those of `unwanted`.
fn ranges_of_kinds(wanted: Type, unwanted: Type) -> Vec<(Kind, Kind)> {
    let runs = Kind::ALL.split(|&kind| Type::of_kind(kind).is(unwanted - Type::INTERNAL));
    let useful =
        runs.filter(|run| run.iter().any(|&kind| Type::of_kind(kind).is(wanted - Type::INTERNAL)));
    useful.map(|run| (run[0], run[run.len() - 1])).collect()
}

impl Lowering<'_, '_> {
    /// For one of [`TESTABLE`].
    fn has_type(&mut self, value: Value, ty: Type) -> Value {
        match ty {
            Type::NUMBER => self.is_number(value),
            Type::SMI => self.is_smi(value),
            Type::DOUBLE => self.is_double(value),
            Type::NULLISH => self.is_nullish(value),
            Type::UNDEFINED => self.is_word(value, Word::UNDEFINED),
            Type::NULL => self.is_word(value, Word::NULL),
            Type::HOLE => self.is_word(value, Word::HOLE),
            _ => {
                let folded = self.and(value, !1);
                self.is_word(folded, Word::FALSE)
            }
        }
    }

    /// A value, and whether it is not 0 or is 0 just when the operand is of `ty`, if one test does that.
    pub(super) fn test_type(
        &mut self,
        Operand { value, ty: known, .. }: Operand,
        ty: Type,
    ) -> Option<(Value, bool)> {
        let (wanted, unwanted) = (known & ty, known - ty);
        // The narrowest test is the cheapest.
        let exactly = |part: Type| TESTABLE.into_iter().rfind(|&it| it & known == part);
        if let Some(test) = exactly(wanted).filter(|_| known != Type::NUMBER || wanted == Type::SMI)
        {
            return Some((self.has_type(value, test), true));
        }
        exactly(unwanted).map(|test| (self.has_type(value, test), false))
    }

    pub(super) fn guard_pointer(&mut self, Operand { value, ty, .. }: Operand, exit: Block) {
        if !ty.is(Type::POINTER | Type::HOLE) {
            let tag = self.and(value, Word::NOT_POINTER);
            self.exit_if(tag, exit);
        }
        if ty.contains(Type::HOLE) {
            self.guard(value, exit);
        }
    }

    /// Goes on if the operand is of `ty`, and gives it as that.
    pub(super) fn guard_type(&mut self, operand: Operand, ty: Type, exit: Block) -> Operand {
        let (wanted, unwanted) = (operand.ty & ty, operand.ty - ty);
        if wanted.is_empty() {
            self.leave(exit);
        } else if !unwanted.is_empty() {
            match self.test_type(operand, ty) {
                Some((test, true)) => self.guard(test, exit),
                Some((test, false)) => self.exit_if(test, exit),
                None => self.guard_type_in_steps(operand, wanted, exit),
            }
        }
        Operand { ty: wanted, ..operand }
    }

    fn guard_type_in_steps(&mut self, mut operand: Operand, wanted: Type, exit: Block) {
        let passed = self.block();
        for test in TESTABLE {
            if test.intersects(operand.ty) && (test & operand.ty).is(wanted) {
                let holds = self.has_type(operand.value, test);
                self.exit_if(holds, passed);
                operand.ty -= test;
            }
        }
        if wanted.intersects(Type::POINTER) {
            self.guard_pointer(operand, exit);
            if (operand.ty - wanted).intersects(Type::HEAP_VALUE) {
                let kind = self.kind_of(operand.value);
                for range in ranges_of_kinds(wanted, operand.ty - wanted) {
                    let is_within = self.is_kind_within(kind, range);
                    self.exit_if(is_within, passed);
                }
                self.ins().jump(exit, &[]);
            } else {
                self.ins().jump(passed, &[]);
            }
        } else {
            self.ins().jump(exit, &[]);
        }
        self.builder.switch_to_block(passed);
    }

    pub(super) fn is_kind_within(&mut self, kind: Value, (first, last): (Kind, Kind)) -> Value {
        match (first, last) {
            _ if first == last => self.compare(IntCC::Equal, kind, first as i64),
            _ if Some(&last) == Kind::ALL.last() => {
                self.compare(IntCC::UnsignedGreaterThanOrEqual, kind, first as i64)
            }
            _ if Some(&first) == Kind::ALL.first() => {
                self.compare(IntCC::UnsignedLessThanOrEqual, kind, last as i64)
            }
            _ => self.is_between(kind, first as u8, last as u8),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_that_cannot_occur_widen_a_range() {
        let last = *Kind::ALL.last().unwrap();
        assert_eq!(
            ranges_of_kinds(Type::OBJECT, Type::VALUE - Type::OBJECT),
            [(Kind::Shape, last)]
        );
        assert_eq!(
            ranges_of_kinds(Type::ARRAY, Type::VALUE - Type::ARRAY),
            [(Kind::JsArray, Kind::JsArray)]
        );
        assert_eq!(
            ranges_of_kinds(Type::SYMBOL | Type::OBJECT, Type::STRING),
            [(Kind::Symbol, last)]
        );
        assert_eq!(ranges_of_kinds(Type::SYMBOL | Type::OBJECT, Type::BIGINT).len(), 2);
    }
}
