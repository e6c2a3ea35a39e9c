//! Waiting for promises.
//!
//! A reaction is one of these, of which only the first is made for the purpose:
//!
//! - a [`PromiseReaction`], with the handlers of a `then`;
//! - a [`JsCoroutine`] that awaits;
//! - a [`JsPromise`] that was resolved with the one that it waits for;
//! - a native closure, which finds the outcome in [`outcome_argument`].
//!
//! One that starts to wait in an async context is kept in a pair with that, as a [`FixedArray`].

use caroni_runtime::*;

use super::capability::Capability;
use super::resolution::{self, RejectionEvent};
use super::{Outcome, PROMISE};
use crate::coroutine;
use crate::jobs::{self, Job};

/// A reaction that calls `$step(cx, data, outcome)`, with the data cast to the type it takes.
macro_rules! continuation {
    ($cx:expr, $step:expr, $data:expr) => {{
        static CONTINUATION: Native = Native::new("", 2, |cx, args| {
            let data = args.data(cx).expect();
            $step(cx, data, $crate::promise::outcome_argument(args)).map(|()| cx.undefined())
        });
        $cx.new_closure(&CONTINUATION, $data).map(Handle::as_value)
    }};
}
pub(crate) use continuation;

/// The outcome for which a native closure that is a reaction was called.
pub fn outcome_argument(args: Args<'_>) -> Outcome<'_> {
    let [result, is_fulfilled] = args.take();
    if is_fulfilled.to_boolean() { Ok(result) } else { Err(result) }
}

/// PerformPromiseThen, for any sort of reaction.
pub fn subscribe(
    cx: &mut Cx<'_>,
    promise: Local<'_, JsPromise>,
    reaction: Local<'_>,
) -> Result<()> {
    let was_handled = promise.is_handled();
    promise.set_is_handled(true);
    if let Some(outcome) = resolution::outcome_of(cx, promise) {
        if outcome.is_err() && !was_handled {
            resolution::track(cx, promise, RejectionEvent::Handled)?;
        }
        return schedule(cx, cx.async_context(), reaction, outcome);
    }
    let reaction = match cx.async_context() {
        Some(context) => cx.new_fixed_array(&[reaction, context])?.as_value(),
        None => reaction,
    };
    let earlier = promise.reactions_or_result(cx);
    if earlier.is_undefined() {
        promise.set_reactions_or_result(reaction);
    } else if let Some(list) = earlier.cast::<List>() {
        list.push(cx, reaction)?;
    } else {
        let list = cx.new_list_with_capacity(2)?;
        list.push(cx, earlier)?;
        list.push(cx, reaction)?;
        promise.set_reactions_or_result(list);
    }
    Ok(())
}

/// Await: subscribes to PromiseResolve(%Promise%, value), but makes a promise only for a thenable
/// that is not one.
pub fn await_value(cx: &mut Cx<'_>, value: Local<'_>, reaction: Local<'_>) -> Result<()> {
    if let Some(promise) = value.cast::<JsPromise>() {
        let constructor = cx.get(promise, Name::Constructor)?;
        if cx.is_intrinsic(constructor, &PROMISE) {
            return subscribe(cx, promise, reaction);
        }
    }
    match resolution::then_of(cx, value)? {
        Ok(Some(then)) => {
            let promise = resolution::new_promise(cx)?;
            resolution::follow(cx, promise, value, then)?;
            subscribe(cx, promise, reaction)
        }
        plain => schedule(cx, cx.async_context(), reaction, plain.map(|_| value)),
    }
}

/// TriggerPromiseReactions
pub(super) fn trigger(cx: &mut Cx<'_>, reactions: Local<'_>, outcome: Outcome<'_>) -> Result<()> {
    match reactions.cast::<List>() {
        Some(list) => (0..list.len())
            .try_for_each(|index| cx.scope(|cx, _| wake(cx, list.get(cx, index), outcome))),
        None if reactions.is_undefined() => Ok(()),
        None => wake(cx, reactions, outcome),
    }
}

fn wake(cx: &mut Cx<'_>, waiting: Local<'_>, outcome: Outcome<'_>) -> Result<()> {
    match waiting.cast::<FixedArray>() {
        Some(pair) => schedule(cx, Some(pair.at(cx, 1)), pair.at(cx, 0), outcome),
        None => schedule(cx, None, waiting, outcome),
    }
}

fn schedule(
    cx: &mut Cx<'_>,
    context: Option<Local<'_>>,
    reaction: Local<'_>,
    outcome: Outcome<'_>,
) -> Result<()> {
    static FULFILLED: Job = Job(|cx, reaction, value| react(cx, reaction, Ok(value)));
    static REJECTED: Job = Job(|cx, reaction, reason| react(cx, reaction, Err(reason)));
    match outcome {
        Ok(value) => jobs::enqueue_in(cx, context, &FULFILLED, reaction, value),
        Err(reason) => jobs::enqueue_in(cx, context, &REJECTED, reaction, reason),
    }
}

/// NewPromiseReactionJob
fn react<'s>(cx: &mut Cx<'s>, reaction: Local<'s>, outcome: Outcome<'s>) -> Result<()> {
    cx.in_reaction(reaction, |cx| run(cx, reaction, outcome))
}

fn run<'s>(cx: &mut Cx<'s>, reaction: Local<'s>, outcome: Outcome<'s>) -> Result<()> {
    let (Ok(argument) | Err(argument)) = outcome;
    match reaction.kind() {
        Some(Kind::JsCoroutine) => coroutine::resume_after_await(cx, reaction.expect(), outcome),
        Some(Kind::JsPromise) => resolution::settle(cx, reaction.expect(), outcome),
        Some(Kind::JsFunction) => {
            cx.call(reaction, Undefined, &[argument, cx.value(outcome.is_ok())]).map(drop)
        }
        _ => {
            let reaction = reaction.expect::<PromiseReaction>();
            let handler =
                if outcome.is_ok() { reaction.on_fulfilled(cx) } else { reaction.on_rejected(cx) };
            let handled = handler.map(|handler| cx.call(handler, Undefined, &[argument]));
            let outcome = handled.map_or(Ok(outcome), |result| cx.catch(result))?;
            Capability(reaction.promise_or_capability(cx)).settle(cx, outcome)
        }
    }
}
