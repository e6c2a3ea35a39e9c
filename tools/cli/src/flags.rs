//! The command line's grammar.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use caroni_node::{Entry, Program};
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};

const MEMORY: &str = "Memory";
const ENGINE: &str = "Engine";

/// Runs JavaScript on a heap with short pauses, a firm limit and cheap snapshots.
#[derive(Parser)]
#[command(
    name = "caroni",
    version,
    args_override_self = true,
    disable_version_flag = true,
    override_usage = "caroni [OPTIONS] SCRIPT [ARGUMENTS]...\n       \
                      caroni [OPTIONS] -e CODE [ARGUMENTS]..."
)]
pub struct Flags {
    /// Run CODE in place of a script
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// As -e, and print the result
    #[arg(short, long)]
    print: bool,
    /// Print the version
    #[arg(short, long, short_alias = 'V', action = clap::ArgAction::Version)]
    version: (),

    /// The heap limit [default: 4096, or half the machine's memory]
    #[arg(long, value_name = "MB", value_parser = megabytes, help_heading = MEMORY)]
    pub max_old_space_size: Option<usize>,
    /// The most that half the young generation may grow to
    #[arg(long, value_name = "MB", value_parser = megabytes, help_heading = MEMORY)]
    pub max_semi_space_size: Option<usize>,
    /// The least that it may shrink to
    #[arg(long, value_name = "MB", value_parser = megabytes, help_heading = MEMORY)]
    pub min_semi_space_size: Option<usize>,
    /// The pause that the collector aims at [default: 2]
    #[arg(long, value_name = "MS", value_parser = milliseconds, help_heading = MEMORY)]
    pub gc_pause_target: Option<Duration>,
    /// How many threads may help to collect
    #[arg(long, value_name = "N", value_parser = count, help_heading = MEMORY)]
    pub gc_threads: Option<usize>,
    /// The same as --gc-threads=0
    #[arg(long, conflicts_with = "gc_threads", help_heading = MEMORY)]
    pub single_threaded_gc: bool,
    /// Define the global function gc()
    #[arg(long, help_heading = MEMORY)]
    expose_gc: bool,
    /// Print a line for each collection
    #[arg(long, help_heading = MEMORY)]
    pub trace_gc: bool,
    /// Write a line of JSON to FILE for each pause
    #[arg(long, value_name = "FILE", help_heading = MEMORY)]
    pub gc_log: Option<PathBuf>,

    /// Interpret everything
    #[arg(long, help_heading = ENGINE)]
    pub jitless: bool,
    /// Compile every function before its first call
    #[arg(long, conflicts_with = "jitless", help_heading = ENGINE)]
    pub always_jit: bool,
    /// Generate bytecode for inner functions at once
    #[arg(long, help_heading = ENGINE)]
    pub no_lazy: bool,
    /// Print each function's bytecode as it is generated
    #[arg(long, help_heading = ENGINE)]
    pub print_bytecode: bool,
    /// Collect and move at every allocation
    #[arg(long, help_heading = ENGINE)]
    pub gc_stress: bool,
    /// Check the heap around every collection
    #[arg(long, help_heading = ENGINE)]
    pub verify_heap: bool,

    /// The script, and everything after it.
    #[arg(trailing_var_arg = true, hide = true)]
    operands: Vec<OsString>,
}

impl Flags {
    /// Answers `--help` and `--version` and exits. An error is one line.
    pub fn from_command_line() -> Result<Self, String> {
        let command = Self::command().mut_args(|flag| match flag.get_long() {
            Some(long) if long.contains('-') => {
                let underscored = long.replace('-', "_");
                let takes_value = flag.get_action().takes_values();
                flag.alias(underscored).allow_negative_numbers(takes_value)
            }
            _ => flag,
        });
        let parsed = command.try_get_matches().and_then(|it| Self::from_arg_matches(&it));
        parsed.map_err(|error| if error.use_stderr() { one_line(&error) } else { error.exit() })
    }

    pub fn program(&self) -> Result<Program, String> {
        let text = |operand: &OsString| operand.to_string_lossy().into_owned();
        let mut operands = self.operands.iter();
        let entry = match (self.eval.clone(), self.print) {
            (Some(source), print) => Entry::Code { source, print },
            (None, true) => {
                Entry::Code { source: text(operands.next().ok_or("-p needs code")?), print: true }
            }
            (None, false) => {
                Entry::File(operands.next().ok_or("no script to run; see caroni --help")?.into())
            }
        };
        Ok(Program { entry, arguments: operands.map(text).collect(), expose_gc: self.expose_gc })
    }
}

fn one_line(error: &clap::Error) -> String {
    let context = [ContextKind::InvalidArg, ContextKind::SuggestedArg].map(|kind| error.get(kind));
    match (error.kind(), context) {
        (ErrorKind::UnknownArgument, [Some(flag), Some(similar)]) => {
            format!("unknown flag {flag}; did you mean {}?", similar.to_string().replace('_', "-"))
        }
        (ErrorKind::UnknownArgument, [Some(flag), None]) => {
            format!("unknown flag {flag}; see caroni --help")
        }
        _ => error.to_string().lines().take(1).map(|it| it.trim_start_matches("error: ")).collect(),
    }
}

fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().map_err(|_| "expected a whole number")
}

/// Gives bytes.
fn megabytes(text: &str) -> Result<usize, &'static str> {
    let megabytes = count(text).map_err(|_| "expected a whole number of megabytes")?;
    Ok(megabytes.saturating_mul(1 << 20))
}

fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|ms: f64| Duration::try_from_secs_f64(ms / 1e3).ok());
    duration.ok_or("expected a positive number of milliseconds")
}
