//! Comparisons, type tests and truth.

use caroni_bytecode::{CacheSlot, Hint, JumpOffset, Register, TypeName};
use caroni_runtime::{Access, JsFunction, Kind, Shape, ShapeFlags, Word, abi};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::arithmetic::{Input, Source, has_met_only_numbers};
use super::{Emitter, Operand};
use crate::assembler::Assembler;
use crate::shorthands::Shorthands;

impl Emitter<'_, '_> {
    fn compare_numbers(
        &mut self,
        hint: Hint,
        inputs: [Input; 2],
        integers: IntCC,
        floats: FloatCC,
        exit: Block,
    ) -> Value {
        if hint.has(Hint::DOUBLE) && !inputs.iter().all(|input| input.operand.is_integer())
            || inputs.iter().any(|input| input.operand.is_float())
        {
            let [lhs, rhs] = inputs.map(|input| self.float(input.operand, exit));
            self.builder.ins().fcmp(floats, lhs, rhs)
        } else {
            let [lhs, rhs] = inputs.map(|input| self.smi_input(input, exit));
            self.builder.ins().icmp(integers, lhs, rhs)
        }
    }

    pub(super) fn order(&mut self, hint: Hint, lhs: Register, integers: IntCC, floats: FloatCC) {
        let inputs =
            self.inputs([Source::Register(lhs), Source::Accumulator], has_met_only_numbers(hint));
        if !has_met_only_numbers(hint) {
            return self.test_with_slow_path(|emitter, slow| {
                emitter.compare_numbers(hint, inputs, integers, floats, slow)
            });
        }
        let exit = self.bailout();
        let holds = self.compare_numbers(hint, inputs, integers, floats, exit);
        self.set_acc(Operand::Boolean(holds));
    }

    pub(super) fn equality(&mut self, hint: Hint, lhs: Register, is_strict: bool) {
        if has_met_only_numbers(hint) {
            return self.order(hint, lhs, IntCC::Equal, FloatCC::Equal);
        }
        let lhs = self.get(lhs);
        self.test_with_slow_path(|emitter, slow| {
            let (lhs, rhs, join) =
                (emitter.boxed(lhs), emitter.boxed(emitter.acc), emitter.join_block(I8));
            let is_identical = emitter.builder.ins().icmp(IntCC::Equal, lhs, rhs);
            let decided = emitter.block();
            if is_strict {
                emitter.decide_strictly(lhs, rhs, decided, slow);
            } else {
                emitter.decide_loosely(lhs, rhs, decided, join, slow);
            }
            emitter.builder.ins().jump(decided, &[]);
            emitter.builder.switch_to_block(decided);
            emitter.jump_with(join, is_identical);
            emitter.enter_join(join)
        });
    }

    /// Goes on, or to `decided`, if the two are strictly equal just when they are identical.
    fn decide_strictly(&mut self, lhs: Value, rhs: Value, decided: Block, slow: Block) {
        let (other, strings) = (self.block(), self.block());
        self.pointer(Operand::Tagged(lhs), other);
        let kind = self.kind_of(lhs);
        let is_by_identity = self.compare(IntCC::UnsignedGreaterThan, kind, Kind::BigInt as i64);
        self.builder.ins().brif(is_by_identity, decided, &[], strings, &[]);

        // Strings of different lengths differ, and so do two BigInts, or one of each.
        self.builder.switch_to_block(strings);
        let is_identical = self.builder.ins().icmp(IntCC::Equal, lhs, rhs);
        self.exit_if(is_identical, decided);
        self.pointer(Operand::Tagged(rhs), decided);
        let lengths = [lhs, rhs].map(|value| self.aux(value));
        let differ = self.builder.ins().icmp(IntCC::NotEqual, lengths[0], lengths[1]);
        self.builder.ins().brif(differ, decided, &[], slow, &[]);

        self.builder.switch_to_block(other);
        for value in [lhs, rhs] {
            let shifted = self.add(value, -(Word::DOUBLE_OFFSET as i64));
            let doubles = Word::NUMBER_TAG - Word::DOUBLE_OFFSET;
            self.guard_compare(IntCC::UnsignedGreaterThanOrEqual, shifted, doubles as i64, slow);
        }
    }

    /// As `decide_strictly`, but goes to `join` with the answer if either is nullish.
    fn decide_loosely(&mut self, lhs: Value, rhs: Value, decided: Block, join: Block, slow: Block) {
        let other = self.block();
        self.object(Operand::Tagged(lhs), other);
        self.object(Operand::Tagged(rhs), other);
        self.builder.ins().jump(decided, &[]);

        self.builder.switch_to_block(other);
        let [left, right] = [lhs, rhs].map(|value| self.is_nullish(value));
        let (either, both) =
            (self.builder.ins().bor(left, right), self.builder.ins().band(left, right));
        self.join_if(either, join, both);
        self.smi(Operand::Tagged(lhs), slow);
        self.smi(Operand::Tagged(rhs), slow);
    }

    /// Leaves for `truthy` or `falsy`, by ToBoolean of a boxed value.
    fn branch_on_truth(&mut self, value: Value, truthy: Block, falsy: Block) {
        let (small, other, rare) = (self.block(), self.block(), self.cold_block());
        self.guard_compare(IntCC::UnsignedGreaterThan, value, Word::UNDEFINED.bits() as i64, small);
        let is_number = self.is_number(value);
        self.exit_if(is_number, other);
        let kind = self.kind_of(value);
        let is_object = self.compare(IntCC::UnsignedGreaterThan, kind, Kind::BigInt as i64);
        self.builder.ins().brif(is_object, truthy, &[], rare, &[]);

        self.builder.switch_to_block(other);
        self.smi(Operand::Tagged(value), rare);
        let integer = self.builder.ins().ireduce(I32, value);
        self.builder.ins().brif(integer, truthy, &[], falsy, &[]);

        self.builder.switch_to_block(small);
        let is_true = self.is_word(value, Word::TRUE);
        self.builder.ins().brif(is_true, truthy, &[], falsy, &[]);

        self.defer(rare, move |emitter| {
            let result = emitter.call_runtime(abi::to_boolean as *const (), &[value]);
            let is_true = emitter.is_word(result, Word::TRUE);
            let is_false = emitter.block();
            emitter.guard(is_true, is_false);
            emitter.builder.ins().jump(truthy, &[]);
            emitter.builder.switch_to_block(is_false);
            emitter.builder.ins().jump(falsy, &[]);
        });
    }

    /// ToBoolean of the accumulator: a value that is 0 if it is false.
    pub(super) fn truth(&mut self) -> Value {
        if let Operand::Boolean(value) | Operand::Integer(value) = self.acc {
            return value;
        }
        self.passes(|emitter, falsy| {
            let (value, truthy) = (emitter.boxed(emitter.acc), emitter.block());
            emitter.branch_on_truth(value, truthy, falsy);
            emitter.builder.switch_to_block(truthy);
        })
    }

    pub(super) fn jump_if_truth(&mut self, expected: bool, offset: JumpOffset) {
        if let Operand::Boolean(value) | Operand::Integer(value) = self.acc {
            return self.jump_if(value, expected, offset);
        }
        let (value, taken, next) = (self.boxed(self.acc), self.block(), self.block());
        if expected {
            self.branch_on_truth(value, taken, next)
        } else {
            self.branch_on_truth(value, next, taken)
        }
        self.builder.switch_to_block(taken);
        self.jump_to(self.target(offset));
        self.builder.switch_to_block(next);
        self.is_reachable = true;
    }

    pub(super) fn test_typeof(&mut self, name: TypeName) {
        let value = self.boxed(self.acc);
        let holds = match name {
            TypeName::Undefined => self.is_word(value, Word::UNDEFINED),
            TypeName::Number => self.is_number(value),
            TypeName::Boolean => {
                let folded = self.and(value, !1);
                self.is_word(folded, Word::FALSE)
            }
            _ => self.passes(|emitter, failed| emitter.check_heap_type(value, name, failed)),
        };
        self.set_acc(Operand::Boolean(holds));
    }

    fn check_heap_type(&mut self, value: Value, name: TypeName, failed: Block) {
        let passed = self.block();
        if name == TypeName::Object {
            let is_null = self.is_word(value, Word::NULL);
            self.exit_if(is_null, passed);
        }
        self.pointer(Operand::Tagged(value), failed);
        let shape = self.shape_of(value);
        let kind = self.load(I8, shape, Shape::INSTANCE_KIND_OFFSET);
        let (condition, bound) = match name {
            TypeName::String => (IntCC::UnsignedLessThan, Kind::Symbol),
            TypeName::Symbol => (IntCC::Equal, Kind::Symbol),
            TypeName::BigInt => (IntCC::Equal, Kind::BigInt),
            _ => (IntCC::UnsignedGreaterThanOrEqual, Kind::PlainObject),
        };
        self.guard_compare(condition, kind, bound as i64, failed);
        if let TypeName::Object | TypeName::Function = name {
            let is_callable = self.has_flag(shape, ShapeFlags::CALLABLE);
            if name == TypeName::Function {
                self.guard(is_callable, failed)
            } else {
                self.exit_if(is_callable, failed)
            }
        }
        self.builder.ins().jump(passed, &[]);
        self.builder.switch_to_block(passed);
    }

    pub(super) fn instance_of(&mut self, lhs: Register, cache: CacheSlot) {
        let entry = self.site(cache).entry;
        if entry.handler.access() != Access::OrdinaryInstanceOf {
            return self.always_slow();
        }
        let lhs = self.get(lhs);
        self.test_with_slow_path(|emitter, slow| {
            let function = emitter.pointer(emitter.acc, slow);
            let shape_id = emitter.shape_id(function);
            let entry = emitter.check_entry(&entry, shape_id, slow);
            emitter.check_validity(entry, slow);
            let prototype = emitter.function_prototype(function, slow);
            emitter.passes(|emitter, failed| emitter.find_prototype(lhs, prototype, failed, slow))
        });
    }

    /// The `prototype` property of a function, if it has been made and is an object.
    pub(super) fn function_prototype(&mut self, function: Value, exit: Block) -> Value {
        let (held, direct, join) = (
            self.load(I64, function, JsFunction::PROTOTYPE_OR_SHAPE_OFFSET),
            self.block(),
            self.join_block(I64),
        );
        self.guard(held, exit);
        self.pointer(Operand::Tagged(held), exit);
        let is_shape = self.has_kind_shape(held, Kind::Shape);
        self.guard(is_shape, direct);
        let prototype = self.load(I64, held, Shape::PROTOTYPE_OFFSET);
        self.jump_with(join, prototype);
        self.builder.switch_to_block(direct);
        self.object(Operand::Tagged(held), exit);
        self.jump_with(join, held);
        self.enter_join(join)
    }

    /// Goes on if `prototype` is in the value's chain. The shape of a primitive or a proxy has no
    /// prototype, and only the proxy must be asked.
    fn find_prototype(&mut self, value: Operand, prototype: Value, failed: Block, slow: Block) {
        let (start, step, end) = (self.pointer(value, failed), self.join_block(I64), self.block());
        self.jump_with(step, start);
        let link = self.enter_join(step);
        let shape = self.shape_of(link);
        let next = self.load(I64, shape, Shape::PROTOTYPE_OFFSET);
        self.guard(next, end);
        let differs = self.builder.ins().icmp(IntCC::NotEqual, next, prototype);
        self.join_if(differs, step, next);
        self.defer(end, move |emitter| {
            let kind = emitter.load(I8, shape, Shape::INSTANCE_KIND_OFFSET);
            let is_proxy = emitter.compare(IntCC::Equal, kind, Kind::JsProxy as i64);
            emitter.builder.ins().brif(is_proxy, slow, &[], failed, &[]);
        });
    }
}
