//! Who waits for the running job. It is worked out from the promises when a stack trace is taken,
//! so an `await` pays nothing for it.

use caroni_runtime::*;

use super::combinators::{STORE, STORE_FULFILLED};

/// Promises can wait for each other in a circle, and a chain can be as long as a script likes.
const MAX_LINKS: usize = 1024;

pub(crate) const COMBINATORS: [&str; 3] = ["all", "allSettled", "any"];

#[derive(Clone, Copy)]
pub(crate) enum Awaiter<'h> {
    /// It is suspended at an `await`.
    Coroutine(Raw<'h, JsCoroutine>),
    /// One of the [`COMBINATORS`] waits, through `function`, for its element `index`.
    Combinator { which: usize, function: Raw<'h, JsFunction>, index: u32 },
}

/// From the nearest on, for as long as each promise has exactly one reaction.
pub(crate) fn awaiters<'h>(cx: &'h Cx<'_>) -> impl Iterator<Item = Awaiter<'h>> {
    let next = |&reaction: &Raw<'h>| only_reaction(promise_of(reaction)?);
    let reactions = std::iter::successors(cx.running_reaction(), next);
    reactions.skip(1).take(MAX_LINKS).filter_map(|reaction| match reaction.cast::<JsCoroutine>() {
        Some(coroutine) => Some(Awaiter::Coroutine(coroutine)),
        None => combinator_of(reaction).map(|(awaiter, _)| awaiter),
    })
}

fn only_reaction(promise: Raw<'_, JsPromise>) -> Option<Raw<'_>> {
    let waiting = Some(promise.reactions_or_result()).filter(|_| !promise.is_settled())?;
    let reaction = waiting.cast::<FixedArray>().map_or(waiting, |with_context| with_context.at(0));
    (!reaction.is_undefined() && !reaction.is::<List>()).then_some(reaction)
}

/// The promise that a reaction leads to.
fn promise_of(reaction: Raw<'_>) -> Option<Raw<'_, JsPromise>> {
    if let Some(coroutine) = reaction.cast::<JsCoroutine>() {
        let queue = coroutine.driver().cast::<AsyncGeneratorQueue>();
        return queue.map_or(coroutine.driver().cast(), |queue| Some(queue.first()?.promise()));
    }
    if let Some((_, combination)) = combinator_of(reaction) {
        return combination.capability().promise().cast();
    }
    let derived =
        reaction.cast::<PromiseReaction>().map_or(reaction, |it| it.promise_or_capability());
    derived.cast::<PromiseCapability>().map_or(derived.cast(), |it| it.promise().cast())
}

fn combinator_of<'h>(reaction: Raw<'h>) -> Option<(Awaiter<'h>, Raw<'h, PromiseCombination>)> {
    let reaction = reaction.cast::<PromiseReaction>()?;
    let handlers = [
        (reaction.on_fulfilled(), &STORE),
        (reaction.on_fulfilled(), &STORE_FULFILLED),
        (reaction.on_rejected(), &STORE),
    ];
    handlers.into_iter().enumerate().find_map(|(which, (handler, wanted))| {
        let function = handler?.cast::<JsFunction>()?;
        function.shared().native().filter(|&native| std::ptr::eq(native, wanted))?;
        let element = function.context().cast::<PromiseElement>()?;
        Some((
            Awaiter::Combinator { which, function, index: element.index() },
            element.combination()?,
        ))
    })
}
