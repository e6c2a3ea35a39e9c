//! A resource lives exactly as long as its owner.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use caroni_heap::{Cause, Collection, Space};

use crate::mock::{MB, Resource, Vm};

#[test]
fn follows_its_owner_and_is_dropped_with_it() {
    let (vm, drops) = (Vm::new(), Arc::new(AtomicUsize::new(0)));
    let [first, second] = [(); 2].map(|()| vm.root(vm.cons(0, 0)));
    for owner in [vm.cons(0, 0), vm.get(first), vm.get(second)] {
        vm.attach(owner, Resource(drops.clone()));
    }
    vm.collect(Collection::Scavenge);
    assert_eq!(drops.load(Relaxed), 1);
    vm.collect(Collection::Compact);
    assert_eq!(drops.load(Relaxed), 1);
    vm.set(first, 0);
    vm.collect(Collection::Full);
    assert_eq!(drops.load(Relaxed), 2);
    drop(vm);
    assert_eq!(drops.load(Relaxed), 3);
}

#[test]
fn charges_held_by_garbage_bring_on_collections_long_before_the_limit() {
    for space in [Space::Young, Space::Old] {
        let vm = Vm::new();
        for _ in 0..500 {
            // SAFETY: no reference is held.
            let charge = unsafe { vm.heap.charge(MB, &vm.stack) }.unwrap();
            vm.attach(vm.new_in(space, vm.pair, 0), charge);
        }
        assert!(vm.heap.statistics().peak_committed < 32 * MB);
        assert!(vm.take_events().iter().any(|event| event.cause == Cause::ExternalMemory));
    }
}
