//! `--help`, which fits on a screen: it explains the common flags, and only names the others.

use clap::{Arg, Command};

const WIDTH: usize = 100;
const FLAG_WIDTH: usize = 30;

const COMMON: &[&str] = &[
    "eval",
    "print",
    "require",
    "enable-source-maps",
    "max-old-space-size",
    "max-semi-space-size",
    "heapsnapshot-near-heap-limit",
    "expose-gc",
    "trace-gc",
    "heapsnapshot-signal",
    "cpu-prof",
    "heap-prof",
    "inspect",
    "jitless",
    "code-cache-dir",
];

pub fn summary(mut grammar: Command, subcommands: &Command) -> String {
    let mut lines = vec![grammar.render_usage().to_string(), "\nCommands:".into()];
    for command in subcommands.get_subcommands() {
        let about = command.get_about().unwrap_or_default();
        lines.push(format!("  {:11}{about}", command.get_name()));
    }
    let shown = grammar.get_arguments().filter(|flag| !flag.is_hide_set());
    let flags = Vec::from_iter(shown.filter(|flag| flag.get_help_heading().is_some()));
    for group in flags.chunk_by(|a, b| a.get_help_heading() == b.get_help_heading()) {
        lines.push(format!("\n{}:", group[0].get_help_heading().unwrap_or_default()));
        let (common, others): (Vec<&Arg>, _) =
            group.iter().partition(|it| COMMON.contains(&long(it)));
        lines.extend(common.into_iter().map(explained));
        lines.extend(wrapped(others.into_iter().map(|flag| format!("--{}", long(flag)))));
    }
    lines.push("\n--help-all explains every flag, and --version prints the version.".into());
    lines.join("\n")
}

fn long(flag: &Arg) -> &str {
    flag.get_long().unwrap_or_default()
}

fn explained(flag: &Arg) -> String {
    let short = flag.get_short().map(|letter| format!("-{letter}, ")).unwrap_or_default();
    let help = flag.get_help().unwrap_or_default().to_string();
    let without_default = help.split(" [default").next().unwrap_or_default();
    format!("  {:FLAG_WIDTH$}  {without_default}", format!("{short}{flag}"))
}

fn wrapped(words: impl Iterator<Item = String>) -> Vec<String> {
    words.fold(Vec::new(), |mut lines: Vec<String>, word| {
        match lines.last_mut() {
            Some(line) if line.len() + 2 + word.len() <= WIDTH => *line += &format!("  {word}"),
            _ => lines.push(format!("  {word}")),
        }
        lines
    })
}
