//! Fast elements, and those of typed arrays.

use caroni_runtime::optimized::abi;
use caroni_runtime::{ElementType, Elements, ElementsKind, HasTail, JsArray, Kind, Shape};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Lowering;
use super::values::Operand;
use crate::assembler::{Assembler, stored_type};
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

impl Lowering<'_, '_> {
    /// An address, and the offset from it, of the item that the second input picks from the first.
    pub(super) fn locate_item(&mut self, shift: u32, first_item: usize) -> (Value, usize) {
        const MAX_FOLDED_INDEX: i32 = 1 << 24;
        let base = self.input(0);
        if let Some(index @ 0..MAX_FOLDED_INDEX) = self.constant_input(1) {
            return (base, first_item + ((index as usize) << shift));
        }
        let index = self.input(1);
        let index = self.widen(index);
        let bytes = if shift == 0 { index } else { self.shift_left(index, shift) };
        (self.ins().iadd(base, bytes), first_item)
    }

    pub(super) fn load_element(&mut self) -> Value {
        let (base, offset) = self.locate_item(3, Elements::TAIL_OFFSET);
        self.load(I64, base, offset)
    }

    pub(super) fn store_element(&mut self) {
        let (store, value, (base, offset)) =
            (self.input(0), self.operand(2), self.locate_item(3, Elements::TAIL_OFFSET));
        self.store_slot(store, base, offset, value);
    }

    pub(super) fn put_element(&mut self) {
        let (object, index, value) = (self.operand(0), self.input(1), self.operand(2));
        let in_place = |lowering: &mut Self, rare| {
            let shape = lowering.shape_of(object.value);
            lowering.guard_suits(shape, value, rare);
            let store = lowering.first_store(object.value);
            let capacity = lowering.aux(store);
            let is_within = lowering.ins().icmp(IntCC::UnsignedLessThan, index, capacity);
            lowering.guard(is_within, rare);
            let wide = lowering.widen(index);
            let slot = lowering.indexed(store, wide);
            lowering.allow_filling(object, shape, slot, index, rare);
            lowering.store_slot(store, slot, Elements::TAIL_OFFSET, value);
            []
        };
        self.either_collecting(in_place, |lowering| {
            lowering.call_or_exit(abi::put_element, &[object.value, index, value.value]);
            []
        });
    }

    /// Goes on if fast elements of this shape can hold the value.
    fn guard_suits(&mut self, shape: Value, value: Operand, exit: Block) {
        if value.ty.is(Type::SMI) {
            return;
        }
        let (suits, kind) = (self.block(), self.load(I8, shape, Shape::ELEMENTS_KIND_OFFSET));
        for (least, ty) in
            [(ElementsKind::Packed, Type::NUMBER), (ElementsKind::PackedDouble, Type::SMI)]
        {
            let is_wide = self.compare(IntCC::UnsignedGreaterThanOrEqual, kind, least as i64);
            self.exit_if(is_wide, suits);
            self.guard_type(value, ty, exit);
        }
        self.ins().jump(suits, &[]);
        self.builder.switch_to_block(suits);
    }

    /// Lengthens an array that ends at `index`. A hole below the length shows that the kind allows
    /// for holes already, as that of any other object does.
    fn allow_filling(
        &mut self,
        object: Operand,
        shape: Value,
        slot: Value,
        index: Value,
        exit: Block,
    ) {
        let done = self.block();
        if !object.ty.is(Type::ARRAY) {
            let previous = self.load(I64, slot, Elements::TAIL_OFFSET);
            self.exit_if(previous, done);
            let kind = self.load(I8, shape, Shape::INSTANCE_KIND_OFFSET);
            self.guard_compare(IntCC::Equal, kind, Kind::JsArray as i64, done);
        }
        let length = self.load(I32, object.value, JsArray::LENGTH_OFFSET);
        let is_inside = self.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.exit_if(is_inside, done);
        let appends = self.ins().icmp(IntCC::Equal, index, length);
        self.guard(appends, exit);
        let longer = self.add(index, 1);
        self.store(longer, object.value, JsArray::LENGTH_OFFSET);
        self.ins().jump(done, &[]);
        self.builder.switch_to_block(done);
    }

    pub(super) fn new_array(&mut self) -> Value {
        let length = self.input(0);
        self.call_or_exit(abi::new_array, &[length])
    }

    pub(super) fn load_typed(&mut self, element: ElementType) -> Value {
        let (base, offset) = self.locate_item(element.shift(), 0);
        let stored = self.load(stored_type(element), base, offset);
        let float = match (element, stored_type(element)) {
            (_, I32) => return stored,
            (_, F64) => stored,
            (_, F32) => self.ins().fpromote(F64, stored),
            (ElementType::Int8 | ElementType::Int16, _) => return self.ins().sextend(I32, stored),
            _ => return self.ins().uextend(I32, stored),
        };
        // A NaN may have a payload, which would not box as a number.
        let unless_nan = |lowering: &mut Self, rare| {
            let is_number = lowering.ins().fcmp(FloatCC::Ordered, float, float);
            lowering.guard(is_number, rare);
            float
        };
        self.either(unless_nan, |lowering| lowering.ins().f64const(f64::NAN))
    }

    pub(super) fn store_typed(&mut self, element: ElementType) {
        let (number, (base, offset)) = (self.input(3), self.locate_item(element.shift(), 0));
        let stored = match stored_type(element) {
            I32 | F64 => number,
            F32 => self.ins().fdemote(F32, number),
            narrow => self.ins().ireduce(narrow, number),
        };
        self.store(stored, base, offset);
    }
}
