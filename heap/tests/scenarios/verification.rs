//! Verification reports a VM's mistakes.

use caroni_heap::{Collection, Space};

use crate::mock::Vm;

#[test]
#[should_panic = "was stored without the barrier"]
fn a_missing_barrier() {
    let vm = Vm::new();
    let host = vm.root(vm.new_in(Space::Old, vm.pair, 0));
    let young = vm.cons(0, 0);
    vm.store_raw(vm.get(host), 0, young);
    vm.collect(Collection::Scavenge);
}

#[test]
#[should_panic = "a root refers to no object"]
fn a_reference_kept_across_a_collection() {
    let vm = Vm::new();
    let stale = vm.cons(0, 0);
    vm.collect(Collection::Scavenge);
    vm.root(stale);
    vm.collect(Collection::Scavenge);
}
