//! Internal to Caroni: runs test262, the ECMAScript conformance suite.
//!
//! The tests are shared among worker processes, so that a crash or a hang costs only its own test.
#![forbid(unsafe_code)]

mod agents;
mod execute;
mod expectations;
mod host;
mod metadata;
mod modules;
mod pool;
mod settings;
mod suite;
mod worker;

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use expectations::Expectations;
use settings::Settings;

fn run_suite(settings: &Settings) -> Result<ExitCode, Box<dyn Error>> {
    let expectations = Expectations::parse(include_str!("../expected-failures.txt"))?;
    let (tests, started) = (suite::select(settings)?, Instant::now());
    let (mut passed, mut expected_failures, mut surprises) = (0, 0, 0);
    pool::run(&tests, settings.threads, |test, outcome| {
        passed += usize::from(outcome.is_ok());
        match (outcome, expectations.reason_for(test)) {
            (Ok(()), None) => return,
            (Err(_), Some(_)) => return expected_failures += 1,
            (Ok(()), Some(reason)) => println!("PASS {test}: but is expected to fail ({reason})"),
            (Err(message), None) => println!("FAIL {test}: {message}"),
        }
        surprises += 1;
    })?;
    println!(
        "{passed} of {} passed ({:.2}%) in {:.1} s; {expected_failures} expected failures, \
         {surprises} unexpected results",
        tests.len(),
        100.0 * passed as f64 / tests.len() as f64,
        started.elapsed().as_secs_f64(),
    );
    Ok(ExitCode::from(u8::from(surprises > 0)))
}

fn main() -> ExitCode {
    let outcome = Settings::from_command_line().map_err(Into::into).and_then(|settings| {
        if settings.is_worker { worker::serve(settings) } else { run_suite(&settings) }
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("caroni-test262: {error}");
        ExitCode::from(2)
    })
}
