//! The frames of a stack trace: how they are kept, and how V8 words them.

use caroni_runtime::*;

use super::stack::Skip;
use crate::function::is_identifier;
use crate::promise::{Awaiter, COMBINATORS};

// A trace is one array with these slots for each frame. Lines and names are found only on demand.
const FUNCTION: usize = 0;
const RECEIVER: usize = 1;
/// Empty for a native function, and for a combinator its place among the [`COMBINATORS`].
const CODE: usize = 2;
/// The bytecode offset or a combinator's index, shifted left over these bits.
const OFFSET: usize = 3;
const FRAME_SLOTS: usize = 4;

const IS_CONSTRUCTION: u64 = 1;
const IS_ASYNC: u64 = 2;
const OFFSET_SHIFT: u32 = 2;

const ANONYMOUS: &str = "<anonymous>";

/// Copies at most `limit` frames: those on the stack, and then those that await them.
pub(super) fn capture_frames<'s>(
    cx: &mut Cx<'s>,
    skip: Skip<'_>,
    limit: usize,
) -> Result<Local<'s, FixedArray>> {
    let running = skip.apply(cx).take(limit).count();
    let count = running + skip.awaiters(cx).take(limit - running).count();
    let frames = cx.allocate_array::<FixedArray>(count * FRAME_SLOTS)?;
    let put = |index, function: Raw<'_, JsFunction>, offset: u32, flags: u64| {
        let base = index * FRAME_SLOTS;
        frames.set_at(base + FUNCTION, function);
        frames.set_at(base + OFFSET, u64::from(offset) << OFFSET_SHIFT | flags);
        base
    };
    for (index, frame) in (0..running).zip(skip.apply(cx)) {
        let (code, offset) = frame.code_and_offset().unzip();
        let flags = if frame.is_construction { IS_CONSTRUCTION } else { 0 };
        let base = put(index, frame.function, offset.unwrap_or(0), flags);
        frames.set_at(base + RECEIVER, frame.this);
        code.inspect(|&code| frames.set_at(base + CODE, code));
    }
    for (index, awaiter) in (running..count).zip(skip.awaiters(cx)) {
        match awaiter {
            Awaiter::Coroutine(coroutine) => {
                let function = coroutine.function();
                let base = put(index, function, coroutine.suspended_at(), IS_ASYNC);
                frames.set_at(base + RECEIVER, coroutine.receiver());
                function.shared().code().inspect(|&code| frames.set_at(base + CODE, code));
            }
            Awaiter::Combinator { which, function, index: element } => {
                frames.set_at(put(index, function, element, IS_ASYNC) + CODE, which);
            }
        }
    }
    Ok(frames)
}

#[derive(Clone, Copy)]
pub(super) struct CapturedFrame<'s> {
    pub(super) function: Local<'s, JsFunction>,
    pub(super) info: Local<'s, FunctionInfo>,
    pub(super) receiver: Local<'s>,
    pub(super) is_construction: bool,
    /// It is not on the stack, but awaits what is.
    pub(super) is_async: bool,
    /// The method of `Promise`, and the index of the element that it waits for.
    pub(super) combinator: Option<(&'static str, u32)>,
    /// `None` for a native function.
    pub(super) script: Option<Local<'s, Script>>,
    /// The offset in the script's source.
    pub(super) position: u32,
}

impl<'s> CapturedFrame<'s> {
    pub(super) fn count(frames: Local<'_, FixedArray>) -> usize {
        frames.slot_count() / FRAME_SLOTS
    }

    pub(super) fn at(cx: &Cx<'s>, frames: Local<'_, FixedArray>, index: usize) -> Self {
        let slot = |field| frames.at(cx, index * FRAME_SLOTS + field);
        let function = slot(FUNCTION).expect::<JsFunction>();
        let info = function.shared(cx);
        let packed = slot(OFFSET).as_number().unwrap_or_default() as u64;
        let offset = (packed >> OFFSET_SHIFT) as u32;
        let position = match cx.raw(slot(CODE)).cast::<Code>() {
            Some(code) => code.position_at(offset).offset,
            None => info.source_start(),
        };
        Self {
            function,
            info,
            receiver: slot(RECEIVER),
            is_construction: packed & IS_CONSTRUCTION != 0,
            is_async: packed & IS_ASYNC != 0,
            combinator: slot(CODE).as_smi().map(|which| (COMBINATORS[which as usize], offset)),
            script: info.script(cx),
            position,
        }
    }

    pub(super) fn is_eval(self) -> bool {
        self.script.is_some_and(|script| script.is_eval())
    }

    pub(super) fn is_toplevel(self, cx: &Cx<'_>) -> bool {
        self.receiver.is_nullish() || self.receiver == cx.raw(self.info).realm().global_object()
    }

    pub(super) fn function_name(self, cx: &Cx<'_>) -> Option<String> {
        let name =
            self.combinator.map(|(name, _)| name.into()).or_else(|| name_of(cx, self.function));
        if self.is_eval() { name.or(Some("eval".into())) } else { name }
    }

    /// The class of a method's receiver, or the name of a receiver that is a function.
    pub(super) fn type_name(self, cx: &mut Cx<'_>) -> Result<Option<String>> {
        if self.is_toplevel(cx) || self.is_construction {
            return Ok(None);
        }
        let receiver = cx.to_object(self.receiver)?;
        let name = match receiver.cast::<JsFunction>() {
            Some(function) => name_of(cx, function),
            None => receiver.is::<JsProxy>().then(|| "Proxy".into()),
        };
        Ok(name.or_else(|| cx.raw(receiver).constructor_name()).or(Some("Object".into())))
    }

    /// The name under which the receiver has or inherits the function: the function's own name, or
    /// else the only one.
    pub(super) fn method_name(self, cx: &mut Cx<'_>) -> Result<Option<String>> {
        if self.receiver.is_nullish() {
            return Ok(None);
        }
        let receiver = cx.to_object(self.receiver)?;
        let own_name = self.info.name(cx).to_key(cx)?;
        let chain =
            || std::iter::successors(Some(cx.raw(receiver)), |link| link.direct_prototype());
        if chain().any(|link| link.peek_own(own_name).is_some_and(|held| held == self.function)) {
            return Ok(Some(own_name.to_string()));
        }
        let mut names = chain().flat_map(|link| link.names_holding(cx.raw(self.function).upcast()));
        let only = names.next().filter(|&first| names.all(|other| other == first));
        Ok(only.map(|name| name.to_string()))
    }

    /// Where the code was passed to `eval` or `Function`.
    pub(super) fn eval_origin(self, cx: &mut Cx<'_>) -> Result<Option<String>> {
        let Some(script) = self.script.filter(|script| script.is_eval()) else { return Ok(None) };
        let caller = script.eval_caller(cx);
        let name = caller.map(|code| cx.raw(code).info().debug_name().to_string());
        let name = name.as_deref().filter(|name| !name.is_empty()).unwrap_or(ANONYMOUS);
        let mut origin = format!("eval at {name}");
        if let Some(code) = caller
            && let Some(outer) = code.info(cx).script(cx)
        {
            let position = cx.raw(code).position_at(script.eval_offset()).offset;
            origin += &format!(" ({})", describe_place(cx, outer, position)?);
        }
        Ok(Some(origin))
    }

    /// A line of a stack trace, without its `at`.
    pub(super) fn describe(self, cx: &mut Cx<'_>) -> Result<String> {
        if let Some((name, index)) = self.combinator {
            return Ok(format!("async Promise.{name} (index {index})"));
        }
        let mut place = self.eval_origin(cx)?.map(|origin| origin + ", ").unwrap_or_default();
        match self.script {
            Some(script) => place += &describe_place(cx, script, self.position)?,
            None => place += ANONYMOUS,
        }
        let name = cx.raw(self.info).original_name().map(String::from).or(self.function_name(cx));
        let callee = match self.type_name(cx)? {
            Some(type_name) => Some(describe_method(&type_name, name, self.method_name(cx)?)),
            None if self.is_construction => {
                Some(format!("new {}", name.as_deref().unwrap_or(ANONYMOUS)))
            }
            None => name,
        };
        let prefix = if self.is_async { "async " } else { "" };
        Ok(match callee {
            Some(callee) => format!("{prefix}{callee} ({place})"),
            None => format!("{prefix}{place}"),
        })
    }
}

/// The function's `name` property, if that holds a string, or else the name that its source gives.
fn name_of(cx: &Cx<'_>, function: Local<'_, JsFunction>) -> Option<String> {
    let function = cx.raw(function);
    let assigned = function.peek_own(cx.name_key(Name::Name)).and_then(Handle::cast::<JsString>);
    let name = assigned.unwrap_or(function.shared().debug_name());
    (!name.is_empty()).then(|| name.to_string())
}

fn describe_place(cx: &mut Cx<'_>, script: Local<'_, Script>, position: u32) -> Result<String> {
    let (name, LineAndColumn { line, column }) = match cx.raw(script).original(position) {
        Some(original) => (original.file.to_owned(), original.position),
        None => (script.name(cx).to_string(), cx.locate(script, position)?),
    };
    Ok(format!("{}:{}:{}", if name.is_empty() { ANONYMOUS } else { &name }, line + 1, column + 1))
}

fn describe_method(type_name: &str, function: Option<String>, method: Option<String>) -> String {
    let Some(function) = function else {
        return format!("{type_name}.{}", method.as_deref().unwrap_or(ANONYMOUS));
    };
    let mut text = match is_identifier(&function) && function != type_name {
        true => format!("{type_name}.{function}"),
        false => function.clone(),
    };
    let is_implied = |method: &str| {
        function.strip_suffix(method).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if let Some(alias) = method.filter(|method| !is_implied(method)) {
        text += &format!(" [as {alias}]");
    }
    text
}
