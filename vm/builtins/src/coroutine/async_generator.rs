//! Async generator objects.
//!
//! Each call of `next`, `return` or `throw` queues a request, and the generator runs on behalf of
//! the first. When it yields it suspends even if another is waiting, and [`drain`] resumes it.

use caroni_bytecode::{FunctionKind, ResumeMode};
use caroni_runtime::*;

use super::constructors::link;
use super::{
    ASYNC_GENERATOR_FUNCTION_PROTOTYPE, ASYNC_ITERATOR_PROTOTYPE, coroutine_of_kind, method_name,
};
use crate::promise::{self, Outcome, continuation};

pub static ASYNC_GENERATOR_PROTOTYPE: Template = Template::object(
    &ASYNC_ITERATOR_PROTOTYPE,
    &[
        link("constructor", &ASYNC_GENERATOR_FUNCTION_PROTOTYPE),
        Property::method("next", 1, |cx, args| enqueue(cx, args, ResumeMode::Next)),
        Property::method("return", 1, |cx, args| enqueue(cx, args, ResumeMode::Return)),
        Property::method("throw", 1, |cx, args| enqueue(cx, args, ResumeMode::Throw)),
        Property::to_string_tag("AsyncGenerator"),
    ],
);

type Generator<'a> = Local<'a, JsCoroutine>;

fn queue_of<'s>(cx: &Cx<'s>, generator: Generator<'_>) -> Local<'s, AsyncGeneratorQueue> {
    generator.driver(cx).expect()
}

/// AsyncGeneratorEnqueue
fn enqueue<'s>(cx: &mut Cx<'s>, args: Args<'s>, mode: ResumeMode) -> Result<Local<'s>> {
    promise::promise_of(cx, |cx, promise| {
        let receiver = args.this();
        let Some(generator) = coroutine_of_kind(cx, receiver, FunctionKind::AsyncGenerator) else {
            return Err(cx.type_error(format_args!(
                "Method [AsyncGenerator].prototype.{} called on incompatible receiver {receiver}",
                method_name(mode)
            )));
        };
        let (queue, request) = (queue_of(cx, generator), cx.allocate::<AsyncGeneratorRequest>()?);
        request.set_mode(mode);
        request.set_value(args.get(0));
        request.set_promise(promise);
        match queue.last(cx) {
            Some(last) => last.set_next(request),
            None => queue.set_first(request),
        }
        queue.set_last(request);
        if queue.is_draining() { Ok(()) } else { drain(cx, generator) }
    })
}

/// Serves requests until there are none, or the generator awaits.
fn drain(cx: &mut Cx<'_>, generator: Generator<'_>) -> Result<()> {
    let queue = queue_of(cx, generator);
    queue.set_is_draining(true);
    while !queue.is_awaiting() && cx.raw(queue).first().is_some() {
        cx.scope(|cx, _| {
            let request = queue.first(cx).expect("the queue is not empty");
            serve(cx, generator, request.mode(), request.value(cx))
        })?;
    }
    queue.set_is_draining(queue.is_awaiting());
    Ok(())
}

fn serve(
    cx: &mut Cx<'_>,
    generator: Generator<'_>,
    mode: ResumeMode,
    value: Local<'_>,
) -> Result<()> {
    // The body catches its own exceptions, but entering it can overflow the stack.
    let result = match (generator.state(), mode) {
        (CoroutineState::Suspended, _) => {
            cx.resume(generator, mode, value).map(drop).inspect_err(|_| generator.finish())
        }
        (_, ResumeMode::Next) => return complete_step(cx, generator, Ok(cx.undefined()), true),
        (_, ResumeMode::Throw) => return complete_step(cx, generator, Err(value), true),
        (_, ResumeMode::Return) => await_return(cx, generator, value),
    };
    cx.catch(result)?.or_else(|reason| complete_step(cx, generator, Err(reason), true))
}

/// AsyncGeneratorAwaitReturn
fn await_return(cx: &mut Cx<'_>, generator: Generator<'_>, value: Local<'_>) -> Result<()> {
    fn returned(cx: &mut Cx<'_>, generator: Generator<'_>, outcome: Outcome<'_>) -> Result<()> {
        queue_of(cx, generator).set_is_awaiting(false);
        complete_step(cx, generator, outcome, true)?;
        drain(cx, generator)
    }
    let reaction = continuation!(cx, returned, generator)?;
    promise::await_value(cx, value, reaction)?;
    queue_of(cx, generator).set_is_awaiting(true);
    Ok(())
}

pub(super) fn resume_after_await(
    cx: &mut Cx<'_>,
    generator: Generator<'_>,
    mode: ResumeMode,
    value: Local<'_>,
) -> Result<()> {
    queue_of(cx, generator).set_is_awaiting(false);
    serve(cx, generator, mode, value)?;
    drain(cx, generator)
}

/// AsyncGeneratorCompleteStep
pub(super) fn complete_step(
    cx: &mut Cx<'_>,
    generator: Generator<'_>,
    outcome: Outcome<'_>,
    done: bool,
) -> Result<()> {
    let queue = queue_of(cx, generator);
    // An interrupt can throw after a `yield` has answered the last request.
    let Some(request) = queue.first(cx) else { return Ok(()) };
    match request.next(cx) {
        Some(next) => queue.set_first(next),
        None => {
            queue.clear_first();
            queue.clear_last();
        }
    }
    super::async_iterator::settle_with_result(cx, request.promise(cx), outcome, done)
}
