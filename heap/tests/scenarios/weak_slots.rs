//! A weak slot follows its target while something else keeps that alive, and is then cleared.

use caroni_heap::{CLEARED, Collection, Layout, Space, Tail};

use crate::mock::{Vm, int};

#[test]
fn in_fixed_slots_and_in_tails_of_every_space() {
    let layouts = [Layout::new().weak_words(3), Layout::new().weak_words(1).tail(Tail::Weak)];
    for (layout, space) in layouts
        .into_iter()
        .flat_map(|layout| [Space::Young, Space::Old, Space::Pinned].map(|space| (layout, space)))
    {
        let vm = Vm::new();
        let holder = vm.root(vm.new_in(space, vm.new_shape(layout), 2));
        let (kept, dropped) = (vm.root(vm.list(2)), vm.list(2));
        for (index, value) in [dropped, vm.get(kept), int(3)].into_iter().enumerate() {
            vm.store(vm.get(holder), index, value);
        }
        let slots = || [0, 1, 2].map(|index| vm.load(vm.get(holder), index));

        vm.collect(Collection::Compact);
        assert_eq!(slots(), [CLEARED, vm.get(kept), int(3)]);
        vm.pop(kept);
        vm.start_marking();
        vm.finish_marking();
        assert_eq!(slots(), [CLEARED, CLEARED, int(3)]);
    }
}
