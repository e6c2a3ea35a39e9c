//! The forms in which a report is given.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use caroni_analyze::present::Document;
use serde::Serialize;

#[derive(clap::Args)]
pub struct ReportOutput {
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Also write one page with charts to FILE
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReportOutput {
    /// Finds out, before the work is done, whether its result can be kept.
    pub fn check(&self, input: &Path) -> Result<(), String> {
        self.html.iter().try_for_each(|page| check_writable(page, input))
    }

    pub fn give(&self, report: &impl Serialize, document: &Document) -> Result<(), String> {
        if self.json {
            let json = serde_json::to_string_pretty(report).map_err(|it| it.to_string())?;
            print(format_args!("{json}\n"))?;
        } else {
            print(document)?;
        }
        let write = |page| fs::write(page, document.html()).map_err(|it| cannot_write(page, it));
        self.html.as_deref().map_or(Ok(()), write)
    }
}

/// Leaves what is at `path` as it is.
pub fn check_writable(path: &Path, input: &Path) -> Result<(), String> {
    if path.canonicalize().is_ok_and(|path| input.canonicalize().is_ok_and(|it| it == path)) {
        return Err(cannot_write(path, "it is the input"));
    }
    let checked = match File::create_new(path) {
        Ok(_) => fs::remove_file(path),
        // To open a pipe and close it again would end its reader.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            match path.is_file() || path.is_dir() {
                true => File::options().append(true).open(path).map(drop),
                false => Ok(()),
            }
        }
        Err(error) => Err(error),
    };
    checked.map_err(|error| cannot_write(path, error))
}

pub fn cannot_write(path: &Path, reason: impl Display) -> String {
    format!("cannot write {}: {reason}", path.display())
}

/// That nobody reads the rest is no error.
pub fn print(text: impl Display) -> Result<(), String> {
    match io::stdout().write_all(text.to_string().as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot print: {error}"))
        }
        _ => Ok(()),
    }
}
