//! `console`, and the format specifiers of its first argument.

use std::io::{self, BufWriter, Write};

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::arguments::export;
use crate::inspect::{self, DEFAULT_DEPTH};

pub(crate) static CONSOLE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        export("log", 0, |cx, args| log(cx, Stream::Output, args)),
        export("info", 0, |cx, args| log(cx, Stream::Output, args)),
        export("debug", 0, |cx, args| log(cx, Stream::Output, args)),
        export("warn", 0, |cx, args| log(cx, Stream::Error, args)),
        export("error", 0, |cx, args| log(cx, Stream::Error, args)),
        Property::to_string_tag("console"),
    ],
);

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Output,
    Error,
}

fn log<'s>(cx: &mut Cx<'s>, stream: Stream, args: Args<'s>) -> Result<Local<'s>> {
    print(cx, stream, &args.iter().collect::<Vec<_>>())?;
    Ok(cx.undefined())
}

/// Writes a line. If nobody reads it any more, the program ends; as in Node, other errors are
/// ignored.
pub(crate) fn print(cx: &mut Cx<'_>, stream: Stream, values: &[Local<'_>]) -> Result<()> {
    let line = format(cx, values)?;
    let written = match stream {
        Stream::Output => write_line(io::stdout().lock(), line.chars()),
        Stream::Error => write_line(io::stderr().lock(), line.chars()),
    };
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            Err(cx.terminate(Termination::Exit(0)))
        }
        _ => Ok(()),
    }
}

fn write_line(stream: impl Write, line: Chars<'_>) -> io::Result<()> {
    let mut stream = BufWriter::new(stream);
    writeln!(stream, "{line}")?;
    stream.flush()
}

/// Node's `util.format`.
fn format(cx: &mut Cx<'_>, values: &[Local<'_>]) -> Result<StringBuilder> {
    let mut line = StringBuilder::new();
    let (mut rest, mut separator) = (values, "");
    if let [first, arguments @ ..] = values
        && let Some(template) = first.cast::<JsString>().filter(|_| !arguments.is_empty())
    {
        let template = cx.flatten(template)?;
        (rest, separator) = (substitute(cx, &mut line, template, arguments)?, " ");
    }
    for &value in rest {
        line.push_str(cx, std::mem::replace(&mut separator, " "))?;
        cx.scope(|cx, _| push_value(cx, &mut line, value, DEFAULT_DEPTH))?;
    }
    Ok(line)
}

/// Gives the arguments that no specifier took.
fn substitute<'a, 'v>(
    cx: &mut Cx<'_>,
    line: &mut StringBuilder,
    template: Local<'_, FlatString>,
    mut arguments: &'a [Local<'v>],
) -> Result<&'a [Local<'v>]> {
    let mut index = 0;
    while let Some(unit) = template.chars(cx).get(index) {
        let next = template.chars(cx).get(index + 1).filter(|_| unit == u16::from(b'%'));
        let specifier = next.and_then(|next| u8::try_from(next).ok());
        index += match (specifier, arguments) {
            (Some(b'%'), _) => line.push_unit(cx, unit).map(|()| 2)?,
            (Some(specifier), [value, rest @ ..]) if b"sdifjoOc".contains(&specifier) => {
                arguments = rest;
                cx.scope(|cx, _| push_specified(cx, line, specifier, cx.root(*value)))
                    .map(|()| 2)?
            }
            _ => line.push_unit(cx, unit).map(|()| 1)?,
        };
    }
    Ok(arguments)
}

fn push_specified<'s>(
    cx: &mut Cx<'s>,
    line: &mut StringBuilder,
    specifier: u8,
    value: Local<'s>,
) -> Result<()> {
    let global = cx.global_object();
    let value = match specifier {
        b'c' => return Ok(()),
        b'o' | b'O' => {
            let shown =
                inspect::show(cx, value, if specifier == b'o' { 4 } else { DEFAULT_DEPTH })?;
            return line.push_str(cx, &shown);
        }
        b's' if has_scripted_to_string(cx, value)? => cx.to_string(value)?.upcast(),
        b'd' | b'i' | b'f' if value.is::<Symbol>() => cx.value(f64::NAN),
        b'd' | b'i' if value.is::<BigInt>() => value,
        b'd' => cx.to_number(value).map(|number| cx.value(number))?,
        b'i' => cx.invoke(global, "parseInt", &[value])?,
        b'f' => cx.invoke(global, "parseFloat", &[value])?,
        b'j' => cx.get(global, "JSON").and_then(|json| cx.invoke(json, "stringify", &[value]))?,
        _ => value,
    };
    push_value(cx, line, value, 0)
}

fn has_scripted_to_string(cx: &mut Cx<'_>, value: Local<'_>) -> Result<bool> {
    let Some(object) = value.cast::<JsObject>() else { return Ok(false) };
    let method = cx.get(object, "toString")?.cast::<JsFunction>();
    Ok(value.is_callable() || method.is_some_and(|it| cx.raw(it).shared().native().is_none()))
}

/// A string stands for itself, and anything else is inspected.
fn push_value(
    cx: &mut Cx<'_>,
    line: &mut StringBuilder,
    value: Local<'_>,
    depth: usize,
) -> Result<()> {
    match value.cast::<JsString>() {
        Some(string) => line.push(cx, string),
        None => inspect::show(cx, value, depth).and_then(|shown| line.push_str(cx, &shown)),
    }
}
