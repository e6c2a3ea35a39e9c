//! `ArrayBuffer` and `SharedArrayBuffer`. A method that both have is generic over `SHARED`.

use caroni_runtime::*;

use super::{detached, incompatible_receiver, index_range, qualified_name, require_new};
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

pub(super) static ARRAY_BUFFER: Template = Template::function(
    Native::constructor("ArrayBuffer", 1, construct::<false>),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&ARRAY_BUFFER_PROTOTYPE),
        Property::method("isView", 1, is_view),
        Property::species(),
    ],
);

pub static ARRAY_BUFFER_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &ARRAY_BUFFER),
        Property::getter("byteLength", byte_length::<false>),
        Property::method("slice", 2, slice::<false>),
        Property::getter("maxByteLength", max_byte_length::<false>),
        Property::getter("resizable", is_resizable::<false>),
        Property::method("resize", 1, resize),
        Property::method("transfer", 0, |cx, args| copy_and_detach(cx, args, true)),
        Property::method("transferToFixedLength", 0, |cx, args| copy_and_detach(cx, args, false)),
        Property::getter("detached", is_detached),
        Property::to_string_tag("ArrayBuffer"),
    ],
);

pub(super) static SHARED_ARRAY_BUFFER: Template = Template::function(
    Native::constructor("SharedArrayBuffer", 1, construct::<true>),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&SHARED_ARRAY_BUFFER_PROTOTYPE), Property::species()],
);

pub static SHARED_ARRAY_BUFFER_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &SHARED_ARRAY_BUFFER),
        Property::getter("byteLength", byte_length::<true>),
        Property::method("slice", 2, slice::<true>),
        Property::getter("maxByteLength", max_byte_length::<true>),
        Property::getter("growable", is_resizable::<true>),
        Property::method("grow", 1, grow),
        Property::to_string_tag("SharedArrayBuffer"),
    ],
);

/// A zeroed `ArrayBuffer` of fixed length.
pub fn new_array_buffer<'s>(cx: &mut Cx<'s>, length: usize) -> Result<Local<'s, JsArrayBuffer>> {
    let prototype = cx.intrinsic(&ARRAY_BUFFER_PROTOTYPE)?;
    cx.new_array_buffer(prototype, length, None)
}

/// A `SharedArrayBuffer` over the `shared_memory` of another, which may be of any isolate.
pub fn wrap_shared_memory<'s>(
    cx: &mut Cx<'s>,
    memory: SharedMemory,
) -> Result<Local<'s, JsArrayBuffer>> {
    let prototype = cx.intrinsic(&SHARED_ARRAY_BUFFER_PROTOTYPE)?;
    cx.wrap_shared_memory(prototype, memory)
}

/// DetachArrayBuffer, with a `TypeError` for anything but an `ArrayBuffer`.
pub fn detach_array_buffer(cx: &mut Cx<'_>, value: Local<'_>) -> Result<()> {
    let buffer = as_buffer::<false>(value);
    buffer.map(|it| it.detach()).ok_or_else(|| cx.type_error("Only an ArrayBuffer can be detached"))
}

const fn class(shared: bool) -> &'static str {
    if shared { "SharedArrayBuffer" } else { "ArrayBuffer" }
}

fn as_buffer<const SHARED: bool>(value: Local<'_>) -> Option<Local<'_, JsArrayBuffer>> {
    value.cast::<JsArrayBuffer>().filter(|buffer| buffer.is_shared() == SHARED)
}

fn this_buffer<'s, const SHARED: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s, JsArrayBuffer>> {
    as_buffer::<SHARED>(args.this()).ok_or_else(|| incompatible_receiver(cx, args, class(SHARED)))
}

fn require_attached(
    cx: &mut Cx<'_>,
    args: Args<'_>,
    buffer: Local<'_, JsArrayBuffer>,
) -> Result<()> {
    if buffer.is_detached() {
        return Err(detached(cx, qualified_name(cx, args, class(false))));
    }
    Ok(())
}

fn construct<'s, const SHARED: bool>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    const INVALID_MAX: &str = "Invalid array buffer max length";
    let new_target = require_new(cx, args)?;
    let length = cx.to_index(args.get(0), "Array buffer allocation failed")? as usize;
    let max = args.get(1).cast::<JsObject>().map(|it| cx.get(it, "maxByteLength")).transpose()?;
    let max = match max.filter(|max| !max.is_undefined()) {
        Some(max) => Some(cx.to_index(max, INVALID_MAX)? as usize),
        None => None,
    };
    if max.is_some_and(|max| length > max) {
        return Err(cx.range_error(INVALID_MAX));
    }
    let buffer = if SHARED {
        let prototype =
            cx.prototype_from_constructor(new_target, &SHARED_ARRAY_BUFFER_PROTOTYPE)?;
        cx.new_shared_buffer(prototype, length, max)?
    } else {
        let prototype = cx.prototype_from_constructor(new_target, &ARRAY_BUFFER_PROTOTYPE)?;
        cx.new_array_buffer(prototype, length, max)?
    };
    Ok(buffer.upcast())
}

fn is_view<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    Ok(cx.value(args.get(0).is::<JsTypedArray>() || args.get(0).is::<JsDataView>()))
}

fn byte_length<'s, const SHARED: bool>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_buffer::<SHARED>(cx, args).map(|buffer| cx.value(buffer.len()))
}

fn max_byte_length<'s, const SHARED: bool>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_buffer::<SHARED>(cx, args).map(|buffer| cx.value(buffer.max_len().unwrap_or(buffer.len())))
}

fn is_resizable<'s, const SHARED: bool>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_buffer::<SHARED>(cx, args).map(|buffer| cx.value(buffer.is_resizable()))
}

fn is_detached<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_buffer::<false>(cx, args).map(|buffer| cx.value(buffer.is_detached()))
}

fn slice<'s, const SHARED: bool>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (buffer, class) = (this_buffer::<SHARED>(cx, args)?, class(SHARED));
    require_attached(cx, args, buffer)?;
    let range = index_range(cx, args.take(), buffer.len())?;
    let default = if SHARED { &SHARED_ARRAY_BUFFER } else { &ARRAY_BUFFER };
    let constructor = cx.species_constructor(buffer.upcast(), default)?;
    let result = cx.construct(constructor, &[cx.value(range.len())], None)?.upcast();
    let copy = as_buffer::<SHARED>(result)
        .ok_or_else(|| cx.type_error(format_args!("{result} is not an instance of {class}")))?;
    require_attached(cx, args, copy)?;
    if copy == buffer || (SHARED && copy.data() == buffer.data()) {
        return Err(
            cx.type_error(format_args!("{class} subclass returned this from species constructor"))
        );
    }
    if copy.len() < range.len() {
        return Err(cx.type_error(format_args!("{class} subclass returned too short a buffer")));
    }
    require_attached(cx, args, buffer)?;
    if let Some(source) = cx.raw(buffer).bytes().get(range.start..range.end.min(buffer.len())) {
        cx.raw(copy).bytes().slice(0..source.len()).copy_from(source);
    }
    Ok(result)
}

/// The receiver of `resize` or `grow`, and the length that is asked for.
fn resize_arguments<'s, const SHARED: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    invalid_length: &str,
) -> Result<(Local<'s, JsArrayBuffer>, usize)> {
    let buffer = as_buffer::<SHARED>(args.this()).filter(|buffer| buffer.is_resizable());
    let buffer = buffer.ok_or_else(|| incompatible_receiver(cx, args, class(SHARED)))?;
    Ok((buffer, cx.to_index(args.get(0), invalid_length)? as usize))
}

fn resize<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    const INVALID: &str = "ArrayBuffer.prototype.resize: Invalid length parameter";
    let (buffer, length) = resize_arguments::<false>(cx, args, INVALID)?;
    require_attached(cx, args, buffer)?;
    if length > buffer.max_byte_length() {
        return Err(cx.range_error(INVALID));
    }
    cx.resize_buffer(buffer, length).map(|()| cx.undefined())
}

fn grow<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    const INVALID: &str = "SharedArrayBuffer.prototype.grow: Invalid length parameter";
    let (buffer, length) = resize_arguments::<true>(cx, args, INVALID)?;
    if cx.grow_shared_buffer(buffer, length)? {
        Ok(cx.undefined())
    } else {
        Err(cx.range_error(INVALID))
    }
}

/// ArrayBufferCopyAndDetach
fn copy_and_detach<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    preserve_resizability: bool,
) -> Result<Local<'s>> {
    let buffer = this_buffer::<false>(cx, args)?;
    let length = match args.get(0) {
        length if length.is_undefined() => buffer.len(),
        length => cx.to_index(length, "Invalid array buffer length")? as usize,
    };
    require_attached(cx, args, buffer)?;
    let max = buffer.max_len().filter(|_| preserve_resizability);
    let prototype = cx.intrinsic(&ARRAY_BUFFER_PROTOTYPE)?;
    cx.transfer_buffer(buffer, prototype, length, max).map(Handle::upcast)
}
