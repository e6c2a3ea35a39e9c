//! The ways in which typed arrays are made.

use caroni_runtime::*;

use super::{in_bounds, require_same_content, typed_array_constructor, typed_array_prototype};
use crate::array::array_like::{ArrayLike, each};
use crate::binary::{detached, new_array_buffer, require_new, to_index};

const INVALID_LENGTH: [&str; 2] = ["Invalid typed array length: ", ""];

fn invalid_length(cx: &mut Cx<'_>, length: usize) -> Throw {
    cx.range_error(format_args!("{}{length}", INVALID_LENGTH[0]))
}

/// A zeroed typed array with a buffer of its own.
pub fn new_typed_array<'s>(
    cx: &mut Cx<'s>,
    element_type: ElementType,
    length: usize,
) -> Result<Local<'s, JsTypedArray>> {
    let prototype = cx.intrinsic(typed_array_prototype(element_type))?;
    Class { prototype, element_type }.allocate(cx, length)
}

/// A new array of the same type, with the first `length` elements as far as they exist.
pub(super) fn duplicate<'s>(
    cx: &mut Cx<'s>,
    array: Local<'_, JsTypedArray>,
    length: usize,
) -> Result<Local<'s, JsTypedArray>> {
    let copy = new_typed_array(cx, array.element_type(), length)?;
    copy.elements(cx).copy_from(array.elements(cx));
    Ok(copy)
}

pub(super) fn construct<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    element_type: ElementType,
) -> Result<Local<'s>> {
    let (new_target, [first, offset, length]) = (require_new(cx, args)?, args.take());
    let object = first.cast::<JsObject>();
    let count = if object.is_some() { 0 } else { to_index(cx, first, INVALID_LENGTH)? };
    let prototype =
        cx.prototype_from_constructor(new_target, typed_array_prototype(element_type))?;
    let class = Class { prototype, element_type };
    let array = if let Some(buffer) = first.cast() {
        class.view(cx, buffer, offset, length)?
    } else if let Some(source) = first.cast() {
        class.convert(cx, source)?
    } else if let Some(object) = object {
        let source = values_of(cx, object.upcast())?;
        let array = class.allocate(cx, source.length as usize)?;
        set_from_array_like(cx, array, 0, source).map(|()| array)?
    } else {
        class.allocate(cx, count)?
    };
    Ok(array.upcast())
}

/// What an array under construction is to be.
#[derive(Clone, Copy)]
struct Class<'s> {
    prototype: Local<'s, JsObject>,
    element_type: ElementType,
}

impl Class<'_> {
    /// AllocateTypedArray
    fn allocate<'s>(self, cx: &mut Cx<'s>, length: usize) -> Result<Local<'s, JsTypedArray>> {
        if length > JsArrayBuffer::MAX_BYTE_LENGTH / self.element_type.size() {
            return Err(invalid_length(cx, length));
        }
        let buffer = new_array_buffer(cx, length * self.element_type.size())?;
        cx.new_typed_array(self.prototype, self.element_type, buffer, 0, Some(length))
    }

    /// InitializeTypedArrayFromTypedArray
    fn convert<'s>(
        self,
        cx: &mut Cx<'s>,
        source: Local<'_, JsTypedArray>,
    ) -> Result<Local<'s, JsTypedArray>> {
        let length = in_bounds(cx, source, "Construct")?.len();
        let array = self.allocate(cx, length)?;
        require_same_content(cx, self.element_type, source.element_type())?;
        array.elements(cx).copy_from(source.elements(cx));
        Ok(array)
    }

    /// InitializeTypedArrayFromArrayBuffer
    fn view<'s>(
        self,
        cx: &mut Cx<'s>,
        buffer: Local<'_, JsArrayBuffer>,
        offset: Local<'_>,
        length: Local<'_>,
    ) -> Result<Local<'s, JsTypedArray>> {
        const OUTSIDE: [&str; 2] = ["Start offset ", " is outside the bounds of the buffer"];
        let (name, size) = (self.element_type.array_name(), self.element_type.size());
        let require_aligned = |cx: &mut Cx<'_>, bytes: usize, what: &str| match bytes % size {
            0 => Ok(()),
            _ => {
                Err(cx.range_error(format_args!("{what} of {name} should be a multiple of {size}")))
            }
        };
        let offset = to_index(cx, offset, OUTSIDE)?;
        require_aligned(cx, offset, "start offset")?;
        let length = (!length.is_undefined()).then(|| to_index(cx, length, INVALID_LENGTH));
        let length = length.transpose()?;
        if buffer.is_detached() {
            return Err(detached(cx, "Construct"));
        }
        let length = match (length, buffer.len().checked_sub(offset)) {
            (Some(length), room) if room.is_none_or(|room| length * size > room) => {
                return Err(invalid_length(cx, length));
            }
            (_, None) => return Err(cx.range_error(OUTSIDE.join(&offset.to_string()))),
            (None, Some(room)) if !buffer.is_resizable() => {
                require_aligned(cx, room, "byte length").map(|()| Some(room / size))?
            }
            _ => length,
        };
        cx.new_typed_array(self.prototype, self.element_type, buffer, offset, length)
    }
}

/// The values of an iterable, in an array that no script sees, or else an array-like object itself.
fn values_of<'s>(cx: &mut Cx<'s>, source: Local<'_>) -> Result<ArrayLike<'s>> {
    let object = match cx.get_method(source, WellKnown::Iterator)? {
        Some(method) => {
            let iterator = cx.get_iterator_from_method(source, method)?;
            let values = cx.iterator_to_list(iterator)?;
            cx.array_from_list(values)?.upcast()
        }
        None => cx.to_object(source)?,
    };
    ArrayLike::of(cx, object)
}

/// Stores the elements of `source` from `offset` on.
pub(super) fn set_from_array_like(
    cx: &mut Cx<'_>,
    target: Local<'_, JsTypedArray>,
    offset: usize,
    source: ArrayLike<'_>,
) -> Result<()> {
    each(cx, 0..source.length, |cx, k| {
        source.get(cx, k).and_then(|value| target.set_element(cx, offset + k as usize, value))
    })
}

fn this_constructor<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsObject>> {
    let this = args.this();
    (this.cast().filter(|_| this.is_constructor()))
        .ok_or_else(|| cx.type_error(format_args!("{this} is not a constructor")))
}

pub(super) fn from<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (constructor, [source, mapper, this_arg]) = (this_constructor(cx, args)?, args.take());
    let mapper = (!mapper.is_undefined()).then(|| cx.require_callable(mapper)).transpose()?;
    let source = values_of(cx, source)?;
    let array = create_with_length(cx, constructor, source.length as usize)?;
    each(cx, 0..source.length, |cx, k| {
        let value = source.get(cx, k)?;
        let mapped = mapper.map_or(Ok(value), |it| cx.call(it, this_arg, &[value, cx.value(k)]))?;
        array.set_element(cx, k as usize, mapped)
    })?;
    Ok(array.upcast())
}

pub(super) fn of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let constructor = this_constructor(cx, args)?;
    let array = create_with_length(cx, constructor, args.len())?;
    each(cx, 0..args.len() as u64, |cx, k| {
        array.set_element(cx, k as usize, args.get(k as usize))
    })?;
    Ok(array.upcast())
}

/// TypedArrayCreateFromCtor. A single argument is a length, which the result must have at least.
fn create<'s>(
    cx: &mut Cx<'s>,
    constructor: Local<'_, JsObject>,
    arguments: &[Local<'_>],
) -> Result<Local<'s, JsTypedArray>> {
    let object = cx.construct(constructor, arguments, None)?;
    let array = object.cast().ok_or_else(|| cx.type_error("this is not a typed array."))?;
    let length = in_bounds(cx, array, "Construct")?.len();
    if arguments[0].as_number().is_some_and(|wanted| (length as f64) < wanted) {
        return Err(
            cx.type_error("Derived TypedArray constructor created an array which was too small")
        );
    }
    Ok(array)
}

fn create_with_length<'s>(
    cx: &mut Cx<'s>,
    constructor: Local<'_, JsObject>,
    length: usize,
) -> Result<Local<'s, JsTypedArray>> {
    create(cx, constructor, &[cx.value(length)])
}

/// TypedArraySpeciesCreate
pub(super) fn species_create<'s>(
    cx: &mut Cx<'s>,
    exemplar: Local<'_, JsTypedArray>,
    arguments: &[Local<'_>],
) -> Result<Local<'s, JsTypedArray>> {
    let default = typed_array_constructor(exemplar.element_type());
    let constructor = cx.species_constructor(exemplar.upcast(), default)?;
    let array = create(cx, constructor, arguments)?;
    require_same_content(cx, exemplar.element_type(), array.element_type()).map(|()| array)
}
