//! Access to fast elements.

use caroni_bytecode::{CacheSlot, Register};
use caroni_runtime::{Elements, ElementsKind, HasTail, JsArray, KeyedFeedback, Kind, Shape, Word};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::typed_arrays::inlined_type;
use super::{Emitter, Operand};
use crate::assembler::Assembler;
use crate::shorthands::Shorthands;

impl Emitter<'_, '_> {
    /// The store, and an address whose `TAIL_OFFSET` is the element. A negative index is out of range.
    fn locate_element(
        &mut self,
        object: Value,
        index: Value,
        out_of_range: Block,
    ) -> (Value, Value) {
        let store = self.first_store(object);
        let capacity = self.aux(store);
        let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, capacity);
        self.guard(is_within, out_of_range);
        let index = self.widen(index);
        (store, self.indexed(store, index))
    }

    /// Checks that nothing but the object's own store has a say about an index that it lacks.
    fn check_absence_is_plain(&mut self, shape: Value, exit: Block) -> Value {
        let is_intact = self.load_absolute(I8, self.job.abi.prototypes_lack_elements);
        self.guard(is_intact, exit);
        let kind = self.load(I8, shape, Shape::INSTANCE_KIND_OFFSET);
        let is_ordinary = self.is_between(kind, Kind::PlainObject as u8, Kind::JsArguments as u8);
        self.guard(is_ordinary, exit);
        kind
    }

    pub(super) fn get_keyed(&mut self, object: Register, cache: CacheSlot) {
        let seen = self.site(cache).entry.keyed_feedback();
        if let Some(element_type) = inlined_type(seen) {
            return self.get_typed(object, element_type);
        }
        if !seen.intersects(KeyedFeedback::ELEMENT | KeyedFeedback::ABSENT) {
            return self.get_by_name(object, cache);
        }
        let receiver = self.get(object);
        self.with_slow_path(|emitter, slow| {
            let index = emitter.exact_integer(emitter.acc, slow);
            let object = emitter.pointer(receiver, slow);
            let shape = emitter.shape_of(object);
            emitter.check_elements_kind(shape, ElementsKind::PackedSmi, slow);
            let present = move |emitter: &mut Self, absent| {
                let (_, slot) = emitter.locate_element(object, index, absent);
                let element = emitter.load(I64, slot, Elements::TAIL_OFFSET);
                emitter.guard(element, absent);
                element
            };
            if !seen.contains(KeyedFeedback::ABSENT) {
                return present(emitter, slow);
            }
            emitter.either(present, move |emitter| {
                emitter.guard_compare(IntCC::SignedGreaterThanOrEqual, index, 0, slow);
                emitter.check_absence_is_plain(shape, slow);
                emitter.word(Word::UNDEFINED)
            })
        });
    }

    pub(super) fn set_keyed(&mut self, object: Register, key: Register, cache: CacheSlot) {
        let seen = self.site(cache).entry.keyed_feedback();
        if let Some(element_type) = inlined_type(seen) {
            return self.set_typed(object, key, element_type);
        }
        if !seen.contains(KeyedFeedback::ELEMENT) {
            return self.set_by_name(object, key, cache);
        }
        let (receiver, key) = (self.get(object), self.get(key));
        self.effect_with_slow_path(|emitter, slow| {
            let index = emitter.exact_integer(key, slow);
            let object = emitter.pointer(receiver, slow);
            let shape = emitter.shape_of(object);
            let (value, may_be_pointer) = emitter.check_value_suits(shape, seen, slow);
            let (store, slot) = emitter.locate_element(object, index, slow);
            let previous = emitter.load(I64, slot, Elements::TAIL_OFFSET);
            if seen.contains(KeyedFeedback::ABSENT) {
                emitter.allow_filling(previous, object, shape, index, slow);
            } else {
                emitter.guard(previous, slow);
            }
            if may_be_pointer {
                emitter.store_with_barrier(
                    store,
                    slot,
                    Elements::TAIL_OFFSET,
                    Operand::Tagged(value),
                );
            } else {
                emitter.store(value, slot, Elements::TAIL_OFFSET);
            }
        });
    }

    /// Checks that the elements kind can hold the accumulator. Gives that, boxed, and whether it may
    /// be a pointer.
    fn check_value_suits(
        &mut self,
        shape: Value,
        seen: KeyedFeedback,
        exit: Block,
    ) -> (Value, bool) {
        let (operand, value) = (self.acc, self.boxed(self.acc));
        if operand.is_integer() || !seen.contains(KeyedFeedback::NUMERIC_KIND) {
            let least =
                if operand.is_integer() { ElementsKind::PackedSmi } else { ElementsKind::Packed };
            self.check_elements_kind(shape, least, exit);
            return (value, operand.may_be_pointer());
        }
        if !seen.intersects(KeyedFeedback::DOUBLE_VALUE | KeyedFeedback::OTHER_VALUE) {
            self.smi(Operand::Tagged(value), exit);
            self.check_elements_kind(shape, ElementsKind::PackedSmi, exit);
            return (value, false);
        }
        let (narrow, suits) = (self.block(), self.block());
        let may_be_pointer = operand.may_be_pointer() && seen.contains(KeyedFeedback::OTHER_VALUE);
        if may_be_pointer {
            let numeric = self.block();
            self.check_elements_kind(shape, ElementsKind::Packed, numeric);
            self.builder.ins().jump(suits, &[]);
            self.builder.switch_to_block(numeric);
        }
        if !operand.is_float() {
            let is_number = self.is_number(value);
            self.guard(is_number, exit);
        }
        self.check_elements_kind(shape, ElementsKind::PackedDouble, narrow);
        self.builder.ins().jump(suits, &[]);
        self.defer(narrow, move |emitter| {
            emitter.smi(Operand::Tagged(value), exit);
            emitter.check_elements_kind(shape, ElementsKind::PackedSmi, exit);
            emitter.builder.ins().jump(suits, &[]);
        });
        self.builder.switch_to_block(suits);
        (value, may_be_pointer)
    }

    /// If the slot is a hole, checks that it can be filled, and lengthens an array that ends there.
    /// A hole below the length shows that the kind is holey already.
    fn allow_filling(
        &mut self,
        previous: Value,
        object: Value,
        shape: Value,
        index: Value,
        exit: Block,
    ) {
        let done = self.block();
        self.exit_if(previous, done);
        let kind = self.check_absence_is_plain(shape, exit);
        self.guard_compare(IntCC::Equal, kind, Kind::JsArray as i64, done);
        let length = self.load(I32, object, JsArray::LENGTH_OFFSET);
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.exit_if(is_inside, done);
        let appends = self.builder.ins().icmp(IntCC::Equal, index, length);
        self.guard(appends, exit);
        let longer = self.add(index, 1);
        self.store(longer, object, JsArray::LENGTH_OFFSET);
        self.builder.ins().jump(done, &[]);
        self.builder.switch_to_block(done);
    }
}
