//! The `caroni` command.
#![forbid(unsafe_code)]

mod child;
mod commands;
mod flags;
mod gc_log;
mod gc_trace;
mod heap_limit;
mod print_ast;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::exit;

use caroni::Error;
use caroni_node::recordings::Recordings;
use flags::Flags;

// Exit statuses, as in Node.
const FAILURE: i32 = 1;
const HEAP_LIMIT: i32 = 5;
const BAD_USAGE: i32 = 9;

fn main() {
    if let Some(status) = commands::run_if_named() {
        exit(status);
    }
    let flags = Flags::from_command_line().unwrap_or_else(|message| fail(BAD_USAGE, message));
    if flags.asks_only_for_heap_config() {
        return drop(build_isolate(&flags));
    }
    let program = flags.program().unwrap_or_else(|message| fail(BAD_USAGE, message));
    if flags.engine.print_ast {
        let printed = print_ast::print_ast(&program.entry, flags.engine.allow_natives_syntax);
        exit(printed.map_or_else(|message| fail(FAILURE, message), |()| 0));
    }
    let mut isolate = build_isolate(&flags);
    let recordings = flags.profiling.recordings();
    recordings.start(&mut isolate).unwrap_or_else(|message| fail(BAD_USAGE, message));
    if let Some(folder) = flags.profiling.snapshot_series.clone() {
        commands::series::start(&mut isolate, folder).unwrap_or_else(|error| fail(FAILURE, error));
    }
    let outcome = program.run(&mut isolate);
    let outcome = Recordings::finish(&mut isolate, outcome);
    caroni::internal::enter(&mut isolate, |cx| cx.complete_code_cache());
    if outcome.is_ok() {
        caroni_node::inspector::wait_for_disconnect(&mut isolate);
    }
    // Exiting here leaves the heap to the system, which frees it faster than dropping it would.
    exit(outcome.unwrap_or_else(|error| fail_with(error)))
}

fn build_isolate(flags: &Flags) -> caroni::Isolate {
    let builder = flags.isolate_builder().unwrap_or_else(|message| fail(BAD_USAGE, message));
    flags.build_isolate(builder).unwrap_or_else(|error| fail_with(error))
}

/// Prints a line among the program's output, and ends the process if nobody reads that any more.
fn print_trace(line: impl Display) {
    if writeln!(io::stdout(), "{line}").is_err_and(|it| it.kind() == io::ErrorKind::BrokenPipe) {
        exit(0);
    }
}

fn complain(message: impl Display) {
    // There is nowhere else to say that this failed.
    let _ = io::stderr().write_all(format!("caroni: {message}\n").as_bytes());
}

fn fail(status: i32, message: impl Display) -> ! {
    complain(message);
    exit(status)
}

fn fail_with(error: Error) -> ! {
    match error {
        Error::HeapLimit { .. } => fail(HEAP_LIMIT, heap_limit::explain(&error)),
        Error::InvalidOption(_) => fail(BAD_USAGE, error),
        _ => fail(FAILURE, error),
    }
}
