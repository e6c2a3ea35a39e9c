//! Resolving and rejecting promises.

use std::cell::Cell;

use caroni_runtime::*;

use super::{Outcome, PROMISE, PROMISE_PROTOTYPE, THEN, prototype, reaction};
use crate::jobs::{self, Job};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejectionEvent {
    /// A promise without handlers was rejected.
    Unhandled,
    /// Such a promise got its first handler.
    Handled,
}

/// HostPromiseRejectionTracker. It must run no script.
pub type RejectionTracker = fn(&mut Cx<'_>, Local<'_, JsPromise>, RejectionEvent) -> Result<()>;

#[derive(Default)]
struct Tracker(Cell<Option<RejectionTracker>>);

pub fn set_rejection_tracker(cx: &Cx<'_>, tracker: RejectionTracker) {
    cx.state::<Tracker>().0.set(Some(tracker));
}

pub(super) fn track(
    cx: &mut Cx<'_>,
    promise: Local<'_, JsPromise>,
    event: RejectionEvent,
) -> Result<()> {
    cx.state::<Tracker>().0.get().map_or(Ok(()), |tracker| tracker(cx, promise, event))
}

/// A pending promise, which its maker must resolve or reject at most once.
pub fn new_promise<'s>(cx: &mut Cx<'s>) -> Result<Local<'s, JsPromise>> {
    cx.create(&PROMISE_PROTOTYPE)
}

/// `None` while the promise is pending.
pub fn outcome_of<'s>(cx: &Cx<'s>, promise: Local<'_, JsPromise>) -> Option<Outcome<'s>> {
    let result = promise.is_settled().then(|| promise.reactions_or_result(cx))?;
    Some(if promise.is_rejected() { Err(result) } else { Ok(result) })
}

/// FulfillPromise and RejectPromise
fn conclude(cx: &mut Cx<'_>, promise: Local<'_, JsPromise>, outcome: Outcome<'_>) -> Result<()> {
    assert!(!promise.is_settled(), "a promise settles only once");
    let reactions = promise.reactions_or_result(cx);
    let (Ok(result) | Err(result)) = outcome;
    promise.set_reactions_or_result(result);
    promise.set_is_settled(true);
    promise.set_is_rejected(outcome.is_err());
    if outcome.is_err() && !promise.is_handled() {
        track(cx, promise, RejectionEvent::Unhandled)?;
    }
    reaction::trigger(cx, reactions, outcome)
}

pub fn reject(cx: &mut Cx<'_>, promise: Local<'_, JsPromise>, reason: Local<'_>) -> Result<()> {
    conclude(cx, promise, Err(reason))
}

/// What a promise's resolve function does.
pub fn resolve(cx: &mut Cx<'_>, promise: Local<'_, JsPromise>, value: Local<'_>) -> Result<()> {
    if value == promise {
        let error =
            cx.new_error(ErrorType::Type, "Chaining cycle detected for promise #<Promise>")?;
        return reject(cx, promise, error.upcast());
    }
    match then_of(cx, value)? {
        Ok(Some(then)) => follow(cx, promise, value, then),
        plain => conclude(cx, promise, plain.map(|_| value)),
    }
}

/// Resolves or rejects.
pub fn settle(cx: &mut Cx<'_>, promise: Local<'_, JsPromise>, outcome: Outcome<'_>) -> Result<()> {
    match outcome {
        Ok(value) => resolve(cx, promise, value),
        Err(reason) => reject(cx, promise, reason),
    }
}

/// IfAbruptRejectPromise. An exception that comes too late for that is passed on.
pub fn reject_on_error(
    cx: &mut Cx<'_>,
    promise: Local<'_, JsPromise>,
    result: Result<()>,
) -> Result<()> {
    if promise.is_settled() {
        return result;
    }
    cx.catch(result)?.or_else(|reason| reject(cx, promise, reason))
}

/// A new promise, which `start` either settles, now or later, or rejects by throwing.
pub fn promise_of<'s>(
    cx: &mut Cx<'s>,
    start: impl FnOnce(&mut Cx<'s>, Local<'s, JsPromise>) -> Result<()>,
) -> Result<Local<'s>> {
    let promise = new_promise(cx)?;
    let started = start(cx, promise);
    reject_on_error(cx, promise, started).map(|()| promise.upcast())
}

/// The `then` method of a thenable, or what getting it threw.
pub(super) fn then_of<'s>(
    cx: &mut Cx<'s>,
    value: Local<'_>,
) -> Result<Completion<'s, Option<Local<'s>>>> {
    let Some(object) = value.cast::<JsObject>() else { return Ok(Ok(None)) };
    let then = cx.get(object, Name::Then);
    cx.catch(then.map(|then| then.is_callable().then_some(then)))
}

/// Queues NewPromiseResolveThenableJob.
pub(super) fn follow(
    cx: &mut Cx<'_>,
    promise: Local<'_, JsPromise>,
    thenable: Local<'_>,
    then: Local<'_>,
) -> Result<()> {
    if thenable.is::<JsPromise>() && cx.is_intrinsic(then, &THEN) {
        return jobs::enqueue(cx, &FOLLOW_PROMISE, promise.upcast(), thenable);
    }
    let call = cx.new_fixed_array(&[then, thenable])?;
    jobs::enqueue(cx, &FOLLOW_THENABLE, promise.upcast(), call.upcast())
}

static FOLLOW_THENABLE: Job = Job(|cx, promise, call| {
    let [then, thenable] = [0, 1].map(|index| call.expect::<FixedArray>().at(cx, index));
    with_resolving_functions(cx, promise.expect(), |cx, functions| {
        cx.call(then, thenable, &functions)
    })
});

/// The built-in `then`, whose functions and derived promise nobody sees unless there is a species.
static FOLLOW_PROMISE: Job = Job(|cx, promise, leader| {
    let species = cx.species_constructor(leader.expect(), &PROMISE);
    match cx.catch(species)? {
        Err(reason) => reject(cx, promise.expect(), reason),
        Ok(species) if cx.is_intrinsic(species, &PROMISE) => {
            reaction::subscribe(cx, leader.expect(), promise)
        }
        Ok(species) => with_resolving_functions(cx, promise.expect(), |cx, handlers| {
            prototype::derive(cx, leader.expect(), species, handlers)
        }),
    }
});

/// CreateResolvingFunctions. They share a cell with the promise, which the first call empties.
pub(super) fn resolving_functions<'s>(
    cx: &mut Cx<'s>,
    promise: Local<'_, JsPromise>,
) -> Result<[Local<'s>; 2]> {
    static RESOLVE: Native = Native::new("", 1, |cx, args| settle_once(cx, args, Ok(args.get(0))));
    static REJECT: Native = Native::new("", 1, |cx, args| settle_once(cx, args, Err(args.get(0))));
    let cell = cx.allocate::<ValueCell>()?;
    cell.set_value(promise);
    Ok([cx.new_closure(&RESOLVE, cell)?.upcast(), cx.new_closure(&REJECT, cell)?.upcast()])
}

fn settle_once<'s>(cx: &mut Cx<'s>, args: Args<'s>, outcome: Outcome<'s>) -> Result<Local<'s>> {
    let cell = args.data(cx).expect::<ValueCell>();
    if let Some(promise) = cell.value(cx) {
        cell.clear_value();
        settle(cx, promise.expect(), outcome)?;
    }
    Ok(cx.undefined())
}

/// Gives `body` the resolving functions of a promise, and rejects with what it throws.
pub(super) fn with_resolving_functions<'s>(
    cx: &mut Cx<'s>,
    promise: Local<'_, JsPromise>,
    body: impl FnOnce(&mut Cx<'s>, [Local<'s>; 2]) -> Result<Local<'s>>,
) -> Result<()> {
    let functions @ [_, reject] = resolving_functions(cx, promise)?;
    let result = body(cx, functions);
    cx.catch(result)?.or_else(|reason| cx.call(reject, Undefined, &[reason])).map(drop)
}
