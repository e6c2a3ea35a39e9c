//! The objects that `Error.prepareStackTrace` is given, one for each frame.

use caroni_bytecode::FunctionKind;
use caroni_runtime::*;

use super::frame::CapturedFrame;
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

static CALL_SITE: Template = Template::function(
    Native::constructor("CallSite", 0, |cx, _| Err(cx.type_error("Not supported"))),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&CALL_SITE_PROTOTYPE)],
);

/// A method that answers a question about the receiver's frame.
macro_rules! query {
    ($name:literal, |$cx:ident, $frame:pat_param| $answer:expr) => {
        Property::method($name, 0, |$cx, args| {
            let $frame = this_frame($cx, args, $name)?;
            $answer
        })
        .with(Attributes::empty())
    };
}

static CALL_SITE_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &CALL_SITE),
        query!("getColumnNumber", |cx, frame| locate(cx, frame, frame.position, |at| at.column)),
        query!("getEnclosingColumnNumber", |cx, frame| {
            locate(cx, frame, frame.info.source_start(), |at| at.column)
        }),
        query!("getEnclosingLineNumber", |cx, frame| {
            locate(cx, frame, frame.info.source_start(), |at| at.line)
        }),
        query!("getEvalOrigin", |cx, frame| {
            frame.eval_origin(cx)?.map_or(Ok(cx.undefined()), |origin| text(cx, Some(origin)))
        }),
        query!("getFileName", |cx, frame| Ok(file_name(cx, frame))),
        query!("getFunction", |cx, frame| Ok(reveal(cx, frame, frame.function.upcast()))),
        query!("getFunctionName", |cx, frame| text(cx, frame.function_name(cx))),
        query!("getLineNumber", |cx, frame| locate(cx, frame, frame.position, |at| at.line)),
        query!("getMethodName", |cx, frame| frame.method_name(cx).and_then(|name| text(cx, name))),
        query!("getPosition", |cx, frame| Ok(cx.value(frame.position))),
        query!("getScriptNameOrSourceURL", |cx, frame| Ok(file_name(cx, frame))),
        query!("getThis", |cx, frame| Ok(reveal(cx, frame, frame.receiver))),
        query!("getTypeName", |cx, frame| frame.type_name(cx).and_then(|name| text(cx, name))),
        query!("isConstructor", |cx, frame| Ok(cx.value(frame.is_construction))),
        query!("isEval", |cx, frame| Ok(cx.value(frame.is_eval()))),
        query!("isToplevel", |cx, frame| Ok(cx.value(frame.is_toplevel(cx)))),
        query!("toString", |cx, frame| frame.describe(cx).and_then(|line| text(cx, Some(line)))),
        // V8 means by "native" a built-in that is written in JavaScript.
        query!("isNative", |cx, _| Ok(cx.value(false))),
        query!("getPromiseIndex", |cx, frame| {
            Ok(frame.combinator.map_or(cx.null(), |(_, index)| cx.value(index)))
        }),
        query!("isAsync", |cx, frame| Ok(cx.value(frame.is_async))),
        query!("isPromiseAll", |cx, frame| {
            Ok(cx.value(matches!(frame.combinator, Some(("all", _)))))
        }),
    ],
);

/// An array with a call site for each of the captured frames.
pub(super) fn call_sites<'s>(
    cx: &mut Cx<'s>,
    frames: Local<'_, FixedArray>,
) -> Result<Local<'s, JsArray>> {
    let sites = cx.new_array(&[])?;
    for index in 0..CapturedFrame::count(frames) {
        cx.scope(|cx, _| {
            let site = cx.create::<JsCallSite>(&CALL_SITE_PROTOTYPE)?;
            site.set_frames(frames);
            site.set_index(index as u32);
            sites.push(cx, site)
        })?;
    }
    Ok(sites)
}

fn this_frame<'s>(cx: &mut Cx<'s>, args: Args<'s>, method: &str) -> Result<CapturedFrame<'s>> {
    let site = args.this().cast::<JsCallSite>().ok_or_else(|| {
        cx.type_error(format_args!("CallSite method {method} expects CallSite as receiver"))
    })?;
    Ok(CapturedFrame::at(cx, site.frames(cx), site.index() as usize))
}

/// A line or column that counts from 1, or `null` in a native function.
fn locate<'s>(
    cx: &mut Cx<'s>,
    frame: CapturedFrame<'_>,
    position: u32,
    part: fn(LineAndColumn) -> u32,
) -> Result<Local<'s>> {
    let Some(script) = frame.script else { return Ok(cx.null()) };
    cx.locate(script, position).map(|place| cx.value(part(place) + 1))
}

fn file_name<'s>(cx: &Cx<'s>, frame: CapturedFrame<'_>) -> Local<'s> {
    match frame.script {
        Some(script) if script.is_eval() => cx.undefined(),
        Some(script) => script.name(cx).upcast(),
        None => cx.null(),
    }
}

/// Strict code keeps its function and receiver to itself, and a script must not be called again.
fn reveal<'s>(cx: &Cx<'s>, frame: CapturedFrame<'_>, secret: Local<'s>) -> Local<'s> {
    let is_hidden = frame.info.is_strict() || frame.info.function_kind() == FunctionKind::Script;
    if is_hidden { cx.undefined() } else { secret }
}

fn text<'s>(cx: &mut Cx<'s>, text: Option<String>) -> Result<Local<'s>> {
    text.map_or(Ok(cx.null()), |text| cx.new_string(&text).map(Handle::upcast))
}
