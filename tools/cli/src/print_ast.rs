//! `--print-ast`: the syntax tree of a program as ESTree JSON. The program does not run.

use std::io::{self, BufWriter, Write};
use std::{fs, thread};

use caroni_node::Entry;
use caroni_syntax::{Arena, Error, Goal, Options, Source, StackLimit, parse, write_estree};

const STACK_BYTES: usize = 16 << 20;

/// An error is one line.
pub fn print_ast(entry: &Entry, natives: bool) -> Result<(), String> {
    let (name, bytes) = match entry {
        Entry::File(path) => {
            let name = path.display().to_string();
            let bytes = fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
            (name, bytes)
        }
        Entry::Code { source, .. } => ("[eval]".into(), source.clone().into_bytes()),
        Entry::Input | Entry::Repl => return Err("--print-ast needs a script or -e".into()),
    };
    let text = String::from_utf8_lossy(&bytes);
    let units: Vec<_> = text.strip_prefix('\u{FEFF}').unwrap_or(&text).encode_utf16().collect();
    let printer = thread::Builder::new().stack_size(STACK_BYTES);
    let printer = printer.spawn(move || print(&name, &units, natives));
    let printer = printer.map_err(|error| format!("cannot start a thread: {error}"))?;
    printer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn print(name: &str, units: &[u16], natives: bool) -> Result<(), String> {
    let stack_limit = StackLimit::new((&raw const natives).addr() - STACK_BYTES / 2);
    let (source, options) = (
        Source::Utf16(units),
        Options { lazy: true, natives, stack_limit, meter: &caroni_syntax::Unmetered },
    );
    let mut output = BufWriter::new(io::stdout().lock());
    let written = goal_of(name, source, options)
        .and_then(|goal| write_estree(source, goal, options, &mut output))
        .map_err(|error| describe(name, units, &error))?;
    match written.and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the tree: {error}"))
        }
        _ => Ok(()),
    }
}

/// The first goal for which the text parses, or the error of the one that gets furthest.
fn goal_of(name: &str, source: Source<'_>, options: Options) -> Result<Goal, Error> {
    let goals: &[_] = match name.rsplit_once('.') {
        Some((_, "mjs")) => &[Goal::Module],
        Some((_, "cjs")) => &[Goal::Script, Goal::CommonJs],
        _ => &[Goal::Script, Goal::CommonJs, Goal::Module],
    };
    let mut errors = Vec::new();
    for &goal in goals {
        match parse(&Arena::new(), source, goal, options) {
            Ok(_) => return Ok(goal),
            Err(error) => errors.push(error),
        }
    }
    Err(errors.into_iter().rev().max_by_key(offset_of).expect("there is a goal"))
}

fn offset_of(error: &Error) -> Option<usize> {
    match error {
        Error::Syntax { range, .. } => Some(range.start as usize),
        Error::TooDeep | Error::TooLarge { .. } => None,
    }
}

fn describe(name: &str, units: &[u16], error: &Error) -> String {
    let Some(offset) = offset_of(error) else { return format!("{name} is nested too deeply") };
    let lines = units[..offset].split(|&unit| unit == u16::from(b'\n'));
    let (line, column) = (lines.clone().count(), { lines }.next_back().map_or(0, <[_]>::len) + 1);
    format!("{name}:{line}:{column}: SyntaxError: {error}")
}
