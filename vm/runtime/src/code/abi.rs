//! What compiled code knows of its isolate, and the functions that it calls.
//!
//! A function here that takes a frame may collect, so compiled code keeps values across it only in
//! that frame's registers. An `offset` is that of the start of the running instruction.

use caroni_bytecode::{CacheSlot, ConstantIndex};
use caroni_heap::Address;

use crate::*;

/// The addresses and constants of one isolate.
#[derive(Clone, Debug)]
pub struct Abi {
    pub isolate: usize,
    pub heap_base: usize,
    /// An object is young if its offset from `heap_base` is below this.
    pub nursery_limit: usize,
    /// The address of the heap's `FastPaths`.
    pub fast_paths: usize,
    /// The address of the limit for the native stack pointer, which interrupts raise.
    pub native_limit: usize,
    /// The address of the pointer to the running frame, which the code keeps exact.
    pub top_frame: usize,
    /// No frame may end above this.
    pub frame_limit: usize,
    /// The address of a `bool`: while it holds, a missing element is `undefined`.
    pub prototypes_lack_elements: usize,
    /// The address of the accumulator for an entry point.
    pub resumed_value: usize,
    /// The address of the root for the strings of one character.
    pub characters: usize,
    pub shared_cache: SharedCache,
    /// The shape id of each kind that is no JavaScript object.
    pub kind_shapes: [u32; Kind::PlainObject as usize],
}

impl Abi {
    pub(crate) fn of(isolate: &Isolate) -> Self {
        fn address<T>(item: &T) -> usize {
            std::ptr::from_ref(item).expose_provenance()
        }
        let fast_paths = isolate.fast_paths();
        Self {
            isolate: address(isolate),
            heap_base: fast_paths.base.get(),
            nursery_limit: fast_paths.nursery_limit.get(),
            fast_paths: address(fast_paths),
            native_limit: address(&isolate.interrupts.stack_limit),
            top_frame: address(&isolate.stack.top),
            frame_limit: isolate.stack.limit,
            prototypes_lack_elements: address(&isolate.prototypes_lack_elements),
            resumed_value: address(&isolate.resumed_value),
            characters: address(&isolate.roots.characters),
            shared_cache: SharedCache::of(isolate),
            kind_shapes: std::array::from_fn(|kind| {
                isolate.roots.kind_shapes[kind].local(isolate).id()
            }),
        }
    }
}

/// Runs one instruction that is no jump, and gives the new accumulator. For a call it only throws,
/// for a construction it gives the receiver, and for a `Suspend` it saves the registers.
///
/// # Safety
/// `frame` is the top frame, and `accumulator` a current value.
pub unsafe extern "C" fn execute(
    isolate: &Isolate,
    frame: Frame,
    accumulator: Word,
    offset: u32,
) -> Word {
    // SAFETY: the caller's contract.
    unsafe { interpreter::execute::<true>(isolate, frame, accumulator, offset) }
}

/// Runs a `GetNamed` that has no inlined cache for this receiver.
///
/// # Safety
/// As for [`execute`]; the other arguments are the instruction's.
pub unsafe extern "C" fn get_named(
    isolate: &Isolate,
    frame: Frame,
    receiver: Word,
    offset: u32,
    name: u32,
    cache: u32,
) -> Word {
    // SAFETY: the caller's contract; nothing collects before `execute`.
    unsafe {
        let code = frame.code(isolate);
        let (receiver, key) = (
            Raw::<Value>::from_word(isolate, receiver),
            code.constant(ConstantIndex(name)).cast_unchecked(),
        );
        match receiver.load_cached(code.site(CacheSlot(cache)), key) {
            Some(value) if !code.awaits_recompilation() => value.word(),
            _ => execute(isolate, frame, Word::UNDEFINED, offset),
        }
    }
}

/// Runs a `SetNamed` that has no inlined cache for this receiver.
///
/// # Safety
/// As for [`execute`]; the other arguments are the instruction's.
pub unsafe extern "C" fn set_named(
    isolate: &Isolate,
    frame: Frame,
    value: Word,
    offset: u32,
    receiver: Word,
    operands: u64,
) -> Word {
    // SAFETY: the caller's contract; nothing collects before `execute`.
    unsafe {
        let code = frame.code(isolate);
        let (site, key) = (
            code.site(CacheSlot((operands >> 32) as u32)),
            code.constant(ConstantIndex(operands as u32)).cast_unchecked(),
        );
        let receiver = Raw::<Value>::from_word(isolate, receiver);
        if !code.awaits_recompilation()
            && receiver.store_cached(site, key, Raw::from_word(isolate, value), false).is_some()
        {
            return value;
        }
        execute(isolate, frame, value, offset)
    }
}

/// Tells a call site of a target that it may not cover yet. It does not collect.
///
/// # Safety
/// `frame` is the top frame, `cache` a call site of its code, and `target` a current value.
pub unsafe extern "C" fn note_target(isolate: &Isolate, frame: Frame, cache: u32, target: Word) {
    // SAFETY: the caller's contract; compiled code has feedback.
    unsafe {
        let site = frame.code(isolate).site(CacheSlot(cache)).unwrap_unchecked();
        site.note_target(Raw::from_word(isolate, target));
    }
}

/// Checks the stacks and serves interrupts for a function that has not started. It gives the hole
/// to go on, or else the function's result.
///
/// # Safety
/// `frame` is as its caller left it, and its callee has code.
pub unsafe extern "C" fn check_entry(isolate: &Isolate, frame: Frame) -> Word {
    // SAFETY: the caller's contract.
    unsafe { interpreter::prepare_frame(isolate, frame) }.map_or(Word::EXCEPTION, |_| Word::HOLE)
}

/// Gives the frame to the interpreter, before the instruction at `offset` has done anything. The
/// compiled code returns the result. If it took the frame over at a `point`, that return is itself
/// the way back, so the native stack does not grow however often the frame changes hands.
///
/// # Safety
/// As for [`execute`].
pub unsafe extern "C" fn bail_out(
    isolate: &Isolate,
    frame: Frame,
    accumulator: Word,
    offset: u32,
    point: u32,
) -> Word {
    // SAFETY: the caller's contract.
    unsafe {
        (*frame.0).offset = offset;
        isolate.stack.top.set(frame);
        let mut cx = Cx::open(isolate);
        let (accumulator, code) =
            (cx.root_word::<Value>(accumulator), cx.root(frame.code(isolate)));
        if cx.note_slow_path(code, BAILOUT_COST).is_err() {
            return Word::EXCEPTION;
        }
        let accumulator = accumulator.word();
        drop(cx);
        isolate.resumed_value.set(accumulator);
        if point == 0 {
            interpreter::run(isolate, frame, offset, accumulator)
        } else {
            Word::BAILOUT
        }
    }
}

/// Takes the pending exception for a handler, or gives [`Word::EXCEPTION`] during a termination.
pub extern "C" fn catch(isolate: &Isolate) -> Word {
    let exception = isolate.roots.exception.word();
    if isolate.termination.get().is_some() {
        return Word::EXCEPTION;
    }
    isolate.roots.exception.clear();
    exception
}

/// ToBoolean
///
/// # Safety
/// `value` is current.
pub unsafe extern "C" fn to_boolean(isolate: &Isolate, value: Word) -> Word {
    // SAFETY: the caller's contract.
    Word::boolean(unsafe { Raw::<Value>::from_word(isolate, value) }.to_boolean())
}

/// The slow path of the write barrier.
///
/// # Safety
/// `value` was just stored in `slot` of `host`, and passed the barrier's filter.
pub unsafe extern "C" fn record_store(
    isolate: &Isolate,
    host: Address,
    slot: Address,
    value: Word,
) {
    // SAFETY: the caller's contract.
    unsafe { isolate.heap.record_store(host, slot, value.0) }
}

/// Gives an old object another shape.
///
/// # Safety
/// Both are live, and the shape has the object's layout.
pub unsafe extern "C" fn set_shape(isolate: &Isolate, host: Address, shape: Address) {
    // SAFETY: the caller's contract.
    unsafe { isolate.heap.set_shape(host, shape) }
}
