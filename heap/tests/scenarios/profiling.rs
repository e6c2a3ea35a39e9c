//! Walking, numbering and naming objects.

use caroni_heap::{Address, Collection, Space, Tag};

use crate::mock::{MB, Vm};

#[test]
fn the_index_numbers_exactly_the_live_objects_in_order() {
    let vm = Vm::new();
    let lasting = vm.heap.index_objects().len();
    for (space, length) in [(Space::Old, 0), (Space::Pinned, 100), (Space::Young, MB)] {
        vm.root(vm.new_in(space, vm.bytes, length));
        vm.new_in(space, vm.bytes, length);
    }
    vm.root(vm.list(30_000));
    vm.collect(Collection::Full);

    let (index, mut walked) = (vm.heap.index_objects(), Vec::new());
    vm.heap.for_each_object(|object| walked.push(object));
    assert_eq!(walked.len(), lasting + 3 + 30_000);
    assert!(walked.is_sorted() && index.iter().eq(walked.iter().copied()));
    assert!(
        walked.iter().enumerate().all(|(number, &object)| index.index_of(object) == Some(number))
    );
    assert_eq!(
        [vm.pair.plus(8), vm.pair.plus(1), Address::new(8)].map(|inside| index.index_of(inside)),
        [None; 3]
    );
    // SAFETY: nothing has been allocated since the walk.
    let total: usize = walked.iter().map(|&object| unsafe { vm.heap.size_of(object) }).sum();
    assert_eq!(total, vm.heap.statistics().used);
}

#[test]
fn an_id_and_a_trace_follow_their_object_and_die_with_it() {
    let vm = Vm::new();
    let root = vm.root(vm.cons(0, 0));
    let object = || Address::from_word(vm.get(root));
    let id = vm.heap.object_id(object());
    vm.heap.set_tag(Tag::Trace, object(), 7);
    for collection in [Collection::Scavenge, Collection::Scavenge, Collection::Compact] {
        let before = object();
        vm.collect(collection);
        assert_ne!(object(), before);
        assert_eq!(
            (vm.heap.object_id(object()), vm.heap.tag(Tag::Trace, object()), id % 2),
            (id, Some(7), 1)
        );
    }

    let grave = object();
    vm.set(root, 0);
    vm.collect(Collection::Full);
    assert!((0..100_000).any(|_| vm.new_in(Space::Old, vm.pair, 0) == grave.to_word()));
    assert!(vm.heap.object_id(grave) != id && vm.heap.surviving_tags(Tag::Trace).is_empty());
}
