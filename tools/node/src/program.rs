//! A program's life: the globals, the main script, the jobs, and the report of what ended it.

use std::io::{self, Write};
use std::path::PathBuf;

use caroni::{Site, internal};
use caroni_builtins::jobs;
use caroni_runtime::*;

use crate::console::{self, Stream};
use crate::{commonjs, globals, inspect, os, process, rejections};

const FAILURE: i32 = 1;

pub enum Entry {
    /// A CommonJS module.
    File(PathBuf),
    /// A script for the global scope, whose value may be printed.
    Code { source: String, print: bool },
}

pub struct Program {
    pub entry: Entry,
    /// What `process.argv` has after the script.
    pub arguments: Vec<String>,
    pub expose_gc: bool,
}

impl Program {
    /// Runs the program to its end, and gives its exit status. An uncaught exception is reported
    /// here, so an error is one of the engine's.
    pub fn run(&self, isolate: &mut caroni::Isolate) -> Result<i32, caroni::Error> {
        internal::enter(isolate, |cx| {
            let status = self.run_to_end(cx).or_else(|throw| {
                let exception = cx.take_exception(throw)?;
                report(cx, internal::exception_site(cx, exception), "Uncaught ", exception)
            });
            status.or_else(|_| match cx.take_termination() {
                Some(Termination::Exit(status)) => Ok(status),
                other => Err(internal::termination_error(cx, other)),
            })
        })
    }

    fn run_to_end(&self, cx: &mut Cx<'_>) -> Result<i32> {
        globals::install(cx, self.expose_gc)?;
        rejections::track(cx);
        match &self.entry {
            Entry::File(path) => match commonjs::resolve(path) {
                Ok(file) => {
                    process::set_arguments(cx, Some(&file), &self.arguments);
                    cx.scope(|cx, _| commonjs::run_main(cx, &file))?;
                }
                Err(error) => {
                    let (path, reason) = (path.display(), os::reason(&error));
                    print_error(&format!("caroni: cannot run {path}: {reason}\n"));
                    return Ok(FAILURE);
                }
            },
            Entry::Code { source, print } => cx.scope(|cx, _| {
                process::set_arguments(cx, None, &self.arguments);
                commonjs::define_globals(cx)?;
                let value = internal::evaluate(cx, "[eval]", source)?;
                if *print { console::print(cx, Stream::Output, &[value]) } else { Ok(()) }
            })?,
        }
        loop {
            jobs::run_jobs(cx)?;
            if let Some((reason, site)) = rejections::first_unhandled(cx) {
                return report(cx, site, "Uncaught (in promise) ", reason);
            }
            if !jobs::has_deferred_work(cx) {
                return Ok(process::exit_status(cx));
            }
            jobs::wait_for_work(cx, None);
        }
    }
}

/// Shows an exception that nothing caught, and gives the exit status. An error needs no `label`.
fn report(cx: &mut Cx<'_>, site: Option<Site>, label: &str, exception: Local<'_>) -> Result<i32> {
    let shown = inspect::show(cx, exception, inspect::DEFAULT_DEPTH);
    let shown = cx.catch(shown)?.unwrap_or_else(|_| exception.to_string());
    let site = site.map(|site| format!("{site}\n\n")).unwrap_or_default();
    // An error without frames, as the main script's syntax error is, comes in brackets.
    let bare = shown.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(&shown);
    let (label, shown) = if exception.is::<JsError>() { ("", bare) } else { (label, &*shown) };
    print_error(&format!("{site}{label}{shown}\n"));
    Ok(FAILURE)
}

fn print_error(text: &str) {
    // There is nowhere else to say that this failed.
    let _ = io::stderr().write_all(text.as_bytes());
}
