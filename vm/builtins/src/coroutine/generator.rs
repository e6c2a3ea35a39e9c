//! Generator objects.

use caroni_bytecode::{FunctionKind, ResumeMode};
use caroni_runtime::*;

use super::constructors::link;
use super::{GENERATOR_FUNCTION_PROTOTYPE, coroutine_of_kind, method_name};
use crate::iterator::ITERATOR_PROTOTYPE;

pub static GENERATOR_PROTOTYPE: Template = Template::object(
    &ITERATOR_PROTOTYPE,
    &[
        link("constructor", &GENERATOR_FUNCTION_PROTOTYPE),
        Property::new("next", Recipe::Method(NEXT)),
        Property::method("return", 1, |cx, args| request(cx, args, ResumeMode::Return)),
        Property::method("throw", 1, |cx, args| request(cx, args, ResumeMode::Throw)),
        Property::to_string_tag("Generator"),
    ],
);

const NEXT: Native = Native {
    step: Some(step),
    ..Native::new("next", 1, |cx, args| request(cx, args, ResumeMode::Next))
};

enum Progress<'s> {
    Yielded(Local<'s>),
    /// The result object of the iterator of a `yield*`.
    Delegated(Local<'s, JsObject>),
    Returned(Local<'s>),
}

/// GeneratorResume and GeneratorResumeAbrupt
fn resume<'s>(
    cx: &mut Cx<'s>,
    receiver: Local<'s>,
    mode: ResumeMode,
    value: Local<'s>,
) -> Result<Progress<'s>> {
    let Some(generator) = coroutine_of_kind(cx, receiver, FunctionKind::Generator) else {
        return Err(cx.type_error(format_args!(
            "{} method called on incompatible receiver {receiver}",
            method_name(mode)
        )));
    };
    match (generator.state(), mode) {
        (CoroutineState::Running, _) => Err(cx.type_error("Generator is already running")),
        (CoroutineState::Done, ResumeMode::Next) => Ok(Progress::Returned(cx.undefined())),
        (CoroutineState::Done, ResumeMode::Return) => Ok(Progress::Returned(value)),
        (CoroutineState::Done, ResumeMode::Throw) => Err(cx.throw(value)),
        (CoroutineState::Suspended, _) => {
            let result = cx.resume(generator, mode, value)?;
            Ok(match generator.state() {
                CoroutineState::Done => Progress::Returned(result),
                _ if generator.has_yielded() => Progress::Yielded(result),
                _ => Progress::Delegated(result.expect()),
            })
        }
    }
}

fn request<'s>(cx: &mut Cx<'s>, args: Args<'s>, mode: ResumeMode) -> Result<Local<'s>> {
    let result = match resume(cx, args.this(), mode, args.get(0))? {
        Progress::Yielded(value) => cx.new_iterator_result(value, false)?,
        Progress::Returned(value) => cx.new_iterator_result(value, true)?,
        Progress::Delegated(result) => result,
    };
    Ok(result.upcast())
}

fn step<'s>(cx: &mut Cx<'s>, receiver: Local<'s>) -> Result<Option<Local<'s>>> {
    match resume(cx, receiver, ResumeMode::Next, cx.undefined())? {
        Progress::Yielded(value) => Ok(Some(value)),
        Progress::Delegated(result) if !cx.get(result, Name::Done)?.to_boolean() => {
            cx.get(result, Name::Value).map(Some)
        }
        _ => Ok(None),
    }
}
