//! What the program logs and throws, for the clients' consoles.
//!
//! Nothing is kept for a client that has yet to attach, since that would keep logged objects alive.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use caroni_runtime::*;
use serde_json::json;

use super::runtime::CONTEXT_ID;
use super::shorthands;
use crate::mirror::{self, Depth, Mirror, Position, Style, holdings};
use crate::protocol::{self, Failure, Json, Outcome, Reply};
use crate::session::{self, Session};

/// The methods of `console`, each with the protocol's name for its messages. The others, such as
/// `count`, print through these.
const METHODS: [(&str, &str); 14] = [
    ("assert", "assert"),
    ("clear", "clear"),
    ("debug", "debug"),
    ("dir", "dir"),
    ("dirxml", "dirxml"),
    ("error", "error"),
    ("group", "startGroup"),
    ("groupCollapsed", "startGroupCollapsed"),
    ("groupEnd", "endGroup"),
    ("info", "info"),
    ("log", "log"),
    ("table", "table"),
    ("trace", "trace"),
    ("warn", "warning"),
];
/// Objects that were logged before this many others can no longer be opened.
const MAX_HELD: usize = 1000;
const TRACE_DEPTH: usize = 32;

#[derive(Default)]
pub(super) struct State {
    /// The ids of the logged objects, oldest first.
    held: RefCell<VecDeque<String>>,
}

#[derive(Default)]
struct Tap {
    is_installed: Cell<bool>,
    /// Set inside a method, so that neither those which it calls nor a listener's are reported.
    is_busy: Cell<bool>,
}

/// Its data is the original method and that method's name.
static TAPPED: Native = Native::new("", 0, |cx, args| {
    let [original, name] = [0, 1].map(|index| args.data(cx).expect::<FixedArray>().at(cx, index));
    let is_busy = &cx.state::<Tap>().is_busy;
    let was_busy = is_busy.replace(true);
    let reported = if was_busy { Ok(()) } else { report_call(cx, &name.to_string(), args) };
    let result = reported.and_then(|()| cx.call_with(original, args.this(), args));
    is_busy.set(was_busy);
    result
});

/// Makes the methods of the global `console` report their calls from now on.
pub(crate) fn tap(cx: &mut Cx<'_>) -> Result<()> {
    if cx.state::<Tap>().is_installed.replace(true) {
        return Ok(());
    }
    let Some(console) = cx.get(cx.global_object(), "console")?.cast::<JsObject>() else {
        return Ok(());
    };
    for (method, _) in METHODS {
        let (original, name) = (cx.get(console, method)?, cx.intern_str(method)?);
        if original.is_callable() {
            let data = cx.new_fixed_array(&[original, name.upcast()])?;
            let tapped = cx.new_named_closure(&TAPPED, name.upcast(), 0, data.upcast())?;
            let key = method.to_key(cx)?;
            cx.create_data_property(console, key, tapped.upcast())?;
        }
    }
    Ok(())
}

/// Tells the clients that `console[method]` was called.
pub fn report_call(cx: &mut Cx<'_>, method: &str, arguments: Args<'_>) -> Result<()> {
    let kind = METHODS.iter().find(|(name, _)| *name == method).map_or("log", |(_, kind)| kind);
    let arguments = match kind {
        "assert" if arguments.get(0).to_boolean() => return Ok(()),
        "assert" => arguments.skip(1),
        _ => arguments,
    };
    broadcast(cx, "Runtime.consoleAPICalled", |cx, session, mirror| {
        let mut shown = Vec::new();
        for argument in arguments.iter() {
            let mut remote = mirror.show(cx, argument)?;
            if kind == "table" && shown.is_empty() && argument.is::<JsObject>() {
                remote["preview"] = mirror.preview(cx, argument, Depth::Rows)?;
            }
            hold_for_a_while(cx, session, &remote)?;
            shown.push(remote);
        }
        let has_trace = ["assert", "error", "trace", "warning"].contains(&kind);
        Ok(json!({
            "type": kind,
            "args": shown,
            "executionContextId": CONTEXT_ID,
            "timestamp": protocol::timestamp(),
            "stackTrace": mirror::call_frames(cx, if has_trace { TRACE_DEPTH } else { 1 })?,
        }))
    })
}

/// Tells the clients of the exception that ends the program.
pub fn report_exception(cx: &mut Cx<'_>, exception: Local<'_>) -> Result<()> {
    broadcast(cx, "Runtime.exceptionThrown", |cx, _, mirror| {
        let mut details = mirror.exception(cx, exception, "Uncaught", &Position::default())?;
        details["executionContextId"] = CONTEXT_ID.into();
        Ok(json!({ "timestamp": protocol::timestamp(), "exceptionDetails": details }))
    })
}

/// An event that cannot be shown is left out, and the program goes on.
fn broadcast(
    cx: &mut Cx<'_>,
    method: &str,
    parameters: impl Fn(&mut Cx<'_>, Session<'_>, &Mirror<'_>) -> Outcome<Json>,
) -> Result<()> {
    session::ids(cx).into_iter().try_for_each(|id| {
        session::with(cx, id, |cx, session| {
            if !session.domains.is_runtime_enabled.get() || session.is_congested() {
                return Ok(());
            }
            let object_group = Some(holdings::CONSOLE.into());
            let style = Style { object_group, generate_preview: true, return_by_value: false };
            let mirror = Mirror::new(cx, session, &style);
            match parameters(cx, session, &mirror) {
                Ok(parameters) => session.emit(cx, method, parameters),
                Err(Failure::Thrown(throw)) => cx.take_exception(throw).map(drop),
                Err(Failure::Refused(_)) => Ok(()),
            }
        })
    })
}

fn hold_for_a_while(cx: &mut Cx<'_>, session: Session<'_>, remote: &Json) -> Result<()> {
    let mut held = session.domains.console.held.borrow_mut();
    held.extend(remote["objectId"].as_str().map(String::from));
    let oldest = (held.len() > MAX_HELD).then(|| held.pop_front()).flatten();
    drop(held);
    oldest.map_or(Ok(()), |id| holdings::release(cx, session, &id))
}

/// Lets go of all that the client's console has shown.
pub(super) fn discard(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    session.domains.console.held.take();
    cx.delete(session.record, shorthands::LAST_RESULT)?;
    holdings::release_group(cx, session, holdings::CONSOLE)?;
    Reply::empty()
}
