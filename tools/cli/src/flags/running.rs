//! The flags that say what to run.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use caroni_node::inspector::Inspection;
use caroni_node::{Entry, Format, Program};

#[derive(clap::Args)]
pub struct RunningFlags {
    /// Run CODE in place of a script
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// As -e, and print the result
    #[arg(short, long)]
    print: bool,
    /// Start the REPL even if the input is not a terminal
    #[arg(short, long, conflicts_with_all = ["eval", "print", "operands"])]
    interactive: bool,
    /// Require MODULE first
    #[arg(short, long, value_name = "MODULE")]
    require: Vec<String>,
    /// Import MODULE first
    #[arg(long, value_name = "MODULE")]
    import: Vec<String>,
    /// Take the code of -e or of the input as a "module" or as "commonjs"
    #[arg(long, value_name = "TYPE", value_parser = format)]
    input_type: Option<Format>,
    /// Add a condition for the exports of packages
    #[arg(short = 'C', long, value_name = "NAME")]
    conditions: Vec<String>,
    /// Show original files in stack traces and profiles
    #[arg(long)]
    enable_source_maps: bool,
    /// Do not print the process's warnings
    #[arg(long)]
    no_warnings: bool,

    /// The script, and everything after it.
    #[arg(trailing_var_arg = true, hide = true)]
    operands: Vec<OsString>,
}

fn format(text: &str) -> Result<Format, &'static str> {
    match text {
        "commonjs" => Ok(Format::CommonJs),
        "module" => Ok(Format::Module),
        _ => Err("expected commonjs or module"),
    }
}

impl RunningFlags {
    pub fn chooses_entry(&self) -> bool {
        self.eval.is_some() || self.print || self.interactive || !self.operands.is_empty()
    }

    pub fn program(
        &self,
        expose_gc: bool,
        inspection: Option<Inspection>,
    ) -> Result<Program, String> {
        let text = |operand: &OsString| operand.to_string_lossy().into_owned();
        let mut operands = self.operands.iter();
        let entry = match (self.eval.clone(), self.print) {
            (Some(source), print) => Entry::Code { source, print },
            (None, true) => {
                Entry::Code { source: text(operands.next().ok_or("-p needs code")?), print: true }
            }
            (None, false) => match self.operands.first() {
                None if self.interactive || io::stdin().is_terminal() => Entry::Repl,
                Some(script) if script != "-" => {
                    Entry::File(operands.next().unwrap_or(script).into())
                }
                _ => Entry::Input,
            },
        };
        if self.print && self.input_type == Some(Format::Module) {
            return Err("a module has no value for -p to print".into());
        }
        Ok(Program {
            entry,
            arguments: operands.map(text).collect(),
            format: self.input_type,
            requires: self.require.clone(),
            imports: self.import.clone(),
            conditions: self.conditions.clone(),
            hides_warnings: self.no_warnings,
            uses_source_maps: self.enable_source_maps,
            expose_gc,
            inspection,
        })
    }
}
