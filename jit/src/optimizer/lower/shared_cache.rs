//! Named properties of any receiver, through the isolate's megamorphic cache.

use caroni_heap::Header;
use caroni_runtime::optimized::abi;
use caroni_runtime::{
    Access, CacheArray, CacheDirection, Handler, HasTail, PropertyArray, PropertyTable,
    SharedCache, ValidityCell, Word,
};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Lowering;
use super::values::Operand;
use crate::assembler::{Assembler, HIGH_HALF};
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

/// The entry for a receiver.
#[derive(Clone, Copy)]
struct Hit {
    entry: Value,
    /// The handler's low byte, which is only an `Access` for a plain data property.
    access: Value,
    index: Value,
}

impl Lowering<'_, '_> {
    fn probe(
        &mut self,
        receiver: Operand,
        name: Value,
        (hash, direction): (u32, CacheDirection),
        miss: Block,
    ) -> Hit {
        self.guard_pointer(receiver, miss);
        let (cache, id) = (self.abi().shared_cache, self.shape_id(receiver.value));
        let [multiplier, hash] =
            [SharedCache::MULTIPLIER, hash].map(|it| self.integer(I64, it.into()));
        let mixed = self.ins().imul(id, multiplier);
        let mixed = self.shift_right(mixed, SharedCache::SHIFT);
        let mixed = self.ins().bxor(mixed, hash);
        let pair = self.and(mixed, SharedCache::PAIRS as u64 - 1);
        let item = |it: &mut Self, first: usize, size: usize| {
            let (first, stride) =
                (it.address(first + direction as usize * size), it.address(2 * size));
            let offset = it.ins().imul(pair, stride);
            it.ins().iadd(first, offset)
        };
        let (entry, slot) = (
            item(self, cache.entries, CacheArray::ENTRY_SIZE),
            item(self, cache.names, size_of::<Word>()),
        );
        let (known_id, known_name) = (self.load(I32, entry, 0), self.load(I64, slot, 0));
        for (known, actual) in [(self.widen(known_id), id), (known_name, name)] {
            let is_same = self.ins().icmp(IntCC::Equal, known, actual);
            self.guard(is_same, miss);
        }
        let handler = self.load(I32, entry, HIGH_HALF);
        let index = self.shift_right(handler, Handler::INDEX_SHIFT);
        Hit { entry, access: self.ins().ireduce(I8, handler), index: self.widen(index) }
    }

    /// Has `emit` fill and end a block for entries of this sort, and goes on with the others.
    fn case(&mut self, hit: Hit, access: Access, emit: impl FnOnce(&mut Self)) {
        let other = self.block();
        self.guard_compare(IntCC::Equal, hit.access, access as i64, other);
        emit(self);
        self.builder.switch_to_block(other);
    }

    /// The weak slot of an entry that is still valid.
    fn guard_valid(&mut self, hit: Hit, miss: Block) -> Value {
        let cell = self.load(I64, hit.entry, CacheArray::STRONG_OFFSET);
        let is_invalid = self.load(I8, cell, ValidityCell::IS_INVALID_OFFSET);
        self.exit_if(is_invalid, miss);
        self.load(I64, hit.entry, CacheArray::WEAK_OFFSET)
    }

    /// A plain property of a dictionary without elements, if its key is still in that slot.
    fn load_by_hint(&mut self, object: Value, name: Value, slot: Value, miss: Block) -> Value {
        const FIRST: usize = PropertyTable::TAIL_OFFSET;
        let table = self.first_store(object);
        let count = self.aux(table);
        let count = self.widen(count);
        let is_within = self.ins().icmp(IntCC::UnsignedLessThan, slot, count);
        self.guard(is_within, miss);
        let entry = self.indexed(table, slot);
        let key = self.load(I64, entry, FIRST);
        let is_same = self.ins().icmp(IntCC::Equal, key, name);
        self.guard(is_same, miss);
        let details = self.load(I32, entry, FIRST + PropertyTable::DETAILS_OFFSET);
        let is_unusual = self.and(details, PropertyTable::NOT_PLAIN.into());
        self.exit_if(is_unusual, miss);
        self.load(I64, entry, FIRST + PropertyTable::VALUE_OFFSET)
    }

    pub(super) fn load_named(&mut self, hash: u32) -> Value {
        let (receiver, name) = (self.operand(0), self.input(1));
        let cached = |lowering: &mut Self, miss| {
            let (hit, join) = (
                lowering.probe(receiver, name, (hash, CacheDirection::Load), miss),
                lowering.join_block(I64),
            );
            let read = |it: &mut Self, holder, offset| {
                let slot = it.indexed(holder, hit.index);
                let value = it.load(I64, slot, offset);
                it.jump_with(join, value);
            };
            lowering.case(hit, Access::InObject, |it| read(it, receiver.value, 0));
            lowering.case(hit, Access::Table, |it| {
                // The chain that a valid cell guards keeps the table alive.
                let table = it.guard_valid(hit, miss);
                read(it, table, 0);
            });
            lowering.case(hit, Access::OutOfLine, |it| {
                let array = it.first_store(receiver.value);
                read(it, array, PropertyArray::TAIL_OFFSET);
            });
            lowering.case(hit, Access::Dictionary, |it| {
                let value = it.load_by_hint(receiver.value, name, hit.index, miss);
                it.jump_with(join, value);
            });
            lowering.guard_compare(IntCC::Equal, hit.access, Access::Missing as i64, miss);
            lowering.guard_valid(hit, miss);
            let undefined = lowering.word(Word::UNDEFINED);
            lowering.jump_with(join, undefined);
            [lowering.enter_join(join)]
        };
        self.either_collecting(cached, |it| {
            [it.call_or_exit(abi::load_named, &[receiver.value, name])]
        })[0]
    }

    /// A `SetNamed`, whose inputs are the value, the receiver and the name.
    pub(super) fn store_named(&mut self, generic: Generic, hash: u32) {
        let (value, receiver, name) = (self.operand(0), self.operand(1), self.input(2));
        let (object, [miss, done]) = (receiver.value, [(); 2].map(|()| self.block()));
        let hit = self.probe(receiver, name, (hash, CacheDirection::Store), miss);
        let (slot, write) = (self.indexed(object, hit.index), self.block());
        self.guard_compare(IntCC::NotEqual, hit.access, Access::InObject as i64, write);
        self.guard_compare(IntCC::Equal, hit.access, Access::AddInObject as i64, miss);
        let shape = self.guard_valid(hit, miss);
        self.guard_occupied(shape, miss);
        let (low, id) = (self.load(I32, object, 0), self.compress(shape));
        let (kept, id) =
            (self.and(low, (!Header::SHAPE_ID_MASK).into()), self.ins().ireduce(I32, id));
        let low = self.ins().bor(kept, id);
        self.store(low, object, 0);
        self.record_shape(shape);
        self.ins().jump(write, &[]);

        self.builder.switch_to_block(write);
        self.store_slot(object, slot, 0, value);
        self.ins().jump(done, &[]);

        self.builder.switch_to_block(miss);
        self.generic(generic);
        self.ins().jump(done, &[]);
        self.builder.switch_to_block(done);
        self.registers = Default::default();
    }
}
