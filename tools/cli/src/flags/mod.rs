//! The command line's grammar.

mod engine;
mod help;
mod inspector;
mod memory;
mod profiling;
mod running;
pub mod values;

use std::ffi::OsString;

use caroni::{Isolate, IsolateBuilder};
use caroni_node::Program;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};
use engine::EngineFlags;
use inspector::InspectorFlags;
use memory::MemoryFlags;
use profiling::ProfilingFlags;
use running::RunningFlags;

/// Has flags that count as if they came first on the command line.
const OPTIONS_VARIABLE: &str = "CARONI_OPTIONS";
pub use values::seconds;

/// Runs JavaScript on a heap with short pauses, a firm limit and cheap snapshots.
#[derive(Parser)]
#[command(
    name = "caroni",
    version,
    args_override_self = true,
    disable_help_flag = true,
    disable_version_flag = true,
    override_usage = "caroni [OPTIONS] [SCRIPT | -e CODE] [ARGUMENTS]...\n       \
                      caroni COMMAND [--help] ..."
)]
pub struct Flags {
    /// Print the version
    #[arg(short, long, short_alias = 'V', action = clap::ArgAction::Version)]
    version: (),
    /// Print the commands and the common flags
    #[arg(short, long)]
    help: bool,
    /// Print every flag
    #[arg(long, action = clap::ArgAction::Help)]
    help_all: (),

    #[command(flatten, next_help_heading = "Running")]
    running: RunningFlags,
    #[command(flatten, next_help_heading = "Memory")]
    memory: MemoryFlags,
    #[command(flatten, next_help_heading = "Snapshots and profiles")]
    pub profiling: ProfilingFlags,
    #[command(flatten)]
    inspector: InspectorFlags,
    #[command(flatten, next_help_heading = "Engine")]
    pub engine: EngineFlags,
}

impl Flags {
    /// Answers `--help` and `--version` and exits. An error is one line.
    pub fn from_command_line() -> Result<Self, String> {
        let mut words = Vec::from_iter(std::env::args_os());
        if let Some(text) = std::env::var_os(OPTIONS_VARIABLE) {
            let options = Self::check_options(&text.to_string_lossy());
            let options = options.map_err(|reason| format!("in {OPTIONS_VARIABLE}: {reason}"))?;
            let after_name = words.len().min(1);
            words.splice(after_name..after_name, options);
        }
        let flags: Self = parse(words)?;
        if flags.help {
            let subcommands = crate::commands::Command::command();
            crate::print_trace(help::summary(with_value_rules(Self::command()), &subcommands));
            std::process::exit(0);
        }
        Ok(flags)
    }

    /// Splits the variable into words as a shell does. They must be complete, and run nothing.
    fn check_options(text: &str) -> Result<Vec<OsString>, String> {
        let words = shlex::split(text).ok_or("a quotation is not closed")?;
        let words = Vec::from_iter(words.into_iter().map(OsString::from));
        let flags: Self = parse(["caroni".into()].into_iter().chain(words.clone()))?;
        match flags.running.chooses_entry() || words.contains(&"--".into()) {
            true => Err("there can be only flags, and not -e, -p or -i".into()),
            false => Ok(words),
        }
    }

    pub fn isolate_builder(&self) -> Result<IsolateBuilder, String> {
        self.memory.configure(self.engine.configure(Isolate::builder()))
    }

    pub fn build_isolate(&self, builder: IsolateBuilder) -> Result<Isolate, caroni::Error> {
        self.memory.limit.build(builder, self.profiling.diagnostic_dir.as_deref())
    }

    pub fn asks_only_for_heap_config(&self) -> bool {
        self.memory.limit.print_heap_config && !self.running.chooses_entry()
    }

    pub fn program(&self) -> Result<Program, String> {
        self.running.program(self.memory.expose_gc, self.inspector.inspection()?)
    }
}

/// Answers `--help` and `--version` and exits. An error is one line.
pub fn parse<T: Parser>(words: impl IntoIterator<Item = OsString>) -> Result<T, String> {
    let (mut words, mut grammar) = (Vec::from_iter(words), with_value_rules(T::command()));
    loop {
        let matches = grammar.try_get_matches_from_mut(&words);
        match matches.and_then(|it| T::from_arg_matches(&it)) {
            Ok(parsed) => return Ok(parsed),
            Err(error) if respell(&mut words, &error).is_some() => {}
            Err(error) if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
                error.exit()
            }
            Err(error) if error.use_stderr() => return Err(one_line(&error)),
            Err(error) => error.exit(),
        }
    }
}

/// If the error is about a flag that has a `_` in its name, spells that with `-`.
fn respell(words: &mut [OsString], error: &clap::Error) -> Option<()> {
    let flag = error.get(ContextKind::InvalidArg)?.to_string();
    let is_misspelt = error.kind() == ErrorKind::UnknownArgument && flag.starts_with("--");
    words.iter_mut().filter(|_| is_misspelt && flag.contains('_')).find_map(|word| {
        let value =
            word.to_str()?.strip_prefix(&flag).filter(|it| it.is_empty() || it.starts_with('='))?;
        *word = (flag.replace('_', "-") + value).into();
        Some(())
    })
}

/// An optional value comes only after `=`, and a negative one is left to the flag's own parser.
fn with_value_rules(command: clap::Command) -> clap::Command {
    command.mut_subcommands(with_value_rules).mut_args(|flag| {
        if flag.get_long().is_none() || !flag.get_action().takes_values() {
            return flag;
        }
        let is_optional = flag.get_num_args().is_some_and(|count| count.min_values() == 0);
        flag.require_equals(is_optional).allow_negative_numbers(true)
    })
}

/// Whether `typed` is `flag` misspelt or cut short, and not just another flag that looks like it.
fn is_slip(typed: &str, flag: &str) -> bool {
    flag.starts_with(typed) || strsim::damerau_levenshtein(typed, flag) <= typed.len() / 5
}

fn one_line(error: &clap::Error) -> String {
    let context = [ContextKind::InvalidArg, ContextKind::SuggestedArg].map(|kind| error.get(kind));
    match (error.kind(), context) {
        (ErrorKind::UnknownArgument, [Some(flag), Some(similar)])
            if is_slip(&flag.to_string(), &similar.to_string()) =>
        {
            format!("unknown flag {flag}; did you mean {similar}?")
        }
        (ErrorKind::UnknownArgument, [Some(flag), _]) => {
            format!("unknown flag {flag}; see caroni --help")
        }
        (ErrorKind::InvalidSubcommand, _)
            if let Some(word) = error.get(ContextKind::InvalidSubcommand) =>
        {
            format!(
                "unknown command '{word}'; for a file, start with `caroni heap summary FILE`, or see --help"
            )
        }
        _ => {
            let text = error.to_string();
            let paragraph = text.trim_start_matches("error: ").lines().map(str::trim);
            paragraph.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
        }
    }
}
