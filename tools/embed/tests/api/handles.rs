//! How long handles keep their values, and to which isolate they belong.

use caroni::{Error, Isolate, Persistent};

use crate::{isolate, mentions, snapshot, stressed};

/// An object that `isolate` watches through the global `weak`.
fn watched(isolate: &mut Isolate) -> Persistent {
    let kept = isolate.scope(|scope| {
        let object = scope.evaluate("a.js", "(globalThis.weak = new WeakRef({ n: 7 })).deref()")?;
        scope.persist("the watched object", object)
    });
    kept.unwrap()
}

fn is_alive(isolate: &mut Isolate) -> bool {
    isolate.collect_garbage();
    isolate.evaluate("alive.js", "weak.deref() !== undefined").unwrap()
}

#[test]
fn a_persistent_handle_lasts_until_its_last_clone_is_dropped_on_any_thread() {
    let mut isolate = stressed();
    let clone = watched(&mut isolate).clone();
    assert!(is_alive(&mut isolate));
    assert!(mentions(&snapshot(&mut isolate), "the watched object"));
    let n = isolate.scope(|scope| Ok(scope.get(clone.get(scope)?, "n")?.as_number()));
    assert_eq!(n.unwrap(), Some(7.0));
    std::thread::spawn(|| drop(clone)).join().unwrap();
    assert!(!is_alive(&mut isolate));
}

#[test]
fn a_nested_scope_lets_its_values_go() {
    let mut isolate = Isolate::builder().max_old_space(8 << 20).build().unwrap();
    let text = "x".repeat(1 << 20);
    let result = isolate.scope(|scope| {
        (0..50).try_for_each(|_| scope.nested(|scope| scope.value(&text).map(drop)))
    });
    result.unwrap();
    let result = isolate.scope(|scope| (0..50).try_for_each(|_| scope.value(&text).map(drop)));
    assert!(matches!(result, Err(Error::HeapLimit { .. })), "{result:?}");
}

#[test]
fn handles_of_another_isolate_are_refused() {
    let (mut home, mut other) = (isolate(), isolate());
    let persistent = watched(&mut home);
    let checked = home.scope(|home| {
        let foreign = home.evaluate("a.js", "(function () {})")?;
        let traced = home.trace(foreign, "self", foreign)?;
        let (_, resolver) = home.promise()?;
        other.scope(|scope| {
            let (global, own) = (scope.global(), scope.evaluate("b.js", "(function () {})")?);
            let results = [
                persistent.get(scope).map(drop),
                traced.get(scope).map(drop),
                resolver.resolve(scope, 1),
                scope.value(foreign).map(drop),
                scope.read::<()>(foreign),
                scope.to_string(foreign).map(drop),
                scope.get(foreign, "name").map(drop),
                scope.get(global, foreign).map(drop),
                scope.set(foreign, "key", 1),
                scope.set(global, "key", foreign),
                scope.call(foreign, ()).map(drop),
                scope.call(own, (foreign,)).map(drop),
                scope.call(own, &[foreign][..]).map(drop),
                scope.call_with_this(own, foreign, ()).map(drop),
                scope.call_method(foreign, "call", ()).map(drop),
                scope.construct(foreign, ()).map(drop),
                scope.persist("stray", foreign).map(drop),
                scope.trace(foreign, "stray", 1).map(drop),
                scope.trace(own, "stray", foreign).map(drop),
                scope.wait(foreign).map(drop),
                Err(scope.throw(foreign)),
            ];
            for (index, result) in results.iter().enumerate() {
                assert!(matches!(result, Err(Error::WrongIsolate)), "{index}: {result:?}");
            }
            Ok(())
        })
    });
    checked.unwrap();
}

#[test]
fn a_handle_can_outlive_its_isolate() {
    let persistent = watched(&mut isolate());
    let result = isolate().scope(|scope| persistent.get(scope).map(drop));
    assert!(matches!(result, Err(Error::WrongIsolate)), "{result:?}");
}

#[test]
fn a_traced_handle_needs_both_itself_and_its_owner() {
    let mut isolate = stressed();
    let keep = |isolate: &mut Isolate| {
        let object = watched(isolate);
        let traced = isolate.scope(|scope| {
            let owner = scope.evaluate("a.js", "globalThis.owner = Object.freeze({})")?;
            scope.trace(owner, "listener", &object)
        });
        traced.unwrap()
    };
    let traced = keep(&mut isolate);
    assert!(is_alive(&mut isolate));
    assert_eq!(isolate.evaluate::<u8>("b.js", "Reflect.ownKeys(owner).length").unwrap(), 0);
    drop(traced);
    assert!(!is_alive(&mut isolate));

    let traced = keep(&mut isolate);
    isolate.evaluate::<()>("c.js", "owner = null").unwrap();
    assert!(!is_alive(&mut isolate));
    let result = isolate.scope(|scope| traced.get(scope).map(drop));
    assert!(matches!(result, Err(Error::Collected)), "{result:?}");
}

#[test]
fn traced_handles_keep_their_own_values_as_others_come_and_go() {
    let checked = isolate().scope(|scope| {
        let owners =
            [scope.object()?, scope.evaluate("a.js", "new Proxy({}, { get() { throw 1; } })")?];
        let mut handles = Vec::new();
        for number in 0..600 {
            handles.push((number, scope.trace(owners[number % 2], "item", number)?));
            if number % 3 == 0 {
                handles.swap_remove(number / 2 % handles.len());
            }
        }
        scope.collect_garbage();
        for (number, handle) in &handles {
            assert_eq!(handle.get(scope)?.as_number(), Some(*number as f64));
        }
        Ok(())
    });
    checked.unwrap();
}
