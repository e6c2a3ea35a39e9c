//! A process that runs one test after another, and keeps each to its time.

use std::error::Error;
use std::io;
use std::process::{self, ExitCode};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use caroni_runtime::{Interrupts, Termination};

use crate::execute;
use crate::pool::CRASH;
use crate::settings::Settings;

const STACK_SIZE: usize = 16 << 20;
/// How long an isolate may take to obey an interrupt.
const GRACE: Duration = Duration::from_secs(10);
const MAX_ANSWER_CHARS: usize = 400;

fn answer(text: &str) {
    let printable = text.chars().map(|char| if char.is_control() { ' ' } else { char });
    println!("{}", printable.take(MAX_ANSWER_CHARS).collect::<String>());
}

fn crash(message: &str) -> ! {
    answer(&format!("{CRASH}{message}"));
    process::exit(1)
}

/// Starts a thread on which an isolate can run.
pub fn spawn<T: Send + 'static>(body: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    thread::Builder::new().stack_size(STACK_SIZE).spawn(body).expect("a thread can be started")
}

pub fn serve(settings: Settings) -> Result<ExitCode, Box<dyn Error>> {
    let settings: &'static Settings = Box::leak(Box::new(settings));
    // A panic cannot unwind through JavaScript frames, so it is reported where it happens.
    std::panic::set_hook(Box::new(|panic| {
        if settings.backtrace {
            eprintln!("{}", std::backtrace::Backtrace::force_capture());
        }
        crash(&panic.to_string())
    }));
    let tests = spawn(move || {
        io::stdin().lines().try_for_each(|test| {
            answer(&execute::run_test(settings, &test?).err().unwrap_or_default());
            io::Result::Ok(())
        })
    });
    tests.join().expect("a panic ends the process")?;
    Ok(ExitCode::SUCCESS)
}

/// Runs `body`, and interrupts its isolate if it takes longer than `timeout`.
pub fn within<R>(timeout: Duration, interrupts: Arc<Interrupts>, body: impl FnOnce() -> R) -> R {
    let (_running, finished) = mpsc::channel::<()>();
    thread::spawn(move || {
        let outlasts = |time| finished.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout);
        if outlasts(timeout) {
            interrupts.request(|cx| Err(cx.terminate(Termination::Interrupted)));
            if outlasts(GRACE) {
                crash("timed out, and ignored an interrupt");
            }
        }
    });
    body()
}
