//! Left to itself, the heap collects in time and stays in proportion to what is live.

use caroni_heap::{Cause, Config, EventKind};

use crate::mock::{MB, Vm};

#[test]
fn steady_turnover_needs_no_last_resort_and_little_headroom() {
    const LISTS: usize = 4000;
    for helpers in [0, 1] {
        let vm = Vm::with(Config {
            max_old_space: 1024 * MB,
            helper_threads: Some(helpers),
            verify: false,
            ..Vm::config()
        });
        let window = vm.root(vm.make(vm.array, LISTS));
        for step in 0..20 * LISTS {
            let list = vm.list(100);
            vm.store(vm.get(window), step % LISTS, list);
            vm.safepoint();
        }
        let events = vm.take_events();
        assert!(events.iter().any(|event| event.kind == EventKind::MarkingStart));
        assert!(events.iter().all(|event| event.cause != Cause::LastResort));
        // 10 MB is live, and 190 MB was allocated.
        assert!(vm.heap.statistics().peak_committed < 96 * MB);
    }
}

#[test]
fn the_semispaces_keep_within_their_bounds() {
    let vm = Vm::with(Config {
        min_semi_space: Some(MB),
        max_semi_space: Some(2 * MB),
        verify: false,
        ..Vm::config()
    });
    (0..200).for_each(|_| _ = vm.list(10_000));
    let events = vm.take_events();
    assert!(
        events.len() > 20
            && events.iter().all(|event| (2 * MB..=4 * MB).contains(&event.after.young.committed))
    );
}
