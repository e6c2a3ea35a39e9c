//! A young object that only an old one refers to survives.

use caroni_heap::{Address, Collection, Config, Space};

use crate::mock::{MB, Vm, int};

#[test]
fn through_a_slot_and_through_storage() {
    let vm = Vm::new();
    let host = vm.root(vm.new_in(Space::Old, vm.pair, 0));
    let list = vm.list(3);
    vm.store(vm.get(host), 1, list);
    let list = vm.list(4);
    vm.set_storage(vm.get(host), list);
    for _ in 0..3 {
        vm.collect(Collection::Scavenge);
        vm.assert_list(vm.load(vm.get(host), 1), 3);
        vm.assert_list(vm.storage(vm.get(host)), 4);
    }
}

#[test]
fn a_hash_that_replaced_the_storage_is_left_alone() {
    let vm = Vm::new();
    let host = vm.root(vm.new_in(Space::Old, vm.pair, 0));
    let storage = vm.list(1);
    vm.set_storage(vm.get(host), storage);
    let hash = vm.heap.compress(Address::from_word(storage));
    // SAFETY: the host is a pair.
    unsafe { vm.heap.set_hash_in_place(Address::from_word(vm.get(host)), hash) };
    vm.collect(Collection::Scavenge);
    assert_eq!(vm.header(vm.get(host)).aux(), hash);
}

#[test]
fn stores_without_allocation_bring_on_a_scavenge() {
    const LENGTH: usize = MB / 2;
    let vm = Vm::with(Config { verify: false, ..Vm::config() });
    let (array, young) = (vm.root(vm.make(vm.array, LENGTH)), vm.root(vm.cons(int(1), 0)));
    for index in 0..LENGTH {
        vm.store(vm.get(array), index, vm.get(young));
        vm.safepoint();
    }
    assert!(!vm.is_young(vm.get(young)));
    assert!((0..LENGTH).all(|index| vm.load(vm.get(array), index) == vm.get(young)));
}
