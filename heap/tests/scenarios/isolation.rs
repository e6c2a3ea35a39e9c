//! Heaps share the helpers and nothing else.

use std::thread;

use caroni_heap::{Config, Heap};

use crate::mock::{MB, Vm};

#[test]
fn one_heap_fills_up_again_and_again_while_another_works() {
    let config = |limit| Config {
        max_old_space: limit,
        helper_threads: Some(1),
        verify: false,
        ..Vm::config()
    };
    thread::scope(|scope| {
        scope.spawn(|| {
            let vm = Vm::with(config(4 * MB));
            for _ in 0..10 {
                let mut list = 0;
                while let Ok(longer) = vm.try_cons(0, list) {
                    list = longer;
                }
            }
        });
        let vm = Vm::with(config(256 * MB));
        let list = vm.root(vm.list(2_000_000));
        vm.assert_list(vm.get(list), 2_000_000);
    });
}

#[test]
fn a_heap_can_be_dropped_in_the_middle_of_marking() {
    for _ in 0..20 {
        let vm = Vm::with(Config { helper_threads: Some(2), verify: false, ..Vm::config() });
        vm.root(vm.list(100_000));
        vm.start_marking();
        assert!(vm.heap.is_marking());
    }
}

#[test]
fn a_heap_can_move_to_another_thread() {
    let heap = Heap::new(Vm::config()).unwrap();
    assert_eq!(thread::spawn(move || heap.statistics().used).join().unwrap(), 0);
}
