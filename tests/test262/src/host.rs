//! What test262 asks of a host: `print` and `$262`.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_builtins::{binary, jobs};
use caroni_heap::{Cause, Collection};
use caroni_runtime::*;

use crate::agents::AGENT;
use crate::execute::Outcome;

static GLOBALS: &[Property] = &[
    Property::method("print", 1, print),
    Property::method("setTimeout", 2, set_timeout),
    Property::object("$262", &HOST),
];

static HOST: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("agent", &AGENT),
        Property::method("createRealm", 0, create_realm),
        Property::method("detachArrayBuffer", 1, |cx, args| {
            binary::detach_array_buffer(cx, args.get(0)).map(|()| cx.undefined())
        }),
        Property::method("evalScript", 1, eval_script),
        Property::method("gc", 0, gc),
        Property::new("global", Recipe::Computed(|cx| Ok(cx.global_object().upcast()))),
    ],
);

/// What an asynchronous test has printed of its result. A failure prevails.
#[derive(Default)]
struct AsyncOutcome(RefCell<Option<Outcome>>);

pub fn install(cx: &mut Cx<'_>) -> Result<()> {
    cx.install(cx.global_object(), GLOBALS)
}

pub fn async_outcome(cx: &Cx<'_>) -> Option<Outcome> {
    cx.state::<AsyncOutcome>().0.borrow().clone()
}

pub fn new_script<'s>(cx: &mut Cx<'s>, source: &str, name: &str) -> Result<Local<'s, Script>> {
    let (source, name) = (cx.new_string(source)?, cx.new_string(name)?);
    cx.new_script(source.upcast(), name.upcast())
}

pub fn run_script<'s>(cx: &mut Cx<'s>, source: &str, name: &str) -> Result<Local<'s>> {
    let script = new_script(cx, source, name)?;
    evaluate(cx, script)
}

fn evaluate<'s>(cx: &mut Cx<'s>, script: Local<'_, Script>) -> Result<Local<'s>> {
    let function = cx.compile(script, SourceGoal::Script)?;
    cx.call(function, cx.global_object(), &[])
}

/// Runs jobs, and waits for deferred work as long as there is some and `is_done` says no.
pub fn run_loop(
    cx: &mut Cx<'_>,
    deadline: Instant,
    is_done: impl Fn(&Cx<'_>) -> bool,
) -> Result<()> {
    loop {
        jobs::run_jobs(cx)?;
        if is_done(cx) || !jobs::has_deferred_work(cx) {
            return Ok(());
        }
        if Instant::now() >= deadline {
            return Err(cx.terminate(Termination::Interrupted));
        }
        jobs::wait_for_work(cx, Some(deadline));
    }
}

/// The name of an exception's constructor, and a description of the exception and its origin.
pub fn describe(cx: &mut Cx<'_>, exception: Local<'_>) -> (String, String) {
    let parser_site = cx.syntax_error_site(exception).map(|site| (site.script, site.range.start));
    let site = parser_site.or(cx.throw_site()).map_or(String::new(), |(script, offset)| {
        let (name, line) = (script.name(cx).to_rust_string(), cx.raw(script).locate(offset).line);
        format!(" ({}:{})", name.rsplit('/').next().unwrap_or_default(), line + 1)
    });
    let mut text_at = |keys: &[&str]| {
        let value = keys.iter().try_fold(exception, |value, &key| cx.get_v(value, key));
        Some(cx.catch(value).ok()?.ok()?.cast::<JsString>()?.to_rust_string())
    };
    let name = text_at(&["constructor", "name"]).unwrap_or_default();
    let message = text_at(&["message"]).unwrap_or_else(|| exception.to_string());
    let description = format!("{name}: {message}{site}");
    (name, description)
}

fn print<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let text = cx.to_string(args.get(0))?.to_rust_string();
    let mut outcome = cx.state::<AsyncOutcome>().0.borrow_mut();
    if let Some(failure) = text.strip_prefix("Test262:AsyncTestFailure:") {
        outcome.take_if(|outcome| outcome.is_ok());
        outcome.get_or_insert(Err(failure.into()));
    } else if text == "Test262:AsyncTestComplete" {
        outcome.get_or_insert(Ok(()));
    }
    Ok(cx.undefined())
}

pub fn milliseconds(cx: &mut Cx<'_>, value: Local<'_>) -> Result<Duration> {
    cx.to_number(value).map(|count| Duration::from_millis(u64::from(count as u32)))
}

/// Without it the harness would spin on promises, and starve deferred work.
fn set_timeout<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let deadline = Instant::now() + milliseconds(cx, args.get(1))?;
    let handle = Persistent::new(cx, args.get(0));
    jobs::defer(cx, Some(deadline), |cx| {
        let callback = handle.get(cx);
        handle.release(cx);
        cx.call(callback, Undefined, &[]).map(drop)
    })?;
    Ok(cx.undefined())
}

fn create_realm<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let realm = cx.new_realm()?;
    cx.in_realm(realm, |cx| install(cx).and_then(|()| cx.intrinsic(&HOST))).map(Handle::upcast)
}

fn eval_script<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (source, name) = (cx.to_string(args.get(0))?, cx.new_string("evalScript")?);
    let script = cx.new_script(source, name.upcast())?;
    evaluate(cx, script)
}

fn gc<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    cx.collect(Collection::Full, Cause::Requested);
    Ok(cx.undefined())
}
