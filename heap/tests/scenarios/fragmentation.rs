//! Memory that is free in small pieces can still be had.

use caroni_heap::{Collection, Config, Space};

use crate::mock::{MB, Random, Vm, int};

#[test]
fn compaction_makes_room_for_a_big_object() {
    const COUNT: usize = 200_000;
    let vm = Vm::with(Config { verify: false, ..Vm::config() });
    let all = vm.root(vm.make(vm.array, COUNT));
    for number in 0..COUNT {
        let object = vm.new_in(Space::Old, vm.array, 31);
        vm.store(object, 30, int(number));
        vm.store(vm.get(all), number, object);
    }
    (0..COUNT).step_by(2).for_each(|number| vm.store(vm.get(all), number, 0));

    vm.try_new(vm.bytes, 34 * MB, Space::Young).unwrap();
    for number in (1..COUNT).step_by(2) {
        assert_eq!(vm.load(vm.load(vm.get(all), number), 30), int(number));
    }
    let statistics = vm.heap.statistics();
    assert!(statistics.peak_committed <= statistics.max_reserved);
}

#[test]
fn holes_between_pinned_objects_are_reused() {
    let (vm, mut random) = (Vm::with(Config { verify: false, ..Vm::config() }), Random(1));
    let all = vm.root(vm.make(vm.array, 4000));
    for step in 0..100_000 {
        let longest = if random.one_in(8) { 8000 } else { 400 };
        let object = vm.new_in(Space::Pinned, vm.bytes, random.below(longest));
        vm.store(vm.get(all), random.below(4000), object);
        if step % 4000 == 0 {
            vm.collect(Collection::Full);
        }
    }
    vm.collect(Collection::Full);
    let pinned = vm.heap.statistics().pinned;
    assert!(pinned.committed < 3 * pinned.used, "{pinned:?}");
}

#[test]
fn holes_that_are_too_small_are_left_for_objects_that_fit() {
    const COUNT: usize = 50_000;
    let vm = Vm::new();
    let kept = vm.root(vm.make(vm.array, COUNT));
    for number in 0..2 * COUNT {
        let object = vm.new_in(Space::Pinned, vm.array, 2);
        vm.store(vm.get(kept), number / 2, object);
    }
    vm.collect(Collection::Full);

    let before = vm.heap.statistics().pinned;
    vm.new_in(Space::Pinned, vm.array, 3);
    assert_eq!(vm.heap.statistics().pinned.used, before.used + 32);
    (0..COUNT).for_each(|_| _ = vm.new_in(Space::Pinned, vm.array, 2));
    assert_eq!(vm.heap.statistics().pinned.committed, before.committed);
}
