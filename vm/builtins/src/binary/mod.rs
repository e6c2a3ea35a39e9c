//! Buffers, typed arrays, `DataView` and `Atomics`

mod array_buffer;
mod atomics;
mod data_view;
mod encoding;
mod typed_array;
mod wait;

use std::fmt::Display;

pub use array_buffer::{
    ARRAY_BUFFER_PROTOTYPE, SHARED_ARRAY_BUFFER_PROTOTYPE, detach_array_buffer, new_array_buffer,
    wrap_shared_memory,
};
use caroni_runtime::*;
pub(crate) use typed_array::{TypedArrayMethods, in_bounds};
pub use typed_array::{new_typed_array, typed_array_prototype};
pub use wait::set_can_block;

use crate::array::array_like::method_name;

pub(crate) static GLOBALS: &[Property] = &[
    Property::object("ArrayBuffer", &array_buffer::ARRAY_BUFFER),
    Property::object("SharedArrayBuffer", &array_buffer::SHARED_ARRAY_BUFFER),
    Property::include(typed_array::GLOBALS),
    Property::object("DataView", &data_view::DATA_VIEW),
    Property::object("Atomics", &atomics::ATOMICS),
];

/// The running method of `class`, as error messages name it.
fn qualified_name(cx: &Cx<'_>, args: Args<'_>, class: &str) -> String {
    let name = method_name(cx, args).to_rust_string();
    match name.strip_prefix("get ") {
        Some(property) => format!("get {class}.prototype.{property}"),
        None => format!("{class}.prototype.{name}"),
    }
}

#[cold]
fn incompatible_receiver(cx: &mut Cx<'_>, args: Args<'_>, class: &str) -> Throw {
    let (method, this) = (qualified_name(cx, args, class), args.this());
    cx.type_error(format_args!("Method {method} called on incompatible receiver {this}"))
}

/// The error for a buffer that is detached, or too short by now for its view.
#[cold]
fn detached(cx: &mut Cx<'_>, operation: impl Display) -> Throw {
    cx.type_error(format_args!(
        "Cannot perform {operation} on a detached or out-of-bounds ArrayBuffer"
    ))
}

fn require_new<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsObject>> {
    args.new_target().ok_or_else(|| {
        let name = method_name(cx, args);
        cx.type_error(format_args!("Constructor {name} requires 'new'"))
    })
}

/// ToIndex. The `RangeError` shows the value between the two parts of `message`.
fn to_index(cx: &mut Cx<'_>, value: Local<'_>, message: [&str; 2]) -> Result<usize> {
    match cx.to_integer_or_infinity(value)? {
        index @ 0.0..9_007_199_254_740_992.0 => Ok(index as usize),
        _ => Err(cx.range_error(format_args!("{}{value}{}", message[0], message[1]))),
    }
}

/// The indexes that the arguments `start` and `end` select.
fn index_range(
    cx: &mut Cx<'_>,
    [start, end]: [Local<'_>; 2],
    length: usize,
) -> Result<std::ops::Range<usize>> {
    let range = crate::array::array_like::relative_range(cx, start, end, length as u64)?;
    Ok(range.start as usize..range.end as usize)
}
