//! Times the front end on an ASCII script: `cargo run --release --example front_end_speed FILE`.

use std::error::Error;
use std::time::{Duration, Instant};

use caroni_bytecode::{CompileError, Goal, Options, Source, compile};
use caroni_syntax::Arena;

const RUNS: usize = 15;

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::fs::read(std::env::args().nth(1).ok_or("usage: front_end_speed FILE")?)?;
    let marker = 0u8;
    let stack_limit = (&raw const marker).addr() - 4 * 1024 * 1024;
    let options =
        |lazy| Options { lazy, natives: false, stack_limit, meter: &caroni_bytecode::Unmetered };

    let compile = |lazy| compile(Source::Latin1(&text), Goal::Script, &[], options(lazy)).map(drop);
    report("compile lazily", || compile(true))?;
    report("compile eagerly", || compile(false))?;

    // Inside a function that is not called, the whole text is pre-parsed.
    let wrapped = [b"function wrapper() {", &text[..], b"\n}"].concat();
    let parse = |lazy| {
        let (source, goal) = (Source::Latin1(&wrapped), caroni_syntax::Goal::Script);
        caroni_syntax::parse(&Arena::new(), source, goal, options(lazy).into()).map(drop)
    };
    report("pre-parse", || parse(true))?;
    Ok(report("parse", || parse(false))?)
}

fn report(task: &str, run: impl Fn() -> Result<(), CompileError>) -> Result<(), CompileError> {
    let mut best = Duration::MAX;
    for _ in 0..RUNS {
        let start = Instant::now();
        run()?;
        best = best.min(start.elapsed());
    }
    println!("{task:<16}{best:.1?}");
    Ok(())
}
