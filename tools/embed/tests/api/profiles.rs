//! The samplers, and what snapshots can be told to show or leave out.

use std::thread;
use std::time::Duration;

use caroni::{Allocations, Isolate, internal};
use caroni_record::timeline;

fn text(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Profiles a function called `name` on another thread. A busy machine can keep the sampler's thread
/// from running, so the function spins for longer each time, until the profile has it.
fn profile_elsewhere(isolate: &mut Isolate, name: &str) -> String {
    let interval = Duration::from_micros(200);
    let mut profiles = [50, 200, 800, 3200, 12_800].into_iter().map(|ms| {
        isolate.start_cpu_profile(interval).unwrap();
        assert!(matches!(isolate.start_cpu_profile(interval), Err(caroni::Error::Busy(_))));
        let source = format!(
            "(function {name}() {{ for (const end = Date.now() + {ms}; Date.now() < end;); }})()"
        );
        let spin = || isolate.evaluate::<()>("spin.js", &source).unwrap();
        thread::scope(|threads| threads.spawn(spin).join().unwrap());
        text(|file| isolate.stop_cpu_profile().unwrap().write(file))
    });
    profiles.find(|profile| profile.contains(&format!(r#""{name}""#))).expect("it is sampled")
}

#[test]
fn each_isolate_has_its_own_cpu_profile_on_whichever_thread() {
    let running = ["first", "second"].map(|name| {
        let mut isolate = Isolate::builder().build().unwrap();
        assert!(isolate.stop_cpu_profile().is_none());
        thread::spawn(move || (profile_elsewhere(&mut isolate, name), isolate))
    });
    let [(profile, mut isolate), _] = running.map(|thread| thread.join().unwrap());
    assert!(!profile.contains(r#""second""#), "{profile}");

    let profile = profile_elsewhere(&mut isolate, "again");
    assert!(!profile.contains(r#""first""#), "{profile}");
}

#[test]
fn a_heap_profile_follows_what_is_alive() {
    let mut isolate = Isolate::builder().build().unwrap();
    isolate.start_heap_profile(1024, Allocations::Live).unwrap();
    let source =
        "globalThis.kept = (function fill() { return new Array(1e5).fill(0); })(); undefined";
    isolate.evaluate::<()>("fill.js", source).unwrap();
    let has_array = |profile: String| {
        let mut sizes =
            profile.split(r#""selfSize":"#).skip(1).filter_map(|it| it.split(',').next());
        sizes.any(|size| size.parse::<u32>().unwrap() >= 800_000)
    };
    assert!(has_array(text(|file| isolate.heap_profile().unwrap().write(file))));
    isolate.evaluate::<()>("drop.js", "kept = undefined").unwrap();
    assert!(!has_array(text(|file| isolate.stop_heap_profile().unwrap().write(file))));
    assert!(isolate.heap_profile().is_none());
}

#[test]
fn tracking_and_redaction_can_be_turned_on_and_off() {
    let mut isolate = Isolate::builder().build().unwrap();
    for is_on in [true, false] {
        isolate.track_allocations(is_on);
        isolate.redact_heap_snapshots(is_on);
        isolate
            .evaluate::<()>("main.js", "void (globalThis.kept = ['hunter', 2].join(''))")
            .unwrap();
        let snapshot = text(|file| isolate.write_heap_snapshot(file));
        assert_eq!(snapshot.contains("trace_node_id"), is_on);
        assert_eq!(snapshot.contains("hunter2"), !is_on);
    }
}

#[test]
fn a_timeline_tells_what_is_left_of_each_span() {
    let mut isolate = Isolate::builder().build().unwrap();
    internal::enter(&mut isolate, |cx| timeline::start(cx, true));
    let mut step = |source: &str| {
        isolate.evaluate::<()>("step.js", &format!("void ({source})")).unwrap();
        let update = internal::enter(&mut isolate, timeline::update).unwrap();
        let large = update.stats.chunks(3).filter(|span| span[2] > 800_000);
        let changed: Vec<_> = update.stats.iter().step_by(3).copied().collect();
        (large.map(|span| span[0]).collect::<Vec<_>>(), changed, update.last_seen_object_id)
    };
    step("0");
    assert_eq!(step("globalThis.kept = new Array(1e5).fill(0)").0, [1]);
    let (large, changed, last_id) = step("kept = undefined");
    assert!(large.is_empty() && changed.contains(&1));
    let snapshot = text(|file| isolate.write_heap_snapshot(file));
    assert!(snapshot.contains("trace_node_id"));
    assert!(snapshot.contains(&format!(",{last_id}],\n\"locations\"")));
}
