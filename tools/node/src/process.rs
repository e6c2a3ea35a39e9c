//! `process`

use std::cell::{Cell, OnceCell};
use std::path::Path;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::{arguments, os};

pub(crate) static PROCESS: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::new("argv", Recipe::Computed(argv)).with(Attributes::DEFAULT),
        Property::accessor("exitCode", exit_code, set_exit_code).with(Attributes::ENUMERABLE),
        arguments::export("exit", 1, exit),
        arguments::export("memoryUsage", 0, memory_usage),
        arguments::export("resourceUsage", 0, resource_usage),
        Property::to_string_tag("process"),
    ],
);

static MEMORY_USAGE: Record = Record { keys: &["rss", "heapTotal", "heapUsed", "external"] };
static RESOURCE_USAGE: Record = Record { keys: &["maxRSS"] };

#[derive(Default)]
struct Process {
    argv: OnceCell<Vec<String>>,
    exit_code: Cell<Option<i32>>,
}

pub(crate) fn set_arguments(cx: &Cx<'_>, script: Option<&Path>, arguments: &[String]) {
    let executable = std::env::current_exe().unwrap_or_else(|_| "caroni".into());
    let paths = [&*executable].into_iter().chain(script).map(|path| path.display().to_string());
    cx.state::<Process>().argv.get_or_init(|| paths.chain(arguments.iter().cloned()).collect());
}

pub(crate) fn exit_status(cx: &Cx<'_>) -> i32 {
    cx.state::<Process>().exit_code.get().unwrap_or(0)
}

fn argv<'s>(cx: &mut Cx<'s>) -> Result<Local<'s>> {
    let argv = cx.new_array(&[])?;
    for argument in cx.state::<Process>().argv.get().into_iter().flatten() {
        cx.scope(|cx, _| cx.new_string(argument).and_then(|string| argv.push(cx, string)))?;
    }
    Ok(argv.upcast())
}

fn exit_code<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    Ok(cx.state::<Process>().exit_code.get().map_or(cx.undefined(), |code| cx.value(code)))
}

fn set_exit_code<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = args.get(0);
    let code = if value.is_nullish() { None } else { Some(cx.to_number(value)?) };
    if code.is_some_and(|code| code.fract() != 0.0) {
        return Err(arguments::invalid_argument(cx, "code", "an integer", value));
    }
    cx.state::<Process>().exit_code.set(code.map(to_int32));
    Ok(cx.undefined())
}

fn exit<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if !args.get(0).is_undefined() {
        set_exit_code(cx, args)?;
    }
    Err(cx.terminate(Termination::Exit(exit_status(cx))))
}

fn memory_usage<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let heap = cx.heap().statistics();
    let sizes = [os::resident_bytes(), heap.committed, heap.used, heap.charged];
    Ok(cx.new_record(&MEMORY_USAGE, &sizes.map(|bytes| cx.value(bytes)))?.upcast())
}

fn resource_usage<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    Ok(cx.new_record(&RESOURCE_USAGE, &[cx.value(os::peak_resident_bytes() >> 10)])?.upcast())
}
