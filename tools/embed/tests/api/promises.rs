//! Promises and their jobs.

use std::sync::mpsc;

use caroni::Error;

use crate::{define, isolate, stressed, thrown};

#[test]
fn rust_settles_promises_later() {
    let (mut isolate, (sender, resolvers)) = (stressed(), mpsc::channel());
    define(&mut isolate, "request", move |scope, _| {
        let (promise, resolver) = scope.promise()?;
        sender.send(resolver).map_err(Error::other).map(|()| promise)
    });
    let reply = isolate.scope(|scope| {
        let source = "(async () => await request() + await request().catch(String))()";
        let promise = scope.evaluate("a.js", source)?;
        assert!(matches!(scope.wait(promise), Err(Error::Pending)));
        resolvers.try_recv().unwrap().resolve(scope, "first, ")?;
        scope.run_jobs()?;
        resolvers.try_recv().unwrap().reject(scope, Error::other("second"))?;
        let reply = scope.wait(promise)?;
        scope.read::<String>(reply)
    });
    assert_eq!(reply.unwrap(), "first, Error: second");
}

#[test]
fn a_rejection_is_an_error_once_and_only_if_nothing_handles_it() {
    let mut isolate = isolate();
    let source = "var late = Promise.reject(1); Promise.reject(2); (async () => { await 0; late.catch(() => {}); })()";
    assert_eq!(thrown(&mut isolate, source), "2");
    assert_eq!(isolate.evaluate::<u8>("a.js", "3").unwrap(), 3);
}

#[test]
fn jobs_run_after_a_script_that_threw() {
    let mut isolate = isolate();
    assert_eq!(thrown(&mut isolate, "var n = 0; Promise.resolve().then(() => n++); throw 1"), "1");
    assert_eq!(isolate.evaluate::<u8>("a.js", "n").unwrap(), 1);
}

#[test]
fn jobs_do_not_run_inside_a_script() {
    let mut isolate = isolate();
    define(&mut isolate, "block", |scope, call| scope.wait(call.argument(0)));
    let expected = "Error: cannot run promise jobs while a script is running";
    assert_eq!(thrown(&mut isolate, "block(Promise.resolve())"), expected);
}
