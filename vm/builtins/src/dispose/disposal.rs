//! Finding and calling the methods that dispose of resources.

use caroni_runtime::*;

use crate::error::{self, SUPPRESSED_ERROR_PROTOTYPE};
use crate::promise::{self, Outcome, continuation};

type Resources<'a> = Option<Local<'a, DisposableResource>>;

/// GetDisposeMethod, which throws if there is none.
pub(crate) fn dispose_method<'s>(
    cx: &mut Cx<'s>,
    value: Local<'_>,
    is_async: bool,
) -> Result<Local<'s>> {
    /// Calls a synchronous method for an `await using`, without awaiting its result.
    static AS_ASYNC: Native = Native::new("", 0, |cx, args| {
        promise::promise_of(cx, |cx, promise| {
            cx.call(args.data(cx), args.this(), &[])?;
            promise::resolve(cx, promise, cx.undefined())
        })
    });
    if !value.is::<JsObject>() {
        return Err(cx.type_error("An object is expected with `using` declarations"));
    }
    if is_async && let Some(method) = cx.get_method(value, WellKnown::AsyncDispose)? {
        return Ok(method);
    }
    match cx.get_method(value, WellKnown::Dispose)? {
        Some(method) if is_async => cx.new_closure(&AS_ASYNC, method).map(Handle::upcast),
        Some(method) => Ok(method),
        None if is_async => Err(cx.type_error("Symbol(Symbol.asyncDispose) is not a function")),
        None => Err(cx.type_error("Symbol(Symbol.dispose) is not a function")),
    }
}

/// The `SuppressedError` for an error that was thrown while another was pending.
pub(crate) fn suppress<'s>(
    cx: &mut Cx<'s>,
    error: Local<'_>,
    suppressed: Local<'_>,
) -> Result<Local<'s>> {
    let message = cx.new_string("An error was suppressed during disposal")?;
    let both = error::new_error(cx, &SUPPRESSED_ERROR_PROTOTYPE, Some(message.upcast()))?;
    cx.define(both, "error", error, Attributes::HIDDEN)?;
    cx.define(both, "suppressed", suppressed, Attributes::HIDDEN)?;
    Ok(both.upcast())
}

fn begin<'s>(cx: &mut Cx<'s>, resources: Resources<'_>) -> Result<Local<'s, Disposal>> {
    let disposal = cx.allocate::<Disposal>()?;
    resources.inspect(|&resources| disposal.set_remaining(resources));
    Ok(disposal)
}

/// Takes the next resource, and calls its method if it has one.
fn dispose_next<'s>(cx: &mut Cx<'s>, disposal: Local<'_, Disposal>) -> Result<Option<Local<'s>>> {
    let resource = disposal.remaining(cx).expect("a resource remains");
    match resource.previous(cx) {
        Some(previous) => disposal.set_remaining(previous),
        None => disposal.clear_remaining(),
    }
    let value = resource.value(cx);
    match resource.method(cx) {
        Some(method) if resource.is_adopted() => cx.call(method, Undefined, &[value]).map(Some),
        Some(method) => cx.call(method, value, &[]).map(Some),
        None => Ok(None),
    }
}

fn record_error<'s>(
    cx: &mut Cx<'s>,
    disposal: Local<'_, Disposal>,
    error: Local<'s>,
) -> Result<()> {
    let earlier = disposal.error(cx);
    disposal.set_error(earlier.map_or(Ok(error), |earlier| suppress(cx, error, earlier))?);
    Ok(())
}

/// DisposeResources, for synchronous resources.
pub(super) fn dispose(cx: &mut Cx<'_>, resources: Resources<'_>) -> Result<()> {
    let disposal = begin(cx, resources)?;
    while cx.raw(disposal).remaining().is_some() {
        cx.scope(|cx, _| {
            let result = dispose_next(cx, disposal).map(drop);
            cx.catch(result)?.or_else(|error| record_error(cx, disposal, error))
        })?;
    }
    disposal.error(cx).map_or(Ok(()), |error| Err(cx.throw(error)))
}

/// DisposeResources, for asynchronous resources. It settles `promise` at the end.
pub(super) fn dispose_async<'s>(
    cx: &mut Cx<'s>,
    resources: Resources<'_>,
    promise: Local<'_, JsPromise>,
) -> Result<()> {
    let disposal = begin(cx, resources)?;
    disposal.set_promise(promise);
    proceed(cx, disposal, Ok(cx.undefined()))
}

/// Goes on from the outcome of one Await to the next.
fn proceed<'s>(cx: &mut Cx<'s>, disposal: Local<'s, Disposal>, outcome: Outcome<'s>) -> Result<()> {
    outcome.map(drop).or_else(|error| record_error(cx, disposal, error))?;
    while cx.raw(disposal).remaining().is_some() {
        let is_awaiting = cx.scope(|cx, _| {
            let step = dispose_next(cx, disposal).and_then(|result| match result {
                Some(result) => await_and_proceed(cx, disposal, result).map(|()| true),
                None => {
                    disposal.set_needs_await(true);
                    Ok(false)
                }
            });
            cx.catch(step)?.or_else(|error| record_error(cx, disposal, error).map(|()| false))
        })?;
        if is_awaiting {
            return Ok(());
        }
    }
    if disposal.needs_await() && !disposal.has_awaited() {
        return await_and_proceed(cx, disposal, cx.undefined());
    }
    promise::settle(cx, disposal.promise(cx), disposal.error(cx).map_or(Ok(cx.undefined()), Err))
}

fn await_and_proceed(
    cx: &mut Cx<'_>,
    disposal: Local<'_, Disposal>,
    value: Local<'_>,
) -> Result<()> {
    disposal.set_has_awaited(true);
    let reaction = continuation!(cx, proceed, disposal)?;
    promise::await_value(cx, value, reaction)
}
