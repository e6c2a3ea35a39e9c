//! The properties of `process` that the operating system answers.

use std::env::{self, consts};

use caroni_runtime::*;
use nix::sys::stat::{Mode, umask};
use nix::unistd;

use super::{text, value};
use crate::arguments::{self, export, short_string};
use crate::system_error::SystemError;

pub(super) static PROPERTIES: &[Property] = &[
    value("arch", Recipe::Computed(|cx| text(cx, Some(architecture().into())))),
    value("platform", Recipe::Computed(|cx| text(cx, Some(consts::OS.replace("macos", "darwin"))))),
    value("pid", Recipe::Computed(|cx| Ok(cx.value(std::process::id())))),
    Property::getter("ppid", |cx, _| Ok(cx.value(unistd::getppid().as_raw())))
        .with(Attributes::ENUMERABLE),
    export("cwd", 0, cwd),
    export("chdir", 1, chdir),
    export("umask", 1, set_umask),
    export("getuid", 0, |cx, _| Ok(cx.value(unistd::getuid().as_raw()))),
    export("geteuid", 0, |cx, _| Ok(cx.value(unistd::geteuid().as_raw()))),
    export("getgid", 0, |cx, _| Ok(cx.value(unistd::getgid().as_raw()))),
    export("getegid", 0, |cx, _| Ok(cx.value(unistd::getegid().as_raw()))),
    export("abort", 0, |_, _| std::process::abort()),
];

fn architecture() -> &'static str {
    match consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    }
}

fn cwd<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let path = env::current_dir().map_err(|error| SystemError::new(error, "uv_cwd").throw(cx))?;
    text(cx, Some(path.display().to_string()))
}

fn chdir<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let directory = short_string(cx, "directory", args.get(0))?;
    env::set_current_dir(&directory).map(|()| cx.undefined()).map_err(|error| {
        let present = env::current_dir().unwrap_or_default();
        SystemError::new(error, "chdir").at(present).at(&directory).throw(cx)
    })
}

/// Gives the mask as it was.
fn set_umask<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mask = args.get(0);
    let bits = match mask.cast::<JsString>() {
        Some(octal) => u32::from_str_radix(&octal.to_rust_string(), 8).ok(),
        None => mask.as_smi().and_then(|bits| bits.try_into().ok()),
    };
    if bits.is_none() && !mask.is_undefined() {
        return Err(arguments::invalid_argument(cx, "mask", "an integer or an octal string", mask));
    }
    // The mask can be read only by setting it. Meanwhile, it errs on the private side.
    let previous = umask(Mode::from_bits_truncate(bits.unwrap_or(0o077) as _));
    if bits.is_none() {
        umask(previous);
    }
    Ok(cx.value(previous.bits() as i32))
}
