//! Async iterators over synchronous ones. No script can reach these objects.

use caroni_runtime::*;

use super::ASYNC_ITERATOR_PROTOTYPE;
use super::async_iterator::settle_with_result;
use crate::promise::{self, Outcome, continuation};

static PROTOTYPE: Template = Template::object(
    &ASYNC_ITERATOR_PROTOTYPE,
    &[
        Property::method("next", 1, next),
        Property::method("return", 1, return_),
        Property::method("throw", 1, throw),
    ],
);

/// CreateAsyncFromSyncIterator
pub(super) fn create_async_from_sync_iterator<'s>(
    cx: &mut Cx<'s>,
    record: IteratorRecord<'_>,
) -> Result<Local<'s, JsObject>> {
    let wrapper = cx.create::<JsAsyncFromSyncIterator>(&PROTOTYPE)?;
    wrapper.set_iterator(record.iterator);
    wrapper.set_next_method(record.next);
    Ok(wrapper.upcast())
}

fn sync_iterator<'s>(cx: &Cx<'s>, args: Args<'s>) -> Local<'s> {
    args.this().expect::<JsAsyncFromSyncIterator>().iterator(cx)
}

fn next<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let method = args.this().expect::<JsAsyncFromSyncIterator>().next_method(cx);
    promise::promise_of(cx, |cx, promise| forward(cx, args, method, promise, true))
}

fn return_<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let iterator = sync_iterator(cx, args);
    promise::promise_of(cx, |cx, promise| match cx.get_method(iterator, Name::Return)? {
        Some(method) => forward(cx, args, method, promise, false),
        None => settle_with_result(cx, promise, Ok(args.get(0)), true),
    })
}

fn throw<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let iterator = sync_iterator(cx, args);
    promise::promise_of(cx, |cx, promise| match cx.get_method(iterator, "throw")? {
        Some(method) => forward(cx, args, method, promise, true),
        None => {
            cx.iterator_close(iterator)?;
            Err(cx.type_error("The iterator does not provide a 'throw' method"))
        }
    })
}

/// Calls a method of the synchronous iterator, and then AsyncFromSyncIteratorContinuation.
fn forward<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: Local<'s>,
    promise: Local<'s, JsPromise>,
    close_on_rejection: bool,
) -> Result<()> {
    let iterator = sync_iterator(cx, args);
    let result = cx.call(method, iterator, args.try_get(0).as_slice())?;
    let result = cx.require_iterator_result(result)?;
    let done = cx.get(result, Name::Done)?.to_boolean();
    let value = cx.get(result, Name::Value)?;
    let reaction = if done {
        continuation!(
            cx,
            |cx, promise, value| settle_with_result(cx, promise, value, true),
            promise
        )
    } else if close_on_rejection && value.is::<JsObject>() {
        let data = cx.new_fixed_array(&[promise.upcast(), iterator])?;
        let reaction = continuation!(cx, yield_or_close, data)?;
        let awaited = promise::await_value(cx, value, reaction);
        return cx.close_iterator_on_error(iterator, awaited);
    } else {
        continuation!(
            cx,
            |cx, promise, value| settle_with_result(cx, promise, value, false),
            promise
        )
    };
    promise::await_value(cx, value, reaction?)
}

fn yield_or_close(
    cx: &mut Cx<'_>,
    data: Local<'_, FixedArray>,
    outcome: Outcome<'_>,
) -> Result<()> {
    let (promise, iterator) = (data.at(cx, 0), data.at(cx, 1));
    if outcome.is_err() {
        let closed = cx.iterator_close(iterator);
        cx.catch(closed)?.unwrap_or_default();
    }
    settle_with_result(cx, promise.expect(), outcome, false)
}
