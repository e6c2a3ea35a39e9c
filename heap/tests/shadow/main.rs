//! Random programs against a shadow graph, through every kind of collection.

mod check;
#[path = "../mock/mod.rs"]
mod mock;
mod model;
mod world;

use std::time::{Duration, Instant, SystemTime};

use caroni_heap::{Collection, Config, EventKind, GcEvent};
use mock::{MB, Random, Vm};
use world::World;

/// Runs one program and returns its pauses. Its seed is printed if it fails.
fn run(config: Config, seed: u64, anchor: usize, steps: usize, calm: usize) -> Vec<GcEvent> {
    println!("seed {seed}, anchor {anchor}, calm {calm}, helpers {:?}", config.helper_threads);
    let mut world = World::new(config, seed, anchor);
    world.run(steps, calm);
    world.check(false);
    world.collect_fully(Collection::Full);
    world.vm.take_events()
}

fn assert_every_kind(events: &[GcEvent]) {
    for kind in
        [EventKind::Scavenge, EventKind::MarkingStart, EventKind::MarkSweep, EventKind::MarkCompact]
    {
        assert!(events.iter().any(|event| event.kind == kind), "there was no {kind:?}");
    }
}

/// Verification stops the helpers at every pause, so half of the runs go without it.
fn run_with_helpers(helpers: usize) {
    let config = |verify| Config {
        helper_threads: Some(helpers),
        verify,
        min_semi_space: Some(2 * MB),
        ..Vm::config()
    };
    let mut events = run(config(true), helpers as u64, 1000, 100_000, 200);
    events.extend(run(config(false), 10 + helpers as u64, 20_000, 1_000_000, 2000));
    assert_every_kind(&events);
    assert!(events.iter().any(|event| !event.concurrent.is_zero()), "no helper marked");
}

#[test]
fn incremental_marking() {
    // With no time to spend, each step does one batch, and marking spans many mutations.
    let config = || Config { pause_target: Duration::ZERO, ..Vm::config() };
    let events: Vec<_> =
        (0..4).flat_map(|seed| run(config(), seed, 300 << seed, 50_000, 60)).collect();
    assert_every_kind(&events);
    assert!(events.iter().any(|event| event.steps > 5));
}

#[test]
fn stress_mode() {
    let events = run(Config { stress: true, ..Vm::config() }, 1, 200, 30_000, 500);
    assert!(events.iter().any(|event| event.kind == EventKind::MarkCompact && event.steps > 0));
}

#[test]
fn one_helper() {
    run_with_helpers(1);
}

#[test]
fn two_helpers() {
    run_with_helpers(2);
}

#[test]
fn eight_helpers() {
    run_with_helpers(8);
}

#[test]
#[ignore = "runs for CARONI_SOAK_SECONDS, 600 by default"]
fn soak() {
    let seconds =
        std::env::var("CARONI_SOAK_SECONDS").map_or(600, |seconds| seconds.parse().unwrap());
    let (start, mut programs, mut pauses) = (Instant::now(), 0, 0);
    let mut random = Random(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64);
    while start.elapsed().as_secs() < seconds {
        let stress = random.one_in(8);
        let config = Config {
            helper_threads: Some(random.pick(&[0, 1, 2, 8])),
            min_semi_space: Some(random.pick(&[MB / 4, MB, 4 * MB])),
            pause_target: Duration::from_micros(random.pick(&[0, 100, 2000])),
            verify: !random.one_in(4),
            stress,
            ..Vm::config()
        };
        let (anchor, steps) = if stress {
            (200, 20_000)
        } else {
            random.pick(&[(100, 50_000), (2000, 200_000), (30_000, 1_500_000)])
        };
        let calm = steps / random.pick(&[100, 400, 1500]);
        pauses += run(config, random.below(usize::MAX) as u64, anchor, steps, calm).len();
        programs += 1;
    }
    println!("{programs} programs and {pauses} pauses");
}
