//! Scripts of several tenants, each in an isolate and on a thread of its own, with limits on memory
//! and time.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use caroni::{Error, Isolate, Result};

const MEMORY: usize = 16 << 20;

/// Evaluates `source` while a watchdog waits to stop it.
fn run(name: &str, source: &str, time: Duration) -> Result<String> {
    let mut isolate = Isolate::builder().max_old_space(MEMORY).build()?;
    let (handle, (running, ended)) = (isolate.interrupt_handle(), mpsc::channel::<()>());
    thread::spawn(move || {
        if ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
            handle.terminate();
        }
    });
    let result = isolate.evaluate(name, source);
    drop(running);

    let peak = isolate.heap_statistics().peak_committed >> 10;
    match &result {
        Ok(answer) => println!("{name} answered {answer:?}, with at most {peak} KB"),
        Err(error) => println!("{name} failed, with at most {peak} KB: {error}"),
    }
    result
}

fn main() {
    let (long, short) = (Duration::from_secs(60), Duration::from_millis(100));
    let tenants = [
        ("polite.js", "['a', 'b'].join(' and ')", long),
        ("greedy.js", "const kept = []; for (;;) kept.push(Array(1000).fill(0))", long),
        ("endless.js", "for (;;) try { for (;;); } catch {}", short),
    ];
    let threads =
        tenants.map(|(name, source, time)| thread::spawn(move || run(name, source, time)));
    let results = threads.map(|thread| thread.join().expect("no tenant can cause a panic"));
    assert!(matches!(results, [Ok(_), Err(Error::HeapLimit { .. }), Err(Error::Terminated)]));
}
