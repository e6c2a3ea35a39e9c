//! Lets a subcommand take the flags of `caroni` itself, to pass them on to the program's process.

use std::ffi::OsString;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, CommandFactory, Error, FromArgMatches};

use crate::flags::Flags;

/// These stand in for a script, or for running one.
const LEFT_OUT: [&str; 6] = ["eval", "help", "help-all", "interactive", "print", "version"];

/// As they were given. It is the program's process that checks their values.
pub struct PassedOn(pub Vec<OsString>);

fn flags() -> Vec<Arg> {
    let is_passed_on = |flag: &&Arg| flag.get_long().is_some_and(|long| !LEFT_OUT.contains(&long));
    let copy = |flag: &Arg| {
        let copy =
            Arg::new(flag.get_id()).long(flag.get_long().map(String::from).unwrap_or_default());
        let copy =
            copy.short(flag.get_short()).hide(true).require_equals(flag.is_require_equals_set());
        match flag.get_action().takes_values() {
            true => (copy.action(ArgAction::Append).value_parser(ValueParser::os_string()))
                .num_args(flag.get_num_args().unwrap_or(1.into())),
            false => copy.action(ArgAction::SetTrue),
        }
    };
    Flags::command().get_arguments().filter(is_passed_on).map(copy).collect()
}

impl Args for PassedOn {
    fn augment_args(command: Command) -> Command {
        command.args(flags())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for PassedOn {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut words = Vec::new();
        for flag in flags() {
            let (id, name) = (flag.get_id().as_str(), flag.get_long().unwrap_or_default());
            let values: Vec<_> = match flag.get_action() {
                ArgAction::SetTrue if matches.get_flag(id) => Vec::new(),
                ArgAction::Append if let Some(values) = matches.get_raw(id) => values.collect(),
                _ => continue,
            };
            words.extend(values.is_empty().then(|| format!("--{name}").into()));
            words.extend(values.into_iter().map(|value| super::flag(name, value)));
        }
        Ok(Self(words))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
