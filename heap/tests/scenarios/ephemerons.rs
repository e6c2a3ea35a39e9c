//! An ephemeron's value lives only as long as its key.

use caroni_heap::{CLEARED, Collection, Config};

use crate::mock::{Random, Root, Vm, int};

#[test]
fn a_value_that_refers_to_its_key_does_not_keep_it() {
    let vm = Vm::new();
    let table = vm.root(vm.make(vm.table, 3));
    let keys = [vm.cons(0, 0), vm.cons(0, 0), int(7)].map(|key| vm.root(key));
    for (index, &key) in keys.iter().enumerate() {
        let value = vm.cons(vm.get(key), 0);
        vm.store(vm.get(table), 2 * index, vm.get(key));
        vm.store(vm.get(table), 2 * index + 1, value);
    }
    vm.set(keys[0], 0);
    vm.collect(Collection::Compact);

    let entry = |index: usize| [0, 1].map(|half| vm.load(vm.get(table), 2 * index + half));
    assert_eq!(entry(0), [CLEARED; 2]);
    for index in [1, 2] {
        let [key, value] = entry(index);
        assert_eq!([key, vm.load(value, 0)], [vm.get(keys[index]); 2]);
    }
}

/// A table in which each value is the next key, in random order, and the first key.
fn chain(vm: &Vm, length: usize) -> (Root, Root) {
    let (mut order, mut random) = (Vec::from_iter(0..length), Random(1));
    (1..length).for_each(|index| order.swap(index, random.below(index + 1)));
    let (table, head) = (vm.root(vm.make(vm.table, length)), vm.root(int(0)));
    for place in order {
        let key = vm.cons(0, 0);
        vm.store(vm.get(table), 2 * place, key);
        vm.store(vm.get(table), 2 * place + 1, vm.get(head));
        vm.set(head, key);
    }
    (table, head)
}

/// Revisiting in rounds alone would take some 10^10 steps here.
#[test]
fn a_long_chain_is_resolved_in_linear_time() {
    const LENGTH: usize = 200_000;
    for helpers in [0, 2] {
        let vm = Vm::with(Config { helper_threads: Some(helpers), verify: false, ..Vm::config() });
        let (table, head) = chain(&vm, LENGTH);
        let cleared =
            || (0..2 * LENGTH).filter(|&index| vm.load(vm.get(table), index) == CLEARED).count();
        vm.collect(Collection::Full);
        vm.start_marking();
        vm.finish_marking();
        assert_eq!(cleared(), 0);
        vm.set(head, 0);
        vm.collect(Collection::Full);
        assert_eq!(cleared(), 2 * LENGTH);
    }
}
