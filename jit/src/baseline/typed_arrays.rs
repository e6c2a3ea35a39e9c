//! Access to the elements of typed arrays.

use caroni_bytecode::Register;
use caroni_runtime::{ElementType, JsArrayBuffer, JsTypedArray, KeyedFeedback, Kind};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, Operand};
use crate::assembler::{Assembler, stored_type};
use crate::shorthands::Shorthands;

/// The type of element at a site that has met that one and no other, if it is worth inlining.
pub(super) fn inlined_type(seen: KeyedFeedback) -> Option<ElementType> {
    use ElementType::*;
    let sorts = seen & (KeyedFeedback::TYPED | KeyedFeedback::ELEMENT);
    [Int8, Uint8, Int16, Uint16, Int32, Uint32, Float32, Float64]
        .into_iter()
        .find(|&of| sorts == KeyedFeedback::typed(of))
}

impl Emitter<'_, '_> {
    /// The address of an element of an array of fixed length that lies within its buffer.
    fn locate_typed(
        &mut self,
        receiver: Operand,
        key: Operand,
        element_type: ElementType,
        exit: Block,
    ) -> Value {
        let index = self.exact_integer(key, exit);
        let array = self.pointer(receiver, exit);
        let kind = self.kind_of(array);
        self.guard_compare(IntCC::Equal, kind, Kind::JsTypedArray as i64, exit);
        let actual_type = self.load(I8, array, JsTypedArray::ELEMENT_TYPE_OFFSET);
        self.guard_compare(IntCC::Equal, actual_type, element_type as i64, exit);
        let (index, length) = (
            self.builder.ins().sextend(I64, index),
            self.load(I64, array, JsTypedArray::LENGTH_OFFSET),
        );
        let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.guard(is_within, exit);

        let (buffer, start) = (
            self.load(I64, array, JsTypedArray::BUFFER_OFFSET),
            self.load(I64, array, JsTypedArray::BYTE_OFFSET_OFFSET),
        );
        let [end, offset] = [length, index].map(|count| {
            let bytes = self.shift_left(count, element_type.shift());
            self.builder.ins().iadd(start, bytes)
        });
        let available = self.load(I64, buffer, JsArrayBuffer::BYTE_LENGTH_OFFSET);
        let is_backed = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, available);
        self.guard(is_backed, exit);
        let data = self.load(I64, buffer, JsArrayBuffer::DATA_OFFSET);
        self.builder.ins().iadd(data, offset)
    }

    pub(super) fn get_typed(&mut self, object: Register, element_type: ElementType) {
        use ElementType::*;
        let receiver = self.get(object);
        self.with_slow_path(|emitter, slow| {
            let address = emitter.locate_typed(receiver, emitter.acc, element_type, slow);
            let stored = emitter.load(stored_type(element_type), address, 0);
            let element = match element_type {
                Int8 | Int16 => Operand::Integer(emitter.builder.ins().sextend(I32, stored)),
                Uint8 | Uint16 => Operand::Integer(emitter.builder.ins().uextend(I32, stored)),
                Int32 => Operand::Integer(stored),
                Uint32 => {
                    let wide = emitter.widen(stored);
                    Operand::Float {
                        value: emitter.builder.ins().fcvt_from_sint(F64, wide),
                        is_often_integer: true,
                    }
                }
                _ => {
                    let value = if element_type == Float32 {
                        emitter.builder.ins().fpromote(F64, stored)
                    } else {
                        stored
                    };
                    // A NaN may have a payload, which would not box as a number.
                    let is_number = emitter.builder.ins().fcmp(FloatCC::Ordered, value, value);
                    emitter.guard(is_number, slow);
                    Operand::Float { value, is_often_integer: false }
                }
            };
            emitter.boxed(element)
        });
    }

    pub(super) fn set_typed(&mut self, object: Register, key: Register, element_type: ElementType) {
        let (receiver, key) = (self.get(object), self.get(key));
        self.effect_with_slow_path(|emitter, slow| {
            let number = if element_type.is_float() {
                emitter.float(emitter.acc, slow)
            } else {
                emitter.truncated(emitter.acc, slow)
            };
            let stored = match stored_type(element_type) {
                F32 => emitter.builder.ins().fdemote(F32, number),
                narrow @ (I8 | I16) => emitter.builder.ins().ireduce(narrow, number),
                _ => number,
            };
            let address = emitter.locate_typed(receiver, key, element_type, slow);
            emitter.store(stored, address, 0);
        });
    }
}
