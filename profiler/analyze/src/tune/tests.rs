//! The search, against a model of a program whose answers are known.

use std::convert::Infallible;
use std::time::Duration;

use serde_json::Value;

use super::*;
use crate::gc::{Log, Summary};

/// Each run takes a second of the budget.
struct Model {
    needs_mb: u32,
    /// What the first run's log suggests.
    seems_live_mb: u64,
    /// A limit that finishes once, by luck.
    lucky_mb: Option<u32>,
    seconds_left: u64,
    runs: usize,
}

impl Model {
    fn needing(needs_mb: u32) -> Self {
        let seems_live_mb = needs_mb.into();
        Self { needs_mb, seems_live_mb, lucky_mb: None, seconds_left: 1000, runs: 0 }
    }

    fn tune(&mut self, memory_budget_mb: Option<u32>) -> Value {
        let Ok(report) = tune(self, memory_budget_mb);
        serde_json::to_value(report).unwrap()
    }
}

impl Runner for Model {
    type Error = Infallible;

    fn time_left(&self) -> Duration {
        Duration::from_secs(self.seconds_left)
    }

    fn run(&mut self, _: Stage, setting: Setting, _: Duration) -> Result<Run, Infallible> {
        self.seconds_left -= 1;
        self.runs += 1;
        let (old, semi) =
            (setting.old_space_mb.unwrap_or(4096), setting.semi_space_mb.unwrap_or(2));
        let fits = old >= self.needs_mb || self.lucky_mb.take_if(|it| *it == old).is_some();
        let heap_mb = old.min(2 * self.needs_mb) + 2 * semi;
        let mut gc = Summary::of(&Log::read(&[][..]).unwrap());
        gc.live.peak_bytes = Some(self.seems_live_mb << 20);
        gc.peak_committed_bytes = u64::from(heap_mb) << 20;
        gc.pauses.total_ms = 100.0 * f64::from(self.needs_mb) / f64::from(old.min(heap_mb))
            + 120.0 / f64::from(semi);
        Ok(Run {
            outcome: if fits { Outcome::Finished } else { Outcome::OutOfMemory },
            time_ms: 1e3,
            cpu_ms: 1e3,
            peak_rss_bytes: u64::from(heap_mb + 10) << 20,
            gc,
        })
    }
}

fn recommended<'a>(report: &'a Value, goal: &str) -> Option<&'a Value> {
    report["recommendations"].as_array().unwrap().iter().find(|it| it["goal"] == goal)
}

#[test]
fn the_minimum_is_found_to_a_twentieth_from_any_guess() {
    for needs_mb in [2, 3, 17, 100, 777, 4000] {
        for seems_live_mb in [0, 10, needs_mb.into(), 3000] {
            let mut model = Model { seems_live_mb, ..Model::needing(needs_mb) };
            let found = model.tune(None)["min_old_space_mb"].as_u64().unwrap() as u32;
            assert!((needs_mb..=needs_mb + needs_mb / 20).contains(&found), "{found}, {needs_mb}");
            assert!(model.runs <= 32, "{} runs for {needs_mb} from {seems_live_mb}", model.runs);
        }
    }
}

#[test]
fn a_lucky_run_is_not_the_minimum() {
    let mut model = Model { lucky_mb: Some(9), seems_live_mb: 8, ..Model::needing(10) };
    assert_eq!(model.tune(None)["min_old_space_mb"], 10);
    assert_eq!(model.lucky_mb, None);
}

#[test]
fn goals_trade_memory_for_time() {
    let report = Model::needing(100).tune(None);
    let figures = |name: &str| {
        ["least-memory", "balance", "throughput"]
            .map(|goal| recommended(&report, goal).unwrap()[name].as_f64().unwrap())
    };
    assert!(figures("peak_rss_mb").is_sorted_by(|a, b| a < b), "{report}");
    assert!(figures("gc_share").is_sorted_by(|a, b| a > b), "{report}");
}

#[test]
fn a_memory_budget_holds_even_with_a_full_heap() {
    let report = Model::needing(100).tune(Some(200));
    let size = |name: &str| recommended(&report, "memory-budget").unwrap()[name].as_u64().unwrap();
    assert!((190..=200).contains(&(size("old_space_mb") + 3 * size("semi_space_mb") + 10)));

    let report = Model::needing(100).tune(Some(90));
    assert_eq!(recommended(&report, "memory-budget"), None);
    assert!(report["warnings"][0].as_str().unwrap().starts_with("No setting fits in 90 MB"));
}

#[test]
fn a_short_budget_is_kept_and_still_gives_a_recommendation() {
    let mut model = Model { seconds_left: 6, ..Model::needing(100) };
    let report = model.tune(None);
    assert_eq!((model.runs, &report["complete"]), (6, &Value::Bool(false)));
    assert!(recommended(&report, "balance").is_some(), "{report}");
}
