//! Times the front end on an ASCII script: `cargo run --release --example front_end_speed FILE`.
//!
//! Each run has a process of its own, as the compilation of a program's file does. Within one, a run
//! would reuse the memory that earlier ones have faulted in.

use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

use caroni_bytecode::{Goal, Options, Source, compile};
use caroni_syntax::Arena;

const RUNS: usize = 15;
const TASKS: [&str; 4] = ["compile lazily", "compile eagerly", "pre-parse", "parse"];

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("usage: front_end_speed FILE")?;
    if let Some(task) = std::env::args().nth(2) {
        print!("{}", time(&task, &std::fs::read(file)?)?.as_micros());
        return Ok(());
    }
    let mut times = TASKS.map(|_| Vec::new());
    for _ in 0..RUNS {
        for (task, times) in TASKS.iter().zip(&mut times) {
            let mut child = Command::new(std::env::current_exe()?);
            let output = child.args([&file, *task]).stderr(std::io::stderr()).output()?;
            times.push(Duration::from_micros(String::from_utf8(output.stdout)?.parse()?));
        }
    }
    for (task, times) in TASKS.iter().zip(&mut times) {
        times.sort();
        println!("{task:<16}{:.1?}", times[RUNS / 2]);
    }
    Ok(())
}

fn time(task: &str, text: &[u8]) -> Result<Duration, Box<dyn Error>> {
    let marker = 0u8;
    let stack_limit = (&raw const marker).addr() - 4 * 1024 * 1024;
    let lazy = matches!(task, "compile lazily" | "pre-parse");
    let options = Options { lazy, natives: false, stack_limit, meter: &caroni_bytecode::Unmetered };
    // Inside a function that is not called, the whole text is pre-parsed.
    let wrapped = [b"function wrapper() {", text, b"\n}"].concat();

    let start = Instant::now();
    if task.starts_with("compile") {
        compile(Source::Latin1(text), Goal::Script, &[], options)?;
    } else {
        let (source, goal) = (Source::Latin1(&wrapped), caroni_syntax::Goal::Script);
        caroni_syntax::parse(&Arena::new(), source, goal, options.into())?;
    }
    Ok(start.elapsed())
}
