//! The command line's grammar.

mod engine;
mod memory;
mod profiling;
mod values;

use std::ffi::OsString;

use caroni::{Isolate, IsolateBuilder};
use caroni_node::{Entry, Program};
use clap::Parser;
use clap::error::{ContextKind, ErrorKind};
use engine::EngineFlags;
use memory::MemoryFlags;
use profiling::ProfilingFlags;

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

    #[command(flatten, next_help_heading = "Memory")]
    memory: MemoryFlags,
    #[command(flatten, next_help_heading = "Snapshots and profiles")]
    pub profiling: ProfilingFlags,
    #[command(flatten, next_help_heading = "Engine")]
    pub engine: EngineFlags,

    /// The script, and everything after it.
    #[arg(trailing_var_arg = true, hide = true)]
    operands: Vec<OsString>,
}

impl Flags {
    /// Answers `--help` and `--version` and exits. An error is one line.
    pub fn from_command_line() -> Result<Self, String> {
        parse(std::env::args_os())
    }

    pub fn isolate_builder(&self) -> Result<IsolateBuilder, String> {
        self.memory.configure(self.engine.configure(Isolate::builder()))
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
        Ok(Program {
            entry,
            arguments: operands.map(text).collect(),
            expose_gc: self.memory.expose_gc,
        })
    }
}

/// Answers `--help` and `--version` and exits. An error is one line.
pub fn parse<T: Parser>(words: impl IntoIterator<Item = OsString>) -> Result<T, String> {
    let matches = with_underscores(T::command()).try_get_matches_from(words);
    matches.and_then(|it| T::from_arg_matches(&it)).map_err(|error| match error.kind() {
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => error.exit(),
        _ if error.use_stderr() => one_line(&error),
        _ => error.exit(),
    })
}

/// Lets every flag be spelled with `_` too, and leaves a negative value to the flag's own parser.
fn with_underscores(command: clap::Command) -> clap::Command {
    command.mut_subcommands(with_underscores).mut_args(|flag| match flag.get_long() {
        Some(long) if long.contains('-') => {
            let underscored = long.replace('-', "_");
            let takes_value = flag.get_action().takes_values();
            flag.alias(underscored).allow_negative_numbers(takes_value)
        }
        _ => flag,
    })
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
        _ => {
            let text = error.to_string();
            let paragraph = text.trim_start_matches("error: ").lines().map(str::trim);
            paragraph.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
        }
    }
}
