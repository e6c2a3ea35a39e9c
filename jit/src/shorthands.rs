//! Shorthands for Cranelift instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, MemFlagsData, Type, Value};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder};

pub(crate) trait Shorthands<'f> {
    fn builder(&mut self) -> &mut FunctionBuilder<'f>;

    /// Whether a rarely run block is being emitted.
    fn is_cold(&self) -> bool;

    fn ins<'a>(&'a mut self) -> FuncInstBuilder<'a, 'f>
    where
        'f: 'a,
    {
        self.builder().ins()
    }

    fn type_of(&mut self, value: Value) -> Type {
        self.builder().func.dfg.value_type(value)
    }

    fn integer(&mut self, of: Type, value: i64) -> Value {
        self.ins().iconst(of, value & (u64::MAX >> (64 - of.bits())) as i64)
    }

    fn address(&mut self, address: usize) -> Value {
        self.integer(I64, address as i64)
    }

    fn add(&mut self, value: Value, constant: i64) -> Value {
        let of = self.type_of(value);
        let constant = self.integer(of, constant);
        self.ins().iadd(value, constant)
    }

    fn and(&mut self, value: Value, mask: u64) -> Value {
        let of = self.type_of(value);
        let mask = self.integer(of, mask as i64);
        self.ins().band(value, mask)
    }

    fn or(&mut self, value: Value, bits: u64) -> Value {
        let of = self.type_of(value);
        let bits = self.integer(of, bits as i64);
        self.ins().bor(value, bits)
    }

    fn shift_left(&mut self, value: Value, distance: u32) -> Value {
        let distance = self.integer(I32, distance.into());
        self.ins().ishl(value, distance)
    }

    fn shift_right(&mut self, value: Value, distance: u32) -> Value {
        let distance = self.integer(I32, distance.into());
        self.ins().ushr(value, distance)
    }

    fn widen(&mut self, value: Value) -> Value {
        self.ins().uextend(I64, value)
    }

    fn compare(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        let of = self.type_of(value);
        let constant = self.integer(of, constant);
        self.ins().icmp(condition, value, constant)
    }

    /// Whether `first <= value <= last`.
    fn is_between(&mut self, value: Value, first: u8, last: u8) -> Value {
        let distance = self.add(value, -i64::from(first));
        self.compare(IntCC::UnsignedLessThanOrEqual, distance, (last - first).into())
    }

    fn load(&mut self, of: Type, base: Value, offset: usize) -> Value {
        self.ins().load(of, MemFlagsData::trusted(), base, offset as i32)
    }

    fn load_absolute(&mut self, of: Type, address: usize) -> Value {
        let base = self.address(address);
        self.load(of, base, 0)
    }

    fn store(&mut self, value: Value, base: Value, offset: usize) {
        self.ins().store(MemFlagsData::trusted(), value, base, offset as i32);
    }

    fn store_integer(&mut self, of: Type, value: i64, base: Value, offset: usize) {
        let value = self.integer(of, value);
        self.store(value, base, offset);
    }

    /// `base + 8 * words`, for a 64-bit `words`.
    fn indexed(&mut self, base: Value, words: Value) -> Value {
        let bytes = self.shift_left(words, 3);
        self.ins().iadd(base, bytes)
    }

    /// A block that is as cold as the code being emitted.
    fn block(&mut self) -> Block {
        if self.is_cold() { self.cold_block() } else { self.builder().create_block() }
    }

    fn cold_block(&mut self) -> Block {
        let block = self.builder().create_block();
        self.builder().set_cold_block(block);
        block
    }

    /// A block at which paths meet with one value.
    fn join_block(&mut self, of: Type) -> Block {
        let block = self.block();
        self.builder().append_block_param(block, of);
        block
    }

    fn jump_with(&mut self, join: Block, value: Value) {
        self.ins().jump(join, &[BlockArg::from(value)]);
    }

    /// Goes on in a block from [`join_block`](Self::join_block), and gives its value.
    fn enter_join(&mut self, join: Block) -> Value {
        self.builder().switch_to_block(join);
        self.builder().block_params(join)[0]
    }

    /// Goes on if `condition` is not 0, and otherwise leaves for `exit`.
    fn guard(&mut self, condition: Value, exit: Block) {
        let next = self.block();
        self.ins().brif(condition, next, &[], exit, &[]);
        self.builder().switch_to_block(next);
    }

    fn guard_compare(&mut self, condition: IntCC, value: Value, constant: i64, exit: Block) {
        let holds = self.compare(condition, value, constant);
        self.guard(holds, exit);
    }

    /// Leaves for `exit` if `condition` is not 0.
    fn exit_if(&mut self, condition: Value, exit: Block) {
        let next = self.block();
        self.ins().brif(condition, exit, &[], next, &[]);
        self.builder().switch_to_block(next);
    }

    /// Goes to `join` with `value` if `condition` is not 0.
    fn join_if(&mut self, condition: Value, join: Block, value: Value) {
        let next = self.block();
        self.ins().brif(condition, join, &[BlockArg::from(value)], next, &[]);
        self.builder().switch_to_block(next);
    }

    /// 1 if `check` does not leave for the block that it is given, and 0 if it does.
    fn passes(&mut self, check: impl FnOnce(&mut Self, Block)) -> Value {
        let (failed, join) = (self.block(), self.join_block(I8));
        check(self, failed);
        let yes = self.integer(I8, 1);
        self.jump_with(join, yes);
        self.builder().switch_to_block(failed);
        let no = self.integer(I8, 0);
        self.jump_with(join, no);
        self.enter_join(join)
    }
}
