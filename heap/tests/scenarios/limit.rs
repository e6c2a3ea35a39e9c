//! The limit holds, failure is clean, and a heap that is mostly full still works.

use caroni_heap::{Cause, Collection, Config, OutOfMemory, Space};

use crate::mock::{KB, MB, Random, Vm, int};

fn limited(limit: usize, helpers: usize) -> Vm {
    Vm::with(Config {
        max_old_space: limit,
        helper_threads: Some(helpers),
        verify: false,
        ..Vm::config()
    })
}

/// Allocates and keeps arrays of `length` until that fails, and returns the bytes kept.
fn fill(vm: &Vm, space: Space, length: usize) -> usize {
    let (list, mut kept) = (vm.root(0), 0);
    while let Ok(array) = vm.try_new(vm.array, length, space) {
        vm.store(array, 0, vm.get(list));
        vm.set(list, array);
        kept += 8 + 8 * length;
    }
    vm.pop(list);
    kept
}

#[test]
fn every_kind_of_object_fills_the_heap_and_no_more() {
    for (limit, helpers) in [(4 * MB, 0), (16 * MB, 2)] {
        let vm = limited(limit, helpers);
        for space in [Space::Young, Space::Old, Space::Pinned] {
            for length in [2, 100, 3700, 7000, 8200, 50_000] {
                let (kept, statistics) = (fill(&vm, space, length), vm.heap.statistics());
                assert!(kept > limit / 2, "only {kept} bytes of arrays of {length} in {space:?}");
                assert!(statistics.peak_committed <= statistics.max_reserved, "{statistics:?}");
                assert_eq!(statistics.max_reserved, limit + 3 * (limit / 8));
            }
        }
        vm.collect(Collection::Compact);
        assert!(vm.heap.statistics().committed < 2 * MB);
    }
}

#[test]
fn charges_count_until_they_are_dropped() {
    let vm = limited(16 * MB, 0);
    let charge = vm.heap.try_charge(12 * MB).unwrap();
    assert_eq!((charge.bytes(), vm.heap.statistics().external), (12 * MB, 12 * MB));
    assert!(vm.heap.try_charge(5 * MB).is_none());
    assert_eq!(vm.try_new(vm.bytes, 5 * MB, Space::Young), Err(OutOfMemory));
    drop(charge);
    assert!(vm.try_new(vm.bytes, 5 * MB, Space::Young).is_ok());
}

#[test]
fn an_absurd_request_fails_without_a_full_collection() {
    let vm = limited(16 * MB, 0);
    assert_eq!(vm.try_new(vm.caches, u32::MAX as usize, Space::Young), Err(OutOfMemory));
    // SAFETY: no reference is held.
    assert!(unsafe { vm.heap.charge(usize::MAX, &vm.stack) }.is_err());
    assert_eq!(vm.heap.full_collections(), 0);
}

#[test]
fn the_limit_can_be_raised_to_twice_the_first() {
    let vm = limited(8 * MB, 0);
    assert!(fill(&vm, Space::Young, 2) < 10 * MB);
    assert!(!vm.heap.set_limit(16 * MB + 1) && vm.heap.set_limit(16 * MB));
    assert!(fill(&vm, Space::Young, 2) > 15 * MB);
}

/// Keeps `percent` of a 16 MB limit live, and replaces all of it five times over.
fn churn(vm: &Vm, percent: usize) -> Result<(), OutOfMemory> {
    let (count, mut random) = (16 * MB / 100 * percent / (KB / 4), Random(1));
    let all = vm.root(vm.make(vm.array, count));
    for step in 0..6 * count {
        let object = vm.try_new(vm.array, KB / 4 / 8 - 2, Space::Young)?;
        vm.store(object, 0, int(step));
        vm.store(vm.get(all), if step < count { step } else { random.below(count) }, object);
    }
    Ok(())
}

#[test]
fn a_program_with_seventy_percent_live_keeps_running() {
    for helpers in [0, 1] {
        assert_eq!(churn(&limited(16 * MB, helpers), 70), Ok(()));
    }
}

#[test]
fn a_heap_that_stays_nearly_full_fails_promptly() {
    let vm = limited(16 * MB, 0);
    assert_eq!(churn(&vm, 97), Err(OutOfMemory));
    assert!(vm.take_events().iter().filter(|event| event.cause == Cause::LastResort).count() <= 16);
}
