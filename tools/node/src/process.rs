//! What the host knows of the process, whether or not a script has asked for `process`.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use caroni_runtime::*;

use crate::library;

#[derive(Default)]
pub(crate) struct Process {
    /// `process.argv` without its first.
    pub(crate) arguments: OnceCell<Vec<String>>,
    pub(crate) exit_code: Cell<Option<i32>>,
    pub(crate) is_exiting: Cell<bool>,
    pub(crate) hides_warnings: Cell<bool>,
}

pub(crate) fn set_arguments(cx: &Cx<'_>, script: Option<&Path>, arguments: &[String]) {
    let script = script.map(|path| path.display().to_string());
    let all = script.into_iter().chain(arguments.iter().cloned());
    cx.state::<Process>().arguments.get_or_init(|| all.collect());
}

/// `process`, if it has been made. Until then it has no listeners.
pub(crate) fn object<'s>(cx: &mut Cx<'s>) -> Result<Option<Local<'s>>> {
    library::loaded(cx, "process")
}

/// Tells whether the event has listeners.
pub(crate) fn emit(cx: &mut Cx<'_>, event: &str, arguments: &[Local<'_>]) -> Result<bool> {
    cx.scope(|cx, _| {
        let Some(process) = object(cx)? else { return Ok(false) };
        let arguments = [&[cx.new_string(event)?.upcast()], arguments].concat();
        Ok(cx.invoke(process, "emit", &arguments)?.to_boolean())
    })
}

pub(crate) fn exit_code(cx: &Cx<'_>) -> Option<i32> {
    cx.state::<Process>().exit_code.get()
}

pub(crate) fn emit_before_exit(cx: &mut Cx<'_>) -> Result<()> {
    emit(cx, "beforeExit", &[cx.value(exit_code(cx).unwrap_or(0))]).map(drop)
}

/// Sets the exit code, if one is given, and emits `exit`, but not twice.
pub(crate) fn emit_exit(cx: &mut Cx<'_>, code: Option<i32>) -> Result<()> {
    let process = cx.state::<Process>();
    process.exit_code.update(|present| code.or(present));
    if process.is_exiting.replace(true) {
        return Ok(());
    }
    emit(cx, "exit", &[cx.value(exit_code(cx).unwrap_or(0))]).map(drop)
}

/// Ends the program with its exit code, or with `default` if it has none.
pub(crate) fn terminate(cx: &Cx<'_>, default: i32) -> Throw {
    cx.terminate(Termination::Exit(exit_code(cx).unwrap_or(default)))
}
