//! A handle of one isolate is refused by another.

use caroni_builtins::LIBRARY;
use caroni_runtime::*;

fn isolate() -> OwnedIsolate {
    Isolate::new(&LIBRARY, Options::default()).unwrap()
}

#[test]
#[should_panic(expected = "of another isolate")]
fn a_persistent_handle() {
    let handle = isolate().enter(|cx| Persistent::new(cx, 1));
    isolate().enter(|cx| _ = handle.get(cx));
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "of another isolate")]
fn a_local_handle() {
    isolate().enter(|outer| {
        let object = outer.new_object().unwrap();
        isolate().enter(|cx| cx.allocate_array::<FixedArray>(1).unwrap().set_at(0, object));
    });
}
