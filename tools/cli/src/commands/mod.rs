//! The subcommands. One is meant only if its name is the very first argument, so a script of the
//! same name runs as `caroni ./NAME`.

mod flame;
mod gc_report;
mod heap;
mod leaks;
mod report_output;
mod tune;

use clap::{Parser, Subcommand};
pub use leaks::series;

use crate::{complain, flags};

/// The exit status of a subcommand that could not do its work.
pub const ERROR: i32 = 2;

/// Each variant holds the `clap::Args` of `NAME.rs`. Its comment is its line in `caroni --help`.
#[derive(Parser)]
#[command(name = "caroni", args_override_self = true, disable_help_subcommand = true)]
pub enum Command {
    /// Run a program, and name the lines that leak
    Leaks(leaks::Leaks),
    /// Examine heap snapshots from Caroni, Node or Chromium
    Heap(heap::HeapCommand),
    /// Draw a flame graph of a script, a profile or a heap snapshot
    Flame(flame::Flame),
    /// Find the heap sizes that suit a program, by running it many times
    Tune(tune::Tune),
    /// Sum up a log of --gc-log, or of --trace-gc from Caroni or Node
    GcReport(gc_report::GcReport),
}

impl Command {
    fn run(self) -> Result<i32, String> {
        match self {
            Self::Leaks(command) => command.run(),
            Self::Heap(command) => command.run(),
            Self::Flame(command) => command.run(),
            Self::Tune(command) => command.run(),
            Self::GcReport(command) => command.run(),
        }
    }
}

/// Runs the subcommand that the command line names, if any, and gives its exit status.
pub fn run_if_named() -> Option<i32> {
    let name = std::env::args_os().nth(1)?;
    Command::has_subcommand(name.to_str()?).then(|| {
        flags::parse(std::env::args_os()).and_then(Command::run).unwrap_or_else(|message| {
            complain(message);
            ERROR
        })
    })
}
