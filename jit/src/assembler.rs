//! Reading the heap's layout and calling the runtime in Cranelift instructions, for both tiers.

use std::mem::offset_of;
use std::ops::Range;

use caroni_heap::{CLEARED, FastPaths, Header};
use caroni_runtime::{Abi, ElementType, ElementsKind, Kind, Shape, ShapeFlags, Word};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Type, Value,
};
use cranelift_codegen::isa::CallConv;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::shorthands::Shorthands;

/// The offset of the high half of a header or shape word.
pub(crate) const HIGH_HALF: usize = 4;
/// More bytes than this are zeroed by a loop.
const MAX_UNROLLED_ZEROING: usize = 128;

/// The signatures that a function has imported: by convention, types of the parameters, and result.
pub(crate) type Signatures = FxHashMap<(CallConv, SmallVec<[Type; 6]>, Option<Type>), SigRef>;

/// The signature of an [`Entry`](caroni_runtime::Entry).
pub(crate) fn entry_signature(convention: CallConv) -> Signature {
    signature(convention, &[I64, I64, I32], Some(I64))
}

pub(crate) fn signature(
    convention: CallConv,
    parameters: &[Type],
    result: Option<Type>,
) -> Signature {
    let mut signature = Signature::new(convention);
    signature.params.extend(parameters.iter().copied().map(AbiParam::new));
    signature.returns.extend(result.map(AbiParam::new));
    signature
}

/// The type in which a typed array keeps an element of up to 32 bits, or a double.
pub(crate) fn stored_type(element_type: ElementType) -> Type {
    match element_type {
        ElementType::Float32 => F32,
        ElementType::Float64 => F64,
        integer => [I8, I16, I32][integer.shift() as usize],
    }
}

pub(crate) trait Assembler<'f>: Shorthands<'f> {
    fn abi(&self) -> &Abi;

    fn frame(&self) -> Value;

    fn signatures(&mut self) -> &mut Signatures;

    fn word(&mut self, word: Word) -> Value {
        self.integer(I64, word.bits() as i64)
    }

    fn is_word(&mut self, value: Value, word: Word) -> Value {
        self.compare(IntCC::Equal, value, word.bits() as i64)
    }

    /// The address for a 64-bit shape id or storage offset.
    fn decompress(&mut self, offset: Value) -> Value {
        let base = self.address(self.abi().heap_base);
        self.indexed(base, offset)
    }

    /// Leaves unless the contents of a weak slot are a referent. A slot is empty in two ways: cleared by
    /// the collector, or holding the hole, as the copy of a cleared one does.
    fn guard_occupied(&mut self, contents: Value, exit: Block) {
        const { assert!(Word::HOLE.bits() < CLEARED) };
        self.guard_compare(IntCC::UnsignedGreaterThan, contents, CLEARED as i64, exit);
    }

    /// The 64-bit shape id or storage offset for an address.
    fn compress(&mut self, object: Value) -> Value {
        let bytes = self.add(object, (self.abi().heap_base as i64).wrapping_neg());
        self.shift_right(bytes, 3)
    }

    /// The shape id of a heap object, in 64 bits.
    fn shape_id(&mut self, object: Value) -> Value {
        let low = self.load(I32, object, 0);
        let id = self.and(low, Header::SHAPE_ID_MASK.into());
        self.widen(id)
    }

    fn shape_of(&mut self, object: Value) -> Value {
        let id = self.shape_id(object);
        self.decompress(id)
    }

    fn kind_of(&mut self, object: Value) -> Value {
        let shape = self.shape_of(object);
        self.load(I8, shape, Shape::INSTANCE_KIND_OFFSET)
    }

    /// Whether a heap object is of an internal kind that has one shape.
    fn has_kind_shape(&mut self, object: Value, kind: Kind) -> Value {
        let id = self.load(I32, object, 0);
        self.compare(IntCC::Equal, id, self.abi().kind_shapes[kind as usize].into())
    }

    /// The high half of a header: a length, or the offset of a store.
    fn aux(&mut self, object: Value) -> Value {
        self.load(I32, object, HIGH_HALF)
    }

    /// The first store of an object that keeps no hash in its header.
    fn first_store(&mut self, object: Value) -> Value {
        let offset = self.aux(object);
        let offset = self.widen(offset);
        self.decompress(offset)
    }

    /// Leaves if the native stack pointer is below `limit`, as it is whenever there is an interrupt.
    fn check_native_stack(&mut self, limit: Value, exit: Block) {
        let pointer = self.ins().get_stack_pointer(I64);
        let is_within = self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, pointer, limit);
        self.guard(is_within, exit);
    }

    fn become_top(&mut self) {
        let top = self.address(self.abi().top_frame);
        self.store(self.frame(), top, 0);
    }

    fn has_flag(&mut self, shape: Value, flag: ShapeFlags) -> Value {
        let flags = self.load(I8, shape, Shape::FLAGS_OFFSET);
        self.and(flags, flag.bits().into())
    }

    /// A 32-bit integer that equals `float` if any does. Adding 1.5 × 2^52 leaves it in the low bits,
    /// without the range checks of a conversion.
    fn low_integer_bits(&mut self, float: Value) -> Value {
        let magic = self.ins().f64const(6_755_399_441_055_744.0);
        let shifted = self.ins().fadd(float, magic);
        let bits = self.ins().bitcast(I64, MemFlagsData::new(), shifted);
        self.ins().ireduce(I32, bits)
    }

    fn is_smi(&mut self, value: Value) -> Value {
        self.compare(IntCC::UnsignedGreaterThanOrEqual, value, Word::NUMBER_TAG as i64)
    }

    fn is_number(&mut self, value: Value) -> Value {
        self.compare(IntCC::UnsignedGreaterThanOrEqual, value, Word::DOUBLE_OFFSET as i64)
    }

    fn is_nullish(&mut self, value: Value) -> Value {
        let folded = self.and(value, !Word::UNDEFINED_BIT);
        self.is_word(folded, Word::NULL)
    }

    fn is_old(&mut self, object: Value) -> Value {
        let abi = self.abi();
        self.compare(
            IntCC::UnsignedGreaterThanOrEqual,
            object,
            (abi.heap_base + abi.nursery_limit) as i64,
        )
    }

    /// Takes `size` bytes of the buffer. The caller writes all of them before anything can collect.
    fn bump(&mut self, size: Value, exit: Block) -> Value {
        let young = self.address(self.abi().fast_paths);
        self.bump_in(young, size, exit)
    }

    /// As [`bump`](Self::bump), in the buffer whose top and limit lie as those of `fast_paths` would.
    fn bump_in(&mut self, fast_paths: Value, size: Value, exit: Block) -> Value {
        let top = self.load(I64, fast_paths, offset_of!(FastPaths, top));
        let end = self.ins().iadd(top, size);
        let limit = self.load(I64, fast_paths, offset_of!(FastPaths, limit));
        let fits = self.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, limit);
        self.guard(fits, exit);
        self.store(end, fast_paths, offset_of!(FastPaths, top));
        top
    }

    /// Zeroes the words at these offsets from `object`.
    fn zero(&mut self, object: Value, offsets: Range<usize>) {
        if offsets.len() <= MAX_UNROLLED_ZEROING {
            offsets.step_by(8).for_each(|offset| self.store_integer(I64, 0, object, offset));
        } else {
            let [start, end] = [offsets.start, offsets.end].map(|at| self.add(object, at as i64));
            self.zero_between(start, end);
        }
    }

    /// Zeroes the words from `start` up to `end`, which is further on.
    fn zero_between(&mut self, start: Value, end: Value) {
        let step = self.join_block(I64);
        self.jump_with(step, start);
        let word = self.enter_join(step);
        self.store_integer(I64, 0, word, 0);
        let next = self.add(word, 8);
        let has_more = self.ins().icmp(IntCC::NotEqual, next, end);
        self.join_if(has_more, step, next);
    }

    fn check_elements_kind(&mut self, shape: Value, least: ElementsKind, exit: Block) {
        let kind = self.load(I8, shape, Shape::ELEMENTS_KIND_OFFSET);
        let is_suitable = self.is_between(kind, least as u8, ElementsKind::Holey as u8);
        self.guard(is_suitable, exit);
    }

    fn box_integer(&mut self, value: Value) -> Value {
        let wide = self.widen(value);
        self.or(wide, Word::NUMBER_TAG)
    }

    fn box_boolean(&mut self, value: Value) -> Value {
        let wide = self.widen(value);
        self.or(wide, Word::FALSE.bits())
    }

    /// If `is_often_integer`, it makes a Smi where it can.
    fn box_float(&mut self, value: Value, is_often_integer: bool) -> Value {
        let bits = self.ins().bitcast(I64, MemFlagsData::new(), value);
        let double = self.add(bits, Word::DOUBLE_OFFSET as i64);
        if !is_often_integer {
            return double;
        }
        let integer = self.low_integer_bits(value);
        let back = self.ins().fcvt_from_sint(F64, integer);
        let back = self.ins().bitcast(I64, MemFlagsData::new(), back);
        let (is_exact, smi) =
            (self.ins().icmp(IntCC::Equal, back, bits), self.box_integer(integer));
        self.ins().select(is_exact, smi, double)
    }

    /// The double in a boxed number that is no Smi.
    fn double_in(&mut self, value: Value) -> Value {
        let bits = self.add(value, -(Word::DOUBLE_OFFSET as i64));
        self.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    /// The barrier's filter on a value that has been stored in an old object.
    fn interests_barrier(&mut self, value: Value) -> Value {
        let distance = self.add(value, (self.abi().heap_base as i64).wrapping_neg());
        let limit =
            self.load_absolute(I64, self.abi().fast_paths + offset_of!(FastPaths, barrier_limit));
        self.ins().icmp(IntCC::UnsignedLessThan, distance, limit)
    }

    /// Calls a C function with the isolate and then `arguments`, and gives its word if it has one.
    fn call_address(
        &mut self,
        function: Value,
        arguments: &[Value],
        returns: bool,
    ) -> Option<Value> {
        let mut all = vec![self.address(self.abi().isolate)];
        for &argument in arguments {
            // A copy takes the argument's fixed register, so that the main line need not move the original.
            let is_copied = self.is_cold() || argument == self.frame();
            all.push(if is_copied { self.add(argument, 0) } else { argument });
        }
        let convention = self.builder().func.signature.call_conv;
        self.call_with_convention(convention, function, &all, returns.then_some(I64))
    }

    fn call_with_convention(
        &mut self,
        convention: CallConv,
        function: Value,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let key = (
            convention,
            arguments.iter().map(|&argument| self.type_of(argument)).collect(),
            result,
        );
        let known = self.signatures().get(&key).copied();
        let imported = known.unwrap_or_else(|| {
            self.builder().import_signature(signature(convention, &key.1, result))
        });
        self.signatures().insert(key, imported);
        let call = self.ins().call_indirect(imported, function, arguments);
        self.builder().inst_results(call).first().copied()
    }

    /// Calls a function of the runtime's `abi` that gives a word.
    fn call_runtime(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let function = self.address(function.expose_provenance());
        self.call_address(function, arguments, true).expect("it returns")
    }

    /// Calls a function of the runtime's `abi` that gives nothing.
    fn notify_runtime(&mut self, function: *const (), arguments: &[Value]) {
        let function = self.address(function.expose_provenance());
        self.call_address(function, arguments, false);
    }
}
