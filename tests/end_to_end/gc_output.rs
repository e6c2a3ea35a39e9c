//! `--gc-log` and `--trace-gc`

use serde_json::Value;

use crate::harness::{Caroni, tests};

pub fn log_of(caroni: &Caroni, flags: &[&str], source: &str) -> Vec<Value> {
    caroni.run(&[flags, &["--expose-gc", "--gc-log=gc.jsonl", "-e", source]].concat()).succeeds();
    caroni.read("gc.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn number(event: &Value, pointer: &str) -> f64 {
    event
        .pointer(pointer)
        .and_then(Value::as_f64)
        .unwrap_or_else(|| panic!("no {pointer} in {event}"))
}

/// The line with `0` for each run of digits, and single spaces.
fn outline(line: &str) -> String {
    let mut chars: Vec<_> =
        line.chars().map(|it| if it.is_ascii_digit() { '0' } else { it }).collect();
    chars.dedup_by(|next, previous| next == previous && "0 ".contains(*next));
    chars.into_iter().collect()
}

tests! {
    fn log_has_a_versioned_line_for_each_pause(caroni) {
        let source = "let big = new Array(1e6).fill(0); gc(true); big = null; gc(); process.exit();";
        let log = log_of(caroni, &[], source);
        assert!(log.iter().all(|event| event["version"] == 1));
        assert!(log.is_sorted_by_key(|event| number(event, "/start_ms")));
        let requested: Vec<_> = log.iter().filter(|event| event["cause"] == "requested").collect();
        let (minor, major) = (requested[0], requested[requested.len() - 1]);
        assert_eq!(minor["kind"], "scavenge");
        assert!(major["kind"] == "mark-sweep" || major["kind"] == "mark-compact");
        assert!(number(minor, "/after/spaces/large/used") >= 8e6);
        assert!(number(major, "/after/used") < 2e6);
        assert!(number(major, "/pause_ms") >= number(major, "/phases_ms/mark"));
        assert!(number(minor, "/survived") + number(minor, "/promoted") <= number(minor, "/before/used"));
    }

    fn trace_has_the_form_of_nodes(caroni) {
        let trace = caroni.run(&["--trace-gc", "--expose-gc", "-e", "gc(true); gc();"]).succeeds();
        let lines: Vec<_> = trace.lines().filter(|line| line.ends_with("requested;")).map(outline).collect();
        let rest = "0.0 (0.0) -> 0.0 (0.0) MB, 0.0 / 0.0 ms (average mu = 0.0, current mu = 0.0) requested;";
        assert_eq!(lines[0], format!("[0:0x0] 0 ms: Scavenge {rest}"));
        assert_eq!(lines[lines.len() - 1].replace("Sweep", "Compact"), format!("[0:0x0] 0 ms: Mark-Compact {rest}"));
    }
}
