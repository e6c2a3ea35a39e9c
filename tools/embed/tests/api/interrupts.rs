//! Reaching an isolate from another thread.

use std::sync::mpsc;
use std::thread;

use caroni::{Error, InterruptHandle, Result};

use crate::{define, isolate};

/// Runs `source`, which calls `started()`, and from then on `interrupt` on another thread.
fn interrupted(source: &str, interrupt: fn(InterruptHandle)) -> (Result<()>, caroni::Isolate) {
    let (mut isolate, (sender, started)) = (isolate(), mpsc::channel());
    define(&mut isolate, "started", move |scope, _| scope.value(sender.send(()).is_ok()));
    let handle = isolate.interrupt_handle();
    let other = thread::spawn(move || started.recv().map(|()| interrupt(handle)));
    let result = isolate.evaluate("busy.js", source);
    other.join().unwrap().unwrap();
    (result, isolate)
}

#[test]
fn nothing_outlasts_a_termination() {
    let endless = [
        "for (;;) try { for (;;); } catch {} finally { after = true; }",
        "/^(a+)+\\1b/.test('a'.repeat(80))",
        "Array.prototype.includes.call({ length: 2 ** 53 }, 1)",
        "3n ** 100_000_000n",
        "(1n << 200_000_000n).toString()",
        "BigInt('7'.repeat(5e7))",
        "(async () => { for (;;) await 0; })()",
        "Promise.resolve().then(() => after = true); for (;;);",
    ];
    for body in endless {
        let source = format!("var after = false; started(); {body}");
        let (result, mut isolate) = interrupted(&source, |handle| handle.terminate());
        assert!(matches!(result, Err(Error::Terminated)), "{body}: {result:?}");
        isolate.scope(|_| Ok(())).unwrap();
        assert!(!isolate.evaluate::<bool>("next.js", "after").unwrap(), "{body}");
    }
}

#[test]
fn an_early_termination_stops_one_script_unless_it_is_withdrawn() {
    let mut isolate = isolate();
    let handle = isolate.interrupt_handle();
    handle.terminate();
    handle.terminate();
    assert!(matches!(isolate.evaluate::<()>("a.js", "for (;;);"), Err(Error::Terminated)));
    handle.terminate();
    handle.cancel_termination();
    assert_eq!(isolate.evaluate::<u8>("b.js", "let i = 0; while (i < 9) i++; i").unwrap(), 9);
    drop(isolate);
    handle.terminate();
}

#[test]
fn a_task_runs_in_a_busy_loop() {
    let (result, _) = interrupted("var done = false; started(); while (!done);", |handle| {
        handle.run(|scope| {
            scope.write_heap_snapshot(std::io::sink()).unwrap();
            scope.set(scope.global(), "done", true).unwrap();
        });
    });
    result.unwrap();
}

#[test]
fn a_task_for_an_idle_isolate_runs_when_the_next_scope_ends() {
    let (mut isolate, (sender, ran)) = (isolate(), mpsc::channel());
    isolate.interrupt_handle().run(move |_| sender.send(()).unwrap());
    isolate.scope(|_| Ok(())).unwrap();
    assert_eq!(ran.try_recv(), Ok(()));
}
