//! What Rust gives the library: `binding('x')` is the `TEMPLATE` of `x.rs`.

use caroni_runtime::*;

mod environment;
pub(crate) mod event_loop;
mod fs;
mod process;
mod signals;
mod stdio;
mod v8;
mod vm;

static BINDINGS: &[(&str, &Template)] = &[
    ("environment", &environment::TEMPLATE),
    ("event_loop", &event_loop::TEMPLATE),
    ("fs", &fs::TEMPLATE),
    ("process", &process::TEMPLATE),
    ("signals", &signals::TEMPLATE),
    ("stdio", &stdio::TEMPLATE),
    ("v8", &v8::TEMPLATE),
    ("vm", &vm::TEMPLATE),
];

pub(crate) static BINDING: Native = Native::new("binding", 1, |cx, args| {
    let name = args.get(0).to_string();
    match BINDINGS.iter().find(|(known, _)| *known == name) {
        Some((_, template)) => Ok(cx.intrinsic(template)?.upcast()),
        None => Err(cx.reference_error(format_args!("No such binding: {name}"))),
    }
});
