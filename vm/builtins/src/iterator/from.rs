//! `Iterator.from`

use caroni_runtime::*;

use super::{ITERATOR, ITERATOR_PROTOTYPE, get_iterator_flattenable, require_object};
use crate::collection::receiver;

/// `%WrapForValidIteratorPrototype%`
static WRAPPER_PROTOTYPE: Template = Template::object(
    &ITERATOR_PROTOTYPE,
    &[Property::method("return", 0, close), Property::method("next", 0, next)],
);

pub(super) fn from<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if !args.get(0).is::<JsString>() {
        require_object(cx, args.get(0), "Iterator.from")?;
    }
    let record = get_iterator_flattenable(cx, args.get(0))?;
    let constructor = cx.intrinsic(&ITERATOR)?;
    if cx.ordinary_has_instance(constructor.upcast(), record.iterator)? {
        return Ok(record.iterator);
    }
    let wrapper = cx.create::<JsIteratorWrapper>(&WRAPPER_PROTOTYPE)?;
    wrapper.set_iterator(record.iterator);
    wrapper.set_next_method(record.next);
    Ok(wrapper.upcast())
}

fn next<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let method = "%WrapForValidIteratorPrototype%.next";
    let wrapper = receiver::<JsIteratorWrapper>(cx, args.this(), method)?;
    cx.call(wrapper.next_method(cx), wrapper.iterator(cx), &[])
}

fn close<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let method = "%WrapForValidIteratorPrototype%.return";
    let iterator = receiver::<JsIteratorWrapper>(cx, args.this(), method)?.iterator(cx);
    match cx.get_method(iterator, Name::Return)? {
        Some(method) => cx.call(method, iterator, &[]),
        None => cx.new_iterator_result(Undefined, true).map(Handle::upcast),
    }
}
