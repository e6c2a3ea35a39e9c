//! What Rust gives the library: `binding('x')` is the `TEMPLATE` of `x.rs`.

use caroni_runtime::*;

mod fs;
mod v8;
mod vm;

static BINDINGS: &[(&str, &Template)] = &[
    ("fs", &fs::TEMPLATE),
    ("process", &crate::process::PROCESS),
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
