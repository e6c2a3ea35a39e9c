//! The methods of typed arrays whose steps differ from those of arrays.

use caroni_runtime::*;

use super::constructor::{duplicate, set_from_array_like, species_create};
use super::{Typed, in_bounds, require_same_content, this_array, validate_this};
use crate::array::array_like::{ArrayLike, Family, each};
use crate::array::sort::{comparator, sort_indexed_properties};
use crate::array::visiting::Callback;
use crate::binary::index_range;

pub(super) fn buffer<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_array(cx, args).map(|array| array.buffer(cx).upcast())
}

pub(super) fn byte_length<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_array(cx, args).map(|array| cx.value(array.elements(cx).bytes().len()))
}

pub(super) fn byte_offset<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = this_array(cx, args)?;
    Ok(cx.value(if array.is_out_of_bounds() { 0 } else { array.byte_offset() }))
}

pub(super) fn length<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_array(cx, args).map(|array| cx.value(array.len()))
}

pub(super) fn to_string_tag<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    match args.this().cast::<JsTypedArray>() {
        Some(array) => cx.intern_str(array.element_type().array_name()).map(Handle::upcast),
        None => Ok(cx.undefined()),
    }
}

pub(super) fn copy_within<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = validate_this(cx, args)?;
    let length = array.len();
    let to = cx.to_relative_index(args.get(0), length as u64, 0)? as usize..length;
    let from = index_range(cx, args.skip(1).take(), length)?;
    if !to.is_empty() && !from.is_empty() {
        let elements = validate_this(cx, args)?.elements(cx);
        elements.clamp(to).copy_from(elements.clamp(from));
    }
    Ok(array.upcast())
}

pub(super) fn fill<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = validate_this(cx, args)?;
    let (length, bits) = (array.len(), cx.to_element(array.element_type(), args.get(0))?);
    let range = index_range(cx, args.skip(1).take(), length)?;
    validate_this(cx, args)?.elements(cx).clamp(range).fill(bits);
    Ok(array.upcast())
}

pub(super) fn reverse<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    validate_this(cx, args)?.elements(cx).reverse();
    Ok(args.this())
}

pub(super) fn to_reversed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = validate_this(cx, args)?;
    let copy = duplicate(cx, array, array.len())?;
    copy.elements(cx).reverse();
    Ok(copy.upcast())
}

pub(super) fn set<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    const OUTSIDE: &str = "offset is out of bounds";
    let (target, [source, offset]) = (this_array(cx, args)?, args.take());
    let offset = match cx.to_integer_or_infinity(offset)? {
        ..0.0 => return Err(cx.range_error(OUTSIDE)),
        offset => offset as usize,
    };
    let length = validate_this(cx, args)?.len();
    let require_room = |cx: &mut Cx<'_>, count: usize| match offset.saturating_add(count) {
        end if end > length => Err(cx.range_error(OUTSIDE)),
        end => Ok(offset..end),
    };
    if let Some(mut source) = source.cast::<JsTypedArray>() {
        let count = in_bounds(cx, source, "%TypedArray%.prototype.set")?.len();
        let range = require_room(cx, count)?;
        require_same_content(cx, target.element_type(), source.element_type())?;
        if source.element_type() != target.element_type()
            && source.elements(cx).bytes().overlaps(target.elements(cx).bytes())
        {
            source = duplicate(cx, source, count)?;
        }
        target.elements(cx).clamp(range).copy_from(source.elements(cx));
    } else {
        let source = cx.to_object(source).and_then(|object| ArrayLike::of(cx, object))?;
        require_room(cx, source.length as usize)?;
        set_from_array_like(cx, target, offset, source)?;
    }
    Ok(cx.undefined())
}

pub(super) fn slice<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = validate_this(cx, args)?;
    let range = index_range(cx, args.take(), array.len())?;
    let result = species_create(cx, array, &[cx.value(range.len())])?;
    if !range.is_empty() {
        let (from, to) = (validate_this(cx, args)?.elements(cx).clamp(range), result.elements(cx));
        if from.bytes().overlaps(to.bytes()) {
            // A species can share the buffer, and then each element read may just have been written.
            (0..from.len()).for_each(|k| to.clamp(k..k + 1).copy_from(from.clamp(k..k + 1)));
        } else {
            to.copy_from(from);
        }
    }
    Ok(result.upcast())
}

pub(super) fn subarray<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = this_array(cx, args)?;
    let range = index_range(cx, args.take(), array.len())?;
    let offset = array.byte_offset() + range.start * array.element_type().size();
    let arguments = [array.buffer(cx).upcast(), cx.value(offset), cx.value(range.len())];
    let count = if array.tracks_length() && args.get(1).is_undefined() { 2 } else { 3 };
    species_create(cx, array, &arguments[..count]).map(Handle::upcast)
}

pub(super) fn map<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, callback) = Callback::with_this::<Typed>(cx, args)?;
    let result = species_create(cx, array.object.expect(), &[cx.value(array.length)])?;
    each(cx, 0..array.length, |cx, k| {
        let mapped = array.get(cx, k).and_then(|value| callback.call(cx, value, k))?;
        result.set_element(cx, k as usize, mapped)
    })?;
    Ok(result.upcast())
}

pub(super) fn filter<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, callback) = Callback::with_this::<Typed>(cx, args)?;
    let kept = cx.new_list()?;
    each(cx, 0..array.length, |cx, k| {
        let value = array.get(cx, k)?;
        if callback.call(cx, value, k)?.to_boolean() { kept.push(cx, value) } else { Ok(()) }
    })?;
    let result = species_create(cx, array.object.expect(), &[cx.value(kept.len())])?;
    set_from_list(cx, result, kept).map(|()| result.upcast())
}

fn set_from_list(
    cx: &mut Cx<'_>,
    target: Local<'_, JsTypedArray>,
    values: Local<'_, List>,
) -> Result<()> {
    each(cx, 0..values.len() as u64, |cx, k| {
        target.set_element(cx, k as usize, values.get(cx, k as usize))
    })
}

pub(super) fn sort<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (comparator, array) = (comparator(cx, args.get(0))?, validate_this(cx, args)?);
    sort_in_place(cx, array, comparator).map(|()| array.upcast())
}

pub(super) fn to_sorted<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (comparator, array) = (comparator(cx, args.get(0))?, validate_this(cx, args)?);
    let copy = duplicate(cx, array, array.len())?;
    sort_in_place(cx, copy, comparator).map(|()| copy.upcast())
}

fn sort_in_place(
    cx: &mut Cx<'_>,
    array: Local<'_, JsTypedArray>,
    comparator: Option<Local<'_>>,
) -> Result<()> {
    if comparator.is_some() {
        let all = ArrayLike { object: array.upcast(), length: array.len() as u64 };
        let sorted = sort_indexed_properties(cx, all, comparator, false)?;
        return set_from_list(cx, array, sorted);
    }
    if array.buffer(cx).is_shared() {
        let private = duplicate(cx, array, array.len())?.elements(cx);
        private.sort();
        array.elements(cx).copy_from(private);
    } else {
        array.elements(cx).sort();
    }
    Ok(())
}

pub(super) fn with<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (before, [index, value]) = (Typed::this(cx, args)?, args.take());
    let array = before.object.expect::<JsTypedArray>();
    let index = before.absolute_index(cx.to_integer_or_infinity(index)?);
    let bits = cx.to_element(array.element_type(), value)?;
    let index = (index.map(|index| index as usize).filter(|&index| index < array.len()))
        .ok_or_else(|| cx.range_error("Invalid typed array index"))?;
    let copy = duplicate(cx, array, before.length as usize)?;
    if array.len() < copy.len() {
        // The conversions have shrunk the array, and what is gone reads as `undefined`.
        let missing = cx.to_element(array.element_type(), cx.undefined())?;
        copy.elements(cx).clamp(array.len()..copy.len()).fill(missing);
    }
    copy.elements(cx).clamp(index..index + 1).fill(bits);
    Ok(copy.upcast())
}
