//! A site whose objects survive is advised to allocate old, for as long as they do.

use caroni_heap::{Address, Collection, Config, Header, PRETENURE, Space};

use crate::mock::{Root, Value, Vm};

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

/// An old pair that is made as compiled code makes it: in the old buffer if that has room, and
/// without the barrier.
fn cons_without_barrier(vm: &Vm, site: Address, first: Root, second: Root) -> (Value, bool) {
    const SIZE: usize = 24;
    let fast = vm.fast_paths();
    let top = fast.old_top.get();
    let is_inline = top + SIZE <= fast.old_limit.get();
    let pair = if is_inline { top as Value } else { vm.new_in(Space::Old, vm.pair, 0) };
    let object = Address::from_word(pair);
    // SAFETY: the room is the pair's, it has only strong slots, and the site is pinned and rooted.
    unsafe {
        if is_inline {
            fast.old_top.set(top + SIZE);
            object.store_word(Header::new(vm.heap.compress(vm.pair), 0).to_bits());
        } else {
            vm.heap.defer_barrier([object]);
            vm.heap.renew_old_buffer([object], site);
        }
        vm.slot(pair, 0).store_word(vm.get(first));
        vm.slot(pair, 1).store_word(vm.get(second));
    }
    (pair, is_inline)
}

#[test]
fn the_old_buffer_keeps_what_is_young_and_what_marking_has_not_reached() {
    const LENGTH: usize = 3000;
    let vm = Vm::new();
    let feedback = vm.get(vm.root(vm.new_in(Space::Pinned, vm.caches, 1)));
    let (site, kept, item) = (vm.slot(feedback, 0).plus(4), vm.root(0), vm.root(0));
    let holder = vm.root(vm.make(vm.pair, 0));
    let mut inline = 0;
    for turn in 0..LENGTH {
        if turn % 500 == 0 {
            vm.finish_marking();
            let list = vm.list(3);
            vm.store(vm.get(holder), 0, list);
            vm.collect(Collection::Full);
            vm.start_marking();
            // From here on only a new pair leads to this old list.
            vm.set(item, vm.load(vm.get(holder), 0));
            vm.store(vm.get(holder), 0, 0);
        } else {
            vm.set(item, vm.list(3));
        }
        let (pair, is_inline) = cons_without_barrier(&vm, site, item, kept);
        vm.set(kept, pair);
        inline += usize::from(is_inline);
    }
    vm.collect(Collection::Compact);
    let pairs = std::iter::successors(Some(vm.get(kept)), |&pair| {
        Some(vm.load(pair, 1)).filter(|&it| it != 0)
    });
    assert_eq!(pairs.inspect(|&pair| vm.assert_list(vm.load(pair, 0), 3)).count(), LENGTH);
    assert!(inline > LENGTH / 2, "{inline}");
}
