//! The door through which Caroni's own tools reach the engine. It can change in any release.

use caroni_runtime::{Cx, Local, Raw, Result, Script, SourceGoal, Termination, Undefined};
pub use caroni_runtime::{Topics, Tracer};

use crate::{Error, Isolate, Site};

/// Runs `body` in a handle scope of the isolate.
pub fn enter<R>(isolate: &mut Isolate, body: impl FnOnce(&mut Cx<'_>) -> R) -> R {
    isolate.engine.enter(body)
}

/// Runs a script in the global scope, and no jobs.
pub fn evaluate<'s>(cx: &mut Cx<'s>, name: &str, source: &str) -> Result<Local<'s>> {
    let (source, name) = (cx.new_string(source)?, cx.new_string(name)?);
    let script = cx.new_script(source.upcast(), name.upcast())?;
    let function = cx.compile(script, SourceGoal::Script)?;
    cx.call(function, Undefined, &[])
}

/// The site of the latest exception.
pub fn exception_site(cx: &Cx<'_>, exception: Local<'_>) -> Option<Site> {
    Site::of_exception(cx, exception)
}

/// The site of an offset in a script's source.
pub fn site_at(script: Raw<'_, Script>, offset: u32) -> Site {
    Site::new(script, offset..offset)
}

/// The error that stands for a termination.
pub fn termination_error(cx: &Cx<'_>, termination: Option<Termination>) -> Error {
    Error::of_termination(cx, termination)
}
