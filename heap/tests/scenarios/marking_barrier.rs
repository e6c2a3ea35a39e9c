//! What the program moves about during marking is not lost.

use std::time::Duration;

use caroni_heap::{Address, CLEARED, Collection, Config, Layout, Space};

use crate::mock::{Root, Value, Vm};

/// Starts marking and lets it scan all that is strongly reachable. A list is then reachable only
/// weakly, and `hide` must keep it alive by storing it in the black pair that it is given.
fn survives(hide: impl Fn(&Vm, Root, Value)) -> bool {
    let vm = Vm::with(Config { pause_target: Duration::from_secs(1), ..Vm::config() });
    let (host, weak, list) =
        (vm.root(vm.cons(0, 0)), vm.root(vm.make(vm.weak_array, 1)), vm.root(vm.list(50)));
    vm.store(vm.get(weak), 0, vm.get(list));
    vm.collect(Collection::Full);
    vm.pop(list);

    vm.start_marking();
    vm.poll();
    assert!(vm.heap.is_marking());
    hide(&vm, host, vm.load(vm.get(weak), 0));
    vm.finish_marking();
    let list = vm.load(vm.get(weak), 0);
    (list != CLEARED).then(|| vm.assert_list(list, 50)).is_some()
}

#[test]
fn in_a_slot_or_as_storage() {
    assert!(survives(|vm, host, list| vm.store(vm.get(host), 0, list)));
    assert!(survives(|vm, host, list| vm.set_storage(vm.get(host), list)));
}

#[test]
fn by_a_bulk_copy() {
    assert!(survives(|vm, host, list| {
        vm.store_raw(vm.get(host), 1, list);
        // SAFETY: these are the pair's two slots.
        unsafe {
            vm.heap.record_range(Address::from_word(vm.get(host)), vm.slot(vm.get(host), 0), 2)
        };
    }));
}

#[test]
fn in_a_root_or_a_young_object() {
    assert!(survives(|vm, host, list| vm.set(host, list)));
    assert!(survives(|vm, host, list| {
        let young = vm.cons(list, 0);
        vm.store(vm.get(host), 0, young);
    }));
}

#[test]
fn but_not_in_a_weak_slot_or_under_a_dead_key() {
    for layout in [Layout::new().weak_words(2), Layout::new().tail(caroni_heap::Tail::Ephemerons)] {
        assert!(!survives(|vm, host, list| {
            let holder = vm.new_in(Space::Old, vm.new_shape(layout), 1);
            vm.store(holder, 0, list);
            vm.store(holder, 1, list);
            vm.store(vm.get(host), 0, holder);
        }));
    }
}

#[test]
fn and_marking_ends_while_a_long_array_is_copied_again_and_again() {
    const LENGTH: usize = 200_000;
    let vm = Vm::with(Config { pause_target: Duration::from_micros(10), ..Vm::config() });
    let array = vm.root(vm.new_in(Space::Old, vm.array, LENGTH));
    vm.start_marking();
    let has_ended = (0..2_000).any(|_| {
        let array = vm.get(array);
        // SAFETY: these are the array's slots.
        unsafe { vm.heap.record_range(Address::from_word(array), vm.slot(array, 0), LENGTH) };
        vm.poll();
        !vm.heap.is_marking()
    });
    assert!(has_ended);
}
