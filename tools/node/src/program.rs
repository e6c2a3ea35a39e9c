//! A program's life: the globals, the main script, the event loop, and the exit.

use std::path::PathBuf;

use caroni::internal;
use caroni_runtime::*;

use crate::event_loop::{self, callback};
use crate::stdio::Stream;
use crate::{commonjs, console, globals, process, rejections, system_error};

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
            let ended = callback::contain(cx, |cx| self.run_to_end(cx));
            match ended.map_err(|_| cx.take_termination()) {
                Ok(_) => Ok(process::exit_code(cx).unwrap_or(0)),
                Err(Some(Termination::Exit(status))) => Ok(status),
                Err(other) => Err(internal::termination_error(cx, other)),
            }
        })
    }

    fn run_to_end(&self, cx: &mut Cx<'_>) -> Result<()> {
        globals::install(cx, self.expose_gc)?;
        event_loop::open(cx)?;
        rejections::track(cx);
        callback::run(cx, |cx| self.start(cx))?;
        loop {
            event_loop::run(cx)?;
            callback::run(cx, process::emit_before_exit)?;
            if !event_loop::is_alive(cx)? {
                return process::emit_exit(cx, None);
            }
        }
    }

    fn start(&self, cx: &mut Cx<'_>) -> Result<()> {
        match &self.entry {
            Entry::File(path) => match commonjs::resolve(path) {
                Ok(file) => {
                    process::set_arguments(cx, Some(&file), &self.arguments);
                    commonjs::run_main(cx, &file)
                }
                Err(error) => {
                    let reason = system_error::reason(system_error::errno(&error));
                    Stream::Error
                        .complain(&format!("caroni: cannot run {}: {reason}\n", path.display()));
                    Err(cx.terminate(Termination::Exit(FAILURE)))
                }
            },
            Entry::Code { source, print } => {
                process::set_arguments(cx, None, &self.arguments);
                commonjs::define_globals(cx)?;
                let value = internal::evaluate(cx, "[eval]", source)?;
                if *print { console::print(cx, console::Stream::Output, &[value]) } else { Ok(()) }
            }
        }
    }
}
