//! Generators, async functions and async generators.
//!
//! Each is a [`JsCoroutine`], whose bytecode tells this module through intrinsics when it awaits,
//! yields or ends.

mod async_from_sync;
mod async_generator;
mod async_iterator;
mod constructors;
mod generator;
mod intrinsics;

pub use async_generator::ASYNC_GENERATOR_PROTOTYPE;
pub use async_iterator::{ASYNC_ITERATOR_PROTOTYPE, get_async_iterator, iterator_method};
use caroni_bytecode::{FunctionKind, ResumeMode};
use caroni_runtime::*;
pub use constructors::{
    ASYNC_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_FUNCTION_PROTOTYPE, GENERATOR_FUNCTION_PROTOTYPE,
};
pub use generator::GENERATOR_PROTOTYPE;
pub(crate) use intrinsics::intrinsic;

use crate::promise::Outcome;

/// `value` as a coroutine of this kind of function.
fn coroutine_of_kind<'a>(
    cx: &Cx<'_>,
    value: Local<'a>,
    kind: FunctionKind,
) -> Option<Local<'a, JsCoroutine>> {
    let coroutine = value.cast::<JsCoroutine>()?;
    (cx.raw(coroutine).function().shared().function_kind() == kind).then_some(coroutine)
}

/// The name of the generator method that resumes in this way.
fn method_name(mode: ResumeMode) -> &'static str {
    match mode {
        ResumeMode::Next => "next",
        ResumeMode::Throw => "throw",
        ResumeMode::Return => "return",
    }
}

pub(crate) fn resume_after_await<'s>(
    cx: &mut Cx<'s>,
    coroutine: Local<'s, JsCoroutine>,
    outcome: Outcome<'s>,
) -> Result<()> {
    // Running out of memory while suspending ends a coroutine that has already subscribed.
    if coroutine.state() != CoroutineState::Suspended {
        return Ok(());
    }
    let (mode, value) = match outcome {
        Ok(value) => (ResumeMode::Next, value),
        Err(reason) => (ResumeMode::Throw, reason),
    };
    if coroutine.driver(cx).is::<AsyncGeneratorQueue>() {
        async_generator::resume_after_await(cx, coroutine, mode, value)
    } else {
        cx.resume(coroutine, mode, value).map(drop)
    }
}
