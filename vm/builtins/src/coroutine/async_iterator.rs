//! The async iterator protocol, and `%AsyncIteratorPrototype%`.

use caroni_runtime::*;

use super::async_from_sync::create_async_from_sync_iterator;
use crate::object::OBJECT_PROTOTYPE;
use crate::promise::{self, Outcome, continuation};

pub static ASYNC_ITERATOR_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("", 0, |_, args| Ok(args.this())).at(WellKnown::AsyncIterator),
        Property::method("", 0, async_dispose).at(WellKnown::AsyncDispose),
    ],
);

fn async_dispose<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    fn closed<'s>(
        cx: &mut Cx<'s>,
        promise: Local<'s, JsPromise>,
        result: Outcome<'s>,
    ) -> Result<()> {
        promise::settle(cx, promise, result.map(|_| cx.undefined()))
    }
    promise::promise_of(cx, |cx, promise| {
        let Some(method) = cx.get_method(args.this(), Name::Return)? else {
            return promise::resolve(cx, promise, cx.undefined());
        };
        let result = cx.call(method, args.this(), &[])?;
        let reaction = continuation!(cx, closed, promise)?;
        promise::await_value(cx, result, reaction)
    })
}

/// The iterator of GetIterator(value, async).
pub fn get_async_iterator<'s>(cx: &mut Cx<'s>, value: Local<'_>) -> Result<Local<'s, JsObject>> {
    match iterator_method(cx, value)? {
        Some(method) => method.call(cx, value),
        None => Err(cx.type_error(format_args!("{} is not async iterable", value.quoted()))),
    }
}

/// The method by which a value can be iterated asynchronously.
#[derive(Clone, Copy)]
pub enum IteratorMethod<'s> {
    Async(Local<'s>),
    Sync(Local<'s>),
}

pub fn iterator_method<'s>(
    cx: &mut Cx<'s>,
    value: Local<'_>,
) -> Result<Option<IteratorMethod<'s>>> {
    match cx.get_method(value, WellKnown::AsyncIterator)? {
        Some(method) => Ok(Some(IteratorMethod::Async(method))),
        None => Ok(cx.get_method(value, WellKnown::Iterator)?.map(IteratorMethod::Sync)),
    }
}

impl IteratorMethod<'_> {
    /// Gets an async iterator.
    pub fn call<'s>(self, cx: &mut Cx<'s>, value: Local<'_>) -> Result<Local<'s, JsObject>> {
        match self {
            Self::Async(method) => cx.call(method, value, &[])?.cast().ok_or_else(|| {
                cx.type_error("Result of the Symbol.asyncIterator method is not an object")
            }),
            Self::Sync(method) => {
                let record = cx.get_iterator_from_method(value, method)?;
                create_async_from_sync_iterator(cx, record)
            }
        }
    }
}

/// Resolves a promise with an iterator result, or rejects it.
pub(super) fn settle_with_result(
    cx: &mut Cx<'_>,
    promise: Local<'_, JsPromise>,
    outcome: Outcome<'_>,
    done: bool,
) -> Result<()> {
    match outcome {
        Ok(value) => {
            let result = cx.new_iterator_result(value, done)?;
            promise::resolve(cx, promise, result.upcast())
        }
        Err(reason) => promise::reject(cx, promise, reason),
    }
}
