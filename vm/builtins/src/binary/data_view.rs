//! `DataView`

use caroni_runtime::*;

use super::{detached, incompatible_receiver, qualified_name, require_new, to_index};
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

const OUTSIDE: &str = "Offset is outside the bounds of the DataView";

pub(super) static DATA_VIEW: Template = Template::function(
    Native::constructor("DataView", 1, construct),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&DATA_VIEW_PROTOTYPE)],
);

macro_rules! accessors {
    ($($type:ident)*) => {
        Property::include(&[$(
            Property::method(concat!("get", stringify!($type)), 1, |cx, args| {
                get_view_value(cx, args, ElementType::$type)
            }),
            Property::method(concat!("set", stringify!($type)), 2, |cx, args| {
                set_view_value(cx, args, ElementType::$type)
            }),
        )*])
    };
}

static DATA_VIEW_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &DATA_VIEW),
        Property::getter("buffer", buffer),
        Property::getter("byteLength", byte_length),
        Property::getter("byteOffset", byte_offset),
        accessors!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64),
        Property::to_string_tag("DataView"),
    ],
);

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (new_target, [buffer, offset, length]) = (require_new(cx, args)?, args.take());
    let buffer = buffer.cast::<JsArrayBuffer>().ok_or_else(|| {
        cx.type_error("First argument to DataView constructor must be an ArrayBuffer")
    })?;
    let offset = to_index(cx, offset, ["Start offset ", " is outside the bounds of the buffer"])?;
    let room = room_after(cx, buffer, offset)?;
    let length = if length.is_undefined() {
        (!buffer.is_resizable()).then_some(room)
    } else {
        Some(to_index(cx, length, ["Invalid DataView length ", ""])?)
    };
    let check = |cx: &mut Cx<'_>, room: usize| match length.filter(|&length| length > room) {
        Some(length) => Err(cx.range_error(format_args!("Invalid DataView length {length}"))),
        None => Ok(()),
    };
    check(cx, room)?;
    let prototype = cx.prototype_from_constructor(new_target, &DATA_VIEW_PROTOTYPE)?;
    room_after(cx, buffer, offset).and_then(|room| check(cx, room))?;
    cx.new_data_view(prototype, buffer, offset, length).map(Handle::upcast)
}

fn room_after(cx: &mut Cx<'_>, buffer: Local<'_, JsArrayBuffer>, offset: usize) -> Result<usize> {
    if buffer.is_detached() {
        return Err(detached(cx, "DataView"));
    }
    buffer.len().checked_sub(offset).ok_or_else(|| {
        cx.range_error(format_args!("Start offset {offset} is outside the bounds of the buffer"))
    })
}

#[inline]
fn this_view<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsDataView>> {
    args.this().cast().ok_or_else(|| incompatible_receiver(cx, args, "DataView"))
}

/// GetViewByteLength, with a `TypeError` if the view is out of bounds.
fn checked_length(cx: &mut Cx<'_>, args: Args<'_>, view: Local<'_, JsDataView>) -> Result<usize> {
    let length = cx.raw(view).bytes().map(Bytes::len);
    length.ok_or_else(|| detached(cx, qualified_name(cx, args, "DataView")))
}

fn buffer<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_view(cx, args).map(|view| view.buffer(cx).upcast())
}

fn byte_length<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let view = this_view(cx, args)?;
    checked_length(cx, args, view).map(|length| cx.value(length))
}

fn byte_offset<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let view = this_view(cx, args)?;
    checked_length(cx, args, view).map(|_| cx.value(view.byte_offset()))
}

/// Shows `access` the `size` bytes at `index`, or throws if the view lacks them.
#[inline]
fn with_bytes(
    cx: &mut Cx<'_>,
    args: Args<'_>,
    view: Local<'_, JsDataView>,
    (index, size): (usize, usize),
    access: impl FnOnce(Bytes<'_>),
) -> Result<()> {
    match cx.raw(view).bytes().and_then(|bytes| bytes.get(index..index + size)).map(access) {
        Some(()) => Ok(()),
        None => checked_length(cx, args, view).and_then(|_| Err(cx.range_error(OUTSIDE))),
    }
}

/// Converts between the bits of an element and those that it has when read as little-endian.
#[inline]
fn in_order(bits: u64, size: usize, little_endian: Local<'_>) -> u64 {
    if little_endian.to_boolean() { bits } else { bits.swap_bytes() >> (64 - 8 * size) }
}

/// GetViewValue
#[inline]
fn get_view_value<'s>(cx: &mut Cx<'s>, args: Args<'s>, of: ElementType) -> Result<Local<'s>> {
    let (view, [index, little_endian]) = (this_view(cx, args)?, args.take());
    let (index, size, mut raw) = (cx.to_index(index, OUTSIDE)? as usize, of.size(), [0; 8]);
    with_bytes(cx, args, view, (index, size), |bytes| bytes.read(&mut raw[..size]))?;
    cx.element_value(of, in_order(u64::from_le_bytes(raw), size, little_endian))
}

/// SetViewValue
#[inline]
fn set_view_value<'s>(cx: &mut Cx<'s>, args: Args<'s>, of: ElementType) -> Result<Local<'s>> {
    let (view, [index, value, little_endian]) = (this_view(cx, args)?, args.take());
    let (index, size) = (cx.to_index(index, OUTSIDE)? as usize, of.size());
    let raw = in_order(cx.to_element(of, value)?, size, little_endian).to_le_bytes();
    with_bytes(cx, args, view, (index, size), |bytes| bytes.write(&raw[..size]))?;
    Ok(cx.undefined())
}
