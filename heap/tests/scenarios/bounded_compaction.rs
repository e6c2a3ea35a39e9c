//! A concurrent cycle evacuates the sparsest pages that its pause has time for.

use std::time::Duration;

use caroni_heap::{Collection, Config, Space};

use crate::mock::{KB, MB, Vm, int};

#[test]
fn takes_a_few_pages_a_pause_until_the_heap_is_dense() {
    const COUNT: usize = 60_000;
    let vm = Vm::with(Config { pause_target: Duration::ZERO, ..Vm::config() });
    let all = vm.root(vm.make(vm.array, COUNT));
    for number in 0..COUNT {
        let object = vm.new_in(Space::Old, vm.array, 31);
        vm.store(object, 0, int(number));
        vm.store(vm.get(all), number, object);
    }
    (0..COUNT)
        .filter(|number| number % 16 != 0)
        .for_each(|number| vm.store(vm.get(all), number, 0));
    vm.collect(Collection::Full);
    assert!(vm.heap.statistics().old.committed > 14 * MB);

    for _ in 0..8 {
        vm.start_marking();
        vm.finish_marking();
    }
    assert!(vm.take_events().iter().all(|event| event.compacted <= 256 * KB));
    assert!(vm.heap.statistics().old.committed < 4 * MB);
    for number in (0..COUNT).step_by(16) {
        assert_eq!(vm.load(vm.load(vm.get(all), number), 0), int(number));
    }
}
