//! The functions that optimized code calls.
//!
//! A [`Helper`] finds its operands in the isolate, and leaves its result in the first. One that may
//! collect is called at a safepoint, and runs no script. It gives [`Word::EXCEPTION`] for a
//! termination, and the hole if it has left its work to the interpreter.

use caroni_heap::{Address, Space};

pub use super::deoptimize::deoptimize;
use super::{OptimizedFrame, Work};
use crate::*;

/// Also the most objects that are allocated in one piece.
pub const MAX_OPERANDS: usize = 8;

/// # Safety
/// The top frame is optimized, and the operands are current and as the helper describes them.
pub type Helper = unsafe extern "C" fn(&Isolate);

/// What a helper's body is given, as its signature says.
trait Operand<'s> {
    /// # Safety
    /// The bits are of this type.
    unsafe fn from_bits(cx: &Cx<'s>, bits: u64) -> Self;
}

impl<'s, T> Operand<'s> for Local<'s, T> {
    unsafe fn from_bits(cx: &Cx<'s>, bits: u64) -> Self {
        // SAFETY: the caller's contract.
        unsafe { cx.root_word(Word(bits)) }
    }
}

impl Operand<'_> for u32 {
    unsafe fn from_bits(_: &Cx<'_>, bits: u64) -> Self {
        bits as u32
    }
}

/// Declares helpers that may collect. Each body gives a value, or `None` for the interpreter.
macro_rules! collecting {
    ($($(#[$doc:meta])* fn $name:ident($cx:ident $(, $operand:ident: $type:ty)*) $body:block)*) => {$(
        $(#[$doc])*
        /// # Safety
        /// As for any [`Helper`], at a safepoint.
        pub unsafe extern "C" fn $name(isolate: &Isolate) {
            fn body<'s>($cx: &mut Cx<'s> $(, $operand: $type)*) -> Result<Option<Local<'s>>> $body
            let [$($operand,)* ..] = &isolate.optimizer.operands;
            // SAFETY: the caller's contract.
            let result = unsafe {
                let cx = &mut Cx::open(isolate);
                $(let $operand = Operand::from_bits(cx, $operand.get());)*
                body(cx $(, $operand)*).map_or(Word::EXCEPTION, |value| value.map_or(Word::HOLE, Handle::word))
            };
            isolate.optimizer.operands[0].set(result.0);
        }
    )*};
}

collecting! {
    /// Serves interrupts. Tasks that run a script are left to the interpreter.
    fn poll(cx) {
        cx.poll()?;
        Ok((!cx.isolate.interrupts.can_run_posted()).then(|| cx.undefined()))
    }

    /// Adds two strings or numbers, if one is a string and the result is not too long.
    fn concatenate(cx, left: Local<'s>, right: Local<'s>) {
        if left.is_number() && right.is_number() {
            return Ok(None);
        }
        let (left, right) = (cx.to_string(left)?, cx.to_string(right)?);
        let fits = left.len() as usize + right.len() as usize <= MAX_STRING_LENGTH;
        fits.then(|| cx.concat(left, right).map(Handle::upcast)).transpose()
    }

    fn flatten(cx, string: Local<'s, JsString>) {
        cx.flatten(string).map(|flat| Some(flat.upcast()))
    }

    fn character(cx, unit: u32) {
        cx.character_string(unit as u16).map(|string| Some(string.upcast()))
    }

    fn strict_equal(cx, left: Local<'s>, right: Local<'s>) {
        cx.strict_equals(left, right).map(|equal| Some(cx.value(equal)))
    }

    /// It converts no object.
    fn loose_equal(cx, left: Local<'s>, right: Local<'s>) {
        if left.is::<JsObject>() != right.is::<JsObject>() && !left.is_nullish() && !right.is_nullish() {
            return Ok(None);
        }
        cx.loose_equals(left, right).map(|equal| Some(cx.value(equal)))
    }

    /// Stores to fast elements, if they stay fast and are no prototype's.
    fn put_element(cx, object: Local<'s, JsObject>, index: u32, value: Local<'s>) {
        if index.cast_signed() < 0 || object.shape_has(ShapeFlags::UNIQUE) {
            return Ok(None);
        }
        let is_first = index == 0 && object.elements_kind().is_fast() && cx.raw(object).element_store().is_none();
        if let Some(array) = object.cast().filter(|_| is_first) {
            return cx.start_elements(array, value).map(|()| Some(value));
        }
        if !cx.make_fast_room(object, index as usize)? {
            return Ok(None);
        }
        cx.put_fast_element(object, index, value).map(|()| Some(value))
    }

    /// Gets a named property through the shared cache, unless that takes a script or throws.
    fn load_named(cx, receiver: Local<'s>, key: Key<'s>) {
        if let Some(value) = cx.raw(receiver).load_cached(None, cx.raw(key)) {
            return Ok(Some(cx.root(value)));
        }
        let Some(start) = cx.lookup_start(receiver)? else { return Ok(None) };
        let is_plain = match cx.raw(start).lookup(key).1 {
            _ if key.is_private() => false,
            Lookup::Found(found) => found.details.is_plain() || found.details.as_derived().is_some(),
            Lookup::Absent => true,
            Lookup::Intercepted => false,
        };
        let is_length = receiver.is::<JsString>() && key.is_name(Name::Length);
        (is_plain || is_length).then(|| cx.load_named(None, receiver, key)).transpose()
    }

    fn reserve_property(cx, object: Local<'s, JsObject>, slot: u32) {
        cx.reserve_property(object, slot as usize).map(|()| Some(cx.undefined()))
    }

    /// `new Array(length)`, if that has fast elements.
    fn new_array(cx, length: u32) {
        (length <= MAX_PREALLOCATED_LENGTH).then(|| cx.array_create(length.into(), None).map(Handle::upcast)).transpose()
    }
}

/// Makes as many objects as the first operand says, for the frame's safepoint and those after it,
/// and leaves them in the operands. The code may fill them without the barrier.
///
/// # Safety
/// As for any [`Helper`], at a safepoint.
pub unsafe extern "C" fn allocate(isolate: &Isolate) {
    let (operands, frame) = (&isolate.optimizer.operands, isolate.stack.top.get());
    // SAFETY: the caller's contract. Running code keeps its shapes, and its sites are pinned.
    unsafe {
        let (cx, optimized) = (&mut Cx::open(isolate), OptimizedFrame::of(isolate, frame));
        let (mut objects, first) = ([cx.undefined(); MAX_OPERANDS], (*frame.0).offset);
        let objects = &mut objects[..operands[0].get() as u32 as usize];
        let mut first_cell = None;
        for (safepoint, object) in (first..).zip(&mut *objects) {
            (*frame.0).offset = safepoint;
            let Work::Allocate(allocation) = optimized.safepoint().work else {
                unreachable!("the code allocates here")
            };
            let shape =
                cx.root_word(Word::pointer(isolate.heap.decompress(allocation.header.shape_id())));
            let site = allocation
                .site
                .and_then(|it| optimized.code.constant(it.code).expect::<Code>().site(it.slot));
            first_cell = first_cell.or(allocation.site.map(|site| Address::new(site.cell)));
            let make = |cx: &mut Cx<'_>, space: Space| {
                cx.allocate_with_shape::<Value>(shape, allocation.header.aux(), space)
                    .map(Handle::word)
            };
            match cx
                .allocate_at_site(site, |cx, space| make(cx, space).map(|word| cx.root_word(word)))
            {
                Ok(made) => *object = made,
                Err(_) => return operands[0].set(Word::EXCEPTION.0),
            }
        }
        isolate.heap.defer_barrier(objects.iter().map(|object| object.address()));
        if let Some(cell) = first_cell {
            let group = objects.iter().map(|object| object.address());
            cx.renew_unwatched(|| isolate.heap.renew_old_buffer(group, cell));
        }
        objects.iter().zip(operands).for_each(|(object, operand)| operand.set(object.word().0));
    }
}

fn addresses<const N: usize>(isolate: &Isolate) -> [Address; N] {
    std::array::from_fn(|index| Address::from_word(isolate.optimizer.operands[index].get()))
}

/// `(host, slot, value)`: the slow path of the write barrier.
///
/// # Safety
/// As for any [`Helper`]. The store has been made, and passed the barrier's filter.
pub unsafe extern "C" fn record_store(isolate: &Isolate) {
    let [host, slot, value] = addresses(isolate);
    // SAFETY: the caller's contract.
    unsafe { isolate.heap.record_store(host, slot, value.to_word()) }
}

/// `(shape)`: the barrier for an object that has just taken it.
///
/// # Safety
/// As for any [`Helper`].
pub unsafe extern "C" fn record_shape(isolate: &Isolate) {
    let [shape] = addresses(isolate);
    // SAFETY: the caller's contract.
    unsafe { isolate.heap.record_shape(shape) }
}

/// `(object, store)`
///
/// # Safety
/// As for any [`Helper`]. The store suits the object's shape.
pub unsafe extern "C" fn set_storage(isolate: &Isolate) {
    let [object, store] = addresses(isolate);
    // SAFETY: the caller's contract.
    unsafe { isolate.heap.set_storage(object, Some(store)) }
}

/// `(double)` → ToInt32, unboxed.
pub extern "C" fn truncate(isolate: &Isolate) {
    isolate.optimizer.operands[0].update(|bits| to_int32(f64::from_bits(bits)) as u32 as u64);
}

pub extern "C" fn exponentiate(base: f64, exponent: f64) -> f64 {
    crate::exponentiate(base, exponent)
}

pub extern "C" fn remainder(dividend: f64, divisor: f64) -> f64 {
    let (left, right) = (dividend as i64, divisor as i64);
    let are_whole = left as f64 == dividend && right as f64 == divisor;
    if are_whole && (1..1 << f64::MANTISSA_DIGITS).contains(&left) && (1..i64::MAX).contains(&right)
    {
        return (left % right) as f64;
    }
    dividend % divisor
}

/// Executes the instruction of the frame's safepoint, and gives the new accumulator.
///
/// # Safety
/// `frame` is the top frame, and has the instruction's registers in its window.
pub unsafe extern "C" fn execute(isolate: &Isolate, frame: Frame, accumulator: Word) -> Word {
    // SAFETY: the caller's contract.
    unsafe {
        let optimized = OptimizedFrame::of(isolate, frame);
        let safepoint = optimized.safepoint();
        let Work::Execute { ref instruction, window } = safepoint.work else {
            unreachable!("the code executes here")
        };
        let (code, start) = (optimized.code.code_at(safepoint.origin), safepoint.origin.offset);
        interpreter::Window { code, start, instruction, first_slot: window }
            .execute(frame, accumulator)
    }
}

/// Constructs with a callee that the code knows nothing of, except that it is a constructor.
///
/// # Safety
/// `frame` is the top frame and at a safepoint, where the arguments are roots.
pub unsafe extern "C" fn construct(
    isolate: &Isolate,
    frame: Frame,
    callee: Word,
    new_target: Word,
    first: *const Word,
    count: u32,
) -> Word {
    // SAFETY: the caller's contract.
    unsafe {
        let cx = &mut Cx::open(isolate);
        let (callee, new_target) = (cx.root_word(callee), cx.root_word(new_target));
        let constructed =
            cx.construct_with(callee, Args::new(isolate, frame, first, count), Some(new_target));
        constructed.map_or(Word::EXCEPTION, Handle::word)
    }
}

/// Does what stands between a call and `code`, and then makes the call: it throws if the stack is
/// full, and serves interrupts.
///
/// # Safety
/// `frame` is as its caller left it, and its callee is a closure of the `OptimizedCode`.
pub unsafe extern "C" fn enter_slowly(isolate: &Isolate, frame: Frame, code: Word) -> Word {
    // SAFETY: the caller's contract. The handle keeps the machine code until it has been returned to.
    unsafe {
        (*frame.0).code = Word::HOLE;
        isolate.stack.top.set(frame);
        let cx = &mut Cx::open(isolate);
        let version: Local<'_, OptimizedCode> = cx.root_word(code);
        let registers =
            (cx.raw(version).tables().stack_size - size_of::<FrameHeader>()) / size_of::<Word>();
        if cx.check_frame(frame, registers as u32).and_then(|()| cx.run_tasks()).is_err() {
            return Word::EXCEPTION;
        }
        cx.raw(version).code().info().entry().unwrap_unchecked()(isolate, frame, 0)
    }
}
