//! What a program starts from.

use std::io;
use std::path::PathBuf;

use caroni_runtime::*;

use crate::arguments::string_array;
use crate::system_error::SystemError;
use crate::{Program, files, library, process};

pub enum Entry {
    /// A module of either format.
    File(PathBuf),
    /// A script for the global scope, whose value may be printed.
    Code {
        source: String,
        print: bool,
    },
    /// The script that the standard input has.
    Input,
    Repl,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    CommonJs,
    Module,
}

/// Runs the program's first code.
pub(crate) fn start(cx: &mut Cx<'_>, program: &Program) -> Result<()> {
    static START: Record =
        Record { keys: &["path", "source", "name", "prints", "format", "requires", "imports"] };
    let path = match &program.entry {
        Entry::File(path) => {
            Some(files::join(&std::env::current_dir().unwrap_or_else(|_| "/".into()), path))
        }
        _ => None,
    };
    process::set_arguments(cx, path.as_deref(), &program.arguments);
    let path = path.map_or(Ok(cx.undefined()), |path| text(cx, &path.to_string_lossy()))?;
    if !path.is_undefined() && program.requires.is_empty() && program.imports.is_empty() {
        return call(cx, "internal/modules/commonjs", "runMain", path);
    }
    let (source, name) = match &program.entry {
        Entry::Code { source, .. } => (text(cx, source)?, "[eval]"),
        Entry::Input => (read_input(cx)?, "[stdin]"),
        Entry::File(_) | Entry::Repl => (cx.undefined(), "[repl]"),
    };
    let format = match program.format {
        Some(Format::CommonJs) => text(cx, "commonjs")?,
        Some(Format::Module) => text(cx, "module")?,
        None => cx.undefined(),
    };
    let (name, prints) =
        (text(cx, name)?, matches!(program.entry, Entry::Code { print: true, .. }));
    let [requires, imports] = [&program.requires, &program.imports].map(|it| string_array(cx, it));
    let fields = [path, source, name, cx.value(prints), format, requires?, imports?];
    let start = cx.new_record(&START, &fields)?;
    call(cx, "internal/modules/entry", "run", start.upcast())
}

fn text<'s>(cx: &mut Cx<'s>, text: &str) -> Result<Local<'s>> {
    cx.new_string(text).map(Handle::upcast)
}

fn call(cx: &mut Cx<'_>, file: &str, name: &str, argument: Local<'_>) -> Result<()> {
    let function = library::export(cx, file, name)?;
    cx.call(function, Undefined, &[argument]).map(drop)
}

fn read_input<'s>(cx: &mut Cx<'s>) -> Result<Local<'s>> {
    let contents = files::read_to_end(cx, io::stdin().lock(), 0)?;
    let contents = contents.map_err(|error| SystemError::new(error, "read").throw(cx))?;
    contents.to_source(cx).map(Handle::upcast)
}
