//! The global `console`. It is written in JavaScript, in `lib/internal/console`, but nothing of that
//! loads for a program that prints only strings and other plain primitives.

use std::io::IsTerminal;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use nix::errno::Errno;

use crate::arguments::export;
use crate::library::{self, lazy};
pub(crate) use crate::stdio::Stream;
use crate::stdio::check_write;

const IMPLEMENTATION: &str = "internal/console/global";
/// Once it has run, a script may have replaced the `write` of `process.stdout` or `stderr`.
const PROCESS_STREAMS: &str = "internal/process/stdio";

macro_rules! methods {
    ($($name:literal)*) => {
        &[$(lazy!($name from "internal/console/global").with(Attributes::DEFAULT)),*]
    };
}

pub(crate) static CONSOLE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        export("log", 0, |cx, args| log(cx, Stream::Output, args)),
        export("info", 0, |cx, args| log(cx, Stream::Output, args)),
        export("debug", 0, |cx, args| log(cx, Stream::Output, args)),
        export("warn", 0, |cx, args| log(cx, Stream::Error, args)),
        export("error", 0, |cx, args| log(cx, Stream::Error, args)),
        Property::include(methods! {
            "dir" "time" "timeEnd" "timeLog" "trace" "assert" "clear" "count" "countReset" "group"
            "groupEnd" "table" "dirxml" "groupCollapsed" "Console" "profile" "profileEnd" "timeStamp"
        }),
        Property::new("_stdout", Recipe::Computed(|cx| process_stream(cx, Stream::Output))),
        Property::new("_stderr", Recipe::Computed(|cx| process_stream(cx, Stream::Error))),
        Property::to_string_tag("console"),
    ],
);

/// Each function's first argument tells whether it is about the standard error.
pub(crate) static BINDING: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("object", &CONSOLE),
        Property::method("write", 2, |cx, args| {
            let text = cx.to_flat_string(args.get(1))?;
            write(cx, stream_of(args), text).map(|()| cx.undefined())
        }),
        Property::method("mayHaveColors", 1, |cx, args| {
            Ok(cx.value(may_have_colors(stream_of(args))))
        }),
    ],
);

fn stream_of(args: Args<'_>) -> Stream {
    if args.get(0).to_boolean() { Stream::Error } else { Stream::Output }
}

fn log<'s>(cx: &mut Cx<'s>, stream: Stream, args: Args<'s>) -> Result<Local<'s>> {
    print(cx, stream, &Vec::from_iter(args.iter())).map(|()| cx.undefined())
}

/// Writes a line, as `console.log` or `console.error` does.
pub(crate) fn print(cx: &mut Cx<'_>, stream: Stream, values: &[Local<'_>]) -> Result<()> {
    if !are_plain(cx, stream, values)? {
        let method = if matches!(stream, Stream::Error) { "error" } else { "log" };
        let method = library::export(cx, IMPLEMENTATION, method)?;
        return cx.call(method, Undefined, values).map(drop);
    }
    let mut line = StringBuilder::new();
    for (index, &value) in values.iter().enumerate() {
        line.push_str(cx, if index == 0 { "" } else { " " })?;
        cx.to_string(value).and_then(|text| line.push(cx, text))?;
    }
    line.push_str(cx, "\n")?;
    line.finish(cx).and_then(|line| write(cx, stream, line))
}

/// Whether the values are shown just as they are converted to strings, and without indentation.
fn are_plain(cx: &mut Cx<'_>, stream: Stream, values: &[Local<'_>]) -> Result<bool> {
    if let [template, _, ..] = values
        && let Some(template) = template.cast::<JsString>()
        && cx.flatten(template)?.chars(cx).iter().any(|unit| unit == u16::from(b'%'))
    {
        return Ok(false);
    }
    let is_plain = |value: &Local<'_>| match value.as_number() {
        Some(number) => number.to_bits() != (-0f64).to_bits(),
        None => value.is_nullish() || value.as_boolean().is_some(),
    };
    let mut others = values.iter().filter(|value| !value.is::<JsString>()).peekable();
    let is_styled = others.peek().is_some() && may_have_colors(stream);
    Ok(!is_styled && others.all(is_plain) && library::loaded(cx, IMPLEMENTATION)?.is_none())
}

fn may_have_colors(stream: Stream) -> bool {
    std::env::var_os("FORCE_COLOR").is_some() || stream.with_descriptor(|it| it.is_terminal())
}

fn process_stream<'s>(cx: &mut Cx<'s>, stream: Stream) -> Result<Local<'s>> {
    let name = if matches!(stream, Stream::Error) { "stderr" } else { "stdout" };
    library::export(cx, "process", name)
}

/// If nobody reads the text any more, the program ends. As in Node, other errors are ignored.
fn write(cx: &mut Cx<'_>, stream: Stream, text: Local<'_, FlatString>) -> Result<()> {
    if library::loaded(cx, PROCESS_STREAMS)?.is_some() {
        let stream = process_stream(cx, stream)?;
        return cx.invoke(stream, "write", &[text.upcast()]).map(drop);
    }
    match stream.write_text(text.chars(cx)) {
        closed @ Err(Errno::EPIPE) => check_write(cx, closed),
        _ => Ok(()),
    }
}
