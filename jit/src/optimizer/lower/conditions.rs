//! Checks, tests and comparisons.

use caroni_heap::Header;
use caroni_runtime::optimized::{Reason, abi};
use caroni_runtime::{
    JsFunction, JsTypedArray, Kind, Latin1String, OptimizedCode, Shape, ShapeFlags, Word,
};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Lowering;
use super::values::Operand;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

const _: () = assert!(JsTypedArray::TRACKS_LENGTH_OFFSET == JsTypedArray::ELEMENT_TYPE_OFFSET + 1);

impl Lowering<'_, '_> {
    pub(super) fn check(&mut self, condition: Condition, truth: bool, reason: Reason) {
        let (inputs, exit) = (self.operands(), self.exit(reason));
        self.guard_condition(condition, truth, &inputs, exit);
    }

    pub(super) fn test(&mut self, condition: Condition, truth: bool) -> Value {
        let inputs = self.operands();
        match self.evaluate(condition, &inputs) {
            Some((value, sense)) => {
                self.compare(if sense == truth { IntCC::NotEqual } else { IntCC::Equal }, value, 0)
            }
            None => self.passes(|lowering, failed| {
                lowering.guard_condition(condition, truth, &inputs, failed)
            }),
        }
    }

    /// Goes on if the condition has this truth.
    pub(super) fn guard_condition(
        &mut self,
        condition: Condition,
        truth: bool,
        inputs: &[Operand],
        exit: Block,
    ) {
        match (self.evaluate(condition, inputs), condition) {
            (Some((value, sense)), _) if sense == truth => self.guard(value, exit),
            (Some((value, _)), _) => self.exit_if(value, exit),
            (None, Condition::Type(ty)) => {
                _ = self.guard_type(inputs[0], if truth { ty } else { !ty }, exit)
            }
            (None, _) if truth => self.require(condition, inputs[0], exit),
            (None, _) => {
                let fails = self.block();
                self.require(condition, inputs[0], fails);
                self.ins().jump(exit, &[]);
                self.builder.switch_to_block(fails);
            }
        }
    }

    /// For a condition that takes no branch: a value, and the truth that it means if it is not 0.
    fn evaluate(&mut self, condition: Condition, inputs: &[Operand]) -> Option<(Value, bool)> {
        let input = |index: usize| inputs[index].value;
        let holds = match condition {
            Condition::Valid => {
                return Some((
                    self.load_absolute(I8, self.placement.code + OptimizedCode::IS_INVALID_OFFSET),
                    false,
                ));
            }
            Condition::Type(ty) => return self.test_type(inputs[0], ty),
            Condition::Identical => self.ins().icmp(IntCC::Equal, input(0), input(1)),
            Condition::Int(test) => self.ins().icmp(test, input(0), input(1)),
            Condition::Float(test) => self.ins().fcmp(test, input(0), input(1)),
            Condition::Runs => {
                let info = self.load(I64, input(0), JsFunction::SHARED_OFFSET);
                self.ins().icmp(IntCC::Equal, info, input(1))
            }
            Condition::Truthy => match inputs[0] {
                Operand { value, repr: Repr::Float64, .. } => self.is_truthy_float(value),
                Operand { value, repr: Repr::Int32 | Repr::Boolean, .. } => value,
                Operand { value, ty, .. } if ty.is(Type::ODDBALL) => {
                    self.is_word(value, Word::TRUE)
                }
                Operand { value, ty, .. } if ty.is(Type::SMI) => self.ins().ireduce(I32, value),
                _ => return None,
            },
            _ => return None,
        };
        Some((holds, true))
    }

    fn is_truthy_float(&mut self, float: Value) -> Value {
        let (magnitude, zero) = (self.ins().fabs(float), self.ins().f64const(0.0));
        self.ins().fcmp(FloatCC::GreaterThan, magnitude, zero)
    }

    /// Goes on if a condition on one boxed value holds.
    fn require(&mut self, condition: Condition, operand: Operand, exit: Block) {
        if condition == Condition::Truthy {
            return self.require_truthy(operand, exit);
        }
        self.guard_pointer(operand, exit);
        if let Condition::Shapes(shapes) = condition {
            return self.require_shapes(operand.value, shapes, exit);
        }
        let shape = self.shape_of(operand.value);
        let kind = |lowering: &mut Self| lowering.load(I8, shape, Shape::INSTANCE_KIND_OFFSET);
        let holds = match condition {
            Condition::Callable => self.has_flag(shape, ShapeFlags::CALLABLE),
            Condition::Constructor => self.has_flag(shape, ShapeFlags::CONSTRUCTOR),
            Condition::Elements(least) => return self.check_elements_kind(shape, least, exit),
            // No array has a shape that adds a property to `base` without being a variant of that.
            Condition::VariantOf(base) => {
                let parent = self.load(I64, shape, Shape::BACK_POINTER_OFFSET);
                self.compare(IntCC::Equal, parent, self.shape_address(base))
            }
            Condition::Ordinary => {
                let kind = kind(self);
                self.is_kind_within(kind, (Kind::PlainObject, Kind::JsArguments))
            }
            Condition::TypedArray(element) => {
                let kind = kind(self);
                self.guard_compare(IntCC::Equal, kind, Kind::JsTypedArray as i64, exit);
                let (of, offset) = element.map_or((I8, JsTypedArray::TRACKS_LENGTH_OFFSET), |_| {
                    (I16, JsTypedArray::ELEMENT_TYPE_OFFSET)
                });
                let traits = self.load(of, operand.value, offset);
                self.compare(IntCC::Equal, traits, element.map_or(0, |element| element as i64))
            }
            _ => {
                let kind = kind(self);
                self.compare(IntCC::Equal, kind, Kind::JsProxy as i64)
            }
        };
        self.guard(holds, exit);
    }

    pub(super) fn shape_address(&self, id: u32) -> i64 {
        (self.abi().heap_base + id as usize * size_of::<Word>()) as i64
    }

    fn require_shapes(&mut self, object: Value, shapes: ShapeSet, exit: Block) {
        let (low, matched) = (self.load(I32, object, 0), self.block());
        let id = self.and(low, Header::SHAPE_ID_MASK.into());
        for shape in shapes.iter() {
            let is_it = self.compare(IntCC::Equal, id, shape.into());
            self.exit_if(is_it, matched);
        }
        self.ins().jump(exit, &[]);
        self.builder.switch_to_block(matched);
    }

    fn require_truthy(&mut self, Operand { value, ty, .. }: Operand, falsy: Block) {
        let (truthy, immediate) = (self.block(), self.block());
        if ty.contains(Type::BOOLEAN) {
            let is_true = self.is_word(value, Word::TRUE);
            self.exit_if(is_true, truthy);
        }
        self.guard_compare(IntCC::UnsignedGreaterThan, value, Word::UNDEFINED.bits() as i64, falsy);
        if ty.intersects(Type::NUMBER) {
            let is_number = self.is_number(value);
            self.exit_if(is_number, immediate);
        }
        if ty.intersects(Type::STRING | Type::BIGINT) {
            // The header has the length of a string, and the number of a BigInt's digits.
            let kind = self.kind_of(value);
            for (test, bound) in
                [(IntCC::UnsignedGreaterThan, Kind::BigInt), (IntCC::Equal, Kind::Symbol)]
            {
                let is_truthy = self.compare(test, kind, bound as i64);
                self.exit_if(is_truthy, truthy);
            }
            let length = self.aux(value);
            self.guard(length, falsy);
        }
        self.ins().jump(truthy, &[]);

        self.builder.switch_to_block(immediate);
        let (is_smi, double) = (self.is_smi(value), self.cold_block());
        self.guard(is_smi, double);
        let integer = self.ins().ireduce(I32, value);
        self.ins().brif(integer, truthy, &[], falsy, &[]);
        self.in_cold_block(double, |lowering| {
            let float = lowering.double_in(value);
            let is_truthy = lowering.is_truthy_float(float);
            lowering.guard(is_truthy, falsy);
            lowering.ins().jump(truthy, &[]);
        });
        self.builder.switch_to_block(truthy);
    }

    pub(super) fn equality(&mut self, is_strict: bool) -> Value {
        let sides = [self.operand(0), self.operand(1)];
        let values = sides.map(|side| side.value);
        let decide = |lowering: &mut Self, rare| {
            let join = lowering.join_block(I8);
            match is_strict {
                true => lowering.decide_strictly(sides, join, rare),
                false => lowering.decide_loosely(sides, join, rare),
            }
            [lowering.enter_join(join)]
        };
        let [is_equal] = self.either_collecting(decide, |lowering| {
            let answer = match is_strict {
                true => lowering.call_collecting(abi::strict_equal, &values),
                false => lowering.call_or_exit(abi::loose_equal, &values),
            };
            [lowering.is_word(answer, Word::TRUE)]
        });
        is_equal
    }

    /// Ends the block with `value` for `join`.
    fn answer(&mut self, join: Block, truth: bool) {
        let value = self.integer(I8, truth.into());
        self.jump_with(join, value);
    }

    fn decide_strictly(&mut self, [left, right]: [Operand; 2], join: Block, rare: Block) {
        let (differ, same, is_same) =
            (self.block(), self.block(), self.ins().icmp(IntCC::Equal, left.value, right.value));
        self.exit_if(is_same, same);
        if left.ty.intersects(Type::NUMBER) && right.ty.intersects(Type::NUMBER) {
            for side in [left, right] {
                self.guard_type(side, !Type::DOUBLE, rare);
            }
        }
        // Strings of different lengths differ, as do BigInts, and so do two that are interned.
        let by_contents = Type::STRING | Type::BIGINT;
        let sides = [left, right].map(|side| self.guard_type(side, by_contents, differ));
        let [first, second] = sides.map(|side| self.aux(side.value));
        let is_as_long = self.ins().icmp(IntCC::Equal, first, second);
        self.guard(is_as_long, differ);
        self.guard_type(sides[0], Type::STRING, rare);
        // A rope has a pointer there, whose lowest bit is clear.
        let [first, second] =
            sides.map(|side| self.load(I32, side.value, Latin1String::HASH_FIELD_OFFSET));
        let both = self.ins().band(first, second);
        let are_interned = self.and(both, caroni_runtime::INTERNED.into());
        self.guard(are_interned, rare);
        self.ins().jump(differ, &[]);

        self.builder.switch_to_block(same);
        self.guard_type(left, !Type::DOUBLE, rare);
        self.answer(join, true);
        self.builder.switch_to_block(differ);
        self.answer(join, false);
    }

    fn decide_loosely(&mut self, sides: [Operand; 2], join: Block, rare: Block) {
        let is_same =
            |lowering: &mut Self| lowering.ins().icmp(IntCC::Equal, sides[0].value, sides[1].value);
        for ty in [Type::OBJECT, Type::SMI] {
            let other = self.block();
            sides.into_iter().for_each(|side| _ = self.guard_type(side, ty, other));
            let is_same = is_same(self);
            self.jump_with(join, is_same);
            self.builder.switch_to_block(other);
        }
        let [left, right] = sides.map(|side| self.is_nullish(side.value));
        let (either, both) = (self.ins().bor(left, right), self.ins().band(left, right));
        self.guard(either, rare);
        self.jump_with(join, both);
    }

    /// The shape of a primitive or a proxy has no prototype, and only the proxy must be asked.
    pub(super) fn inherits(&mut self) -> Value {
        let (value, prototype, exit) =
            (self.operand(0), self.input(1), self.exit(Reason::NeedsRuntime));
        self.passes(|lowering, failed| {
            let (step, end, found) = (lowering.join_block(I64), lowering.block(), lowering.block());
            lowering.guard_pointer(value, failed);
            lowering.jump_with(step, value.value);
            let link = lowering.enter_join(step);
            let shape = lowering.shape_of(link);
            let next = lowering.load(I64, shape, Shape::PROTOTYPE_OFFSET);
            let is_found = lowering.ins().icmp(IntCC::Equal, next, prototype);
            lowering.exit_if(is_found, found);
            lowering.guard(next, end);
            lowering.jump_with(step, next);
            lowering.builder.switch_to_block(end);
            let kind = lowering.load(I8, shape, Shape::INSTANCE_KIND_OFFSET);
            lowering.guard_compare(IntCC::NotEqual, kind, Kind::JsProxy as i64, exit);
            lowering.ins().jump(failed, &[]);
            lowering.builder.switch_to_block(found);
        })
    }
}
