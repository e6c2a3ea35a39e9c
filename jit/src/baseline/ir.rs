//! Shorthands for Cranelift instructions, and for reading the heap's layout with them.

use caroni_heap::Header;
use caroni_runtime::{Kind, Shape, Word};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, InstBuilder, MemFlagsData, Signature, Type, Value,
};

use super::Emitter;

/// The offset of the high half of a header or shape word.
pub(super) const HIGH_HALF: usize = 4;

impl<'a, 'f> Emitter<'a, 'f> {
    fn type_of(&self, value: Value) -> Type {
        self.builder.func.dfg.value_type(value)
    }

    pub(super) fn integer(&mut self, of: Type, value: i64) -> Value {
        self.builder.ins().iconst(of, value & (u64::MAX >> (64 - of.bits())) as i64)
    }

    pub(super) fn address(&mut self, address: usize) -> Value {
        self.integer(I64, address as i64)
    }

    pub(super) fn word(&mut self, word: Word) -> Value {
        self.integer(I64, word.bits() as i64)
    }

    pub(super) fn add(&mut self, value: Value, constant: i64) -> Value {
        let constant = self.integer(self.type_of(value), constant);
        self.builder.ins().iadd(value, constant)
    }

    pub(super) fn and(&mut self, value: Value, mask: u64) -> Value {
        let mask = self.integer(self.type_of(value), mask as i64);
        self.builder.ins().band(value, mask)
    }

    pub(super) fn or(&mut self, value: Value, bits: u64) -> Value {
        let bits = self.integer(self.type_of(value), bits as i64);
        self.builder.ins().bor(value, bits)
    }

    pub(super) fn shift_left(&mut self, value: Value, distance: u32) -> Value {
        let distance = self.integer(I32, distance.into());
        self.builder.ins().ishl(value, distance)
    }

    pub(super) fn shift_right(&mut self, value: Value, distance: u32) -> Value {
        let distance = self.integer(I32, distance.into());
        self.builder.ins().ushr(value, distance)
    }

    pub(super) fn widen(&mut self, value: Value) -> Value {
        self.builder.ins().uextend(I64, value)
    }

    pub(super) fn compare(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        let constant = self.integer(self.type_of(value), constant);
        self.builder.ins().icmp(condition, value, constant)
    }

    pub(super) fn is_word(&mut self, value: Value, word: Word) -> Value {
        self.compare(IntCC::Equal, value, word.bits() as i64)
    }

    /// Whether `first <= value <= last`.
    pub(super) fn is_between(&mut self, value: Value, first: u8, last: u8) -> Value {
        let distance = self.add(value, -i64::from(first));
        self.compare(IntCC::UnsignedLessThanOrEqual, distance, (last - first).into())
    }

    pub(super) fn load(&mut self, of: Type, base: Value, offset: usize) -> Value {
        self.builder.ins().load(of, MemFlagsData::trusted(), base, offset as i32)
    }

    pub(super) fn load_absolute(&mut self, of: Type, address: usize) -> Value {
        let base = self.address(address);
        self.load(of, base, 0)
    }

    pub(super) fn store(&mut self, value: Value, base: Value, offset: usize) {
        self.builder.ins().store(MemFlagsData::trusted(), value, base, offset as i32);
    }

    pub(super) fn store_integer(&mut self, of: Type, value: i64, base: Value, offset: usize) {
        let value = self.integer(of, value);
        self.store(value, base, offset);
    }

    /// `base + 8 * words`, for a 64-bit `words`.
    pub(super) fn indexed(&mut self, base: Value, words: Value) -> Value {
        let bytes = self.shift_left(words, 3);
        self.builder.ins().iadd(base, bytes)
    }

    /// The address for a 64-bit shape id or storage offset.
    fn decompress(&mut self, offset: Value) -> Value {
        let base = self.address(self.job.abi.heap_base);
        self.indexed(base, offset)
    }

    /// The 64-bit shape id or storage offset for an address.
    pub(super) fn compress(&mut self, object: Value) -> Value {
        let bytes = self.add(object, (self.job.abi.heap_base as i64).wrapping_neg());
        self.shift_right(bytes, 3)
    }

    /// The shape id of a heap object, in 64 bits.
    pub(super) fn shape_id(&mut self, object: Value) -> Value {
        let low = self.load(I32, object, 0);
        let id = self.and(low, Header::SHAPE_ID_MASK.into());
        self.widen(id)
    }

    pub(super) fn shape_of(&mut self, object: Value) -> Value {
        let id = self.shape_id(object);
        self.decompress(id)
    }

    pub(super) fn kind_of(&mut self, object: Value) -> Value {
        let shape = self.shape_of(object);
        self.load(I8, shape, Shape::INSTANCE_KIND_OFFSET)
    }

    /// Whether a heap object is of an internal kind that has one shape.
    pub(super) fn has_kind_shape(&mut self, object: Value, kind: Kind) -> Value {
        let id = self.load(I32, object, 0);
        self.compare(IntCC::Equal, id, self.job.abi.kind_shapes[kind as usize].into())
    }

    /// The high half of a header: a length, or the offset of a store.
    pub(super) fn aux(&mut self, object: Value) -> Value {
        self.load(I32, object, HIGH_HALF)
    }

    /// The first store of an object that keeps no hash in its header.
    pub(super) fn first_store(&mut self, object: Value) -> Value {
        let offset = self.aux(object);
        let offset = self.widen(offset);
        self.decompress(offset)
    }

    /// A block that is as cold as the code being emitted.
    pub(super) fn block(&mut self) -> Block {
        if self.is_cold { self.cold_block() } else { self.builder.create_block() }
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// A block at which paths meet with one value.
    pub(super) fn join_block(&mut self, of: Type) -> Block {
        let block = self.block();
        self.builder.append_block_param(block, of);
        block
    }

    pub(super) fn jump_with(&mut self, join: Block, value: Value) {
        self.builder.ins().jump(join, &[BlockArg::from(value)]);
    }

    /// Goes on in a block from [`join_block`](Self::join_block), and gives its value.
    pub(super) fn enter_join(&mut self, join: Block) -> Value {
        self.builder.switch_to_block(join);
        self.builder.block_params(join)[0]
    }

    /// Goes on if `condition` is not 0, and otherwise leaves for `exit`.
    pub(super) fn guard(&mut self, condition: Value, exit: Block) {
        let next = self.block();
        self.builder.ins().brif(condition, next, &[], exit, &[]);
        self.builder.switch_to_block(next);
    }

    pub(super) fn guard_compare(
        &mut self,
        condition: IntCC,
        value: Value,
        constant: i64,
        exit: Block,
    ) {
        let holds = self.compare(condition, value, constant);
        self.guard(holds, exit);
    }

    /// Leaves for `exit` if `condition` is not 0.
    pub(super) fn exit_if(&mut self, condition: Value, exit: Block) {
        let next = self.block();
        self.builder.ins().brif(condition, exit, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    /// Goes to `join` with `value` if `condition` is not 0.
    pub(super) fn join_if(&mut self, condition: Value, join: Block, value: Value) {
        let next = self.block();
        self.builder.ins().brif(condition, join, &[BlockArg::from(value)], next, &[]);
        self.builder.switch_to_block(next);
    }

    /// Has `emit` fill `block` after the main line, for the current instruction.
    pub(super) fn defer(&mut self, block: Block, emit: impl FnOnce(&mut Self) + 'a) {
        let (start, end) = (self.start, self.end);
        self.deferred.push(Box::new(move |emitter| {
            emitter.move_to(start, end);
            emitter.is_cold = emitter.builder.func.layout.is_cold(block);
            emitter.acc_register = None;
            emitter.builder.switch_to_block(block);
            emit(emitter);
        }));
    }

    /// Calls a C function with the isolate and then `arguments`, and gives its word if it has one.
    pub(super) fn call_address(
        &mut self,
        function: Value,
        arguments: &[Value],
        returns: bool,
    ) -> Option<Value> {
        let mut all = vec![self.address(self.job.abi.isolate)];
        for &argument in arguments {
            // A copy takes the argument's fixed register, so that the main line need not move the original.
            let is_copied = self.is_cold || argument == self.frame;
            all.push(if is_copied { self.add(argument, 0) } else { argument });
        }
        let types: Vec<Type> = all.iter().map(|&argument| self.type_of(argument)).collect();
        let narrow = types.iter().fold(0, |bits, &of| bits << 1 | u8::from(of == I32));
        let signature =
            *self.signatures.entry((types.len(), narrow, returns)).or_insert_with(|| {
                let mut signature = Signature::new(self.builder.func.signature.call_conv);
                signature.params.extend(types.into_iter().map(AbiParam::new));
                signature.returns.extend(returns.then(|| AbiParam::new(I64)));
                self.builder.import_signature(signature)
            });
        let call = self.builder.ins().call_indirect(signature, function, &all);
        self.builder.inst_results(call).first().copied()
    }

    /// Calls a function of the runtime's `abi` that gives a word.
    pub(super) fn call_runtime(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let function = self.address(function.expose_provenance());
        self.call_address(function, arguments, true).expect("it returns")
    }

    /// Calls a function of the runtime's `abi` that gives nothing.
    pub(super) fn notify_runtime(&mut self, function: *const (), arguments: &[Value]) {
        let function = self.address(function.expose_provenance());
        self.call_address(function, arguments, false);
    }
}
