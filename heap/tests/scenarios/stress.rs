//! Stress mode moves objects at every allocation.

use caroni_heap::{Config, EventKind};

use crate::mock::Vm;

#[test]
fn every_allocation_collects_and_old_objects_move_too() {
    let vm = Vm::with(Config { stress: true, ..Vm::config() });
    let list = vm.root(vm.list(8000));
    let (newest, mut moves) = (vm.root(vm.cons(0, 0)), 0);
    for _ in 0..12_000 {
        let (young, old) = (vm.get(newest), vm.get(list));
        let pair = vm.cons(0, 0);
        assert_ne!(vm.get(newest), young);
        assert_eq!(vm.fast_paths().top, vm.fast_paths().limit);
        moves += usize::from(vm.get(list) != old);
        vm.set(newest, pair);
    }
    vm.assert_list(vm.get(list), 8000);
    assert!(
        moves > 100 && vm.take_events().iter().any(|event| event.kind == EventKind::MarkingStart)
    );
}
