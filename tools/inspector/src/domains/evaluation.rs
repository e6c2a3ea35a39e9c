//! Running a client's code.

use caroni_builtins::{json::parse_json, promise};
use caroni_runtime::*;
use serde::Deserialize;
use serde_json::json;

use super::{harmless, shorthands, top_level_await};
use crate::mirror::{Mirror, Position, Style, holdings};
use crate::protocol::{Failure, Json, Outcome, Reply, Request};
use crate::session::{self, Session};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manner {
    await_promise: bool,
    throw_on_side_effect: bool,
    repl_mode: bool,
    #[serde(rename = "includeCommandLineAPI")]
    include_command_line_api: bool,
    persist_script: bool,
}

#[derive(Deserialize)]
struct Expression {
    expression: String,
}

/// A request that is answered when a promise settles.
struct Waiting {
    session: u32,
    request: i64,
    style: Style,
}

static ON_SETTLED: Native = Native::new("", 2, |cx, args| {
    let waiting = args.data(cx).expect::<Foreign>();
    let Waiting { session, request, style } = waiting.get().expect("the data is a request");
    session::with(cx, *session, |cx, session| {
        let completion = promise::outcome_argument(args).map_err(|it| (it, Position::default()));
        let outcome = reply(cx, session, style, completion, "Uncaught (in promise)");
        session.answer(cx, *request, outcome)
    })?;
    Ok(cx.undefined())
});

pub(super) fn compile<'s>(cx: &mut Cx<'s>, source: &str) -> Result<Local<'s, JsFunction>> {
    let source = cx.new_string(source)?;
    let script = cx.new_script(source.upcast(), cx.name(Name::Empty).upcast())?;
    cx.compile(script, SourceGoal::Script)
}

pub(super) fn evaluate(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    let (Expression { expression }, mut manner) =
        (request.parameters()?, request.parameters::<Manner>()?);
    let offered = if manner.include_command_line_api { &*expression } else { "" };
    let result = shorthands::lend(cx, session, offered, |cx| {
        if manner.throw_on_side_effect {
            return harmless::evaluate(cx, &expression);
        }
        let (function, is_async) = match manner.repl_mode {
            true => top_level_await::compile(cx, &expression)?,
            false => (compile(cx, &expression)?, false),
        };
        manner.await_promise |= is_async;
        cx.call(function, Undefined, &[])
    });
    conclude(cx, session, request.id, request.parameters()?, result, manner.await_promise)
}

pub(super) fn call_function(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Parameters {
        function_declaration: String,
        object_id: Option<String>,
        #[serde(default)]
        arguments: Vec<Json>,
    }
    let Parameters { function_declaration, object_id, arguments } = request.parameters()?;
    let (manner, mut style) = (request.parameters::<Manner>()?, request.parameters::<Style>()?);
    style.object_group =
        style.object_group.or_else(|| Some(holdings::group_of(object_id.as_ref()?).into()));
    let this =
        object_id.map_or(Ok(cx.global_object().upcast()), |id| holdings::find(cx, session, &id))?;
    let arguments: Outcome<Vec<_>> = arguments.iter().map(|it| argument(cx, session, it)).collect();
    let arguments = arguments?;
    let result = match manner.throw_on_side_effect {
        true => Err(harmless::refuse(cx)),
        false => compile(cx, &format!("({function_declaration}\n)"))
            .and_then(|script| cx.call(script, Undefined, &[]))
            .and_then(|function| cx.call(function, this, &arguments)),
    };
    conclude(cx, session, request.id, style, result, manner.await_promise)
}

/// The value of a `CallArgument`.
fn argument<'s>(cx: &mut Cx<'s>, session: Session<'_>, argument: &Json) -> Outcome<Local<'s>> {
    if let Some(id) = argument["objectId"].as_str() {
        return holdings::find(cx, session, id);
    }
    if let Some(text) = argument["unserializableValue"].as_str() {
        let Some(digits) = text.strip_suffix('n') else {
            return text.parse::<f64>().map(|number| cx.value(number)).map_err(Failure::new);
        };
        let digits = cx.new_string(digits)?;
        return Ok(cx.to_bigint(digits.upcast())?.upcast());
    }
    let Some(value) = argument.get("value") else { return Ok(cx.undefined()) };
    let text = cx.new_string(&value.to_string())?;
    Ok(parse_json(cx, text)?)
}

pub(super) fn await_promise(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Parameters {
        promise_object_id: String,
    }
    let Parameters { promise_object_id: id } = request.parameters()?;
    let style =
        Style { object_group: Some(holdings::group_of(&id).into()), ..request.parameters()? };
    match holdings::find(cx, session, &id)? {
        promise if promise.is::<JsPromise>() => {
            conclude(cx, session, request.id, style, Ok(promise), true)
        }
        _ => Err(Failure::new("Could not find promise with given id")),
    }
}

/// `Runtime.compileScript`, by which the Console tells whether its input is complete.
pub(super) fn check_syntax(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    if request.parameters::<Manner>()?.persist_script {
        return Err(Failure::new("persistScript is not supported"));
    }
    let compiled = compile(cx, &request.parameters::<Expression>()?.expression);
    let Err(exception) = cx.catch(compiled)? else { return Reply::empty() };
    // The client has no group to release it with.
    let style = Style { object_group: Some("syntax".into()), ..Style::default() };
    holdings::release_group(cx, session, "syntax")?;
    let position = Position::of_latest(cx, exception)?;
    let details =
        Mirror::new(cx, session, &style).exception(cx, exception, "Uncaught", &position)?;
    Reply::field("exceptionDetails", details)
}

fn conclude(
    cx: &mut Cx<'_>,
    session: Session<'_>,
    request: i64,
    style: Style,
    result: Result<Local<'_>>,
    awaits: bool,
) -> Outcome {
    let completion = match cx.catch(result)? {
        Ok(value) if awaits && value.is::<JsObject>() => {
            let group = style.object_group.as_ref().map_or(0, String::len);
            let charge = cx.charge(size_of::<Waiting>() + group)?;
            let waiting =
                cx.new_foreign(Waiting { session: session.id, request, style }, charge)?;
            let reaction = cx.new_closure(&ON_SETTLED, waiting)?;
            promise::await_value(cx, value, reaction.upcast())?;
            return Ok(Reply::Later);
        }
        Ok(value) => Ok(value),
        Err(exception) => Err((exception, Position::of_latest(cx, exception)?)),
    };
    reply(cx, session, &style, completion, "Uncaught")
}

fn reply(
    cx: &mut Cx<'_>,
    session: Session<'_>,
    style: &Style,
    completion: Result<Local<'_>, (Local<'_>, Position)>,
    label: &str,
) -> Outcome {
    let mirror = Mirror::new(cx, session, style);
    match completion {
        Ok(value) => {
            if style.object_group.as_deref() == Some(holdings::CONSOLE) {
                cx.set(session.record, shorthands::LAST_RESULT, value)?;
            }
            Reply::field("result", mirror.show(cx, value)?)
        }
        Err((exception, position)) => {
            let details = mirror.exception(cx, exception, label, &position)?;
            Reply::of(json!({ "result": details["exception"], "exceptionDetails": details }))
        }
    }
}
