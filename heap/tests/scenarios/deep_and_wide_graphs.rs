//! No collector recurses, and a huge array is marked in slices.

use std::time::Duration;

use caroni_heap::{Collection, Config, EventKind};

use crate::mock::{MB, Vm, int};

#[test]
fn a_list_of_a_million_survives_every_collection() {
    let vm = Vm::with(Config { helper_threads: Some(2), verify: false, ..Vm::config() });
    let list = vm.root(vm.list(1_000_000));
    for collection in [Collection::Scavenge, Collection::Full, Collection::Compact] {
        vm.collect(collection);
        vm.assert_list(vm.get(list), 1_000_000);
    }
}

#[test]
fn helpers_scavenge_a_graph_whose_nodes_are_shared() {
    const COUNT: usize = 50_000;
    let vm = Vm::with(Config {
        helper_threads: Some(4),
        min_semi_space: Some(8 * MB),
        max_old_space: 512 * MB,
        ..Vm::config()
    });
    let all = vm.root(vm.make(vm.array, 2 * COUNT));
    for _ in 0..3 {
        for number in 0..COUNT {
            let pair = vm.cons(int(number), vm.load(vm.get(all), number / 2));
            vm.store(vm.get(all), number, pair);
            vm.store(vm.get(all), COUNT + number, pair);
        }
        for _ in 0..2 {
            vm.collect(Collection::Scavenge);
            for number in 1..COUNT {
                let pair = vm.load(vm.get(all), number);
                assert_eq!(pair, vm.load(vm.get(all), COUNT + number));
                assert_eq!(
                    [0, 1].map(|index| vm.load(pair, index)),
                    [int(number), vm.load(vm.get(all), number / 2)]
                );
            }
        }
    }
}

#[test]
fn one_step_does_not_scan_a_whole_array() {
    let vm = Vm::with(Config { pause_target: Duration::ZERO, ..Vm::config() });
    vm.root(vm.make(vm.array, 500_000));
    vm.start_marking();
    vm.finish_marking();
    let last = vm.take_events().pop().unwrap();
    assert_eq!(last.kind, EventKind::MarkSweep);
    assert!(last.steps > 500, "{} steps", last.steps);
}
