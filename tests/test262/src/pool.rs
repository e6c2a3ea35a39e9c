//! Sharing tests among worker processes. A worker is sent a line with the path of a test, and
//! answers with a line: empty for a pass, and otherwise the failure.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, mpsc};
use std::{env, thread};

use crate::execute::Outcome;

/// Starts the answer of a worker that is about to exit.
pub const CRASH: &str = "crash: ";

struct Worker {
    process: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start() -> io::Result<Self> {
        let mut process = Command::new(env::current_exe()?)
            .arg("--worker")
            .args(env::args_os().skip(1))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let requests = process.stdin.take().expect("it is piped");
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, requests, answers })
    }

    /// Runs a test, and replaces the process if it does not survive.
    fn run(&mut self, test: &str) -> io::Result<Outcome> {
        let mut answer = String::new();
        let sent = self.requests.write_all(format!("{test}\n").as_bytes());
        if sent.is_err() || self.answers.read_line(&mut answer)? == 0 {
            answer = format!("{CRASH}{}", self.process.wait()?);
        }
        if answer.starts_with(CRASH) {
            *self = Self::start()?;
        }
        Ok(match answer.trim_end() {
            "" => Ok(()),
            failure => Err(failure.into()),
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It may have exited already.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Runs the tests, `count` at a time, and reports each as it ends.
pub fn run(
    tests: &[String],
    count: usize,
    mut report: impl FnMut(&str, Outcome),
) -> io::Result<()> {
    let remaining = Mutex::new(tests.iter());
    let take = || remaining.lock().expect("taking a test does not panic").next();
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..count.min(tests.len()) {
            let (mut worker, sender) = (Worker::start()?, sender.clone());
            scope.spawn(move || {
                std::iter::from_fn(take)
                    .try_for_each(|test| sender.send((test, worker.run(test))).ok())
            });
        }
        drop(sender);
        results.into_iter().try_for_each(|(test, outcome)| outcome.map(|it| report(test, it)))
    })
}
