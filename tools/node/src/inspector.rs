//! The inspector's place in a program's life.

use std::path::{self, PathBuf};

use caroni::{Isolate, internal};
use caroni_builtins::jobs;
pub use caroni_inspector::server::Address;
use caroni_inspector::server::{self, Target};
use caroni_runtime::*;

use crate::bindings::signals;
use crate::stdio::Stream;
use crate::system_error::{errno, reason};
use crate::{Entry, library};

/// Node's exit status when the inspector's port cannot be had.
const UNAVAILABLE: i32 = 12;

/// What the flags ask for.
pub struct Inspection {
    pub address: Address,
    /// Whether the program starts only when a client says so.
    pub waits: bool,
}

impl Inspection {
    pub(crate) fn start(&self, cx: &mut Cx<'_>, entry: &Entry) -> Result<()> {
        let script = if let Entry::File(path) = entry { path::absolute(path).ok() } else { None };
        match (open(cx, &self.address, script)?, self.waits) {
            (true, true) => server::wait_for_debugger(cx),
            (false, true) => Err(cx.terminate(Termination::Exit(UNAVAILABLE))),
            (_, false) => Ok(()),
        }
    }
}

/// Tells whether the server has started, and the user if it has not.
pub(crate) fn open(cx: &mut Cx<'_>, address: &Address, script: Option<PathBuf>) -> Result<bool> {
    prepare(cx);
    let Err(error) = server::open(cx, address, target(script))? else { return Ok(true) };
    let reason =
        error.raw_os_error().map_or(error.to_string(), |_| reason(errno(&error)).to_string());
    Stream::Error.complain(&format!("Starting inspector on {address} failed: {reason}\n"));
    Ok(false)
}

/// Gives the Console a `require` that starts from the working folder.
pub(crate) fn prepare(cx: &Cx<'_>) {
    caroni_inspector::provide_require(cx, |cx| {
        let create = library::export(cx, "module", "createRequire")?;
        let origin = std::env::current_dir().unwrap_or("/".into()).join("[console]");
        let origin = cx.new_string(&origin.to_string_lossy())?;
        cx.call(create, Undefined, &[origin.upcast()])
    });
}

fn target(script: Option<PathBuf>) -> Target {
    match script.and_then(|path| Some((url::Url::from_file_path(&path).ok()?, path))) {
        Some((url, path)) => Target { title: path.display().to_string(), url: url.into() },
        None => Target { title: format!("caroni[{}]", std::process::id()), url: "file://".into() },
    }
}

/// Keeps a program that has ended open to the clients that are attached, until they leave.
pub fn wait_for_disconnect(isolate: &mut Isolate) {
    internal::enter(isolate, |cx| {
        if server::url(cx).is_some() {
            // The program will not run again, so Ctrl-C must not be left to it.
            signals::stop_listening(cx);
            jobs::discard_jobs(cx);
            // Whatever stops a client's code now only ends the wait.
            if server::wait_for_disconnect(cx).is_err() {
                cx.take_termination();
            }
        }
    });
}
