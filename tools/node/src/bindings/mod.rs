//! What Rust gives the library: `binding('x')` is the `TEMPLATE` of `x.rs`.

use caroni_runtime::*;

mod buffer;
mod crypto;
mod dns;
mod encoding;
mod environment;
mod event_loop;
mod fs;
mod heap;
mod http;
mod inspector;
mod line_editor;
pub(crate) mod modules;
mod net;
mod os;
pub(crate) mod performance;
mod process;
pub(crate) mod signals;
mod stdio;
pub(crate) mod tty;
mod types;
mod unicode;
mod url;
mod v8;
mod vm;
mod zlib;

static BINDINGS: &[(&str, &Template)] = &[
    ("buffer", &buffer::TEMPLATE),
    ("console", &crate::console::BINDING),
    ("crypto", &crypto::TEMPLATE),
    ("dns", &dns::TEMPLATE),
    ("encoding", &encoding::TEMPLATE),
    ("environment", &environment::TEMPLATE),
    ("event_loop", &event_loop::TEMPLATE),
    ("fs", &fs::TEMPLATE),
    ("heap", &heap::TEMPLATE),
    ("http", &http::TEMPLATE),
    ("line_editor", &line_editor::TEMPLATE),
    ("modules", &modules::TEMPLATE),
    ("inspector", &inspector::TEMPLATE),
    ("net", &net::TEMPLATE),
    ("os", &os::TEMPLATE),
    ("performance", &performance::TEMPLATE),
    ("process", &process::TEMPLATE),
    ("signals", &signals::TEMPLATE),
    ("stdio", &stdio::TEMPLATE),
    ("tty", &tty::TEMPLATE),
    ("types", &types::TEMPLATE),
    ("unicode", &unicode::TEMPLATE),
    ("url", &url::TEMPLATE),
    ("v8", &v8::TEMPLATE),
    ("vm", &vm::TEMPLATE),
    ("zlib", &zlib::TEMPLATE),
];

pub(crate) static BINDING: Native = Native::new("binding", 1, |cx, args| {
    let name = args.get(0).to_string();
    match BINDINGS.iter().find(|(known, _)| *known == name) {
        Some((_, template)) => Ok(cx.intrinsic(template)?.upcast()),
        None => Err(cx.reference_error(format_args!("No such binding: {name}"))),
    }
});
