//! `Atomics`

use caroni_runtime::*;

use super::{in_bounds, wait};
use crate::object::OBJECT_PROTOTYPE;

const INVALID_INDEX: &str = "Invalid atomic access index";

pub(super) static ATOMICS: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("load", 2, load),
        Property::method("store", 3, store),
        Property::method("add", 3, |cx, args| read_modify_write(cx, args, u64::wrapping_add)),
        Property::method("sub", 3, |cx, args| read_modify_write(cx, args, u64::wrapping_sub)),
        Property::method("and", 3, |cx, args| read_modify_write(cx, args, |x, y| x & y)),
        Property::method("or", 3, |cx, args| read_modify_write(cx, args, |x, y| x | y)),
        Property::method("xor", 3, |cx, args| read_modify_write(cx, args, |x, y| x ^ y)),
        Property::method("exchange", 3, |cx, args| read_modify_write(cx, args, |_, new| new)),
        Property::method("compareExchange", 4, compare_exchange),
        Property::method("isLockFree", 1, is_lock_free),
        Property::method("wait", 4, wait::wait),
        Property::method("waitAsync", 4, wait::wait_async),
        Property::method("notify", 3, wait::notify),
        Property::method("pause", 0, pause),
        Property::to_string_tag("Atomics"),
    ],
);

/// An element of an integer typed array.
#[derive(Clone, Copy)]
pub(super) struct Access<'s> {
    pub(super) array: Local<'s, JsTypedArray>,
    pub(super) index: usize,
}

impl<'a> Access<'a> {
    /// ValidateAtomicAccess
    pub(super) fn new(
        cx: &mut Cx<'_>,
        array: Local<'a, JsTypedArray>,
        index: Local<'_>,
    ) -> Result<Self> {
        let (length, index) = (array.len(), cx.to_index(index, INVALID_INDEX)? as usize);
        if index < length { Ok(Self { array, index }) } else { Err(cx.range_error(INVALID_INDEX)) }
    }

    /// ValidateAtomicAccessOnIntegerTypedArray
    fn of_arguments(cx: &mut Cx<'_>, args: Args<'a>) -> Result<Self> {
        let is_integer = |it: ElementType| !it.is_float() && it != ElementType::Uint8Clamped;
        let array = validate(cx, args.get(0), is_integer, "an integer typed array")?;
        Self::new(cx, array, args.get(1))
    }

    pub(super) fn offset_in_buffer(self) -> usize {
        self.array.byte_offset() + self.index * self.array.element_type().size()
    }

    pub(super) fn operand(self, cx: &mut Cx<'_>, value: Local<'_>) -> Result<u64> {
        cx.to_element(self.array.element_type(), value)
    }

    /// RevalidateAtomicAccess, and then the access itself. Gives the old value.
    fn update<'s>(self, cx: &mut Cx<'s>, change: impl Fn(u64) -> Option<u64>) -> Result<Local<'s>> {
        if self.index >= in_bounds(cx, self.array, "an atomic operation")?.len() {
            return Err(cx.range_error(INVALID_INDEX));
        }
        let old = self.array.elements(cx).update(self.index, change);
        cx.element_value(self.array.element_type(), old)
    }
}

/// ValidateIntegerTypedArray, for the types that `accepts` and `description` name.
pub(super) fn validate<'a>(
    cx: &mut Cx<'_>,
    value: Local<'a>,
    accepts: fn(ElementType) -> bool,
    description: &str,
) -> Result<Local<'a, JsTypedArray>> {
    match value.cast::<JsTypedArray>().filter(|array| accepts(array.element_type())) {
        Some(array) => in_bounds(cx, array, "an atomic operation"),
        None => Err(cx.type_error(format_args!("{value} is not {description}."))),
    }
}

fn load<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    Access::of_arguments(cx, args)?.update(cx, |_| None)
}

fn store<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let access = Access::of_arguments(cx, args)?;
    let value = if access.array.element_type().is_bigint() {
        cx.to_bigint(args.get(2))?.upcast()
    } else {
        cx.to_integer_or_infinity(args.get(2)).map(|integer| cx.value(integer))?
    };
    let bits = access.operand(cx, value)?;
    access.update(cx, |_| Some(bits)).map(|_| value)
}

/// AtomicReadModifyWrite
fn read_modify_write<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    operation: fn(u64, u64) -> u64,
) -> Result<Local<'s>> {
    let access = Access::of_arguments(cx, args)?;
    let operand = access.operand(cx, args.get(2))?;
    access.update(cx, |old| Some(operation(old, operand)))
}

fn compare_exchange<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let access = Access::of_arguments(cx, args)?;
    let (expected, new) = (access.operand(cx, args.get(2))?, access.operand(cx, args.get(3))?);
    access.update(cx, |old| (old == expected).then_some(new))
}

fn is_lock_free<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let size = cx.to_integer_or_infinity(args.get(0))?;
    Ok(cx.value([1.0, 2.0, 4.0, 8.0].contains(&size)))
}

fn pause<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let turn = args.get(0);
    if !turn.is_undefined() && !turn.as_number().is_some_and(|number| number.fract() == 0.0) {
        return Err(cx.type_error("Atomics.pause argument must be undefined or an integer"));
    }
    std::hint::spin_loop();
    Ok(cx.undefined())
}
