//! Exceptions that nothing caught: the program's last chance to handle them, and their report.

use caroni::{Site, internal};
use caroni_runtime::*;

use crate::stdio::Stream;
use crate::{inspect, library, process};

const FAILURE: i32 = 1;
/// Node's exit status when the handler of an uncaught exception throws.
const HANDLER_FAILURE: i32 = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Exception,
    Rejection,
}

/// Handles the latest exception.
pub(crate) fn handle_exception(cx: &mut Cx<'_>, exception: Local<'_>) -> Result<()> {
    handle(cx, exception, internal::exception_site(cx, exception), Origin::Exception)
}

/// Ends the program, unless it listens for `uncaughtException`.
pub(crate) fn handle(
    cx: &mut Cx<'_>,
    exception: Local<'_>,
    site: Option<Site>,
    origin: Origin,
) -> Result<()> {
    let offered = offer(cx, exception, origin);
    match cx.catch(offered)? {
        Ok(true) => Ok(()),
        Ok(false) => {
            caroni_inspector::report_exception(cx, exception)?;
            let report = report(cx, exception, site, origin)?;
            // The report comes last, and even if a listener exits or throws.
            let emitted = process::emit_exit(cx, Some(FAILURE));
            Stream::Error.complain(&report);
            cx.catch(emitted).and_then(|_| Err(process::terminate(cx, FAILURE)))
        }
        Err(second) => {
            let site = internal::exception_site(cx, second);
            Stream::Error.complain(&report(cx, second, site, Origin::Exception)?);
            Err(cx.terminate(Termination::Exit(HANDLER_FAILURE)))
        }
    }
}

/// Tells whether the program has handled the exception.
fn offer(cx: &mut Cx<'_>, exception: Local<'_>, origin: Origin) -> Result<bool> {
    if process::object(cx)?.is_none() {
        return Ok(false);
    }
    let offer = library::export(cx, "internal/process/uncaught", "offer")?;
    let is_rejection = cx.value(origin == Origin::Rejection);
    Ok(cx.call(offer, Undefined, &[exception, is_rejection])?.to_boolean())
}

fn report(
    cx: &mut Cx<'_>,
    exception: Local<'_>,
    site: Option<Site>,
    origin: Origin,
) -> Result<String> {
    let shown = inspect::show(cx, exception, inspect::DEFAULT_DEPTH);
    let shown = cx.catch(shown)?.unwrap_or_else(|_| exception.to_string());
    // An error without frames, as the main script's syntax error is, comes in brackets.
    let bare = shown.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(&shown);
    let (label, shown) = match origin {
        _ if exception.is::<JsError>() => ("", bare),
        Origin::Exception => ("Uncaught ", &*shown),
        Origin::Rejection => ("Uncaught (in promise) ", &*shown),
    };
    // A line of the library would tell the user nothing.
    let site = site.filter(|site| !site.script.starts_with("node:"));
    let site = site.map(|site| format!("{site}\n\n")).unwrap_or_default();
    Ok(format!("{site}{label}{shown}\n"))
}
