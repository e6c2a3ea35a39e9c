//! `caroni gc-report`

use std::fs::File;
use std::io;
use std::path::PathBuf;

use caroni_analyze::gc::{Log, Report};

use super::report_output::ReportOutput;

#[derive(clap::Args)]
pub struct GcReport {
    /// The log, which may have the program's own lines mixed in; - is the standard input
    log: PathBuf,
    #[command(flatten)]
    output: ReportOutput,
}

impl GcReport {
    pub fn run(self) -> Result<i32, String> {
        self.output.check(&self.log)?;
        let (name, log) = match self.log.to_str() {
            Some("-") => ("the standard input".into(), Log::read(io::stdin())),
            _ => (self.log.display().to_string(), File::open(&self.log).and_then(Log::read)),
        };
        let log = log.map_err(|error| format!("cannot read {name}: {error}"))?;
        if log.is_empty() {
            return Err(format!(
                "there is no collection in {name}; `--gc-log=FILE` writes them to a file, and \
                 `--trace-gc` to the standard output"
            ));
        }
        let report = Report::of(&log);
        self.output.give(&report, &report.document(&name)).map(|()| 0)
    }
}
