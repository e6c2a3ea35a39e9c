//! Fields, shapes, and the write barrier.

use caroni_runtime::optimized::{FieldPlace, abi};
use caroni_runtime::{JsArrayBuffer, JsTypedArray, Shape};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::smallvec;

use super::Lowering;
use super::values::Operand;
use crate::assembler::{Assembler, HIGH_HALF};
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

impl Lowering<'_, '_> {
    pub(super) fn load_field(&mut self, field: Field) -> Value {
        let object = self.input(0);
        match (field, field.place()) {
            (_, Some(FieldPlace::Slot(offset))) => self.load(I64, object, offset as usize),
            (_, Some(FieldPlace::Int32(offset))) => self.load(I32, object, offset as usize),
            (_, Some(FieldPlace::Storage)) => self.first_store(object),
            (Field::TypedLength { is_fixed }, _) => self.typed_length(object, is_fixed),
            (Field::TypedData { .. }, _) => {
                let buffer = self.load(I64, object, JsTypedArray::BUFFER_OFFSET);
                let (data, start) = (
                    self.load(I64, buffer, JsArrayBuffer::DATA_OFFSET),
                    self.load(I64, object, JsTypedArray::BYTE_OFFSET_OFFSET),
                );
                self.ins().iadd(data, start)
            }
            _ => {
                let shape = self.shape_of(object);
                self.load(I64, shape, Shape::PROTOTYPE_OFFSET)
            }
        }
    }

    /// An array that its buffer no longer covers has no elements.
    fn typed_length(&mut self, array: Value, is_fixed: bool) -> Value {
        let mut length = self.load(I64, array, JsTypedArray::LENGTH_OFFSET);
        if !is_fixed {
            let shifts = caroni_runtime::ElementType::ALL
                .iter()
                .rfold(0, |all, it| all << 2 | i64::from(it.shift()));
            let (shifts, element) = (
                self.integer(I64, shifts),
                self.load(I8, array, JsTypedArray::ELEMENT_TYPE_OFFSET),
            );
            let place = self.shift_left(element, 1);
            let shift = self.ins().ushr(shifts, place);
            let shift = self.and(shift, 3);
            let (bytes, start) = (
                self.ins().ishl(length, shift),
                self.load(I64, array, JsTypedArray::BYTE_OFFSET_OFFSET),
            );
            let (end, buffer) =
                (self.ins().iadd(start, bytes), self.load(I64, array, JsTypedArray::BUFFER_OFFSET));
            let (available, none) =
                (self.load(I64, buffer, JsArrayBuffer::BYTE_LENGTH_OFFSET), self.integer(I64, 0));
            let is_covered = self.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, available);
            length = self.ins().select(is_covered, length, none);
        }
        let most = self.integer(I64, i32::MAX.into());
        let length = self.ins().umin(length, most);
        self.ins().ireduce(I32, length)
    }

    pub(super) fn store_field(&mut self, field: Field) {
        let (object, value) = (self.input(0), self.operand(1));
        match field.place().expect("the field can be stored to") {
            FieldPlace::Slot(offset) => self.store_slot(object, object, offset as usize, value),
            FieldPlace::Int32(offset) => self.store(value.value, object, offset as usize),
            FieldPlace::Storage if self.current().is_fresh => {
                let offset = self.compress(value.value);
                let offset = self.ins().ireduce(I32, offset);
                self.store(offset, object, HIGH_HALF);
            }
            FieldPlace::Storage => _ = self.call_helper(abi::set_storage, &[object, value.value]),
        }
    }

    /// Stores to `base + offset`, which is a slot of `host`.
    pub(super) fn store_slot(
        &mut self,
        host: Value,
        base: Value,
        offset: usize,
        Operand { value, ty, .. }: Operand,
    ) {
        self.store(value, base, offset);
        if self.current().is_fresh || !ty.intersects(Type::POINTER) {
            return;
        }
        let (done, is_of_interest) = (self.block(), self.interests_barrier(value));
        self.guard(is_of_interest, done);
        let is_old = self.is_old(host);
        self.call_helper_if(is_old, done, abi::record_store, |it| {
            smallvec![host, it.add(base, offset as i64), value]
        });
    }

    /// The header may hold a hash, which stays. A fresh object has none.
    pub(super) fn transition(&mut self, from: u32, to: u32) {
        let object = self.input(0);
        if self.current().is_fresh {
            return self.store_integer(I32, to.into(), object, 0);
        }
        let (before, change) = (self.load(I32, object, 0), self.integer(I32, (from ^ to).into()));
        let after = self.ins().bxor(before, change);
        self.store(after, object, 0);
        let shape = self.integer(I64, self.shape_address(to));
        self.record_shape(shape);
    }

    /// The barrier for an object that has just taken this shape.
    pub(super) fn record_shape(&mut self, shape: Value) {
        let (is_marking, done) = (self.interests_barrier(shape), self.block());
        self.call_helper_if(is_marking, done, abi::record_shape, |_| smallvec![shape]);
    }

    /// An object that has the slot before this one has a property array.
    pub(super) fn reserve_property(&mut self, slot: u32) {
        let object = self.input(0);
        let has_room = |lowering: &mut Self, full| {
            if slot == 0 {
                lowering.leave(full);
            } else {
                let array = lowering.first_store(object);
                let capacity = lowering.aux(array);
                lowering.guard_compare(IntCC::UnsignedGreaterThan, capacity, slot.into(), full);
            }
            []
        };
        self.either_collecting(has_room, |lowering| {
            let slot = lowering.integer(I32, slot.into());
            lowering.call_collecting(abi::reserve_property, &[object, slot]);
            []
        });
    }
}
