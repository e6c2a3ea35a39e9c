//! A site whose objects survive is advised to allocate old, for as long as they do.

use caroni_heap::{Address, Config, PRETENURE, Space};

use crate::mock::{Value, Vm};

/// Allocates as the VM does at the site whose cell is in `feedback`, and tells whether that was old.
fn allocate(vm: &Vm, feedback: Value) -> (Value, bool) {
    let pretenured = (vm.load(feedback, 0) >> 32) as u32 & PRETENURE != 0;
    let fast = vm.fast_paths();
    let is_slow = pretenured || fast.top.get() + 24 > fast.limit.get();
    let object = vm.new_in(if pretenured { Space::Old } else { Space::Young }, vm.pair, 0);
    if is_slow {
        let site = vm.slot(feedback, 0).plus(4);
        // SAFETY: the feedback is pinned and rooted.
        unsafe {
            vm.heap.watch_survival(Address::from_word(object), site, Address::from_word(feedback))
        };
    }
    (object, pretenured)
}

#[test]
fn advice_follows_survival() {
    let vm = Vm::with(Config { verify: false, max_semi_space: Some(0), ..Vm::config() });
    let feedback = vm.get(vm.root(vm.new_in(Space::Pinned, vm.caches, 1)));
    let dying = || (0..400_000).filter(|_| allocate(&vm, feedback).1).count();
    assert_eq!(dying(), 0);

    let list = vm.root(0);
    let advised = (0..200_000).any(|_| {
        let (pair, pretenured) = allocate(&vm, feedback);
        vm.store(pair, 1, vm.get(list));
        vm.set(list, pair);
        pretenured
    });
    assert!(advised);

    assert!(dying() > 0);
    assert_eq!(dying(), 0);
}
