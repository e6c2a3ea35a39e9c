//! The `stack` property, as V8 has it.
//!
//! It is an own accessor over a private property. That holds the captured frames until the first
//! read, which formats them and keeps only the result: an error that has been printed no longer
//! retains the functions and receivers that were on the stack.

use std::cell::Cell;

use caroni_runtime::*;

use super::call_site::call_sites;
use super::frame::{CapturedFrame, capture_frames};
use super::{ERROR, headline};
use crate::function::{FUNCTION_APPLY, FUNCTION_CALL};
use crate::promise::{self, Awaiter};
use crate::reflect::{REFLECT_APPLY, REFLECT_CONSTRUCT};

static STACK_KEY: Variable<Symbol> = Variable::new("error_stack");
static GET_STACK: Native = Native::new("", 0, get_stack);
static SET_STACK: Native = Native::new("", 1, set_stack);

/// Functions that only pass a call on, and which traces therefore leave out.
static FORWARDERS: [&Template; 4] =
    [&FUNCTION_APPLY, &FUNCTION_CALL, &REFLECT_APPLY, &REFLECT_CONSTRUCT];

/// Set while `Error.prepareStackTrace` runs, so that the stacks which it reads do not call it.
#[derive(Default)]
struct IsPreparing(Cell<bool>);

/// Which of the innermost frames a trace leaves out.
#[derive(Clone, Copy)]
pub(super) enum Skip<'s> {
    Nothing,
    First,
    /// Those up to and including this function's, or all if it is not running.
    Through(Local<'s, JsFunction>),
}

impl Skip<'_> {
    /// The frames that a trace shows.
    pub(super) fn apply<'h>(self, cx: &'h Cx<'_>) -> impl Iterator<Item = FrameView<'h>> {
        let mut frames = cx.frames();
        match self {
            Self::Nothing => None,
            Self::First => frames.next(),
            Self::Through(function) => frames.find(|frame| frame.function == function),
        };
        frames.filter(|frame| {
            frame.code_and_offset().is_some()
                || !FORWARDERS.iter().any(|forwarder| cx.is_intrinsic(frame.function, forwarder))
        })
    }

    /// The frames that a trace shows after those.
    pub(super) fn awaiters<'h>(self, cx: &'h Cx<'_>) -> impl Iterator<Item = Awaiter<'h>> {
        let skips_all =
            matches!(self, Self::Through(it) if cx.frames().all(|frame| frame.function != it));
        promise::awaiters(cx).take_while(move |_| !skips_all)
    }
}

/// Gives `object` a `stack` property for the running functions. It runs no script.
pub(super) fn capture(cx: &mut Cx<'_>, object: Local<'_, JsObject>, skip: Skip<'_>) -> Result<()> {
    let constructor = cx.intrinsic(&ERROR)?;
    let limit = cx.get_own_property(constructor, Name::StackTraceLimit)?;
    let frames = match limit.and_then(|limit| limit.value?.as_number()) {
        Some(limit) => capture_frames(cx, skip, limit as usize)?.upcast(),
        None => cx.undefined(),
    };
    let [getter, setter] = [&GET_STACK, &SET_STACK]
        .map(|half| cx.once_per_realm(half, |cx| cx.new_closure(half, Undefined)));
    let (getter, setter) = (Some(getter?.upcast()), Some(setter?.upcast()));
    let accessor = PropertyDescriptor::accessor(getter, setter, Attributes::CONFIGURABLE);
    cx.define_property_or_throw(object, Name::Stack, &accessor)?;
    let key = STACK_KEY.get_or_init(cx, |cx| {
        let description = cx.new_string("<error_stack>")?;
        cx.new_private_symbol(description.upcast())
    })?;
    cx.set_private(object, key, frames)
}

/// `Error.captureStackTrace`
pub(super) fn capture_stack_trace<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [target, constructor] = args.take();
    let object = (target.cast::<JsObject>().filter(|object| !object.is::<JsProxy>()))
        .ok_or_else(|| cx.type_error(format_args!("Invalid argument {target}")))?;
    capture(cx, object, constructor.cast().map_or(Skip::First, Skip::Through))?;
    Ok(cx.undefined())
}

/// The nearest object in the receiver's prototype chain that has a stack, and the key of that.
fn find_holder<'s>(
    cx: &Cx<'s>,
    receiver: Local<'_>,
) -> Option<(Local<'s, JsObject>, Local<'s, Symbol>)> {
    let key = STACK_KEY.get(cx)?;
    std::iter::successors(cx.raw(receiver).cast::<JsObject>(), |link| link.direct_prototype())
        .find(|link| link.peek_own(key.as_key()).is_some())
        .map(|holder| (cx.root(holder), key))
}

/// The script and source offset at which an error was made, unless its `stack` has been read.
pub fn creation_site<'s>(cx: &Cx<'s>, error: Local<'_>) -> Option<(Local<'s, Script>, u32)> {
    let (holder, key) = find_holder(cx, error)?;
    let frames = cx.root(cx.get_private(holder, key)?.cast::<FixedArray>()?);
    (0..CapturedFrame::count(frames))
        .map(|index| CapturedFrame::at(cx, frames, index))
        .find_map(|frame| Some((frame.script?, frame.position)))
}

fn get_stack<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let Some((holder, key)) = find_holder(cx, args.this()) else { return Ok(cx.undefined()) };
    let held = cx.get(holder, key)?;
    let Some(frames) = held.cast::<FixedArray>() else { return Ok(held) };
    let stack = prepare(cx, holder, frames)?;
    cx.set_private(holder, key, stack).map(|()| stack)
}

fn set_stack<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if let Some((holder, key)) = find_holder(cx, args.this()) {
        cx.set_private(holder, key, args.get(0))?;
    }
    Ok(cx.undefined())
}

/// What `Error.prepareStackTrace` makes of the frames, or else the usual text.
fn prepare<'s>(
    cx: &mut Cx<'s>,
    error: Local<'_, JsObject>,
    frames: Local<'_, FixedArray>,
) -> Result<Local<'s>> {
    let IsPreparing(is_preparing) = cx.state();
    let constructor = cx.intrinsic(&ERROR)?;
    let hook = cx.get(constructor, "prepareStackTrace")?;
    if !hook.is_callable() || is_preparing.get() {
        return format(cx, error, frames);
    }
    let sites = call_sites(cx, frames)?;
    is_preparing.set(true);
    let stack = cx.call(hook, constructor, &[error.upcast(), sites.upcast()]);
    is_preparing.set(false);
    stack
}

fn format<'s>(
    cx: &mut Cx<'s>,
    error: Local<'_, JsObject>,
    frames: Local<'_, FixedArray>,
) -> Result<Local<'s>> {
    let mut text = headline(cx, error)?;
    for index in 0..CapturedFrame::count(frames) {
        cx.poll()?;
        let line = cx.scope(|cx, _| CapturedFrame::at(cx, frames, index).describe(cx))?;
        text.push_str(cx, "\n    at ")?;
        text.push_str(cx, &line)?;
    }
    text.finish(cx).map(Handle::upcast)
}
