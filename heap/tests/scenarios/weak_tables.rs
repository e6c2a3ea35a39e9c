//! Large weak tables are cleared over many pauses, between which the program may use them.

use std::time::Duration;

use caroni_heap::{CLEARED, Collection, Config, Space};

use crate::mock::{Root, Vm, int};

const ENTRIES: usize = 30_000;

fn impatient() -> Vm {
    Vm::with(Config { pause_target: Duration::ZERO, ..Vm::config() })
}

/// Makes each of `slots` of `table` refer to a numbered pair, drops the pairs, and marks until some
/// slots have been cleared. Returns one that has not.
fn half_clear(vm: &Vm, table: Root, slots: usize) -> usize {
    let keeper = vm.root(vm.make(vm.array, slots));
    for index in 0..slots {
        let pair = vm.cons(int(index), 0);
        vm.store(vm.get(keeper), index, pair);
        vm.store(vm.get(table), index, pair);
    }
    vm.collect(Collection::Full);
    vm.pop(keeper);
    vm.take_events();
    vm.start_marking();
    while vm.take_events().iter().all(|event| event.phases.weak.is_zero()) {
        vm.poll();
    }
    let left: Vec<_> =
        (0..slots).filter(|&index| vm.load(vm.get(table), index) != CLEARED).collect();
    assert!(vm.heap.is_marking() && (slots - 1024..slots).contains(&left.len()));
    left[0]
}

#[test]
fn a_target_read_between_slices_lives_and_keeps_its_entry() {
    let vm = impatient();
    let table = vm.root(vm.make(vm.weak_array, ENTRIES));
    let index = half_clear(&vm, table, ENTRIES);
    let revived = vm.root(vm.load(vm.get(table), index));
    vm.finish_marking();

    assert_eq!(vm.load(vm.get(revived), 0), int(index));
    for other in 0..ENTRIES {
        assert_eq!(
            vm.load(vm.get(table), other),
            if other == index { vm.get(revived) } else { CLEARED }
        );
    }
}

#[test]
fn dead_ephemerons_copied_between_slices_are_cleared_too() {
    let vm = impatient();
    let table = vm.root(vm.make(vm.table, ENTRIES));
    let first = half_clear(&vm, table, 2 * ENTRIES);
    let copies = [Space::Young, Space::Old].map(|space| vm.root(vm.new_in(space, vm.table, 100)));
    for (copy, index) in
        copies.into_iter().flat_map(|copy| (0..200).map(move |index| (copy, index)))
    {
        vm.store(vm.get(copy), index, vm.load(vm.get(table), first + index));
    }
    vm.finish_marking();

    assert!((0..2 * ENTRIES).all(|index| vm.load(vm.get(table), index) == CLEARED));
    assert!(
        copies.iter().all(|&copy| (0..200).all(|index| vm.load(vm.get(copy), index) == CLEARED))
    );
}
