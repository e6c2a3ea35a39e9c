//! Memory that the program has dropped goes back to the system.

use caroni_heap::{Cause, Collection, Config};

use crate::mock::{MB, Root, Vm};

fn hoard(vm: &Vm) -> Root {
    let hoard = vm.root(vm.list(1_000_000));
    let large = vm.make(vm.bytes, 20 * MB);
    vm.set_storage(vm.get(hoard), large);
    assert!(vm.heap.statistics().committed > 40 * MB);
    hoard
}

#[test]
fn at_once_when_asked() {
    let vm = Vm::with(Config { verify: false, ..Vm::config() });
    vm.pop(hoard(&vm));
    vm.collect(Collection::Compact);
    assert!(vm.heap.statistics().committed < 2 * MB);
}

fn vm_with_a_helper() -> Vm {
    Vm::with(Config {
        helper_threads: Some(1),
        verify: false,
        max_old_space: 256 * MB,
        ..Vm::config()
    })
}

fn assert_idling_returns_all(vm: &Vm) {
    while let Some(deadline) = vm.heap.poll_deadline() {
        std::thread::sleep(deadline);
        vm.poll();
    }
    assert!(vm.take_events().iter().any(|event| event.cause == Cause::MemoryReducer));
    assert!(vm.heap.statistics().committed < 2 * MB);
}

#[test]
fn by_itself_in_an_idle_event_loop() {
    let vm = vm_with_a_helper();
    let hoard = hoard(&vm);
    vm.collect(Collection::Full);
    vm.pop(hoard);
    assert_idling_returns_all(&vm);
}

#[test]
fn though_a_dead_old_object_holds_it_through_a_young_one() {
    let vm = vm_with_a_helper();
    let hoard = hoard(&vm);
    vm.collect(Collection::Full);
    let young = vm.cons(vm.get(hoard), vm.get(hoard));
    vm.store(vm.pop(hoard), 0, young);
    assert_idling_returns_all(&vm);
}
