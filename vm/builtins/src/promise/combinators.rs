//! `Promise.all`, `allSettled`, `any` and `race`.

use caroni_runtime::*;

use super::capability::{Capability, new_promise_capability};
use crate::error::{self, AGGREGATE_ERROR_PROTOTYPE};

/// What becomes of an element's value or reason: a function that stores it or, for `None`, the
/// result of the whole.
type Handlers = [Option<&'static Native>; 2];

pub(super) static STORE: Native = Native::new("", 1, |cx, args| store(cx, args, args.get(0)));

pub(super) static STORE_FULFILLED: Native = Native::new("", 1, |cx, args| {
    static FULFILLED: Record = Record { keys: &["status", "value"] };
    store_with_status(cx, args, &FULFILLED, "fulfilled")
});

static STORE_REJECTED: Native = Native::new("", 1, |cx, args| {
    static REJECTED: Record = Record { keys: &["status", "reason"] };
    store_with_status(cx, args, &REJECTED, "rejected")
});

pub(super) fn all<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    collect(cx, args, [Some(&STORE), None])
}

pub(super) fn all_settled<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    collect(cx, args, [Some(&STORE_FULFILLED), Some(&STORE_REJECTED)])
}

pub(super) fn any<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    collect(cx, args, [None, Some(&STORE)])
}

pub(super) fn race<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let capability = new_promise_capability(cx, args.this())?;
    let result = for_each_promise(cx, args, |cx, promise| {
        cx.invoke(promise, Name::Then, &[capability.resolve(cx), capability.reject(cx)]).map(drop)
    });
    promise_unless_rejected(cx, capability, result)
}

fn collect<'s>(cx: &mut Cx<'s>, args: Args<'s>, handlers: Handlers) -> Result<Local<'s>> {
    let capability = new_promise_capability(cx, args.this())?;
    let (combination, values) = (cx.allocate::<PromiseCombination>()?, cx.new_list()?);
    combination.set_values(values);
    combination.set_capability(capability);
    combination.set_collects_errors(handlers[0].is_none());
    // The iteration counts as an element, so that nothing is concluded before it ends.
    combination.set_remaining(1);
    let result = for_each_promise(cx, args, |cx, promise| {
        let element = cx.allocate::<PromiseElement>()?;
        element.set_index(values.count());
        element.set_combination(combination);
        values.push(cx, Undefined)?;
        combination.set_remaining(combination.remaining() + 1);
        let mut functions = [capability.resolve(cx), capability.reject(cx)];
        for (function, handler) in functions.iter_mut().zip(handlers) {
            if let Some(native) = handler {
                *function = cx.new_closure(native, element)?.upcast();
            }
        }
        cx.invoke(promise, Name::Then, &functions).map(drop)
    });
    let result = result.and_then(|()| match count_down(cx, combination)? {
        Some(error) if combination.collects_errors() => Err(cx.throw(error)),
        Some(array) => Capability(capability.upcast()).settle(cx, Ok(array)),
        None => Ok(()),
    });
    promise_unless_rejected(cx, capability, result)
}

/// Shows `body` what the receiver's `resolve` makes of each value of the first argument.
fn for_each_promise<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    mut body: impl for<'i> FnMut(&mut Cx<'i>, Local<'i>) -> Result<()>,
) -> Result<()> {
    let resolve = cx.get_v(args.this(), "resolve")?;
    if !resolve.is_callable() {
        return Err(cx.type_error("Promise resolve or reject function is not callable"));
    }
    let record = cx.get_iterator(args.get(0))?;
    cx.iterate(record, |cx, value| {
        let promise = cx.call(resolve, args.this(), &[value])?;
        body(cx, promise)
    })
}

/// IfAbruptRejectPromise, and then the promise.
fn promise_unless_rejected<'s>(
    cx: &mut Cx<'s>,
    capability: Local<'s, PromiseCapability>,
    result: Result<()>,
) -> Result<Local<'s>> {
    let capability = Capability(capability.upcast());
    cx.catch(result)?.or_else(|reason| capability.settle(cx, Err(reason)))?;
    Ok(capability.promise(cx))
}

/// After the last element, gives the array of values or the `AggregateError`.
fn count_down<'s>(
    cx: &mut Cx<'s>,
    combination: Local<'_, PromiseCombination>,
) -> Result<Option<Local<'s>>> {
    combination.set_remaining(combination.remaining() - 1);
    if combination.remaining() > 0 {
        return Ok(None);
    }
    let array = cx.array_from_list(combination.values(cx))?;
    if !combination.collects_errors() {
        return Ok(Some(array.upcast()));
    }
    let message = cx.new_string("All promises were rejected")?;
    let error = error::new_error(cx, &AGGREGATE_ERROR_PROTOTYPE, Some(message.upcast()))?;
    cx.define(error, "errors", array, Attributes::HIDDEN)?;
    Ok(Some(error.upcast()))
}

fn store_with_status<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    record: &'static Record,
    status: &str,
) -> Result<Local<'s>> {
    let status = cx.intern_str(status)?;
    let entry = cx.new_record(record, &[status.upcast(), args.get(0)])?;
    store(cx, args, entry.upcast())
}

/// The body of an element's function. Only the first call for an element counts.
fn store<'s>(cx: &mut Cx<'s>, args: Args<'s>, value: Local<'s>) -> Result<Local<'s>> {
    let element = args.data(cx).expect::<PromiseElement>();
    let Some(combination) = element.combination(cx) else { return Ok(cx.undefined()) };
    element.clear_combination();
    combination.values(cx).set(element.index() as usize, value);
    let Some(result) = count_down(cx, combination)? else { return Ok(cx.undefined()) };
    let capability = combination.capability(cx);
    let conclude =
        if combination.collects_errors() { capability.reject(cx) } else { capability.resolve(cx) };
    cx.call(conclude, Undefined, &[result])
}
