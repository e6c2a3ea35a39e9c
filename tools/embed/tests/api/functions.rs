//! Calls in both directions, and the failures that cross with them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use caroni::{Error, Isolate};

use crate::{define, isolate, message, stressed, thrown};

fn panic_of(body: impl FnOnce()) -> &'static str {
    *catch_unwind(AssertUnwindSafe(body)).unwrap_err().downcast().unwrap()
}

#[test]
fn rust_calls_functions_methods_and_constructors() {
    let result = stressed().scope(|scope| {
        let class = scope.evaluate(
            "a.js",
            "(class { constructor(n) { this.n = n; } add(m) { return this.n + m; } })",
        )?;
        let object = scope.construct(class, (40,))?;
        let sum = scope.call_method(object, "add", (2,))?;
        let missing = scope.call_method(object, "subtract", ()).unwrap_err();
        assert!(missing.to_string().ends_with(".subtract is not a function"), "{missing}");
        assert!(message(scope.call(class, ())).starts_with("TypeError"));
        Ok(sum.as_number())
    });
    assert_eq!(result.unwrap(), Some(42.0));
}

#[test]
fn a_closure_gets_its_receiver_and_arguments() {
    let mut isolate = stressed();
    define(&mut isolate, "describe", |scope, call| {
        let parts = [call.this()].into_iter().chain(call.arguments()).chain([call.argument(9)]);
        let parts = parts.map(|part| scope.to_string(part)).collect::<Result<Vec<_>, _>>()?;
        scope.value(parts.join(" "))
    });
    let text: String =
        isolate.evaluate("a.js", "describe.call([0], 1, 'é', describe.name)").unwrap();
    assert_eq!(text, "0 1 é describe undefined");
    assert!(thrown(&mut isolate, "new describe").contains("not a constructor"));
}

#[test]
fn errors_of_a_callback_are_thrown() {
    let mut isolate = stressed();
    define(&mut isolate, "number", |scope, call| {
        let number: f64 = scope.read(call.argument(0))?;
        scope.value(number)
    });
    define(&mut isolate, "fail", |_, _| Err(Error::other("no luck")));
    define(&mut isolate, "raise", |scope, call| Err(scope.throw(call.argument(0))));
    define(&mut isolate, "relay", |scope, call| scope.call(call.argument(0), ()));
    assert!(thrown(&mut isolate, "number('1')").starts_with("TypeError: invalid type"));
    assert_eq!(thrown(&mut isolate, "fail()"), "Error: no luck");
    let source = "const same = (run) => { const mark = {}; try { run(mark); } catch (e) { return e === mark; } };
        [same(raise), same((mark) => relay(() => { throw mark; }))]";
    assert_eq!(isolate.evaluate::<[bool; 2]>("a.js", source).unwrap(), [true; 2]);
    assert!(thrown(&mut isolate, "(function f() { relay(f); })()").starts_with("RangeError"));
}

#[test]
fn a_panic_skips_the_script_and_resumes_in_rust() {
    let mut isolate = isolate();
    define(&mut isolate, "explode", |_, _| panic!("bang"));
    define(&mut isolate, "relay", |scope, call| {
        scope.call(call.argument(0), ()).or_else(|_| scope.value("ignored"))
    });
    let source =
        "var ran = false; try { relay(explode); } catch { ran = true; } finally { ran = true; }";
    assert_eq!(panic_of(|| drop(isolate.evaluate::<()>("a.js", source))), "bang");
    assert!(!isolate.evaluate::<bool>("b.js", "ran").unwrap());
    let in_job = "Promise.resolve().then(explode).finally(() => ran = true)";
    assert_eq!(panic_of(|| drop(isolate.evaluate::<()>("c.js", in_job))), "bang");
    assert!(!isolate.evaluate::<bool>("d.js", "ran").unwrap());
}

#[test]
fn a_panic_in_showing_an_error_resumes_in_rust_too() {
    #[derive(Debug)]
    struct Unspeakable;
    impl std::error::Error for Unspeakable {}
    impl std::fmt::Display for Unspeakable {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            panic!("bang")
        }
    }
    let mut isolate = isolate();
    define(&mut isolate, "fail", |_, _| Err(Error::Other(Box::new(Unspeakable))));
    assert_eq!(panic_of(|| drop(isolate.evaluate::<()>("a.js", "fail()"))), "bang");
    assert_eq!(isolate.evaluate::<u8>("b.js", "1 + 1").unwrap(), 2);
}

#[test]
fn a_listener_that_panics_stops_the_script() {
    let mut is_first = true;
    let builder = Isolate::builder().on_gc(move |_| {
        if std::mem::take(&mut is_first) {
            panic!("bang");
        }
    });
    let mut isolate = builder.build().unwrap();
    let source = "for (;;) globalThis.last = [{}]";
    assert_eq!(panic_of(|| drop(isolate.evaluate::<()>("a.js", source))), "bang");
    isolate.collect_garbage();
    assert_eq!(isolate.evaluate::<u8>("b.js", "last.length").unwrap(), 1);
}

#[test]
fn a_callback_cannot_revive_a_stopped_script() {
    let mut isolate = isolate();
    define(&mut isolate, "exit", |_, _| Err(Error::Terminated));
    define(&mut isolate, "swallow", |scope, call| {
        assert!(matches!(scope.call(call.argument(0), ()), Err(Error::Terminated)));
        assert!(matches!(scope.evaluate("more.js", "1"), Err(Error::Terminated)));
        Ok(scope.undefined())
    });
    let result = isolate.evaluate::<()>("a.js", "var after = false; swallow(exit); after = true");
    assert!(matches!(result, Err(Error::Terminated)), "{result:?}");
    assert!(!isolate.evaluate::<bool>("b.js", "after").unwrap());
}

#[test]
fn a_closure_is_dropped_with_its_function_or_its_isolate() {
    let (mut isolate, token) = (isolate(), Arc::new(()));
    for name in ["first", "second"] {
        let token = token.clone();
        define(&mut isolate, name, move |scope, _| scope.value(Arc::strong_count(&token)));
    }
    assert_eq!(isolate.evaluate::<u8>("a.js", "delete globalThis.first; second()").unwrap(), 3);
    isolate.collect_garbage();
    assert_eq!(Arc::strong_count(&token), 2);
    drop(isolate);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_callback_can_run_another_isolate() {
    let mut outer = isolate();
    define(&mut outer, "apart", |scope, call| {
        let source: String = scope.read(call.argument(0))?;
        scope.value(isolate().evaluate::<f64>("inner.js", &source)?)
    });
    assert_eq!(outer.evaluate::<u8>("a.js", "apart('6 * 7')").unwrap(), 42);
    assert_eq!(thrown(&mut outer, "apart('throw 1')"), "Error: 1");
}
