//! A shape lives while an object has it, and caches do not keep it.

use caroni_heap::{Address, Collection, Config, Layout, SHAPE_SIZE, Space};

use crate::mock::{MB, Vm};

#[test]
fn a_cache_entry_is_zeroed_when_its_shape_dies() {
    let vm = Vm::new();
    let caches = vm.root(vm.new_in(Space::Pinned, vm.caches, 1));
    let shape = vm.new_shape(Layout::new());
    let instance = vm.root(vm.make(shape, 0));
    let word = 5 << 32 | u64::from(vm.heap.compress(shape));
    vm.store_shape_word(vm.get(caches), 0, word);

    vm.collect(Collection::Compact);
    assert_eq!(vm.load(vm.get(caches), 0), word);
    vm.pop(instance);
    vm.collect(Collection::Full);
    assert_eq!(vm.load(vm.get(caches), 0), 0);
}

#[test]
fn short_lived_shapes_are_reclaimed() {
    let vm = Vm::with(Config {
        max_old_space: 16 * MB,
        helper_threads: Some(1),
        verify: false,
        ..Vm::config()
    });
    let kept = vm.root(vm.make(vm.array, 1000));
    for step in 0..1_000_000 {
        let shape = vm.new_shape(Layout::new().strong_words(step % 7));
        assert!(vm.heap.compress(shape).is_multiple_of(SHAPE_SIZE as u32 / 8));
        let instance = vm.make(shape, 0);
        if step % 1000 == 0 {
            vm.store(vm.get(kept), step / 1000, instance);
        }
    }
    for index in 0..1000 {
        // SAFETY: the object is rooted.
        let layout = unsafe { vm.heap.layout_of(Address::from_word(vm.load(vm.get(kept), index))) };
        assert_eq!(layout.strong_count(), index * 1000 % 7);
    }
}
