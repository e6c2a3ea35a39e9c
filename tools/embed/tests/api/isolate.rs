//! Errors, limits and snapshots.

use std::io;
use std::sync::mpsc;

use caroni::{Error, GcCause, Isolate};

#[test]
fn an_exception_says_where_it_was_thrown() {
    let mut isolate = Isolate::builder().build().unwrap();
    let result = isolate.evaluate::<()>("a.js", "\n  throw new TypeError('no');");
    let Err(Error::Exception(exception)) = result else { panic!("{result:?}") };
    assert_eq!(exception.message, "TypeError: no");
    assert!(exception.stack.unwrap().contains("at a.js:2:9"));
    let site = exception.site.unwrap();
    assert_eq!((&*site.script, site.line, site.column), ("a.js", 2, 3));
    assert_eq!(isolate.evaluate::<String>("b.js", "typeof console").unwrap(), "undefined");
}

#[test]
fn a_full_heap_can_be_examined_and_used_again() {
    let mut isolate = Isolate::builder().max_old_space(8 << 20).build().unwrap();
    let source = "(() => { const kept = []; for (;;) kept.push(new Array(1000).fill(0)); })()";
    let result = isolate.evaluate::<()>("grow.js", source);
    assert!(
        matches!(result, Err(Error::HeapLimit { limit, .. }) if limit == 8 << 20),
        "{result:?}"
    );
    let mut snapshot = Vec::new();
    isolate.write_heap_snapshot(&mut snapshot).unwrap();
    assert!(snapshot.starts_with(b"{\"snapshot\":") && snapshot.ends_with(b"]}\n"));
    assert!(isolate.heap_statistics().used < 1 << 20);
    assert!(isolate.evaluate::<bool>("again.js", "[1, 2].length === 2").unwrap());
}

#[test]
fn a_snapshot_reports_the_error_of_its_sink() {
    let mut isolate = Isolate::builder().build().unwrap();
    let error = isolate.write_heap_snapshot(&mut [0; 100][..]).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
}

#[test]
fn listeners_hear_of_collections_on_another_thread() {
    let (sender, causes) = mpsc::channel();
    let builder = Isolate::builder().on_gc(move |event| sender.send(event.cause).unwrap());
    let mut isolate = builder.build().unwrap();
    std::thread::spawn(move || isolate.collect_garbage()).join().unwrap();
    assert_eq!(causes.iter().last(), Some(GcCause::Requested));
}

#[test]
fn many_isolates_live_at_once_on_any_threads() {
    let make = |number: u32| {
        let mut isolate = crate::isolate();
        isolate.evaluate::<()>("own.js", &format!("var own = {number}")).unwrap();
        isolate
    };
    let mut isolates: Vec<_> = (0..1000).map(make).collect();
    std::thread::scope(|threads| {
        for (first, share) in (0..).step_by(250).zip(isolates.chunks_mut(250)) {
            threads.spawn(move || {
                for (number, isolate) in (first..).zip(share) {
                    assert_eq!(isolate.evaluate::<u32>("read.js", "own").unwrap(), number);
                }
            });
        }
    });
}

#[test]
fn recursion_is_an_error_on_a_small_stack_too() {
    let run = || crate::thrown(&mut crate::isolate(), "(function f() { [0].forEach(f); })()");
    let thread = std::thread::Builder::new().stack_size(320 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), "RangeError: Maximum call stack size exceeded");
}

#[test]
fn errors_and_handles_can_cross_threads() {
    fn shareable<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let mut isolate = crate::isolate();
    let error = shareable(isolate.evaluate::<()>("a.js", "throw { code: 7 }").unwrap_err());
    let Error::Exception(exception) = std::thread::spawn(|| error).join().unwrap() else {
        panic!()
    };
    let code = isolate.scope(|scope| {
        let code = scope.get(exception.value(scope)?, "code")?;
        scope.read::<u8>(code)
    });
    assert_eq!(code.unwrap(), 7);
}
