//! Snapshots and profiles that a signal brings about.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus, Stdio};

use nix::sys::signal::Signal::{self, SIGINT, SIGTERM, SIGUSR2};
use nix::sys::signal::kill;
use nix::unistd::Pid;

use crate::harness::{Caroni, tests};
use crate::profiles::{BOTH, assert_both_written};
use crate::snapshot_reader::Snapshot;

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
}

/// Sends the next of `signals` whenever the script prints a line.
fn signal(caroni: &Caroni, flags: &[&str], source: &str, signals: &[Signal]) -> ExitStatus {
    caroni.write("main.js", source);
    let mut child =
        caroni.command(&[flags, &["main.js"]].concat()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for &signal in signals {
        lines.next().expect("the script is still running").unwrap();
        send(&child, signal);
    }
    child.wait().unwrap()
}

/// The last of `signals` ends `source`, and both profiles are written first.
fn assert_profiled_to_the_end(caroni: &Caroni, source: &str, signals: &[Signal]) {
    let keep = "function keep() { globalThis.kept = new Array(9000).fill(0); } keep();";
    assert_both_written(caroni, "keep", |spin| {
        let status = signal(caroni, BOTH, &format!("{spin} {keep} {source}"), signals);
        assert_eq!(status.signal(), signals.last().map(|&last| last as i32));
    });
}

tests! {
    fn the_samplers_signal_cannot_be_listened_for(caroni) {
        caroni.script("try { process.on('SIGPROF', () => {}); } catch (error) { console.log(error.code); }").prints("EINVAL");
    }

    fn ctrl_c_writes_the_profiles_of_a_busy_loop(caroni) {
        assert_profiled_to_the_end(caroni, "console.log(); for (;;);", &[SIGINT]);
    }

    fn termination_writes_the_profiles_of_a_sleeping_loop(caroni) {
        assert_profiled_to_the_end(caroni, "setTimeout(console.log); setTimeout(keep, 1e6);", &[SIGTERM]);
    }

    fn a_listener_decides_for_as_long_as_it_listens(caroni) {
        let source = "process.once('SIGINT', () => setImmediate(console.log)); setTimeout(keep, 1e6); console.log();";
        assert_profiled_to_the_end(caroni, source, &[SIGINT, SIGINT]);
    }

    fn a_second_ctrl_c_ends_a_program_that_is_blocked(caroni) {
        // The test's side of the pipe opens only once the script is opening its own.
        nix::unistd::mkfifo(&caroni.path("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
        let mut command = caroni.command(&["--cpu-prof", "-e", "require('fs').readFileSync('pipe', 'utf8')"]);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let _silent_writer = std::fs::File::create(caroni.path("pipe")).unwrap();
        send(&child, SIGINT);
        let notice = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(notice.contains("Ctrl-C again"), "{notice}");
        send(&child, SIGINT);
        assert_eq!(child.wait().unwrap().signal(), Some(2));
    }

    fn a_signal_takes_a_snapshot_and_the_program_goes_on(caroni) {
        let source = "class Held {} const held = new Held();
            process.once('SIGUSR2', () => { process.kill(process.pid, 'SIGUSR2'); process.exit(held ? 7 : 8); });
            setTimeout(() => {}, 1e6); console.log();";
        let flags = ["--heapsnapshot-signal=SIGUSR2", "--diagnostic-dir=a/b"];
        assert_eq!(signal(caroni, &flags, source, &[SIGUSR2]).code(), Some(7));
        let held = |name: &String| Snapshot::parse(&caroni.read(&format!("a/b/{name}"))).objects("Held").len();
        assert_eq!(caroni.list("a/b").iter().map(held).collect::<Vec<_>>(), [1, 1]);
    }

    fn only_a_signal_that_can_be_caught_is_taken(caroni) {
        caroni.run(&["--heapsnapshot-signal=SIGKILL", "-e", ""]).refuses(9, "SIGKILL cannot");
        caroni.run(&["--heapsnapshot-signal=USR2", "-e", ""]).refuses(9, "such as SIGUSR2");
    }
}
