//! The iterators of arrays and typed arrays.

use caroni_runtime::*;

use super::array_like::{ArrayLike, Family};
use crate::binary::in_bounds;
use crate::iterator::ITERATOR_PROTOTYPE;

pub static ARRAY_ITERATOR_PROTOTYPE: Template = Template::object(
    &ITERATOR_PROTOTYPE,
    &[Property::next_method(next, step), Property::to_string_tag("Array Iterator")],
);

pub(crate) fn keys<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    create::<F>(cx, args, true, false)
}

pub(crate) fn values<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    create::<F>(cx, args, false, true)
}

pub(crate) fn entries<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    create::<F>(cx, args, true, true)
}

/// CreateArrayIterator
fn create<'s, F: Family>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    yields_keys: bool,
    yields_values: bool,
) -> Result<Local<'s>> {
    let array = F::this_object(cx, args)?;
    let iterator = cx.create::<JsArrayIterator>(&ARRAY_ITERATOR_PROTOTYPE)?;
    iterator.set_iterated(array);
    iterator.set_yields_keys(yields_keys);
    iterator.set_yields_values(yields_values);
    Ok(iterator.upcast())
}

fn next<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = step(cx, args.this())?;
    cx.new_iterator_result(value.unwrap_or(cx.undefined()), value.is_none()).map(Handle::upcast)
}

fn step<'s>(cx: &mut Cx<'s>, this: Local<'s>) -> Result<Option<Local<'s>>> {
    let Some(iterator) = this.cast::<JsArrayIterator>() else {
        return Err(cx.type_error(format_args!(
            "Method Array Iterator.prototype.next called on incompatible receiver {this}"
        )));
    };
    let Some(object) = iterator.iterated(cx) else { return Ok(None) };
    let index = iterator.next_index();
    let array = match object.cast::<JsTypedArray>() {
        Some(typed) => ArrayLike {
            object,
            length: in_bounds(cx, typed, "Array Iterator.prototype.next")?.len() as u64,
        },
        None => ArrayLike::of(cx, object)?,
    };
    if index >= array.length {
        iterator.clear_iterated();
        return Ok(None);
    }
    iterator.set_next_index(index + 1);
    if !iterator.yields_values() {
        return Ok(Some(cx.value(index)));
    }
    let value = array.get(cx, index)?;
    if !iterator.yields_keys() {
        return Ok(Some(value));
    }
    Ok(Some(cx.new_array(&[cx.value(index), value])?.upcast()))
}
