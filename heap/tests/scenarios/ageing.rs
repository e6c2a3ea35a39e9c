//! An object is copied within the young generation once, and promoted when it survives again.

use caroni_heap::{Collection, Space};

use crate::mock::{KB, Vm};

#[test]
fn copies_once_and_then_promotes() {
    let vm = Vm::new();
    let list = vm.root(vm.list(100));
    vm.list(1000);
    let born_at = vm.get(list);

    vm.collect(Collection::Scavenge);
    assert!(vm.is_young(vm.get(list)) && vm.get(list) != born_at);
    vm.collect(Collection::Scavenge);
    assert!(!vm.is_young(vm.get(list)));

    vm.assert_list(vm.get(list), 100);
    let moved: Vec<_> =
        vm.take_events().iter().map(|event| (event.survived, event.promoted)).collect();
    assert_eq!(moved, [(2400, 0), (0, 2400)]);
}

#[test]
fn an_object_above_32_kb_starts_old() {
    let vm = Vm::new();
    assert!(vm.is_young(vm.make(vm.bytes, 32 * KB - 8)));
    assert!(!vm.is_young(vm.make(vm.bytes, 32 * KB)));
}

#[test]
fn reused_memory_is_zeroed() {
    let vm = Vm::with(caroni_heap::Config { verify: false, ..Vm::config() });
    for round in 0..3000 {
        let words = [3, 200, 3000, 20_000][round % 4];
        let object =
            vm.new_in([Space::Young, Space::Old, Space::Pinned][round % 3], vm.bytes, 8 * words);
        for index in 0..words {
            assert_eq!(vm.load(object, index), 0);
            vm.store_raw(object, index, u64::MAX);
        }
    }
    assert!(vm.heap.full_collections() > 2);
}
