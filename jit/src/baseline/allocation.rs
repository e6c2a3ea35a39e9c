//! Inline allocation, and the write barrier.
//!
//! Every word of a new object is written, and stores to a young object need no barrier.

use caroni_bytecode::{CacheSlot, ConstantIndex, Register, RegisterList};
use caroni_heap::{Header, MAX_INLINE_SIZE, PRETENURE};
use caroni_runtime::*;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, Operand};
use crate::assembler::{Assembler, HIGH_HALF};
use crate::shorthands::Shorthands;

impl Emitter<'_, '_> {
    /// Stores to `base + offset`, which is a slot of `host`.
    pub(super) fn store_with_barrier(
        &mut self,
        host: Value,
        base: Value,
        offset: usize,
        operand: Operand,
    ) {
        let value = self.boxed(operand);
        self.store(value, base, offset);
        if !operand.may_be_pointer() {
            return;
        }
        let (record, done) = (self.cold_block(), self.block());
        let is_old = self.is_old(host);
        self.guard(is_old, done);
        let is_of_interest = self.interests_barrier(value);
        self.builder.ins().brif(is_of_interest, record, &[], done, &[]);
        self.defer(record, move |emitter| {
            let slot = emitter.add(base, offset as i64);
            emitter.notify_runtime(abi::record_store as *const (), &[host, slot, value]);
            emitter.builder.ins().jump(done, &[]);
        });
        self.builder.switch_to_block(done);
    }

    /// An object of `size` bytes. The caller fills those after the header up to `filled`, and the rest
    /// are zero. The shape must be one that the function or its realm keeps alive.
    fn allocate(&mut self, header: Header, filled: usize, size: usize, exit: Block) -> Value {
        let bytes = self.integer(I64, size as i64);
        let object = self.bump(bytes, exit);
        self.store_integer(I64, header.to_bits() as i64, object, 0);
        self.zero(object, filled..size);
        object
    }

    pub(super) fn check_not_pretenured(&mut self, site: CacheSlot, exit: Block) {
        let cell = self.load_absolute(I32, self.site(site).entry.address + HIGH_HALF);
        let is_pretenured = self.and(cell, PRETENURE.into());
        self.exit_if(is_pretenured, exit);
    }

    pub(super) fn push_context(&mut self, scope: ConstantIndex) {
        let ConstantView::Scope { shape_id, slot_count, is_repeated } =
            self.job.constants[scope.0 as usize]
        else {
            unreachable!("the constant is a scope");
        };
        let size = Context::LAYOUT.size(slot_count);
        if size > MAX_INLINE_SIZE || !is_repeated {
            self.always_slow();
        } else {
            self.effect_with_slow_path(|emitter, slow| {
                let header = Header::new(shape_id, slot_count);
                let context = emitter.allocate(header, Context::TAIL_OFFSET, size, slow);
                let previous = emitter.load_register(Register::CONTEXT);
                emitter.store(previous, context, Context::PREVIOUS_OFFSET);
                emitter.store(context, emitter.frame, Frame::offset_of(Register::CONTEXT));
            });
        }
        self.facts.remove(&Register::CONTEXT);
        self.acc_register = None;
    }

    pub(super) fn create_closure(&mut self, function: ConstantIndex) {
        let info = self.constant(function);
        self.with_slow_path(|emitter, slow| {
            let info = emitter.boxed(info);
            let shape = emitter.load(I64, info, FunctionInfo::CLOSURE_SHAPE_OFFSET);
            emitter.guard(shape, slow);
            let size = emitter.integer(I64, JsFunction::LAYOUT.size(0) as i64);
            let closure = emitter.bump(size, slow);
            let (header, context) =
                (emitter.compress(shape), emitter.load_register(Register::CONTEXT));
            emitter.store(header, closure, 0);
            emitter.store(info, closure, JsFunction::SHARED_OFFSET);
            emitter.store(context, closure, JsFunction::CONTEXT_OFFSET);
            emitter.store_integer(I64, 0, closure, JsFunction::PROTOTYPE_OR_SHAPE_OFFSET);
            closure
        });
        self.acc_is_object();
    }

    fn acc_is_object(&mut self) {
        self.acc = Operand::Object(self.boxed(self.acc));
    }

    pub(super) fn create_object(&mut self, values: RegisterList, site: CacheSlot) {
        let Some(shape) = self.site(site).entry.shape else { return self.always_slow() };
        self.with_slow_path(|emitter, slow| {
            emitter.check_not_pretenured(site, slow);
            let (header, filled) = (Header::new(shape.id, 0), 8 * (1 + values.iter().count()));
            let object = emitter.allocate(header, filled, shape.instance_size, slow);
            for (word, register) in (1..).zip(values.iter()) {
                let value = emitter.load_register(register);
                emitter.store(value, object, word * 8);
            }
            object
        });
        self.acc_is_object();
    }

    /// A literal has its holes at every evaluation, so the site's kind allows for them already.
    pub(super) fn create_array(&mut self, values: RegisterList, site: CacheSlot) {
        let Some(shape) = self.site(site).entry.shape else { return self.always_slow() };
        let operands: Vec<Operand> = values.iter().map(|register| self.get(register)).collect();
        self.with_slow_path(|emitter, slow| {
            let mut values = Vec::new();
            for operand in operands {
                let value = emitter.boxed(operand);
                if shape.elements_kind < ElementsKind::Packed
                    && !operand.is_integer()
                    && !matches!(operand, Operand::Constant(Word::HOLE))
                {
                    let suits = if shape.elements_kind < ElementsKind::PackedDouble {
                        emitter.is_smi(value)
                    } else {
                        emitter.is_number(value)
                    };
                    emitter.guard(suits, slow);
                }
                values.push(value);
            }
            emitter.allocate_array(shape, &values, site, slow)
        });
        self.acc_is_object();
    }

    pub(super) fn create_constant_array(&mut self, elements: ConstantIndex, site: CacheSlot) {
        let (Some(shape), ConstantView::Numbers(numbers)) =
            (self.site(site).entry.shape, &self.job.constants[elements.0 as usize])
        else {
            return self.always_slow();
        };
        self.with_slow_path(|emitter, slow| {
            let values: Vec<Value> = numbers.iter().map(|&number| emitter.word(number)).collect();
            emitter.allocate_array(shape, &values, site, slow)
        });
        self.acc_is_object();
    }

    /// An array and its store, in one piece.
    fn allocate_array(
        &mut self,
        shape: ShapeView,
        values: &[Value],
        site: CacheSlot,
        exit: Block,
    ) -> Value {
        self.check_not_pretenured(site, exit);
        let (header, length) = (Header::new(shape.id, 0), values.len() as u32);
        if length == 0 {
            return self.allocate(header, 8, shape.instance_size, exit);
        }
        let size = self.integer(I64, (shape.instance_size + Elements::LAYOUT.size(length)) as i64);
        let array = self.bump(size, exit);
        let store = self.add(array, shape.instance_size as i64);
        let offset = self.compress(store);
        let aux = self.shift_left(offset, Header::AUX_SHIFT);
        let header = self.or(aux, header.to_bits());
        self.store(header, array, 0);
        self.zero(array, 8..shape.instance_size + Elements::TAIL_OFFSET);
        self.store_integer(I32, length.into(), array, JsArray::LENGTH_OFFSET);
        let store_header = Header::new(self.job.abi.kind_shapes[Kind::Elements as usize], length);
        self.store_integer(I64, store_header.to_bits() as i64, store, 0);
        for (index, &value) in values.iter().enumerate() {
            self.store(value, store, Elements::TAIL_OFFSET + index * 8);
        }
        array
    }
}
