//! Snapshots and profiles that a signal brings about.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};

use crate::harness::{Caroni, tests};
use crate::profiles::{BOTH, assert_both_written};
use crate::snapshot_reader::Snapshot;

/// Sends the next of `signals` whenever the script prints a line.
fn signal(caroni: &Caroni, flags: &[&str], source: &str, signals: &[&str]) -> ExitStatus {
    caroni.write("main.js", source);
    let mut child =
        caroni.command(&[flags, &["main.js"]].concat()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for name in signals {
        lines.next().expect("the script is still running").unwrap();
        let kill = format!("kill -s {name} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
    child.wait().unwrap()
}

const KEEP: &str = "function keep() { globalThis.kept = new Array(9000).fill(0); } keep();";

tests! {
    fn ctrl_c_writes_the_profiles_of_a_busy_loop(caroni) {
        let status = signal(caroni, BOTH, &format!("{KEEP} console.log(); for (;;);"), &["INT"]);
        assert_eq!(status.signal(), Some(2));
        assert_both_written(caroni, "keep");
    }

    fn termination_writes_the_profiles_of_a_sleeping_loop(caroni) {
        let status = signal(caroni, BOTH, &format!("{KEEP} setTimeout(console.log); setTimeout(keep, 1e6);"), &["TERM"]);
        assert_eq!(status.signal(), Some(15));
        assert_both_written(caroni, "keep");
    }

    fn a_listener_decides_for_as_long_as_it_listens(caroni) {
        let source = format!("{KEEP} process.once('SIGINT', () => setImmediate(console.log));
            setTimeout(keep, 1e6); console.log();");
        assert_eq!(signal(caroni, BOTH, &source, &["INT", "INT"]).signal(), Some(2));
        assert_both_written(caroni, "keep");
    }

    fn a_signal_takes_a_snapshot_and_the_program_goes_on(caroni) {
        let source = "class Held {} const held = new Held();
            process.once('SIGUSR2', () => { process.kill(process.pid, 'SIGUSR2'); process.exit(held ? 7 : 8); });
            setTimeout(() => {}, 1e6); console.log();";
        let flags = ["--heapsnapshot-signal=SIGUSR2", "--diagnostic-dir=a/b"];
        assert_eq!(signal(caroni, &flags, source, &["USR2"]).code(), Some(7));
        let held = |name: &String| Snapshot::parse(&caroni.read(&format!("a/b/{name}"))).objects("Held").len();
        assert_eq!(caroni.list("a/b").iter().map(held).collect::<Vec<_>>(), [1, 1]);
    }

    fn only_a_signal_that_can_be_caught_is_taken(caroni) {
        caroni.run(&["--heapsnapshot-signal=SIGKILL", "-e", ""]).refuses(9, "SIGKILL cannot");
        caroni.run(&["--heapsnapshot-signal=USR2", "-e", ""]).refuses(9, "such as SIGUSR2");
    }
}
