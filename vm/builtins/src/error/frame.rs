//! The frames of a stack trace: how they are kept, and how V8 words them.

use caroni_runtime::*;

use super::stack::Skip;
use crate::function::is_identifier;

// A trace is one array with these slots for each frame. Lines and names are found only on demand.
const FUNCTION: usize = 0;
const RECEIVER: usize = 1;
/// Empty for a native function.
const CODE: usize = 2;
/// The bytecode offset, shifted left over a bit that says whether this is a construction.
const OFFSET: usize = 3;
const FRAME_SLOTS: usize = 4;

const ANONYMOUS: &str = "<anonymous>";

/// Copies at most `limit` frames off the stack.
pub(super) fn capture_frames<'s>(
    cx: &mut Cx<'s>,
    skip: Skip<'_>,
    limit: usize,
) -> Result<Local<'s, FixedArray>> {
    let count = skip.apply(cx).take(limit).count();
    let frames = cx.allocate_array::<FixedArray>(count * FRAME_SLOTS)?;
    for (index, frame) in skip.apply(cx).take(count).enumerate() {
        let (base, running) = (index * FRAME_SLOTS, frame.code_and_offset());
        let offset = running.map_or(0, |(_, offset)| u64::from(offset));
        frames.set_at(base + FUNCTION, frame.function);
        frames.set_at(base + RECEIVER, frame.this);
        running.inspect(|&(code, _)| frames.set_at(base + CODE, code));
        frames.set_at(base + OFFSET, offset << 1 | u64::from(frame.is_construction));
    }
    Ok(frames)
}

#[derive(Clone, Copy)]
pub(super) struct CapturedFrame<'s> {
    pub(super) function: Local<'s, JsFunction>,
    pub(super) info: Local<'s, FunctionInfo>,
    pub(super) receiver: Local<'s>,
    pub(super) is_construction: bool,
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
        let position = match cx.raw(slot(CODE)).cast::<Code>() {
            Some(code) => code.position_at((packed >> 1) as u32).offset,
            None => info.source_start(),
        };
        let (receiver, is_construction) = (slot(RECEIVER), packed & 1 != 0);
        Self { function, info, receiver, is_construction, script: info.script(cx), position }
    }

    pub(super) fn is_eval(self) -> bool {
        self.script.is_some_and(|script| script.is_eval())
    }

    pub(super) fn is_toplevel(self, cx: &Cx<'_>) -> bool {
        self.receiver.is_nullish() || self.receiver == cx.raw(self.info).realm().global_object()
    }

    pub(super) fn function_name(self, cx: &Cx<'_>) -> Option<String> {
        let name = name_of(cx, self.function);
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
        let mut place = self.eval_origin(cx)?.map(|origin| origin + ", ").unwrap_or_default();
        match self.script {
            Some(script) => place += &describe_place(cx, script, self.position)?,
            None => place += ANONYMOUS,
        }
        let name = self.function_name(cx);
        let callee = match self.type_name(cx)? {
            Some(type_name) => Some(describe_method(&type_name, name, self.method_name(cx)?)),
            None if self.is_construction => {
                Some(format!("new {}", name.as_deref().unwrap_or(ANONYMOUS)))
            }
            None => name,
        };
        Ok(match callee {
            Some(callee) => format!("{callee} ({place})"),
            None => place,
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
    let LineAndColumn { line, column } = cx.locate(script, position)?;
    let name = script.name(cx).to_string();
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
