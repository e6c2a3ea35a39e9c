//! The `Promise` constructor, and its functions that make one promise.

use caroni_runtime::*;

use super::capability::{Capability, new_promise_capability};
use super::{PROMISE_PROTOTYPE, resolution};

pub(super) fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let Some(new_target) = args.new_target() else {
        return Err(cx.type_error("Promise constructor cannot be invoked without 'new'"));
    };
    let executor = args.get(0);
    if !executor.is_callable() {
        return Err(cx.type_error(format_args!("Promise resolver {executor} is not a function")));
    }
    let promise = cx.create_from_constructor(new_target, &PROMISE_PROTOTYPE)?;
    resolution::with_resolving_functions(cx, promise, |cx, functions| {
        cx.call(executor, Undefined, &functions)
    })?;
    Ok(promise.upcast())
}

/// PromiseResolve
pub fn promise_resolve<'s>(
    cx: &mut Cx<'s>,
    constructor: Local<'_, JsObject>,
    value: Local<'s>,
) -> Result<Local<'s>> {
    if let Some(promise) = value.cast::<JsPromise>()
        && cx.get(promise, Name::Constructor)? == constructor
    {
        return Ok(value);
    }
    Capability::new(cx, constructor.upcast())?.settled(cx, Ok(value))
}

pub(super) fn resolve<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let constructor =
        args.this().cast().ok_or_else(|| cx.type_error("PromiseResolve called on non-object"))?;
    promise_resolve(cx, constructor, args.get(0))
}

pub(super) fn reject<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    Capability::new(cx, args.this())?.settled(cx, Err(args.get(0)))
}

pub(super) fn try_<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let capability = Capability::new(cx, args.this())?;
    let result = cx.call_with(args.get(0), cx.undefined(), args.skip(1));
    capability.settled(cx, cx.catch(result)?)
}

pub(super) fn with_resolvers<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    static RESOLVERS: Record = Record { keys: &["promise", "resolve", "reject"] };
    let record = new_promise_capability(cx, args.this())?;
    let values = [record.promise(cx).upcast(), record.resolve(cx), record.reject(cx)];
    cx.new_record(&RESOLVERS, &values).map(Handle::upcast)
}
