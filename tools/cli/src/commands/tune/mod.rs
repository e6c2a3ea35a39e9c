//! `caroni tune`

mod progress;
mod runner;

use std::ffi::OsString;
use std::time::Duration;

use runner::Runner;

use super::report_output::ReportOutput;
use crate::child;
use crate::flags::seconds;

/// The exit status when no limit was found, or no setting meets the memory budget.
const UNANSWERED: i32 = 1;

#[derive(clap::Args)]
#[command(
    after_help = "The program runs MANY TIMES, and is stopped half-way in some runs. Give it \
                        nothing to do that must happen only once. It gets no input, and its output \
                        is dropped. The flags of `caroni --help` may be given too."
)]
pub struct Tune {
    /// The time for all runs together
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    budget: Duration,
    /// Also recommend flags that keep the whole process within MB
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    memory_budget: Option<u32>,
    /// For a server: a shell command that drives it, given $URL and $PORT; a run ends with it
    #[arg(long, value_name = "COMMAND")]
    load: Option<String>,
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    engine: child::PassedOn,
    /// The script, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "SCRIPT")]
    program: Vec<OsString>,
}

impl Tune {
    pub fn run(self) -> Result<i32, String> {
        self.output.check(self.program[0].as_ref())?;
        child::note_misplaced_flags::<Self>(&self.program);
        child::outlive_interrupts()?;
        let report = caroni_analyze::tune::tune(&mut Runner::new(&self), self.memory_budget)?;
        self.output.give(&report, &report.document(&child::in_words(&self.program)))?;
        Ok(if report.is_answered() { 0 } else { UNANSWERED })
    }
}
