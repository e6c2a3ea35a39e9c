//! `Iterator`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub static ITERATOR_PROTOTYPE: Template = Template::object(
    &crate::object::OBJECT_PROTOTYPE,
    &[Property::method("", 0, |_, args| Ok(args.this())).at(WellKnown::Iterator)],
);

/// A `next` method: the outcome of `step` on the receiver, as an iterator result.
#[inline]
pub(crate) fn result_of_step<'s>(cx: &mut Cx<'s>, args: Args<'s>, step: Step) -> Result<Local<'s>> {
    let value = step(cx, args.this())?;
    Ok(cx.new_iterator_result(value.unwrap_or(cx.undefined()), value.is_none())?.upcast())
}

/// Shows each remaining value to `body`, in a scope of its own, until it gives a result or throws.
/// Either closes the iterator.
pub(crate) fn find_map<'s>(
    cx: &mut Cx<'s>,
    record: IteratorRecord<'_>,
    mut body: impl for<'i> FnMut(&mut Cx<'i>, Local<'i>) -> Result<Option<Local<'i>>>,
) -> Result<Option<Local<'s>>> {
    let result = cx.slot(cx.undefined());
    loop {
        let is_found = cx.scope(|cx, _| {
            cx.poll()?;
            let Some(value) = cx.iterator_step_value(record)? else { return Ok(None) };
            let found = body(cx, value);
            let found = cx.close_iterator_on_error(record.iterator, found)?;
            Ok(Some(found.map(|found| result.set(found)).is_some()))
        })?;
        match is_found {
            None => return Ok(None),
            Some(true) => return cx.iterator_close(record.iterator).map(|()| Some(result.get(cx))),
            Some(false) => {}
        }
    }
}
