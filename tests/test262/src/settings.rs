//! The command line.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use caroni_runtime::Options;
use caroni_runtime::optimized::{self, Timing};
use lexopt::prelude::*;

const USAGE: &str = "\
Usage: caroni-test262 [OPTIONS] [SUITE] [PATH-PREFIX...]

Runs the tests under SUITE/test whose paths start with a prefix, by default all. The variable
CARONI_TEST262 can name SUITE instead. Exits 1 if a result differs from expected-failures.txt.

  --gc-stress        collect and move at every allocation, and verify the heap
  --always-jit       compile every function before its first call
  --always-opt       optimize every function at its first call
  --deopt-stress     as --always-opt, and deoptimize at one check in seven
  --eager            generate bytecode for every function at once
  --backtrace        show the Rust stack of each panic
  --sample N         run only N of the tests, chosen at random
  --seed S           the seed of that choice (default 1)
  --threads N        how many tests run at a time (default: one for each core)
  --timeout SECONDS  for one test in one mode (default 60, or 600 with --gc-stress)";

const STRESS_INTERVAL: u32 = 7;
const MAX_OLD_SPACE: usize = 1 << 30;

#[derive(Default)]
pub struct Settings {
    pub suite: PathBuf,
    pub prefixes: Vec<String>,
    pub sample: Option<usize>,
    pub seed: u64,
    pub threads: usize,
    pub timeout: Duration,
    /// This process runs the tests that its standard input names.
    pub is_worker: bool,
    pub backtrace: bool,
    gc_stress: bool,
    always_jit: bool,
    optimizer: optimized::Settings,
    eager: bool,
}

impl Settings {
    pub fn from_command_line() -> Result<Self, lexopt::Error> {
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        let (mut settings, mut timeout) = (Self { seed: 1, threads, ..Self::default() }, None);
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("gc-stress") => settings.gc_stress = true,
                Long("always-jit") => settings.always_jit = true,
                Long(flag @ ("always-opt" | "deopt-stress")) => {
                    let stress = NonZero::new(STRESS_INTERVAL).filter(|_| flag == "deopt-stress");
                    settings.optimizer = optimized::Settings { timing: Timing::Always, stress };
                    settings.always_jit = true;
                }
                Long("eager") => settings.eager = true,
                Long("backtrace") => settings.backtrace = true,
                Long("worker") => settings.is_worker = true,
                Long("sample") => settings.sample = Some(parser.value()?.parse()?),
                Long("seed") => settings.seed = parser.value()?.parse()?,
                Long("threads") => settings.threads = parser.value()?.parse::<NonZero<_>>()?.get(),
                Long("timeout") => timeout = Some(parser.value()?.parse::<u32>()?),
                Long("help") | Short('h') => {
                    println!("{USAGE}");
                    std::process::exit(0);
                }
                Value(path) => settings.prefixes.push(path.string()?),
                _ => return Err(argument.unexpected()),
            }
        }
        let default_timeout = if settings.gc_stress { 600 } else { 60 };
        settings.timeout = Duration::from_secs(timeout.unwrap_or(default_timeout).into());
        let first = settings.prefixes.first().map(PathBuf::from);
        settings.suite = match first.filter(|first| first.join("harness").is_dir()) {
            Some(_) => settings.prefixes.remove(0).into(),
            None => std::env::var_os("CARONI_TEST262")
                .ok_or("name the folder of test262 first, or in CARONI_TEST262 (see --help)")?
                .into(),
        };
        Ok(settings)
    }

    pub fn isolate_options(&self) -> Options {
        let mut options =
            Options { always_compile: self.always_jit, eager: self.eager, ..Options::default() };
        if self.always_jit {
            options.compiler = caroni_jit::compiler();
        }
        options.optimizer = self.optimizer;
        options.heap.max_old_space = MAX_OLD_SPACE;
        options.heap.stress = self.gc_stress;
        options.heap.verify = self.gc_stress;
        options
    }
}
