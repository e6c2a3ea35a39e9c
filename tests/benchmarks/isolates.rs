//! What an isolate costs: `cargo bench -p caroni --bench isolates`.

use std::time::{Duration, Instant};

use caroni::Isolate;

const LIVE: usize = 1_000;
const CHURNED: usize = 10_000;

/// An isolate that has run a script.
fn start() -> Isolate {
    let mut isolate = Isolate::builder().build().expect("there is address space for it");
    let answer: u32 = isolate.evaluate("main.js", "var answer = 6 * 7; answer").expect("it runs");
    assert_eq!(answer, 42);
    isolate
}

/// A size in KB, from Linux's description of this process.
fn status(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("this is Linux");
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    line.and_then(|line| line.split_whitespace().next()?.parse().ok()).expect("it has the field")
}

fn median_in_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn churn() {
    // Filled now, so that they do not add to the RSS later.
    let [mut starts, mut drops] = [(); 2].map(|()| vec![Duration::MAX; CHURNED]);
    let mut sizes = Vec::new();
    for index in 0..CHURNED {
        let before = Instant::now();
        let isolate = start();
        let between = Instant::now();
        drop(isolate);
        (starts[index], drops[index]) = (between - before, between.elapsed());
        if (index + 1).is_multiple_of(CHURNED / 5) {
            sizes.push(format!("{:.1}", status("VmRSS:") / 1024.0));
        }
    }
    println!("to make one and run a script: {:.3} ms", median_in_ms(starts));
    println!("to drop one: {:.3} ms", median_in_ms(drops));
    println!("RSS in MB while {CHURNED} are made and dropped: {}", sizes.join(", "));
}

fn keep() {
    let (resident, tables) = (status("VmRSS:"), status("VmPTE:"));
    let mut isolates: Vec<_> = (0..LIVE).map(|_| start()).collect();
    let [resident, tables] =
        [status("VmRSS:") - resident, status("VmPTE:") - tables].map(|all| all / LIVE as f64);
    for isolate in &mut isolates {
        assert_eq!(isolate.evaluate::<u32>("again.js", "answer").expect("it runs"), 42);
    }
    println!("each of {LIVE} live ones: {resident:.0} KB of RSS, {tables:.0} KB of page tables");
}

fn main() {
    churn();
    keep();
}
