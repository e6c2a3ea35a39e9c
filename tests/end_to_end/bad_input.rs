//! Whatever is wrong, the user gets a clear report and the right exit status.

use crate::harness::tests;

tests! {
    fn syntax_error(caroni) {
        let report = "main.js:2:12\n\tlet two = ;\n\t          ^\n\nSyntaxError: Unexpected token";
        let outcome = caroni.script("console.log(1);\r\n\tlet two = ;\r\n").fails(1, &[report]);
        assert_eq!(outcome.stdout, "");
    }

    fn syntax_error_in_a_required_file(caroni) {
        caroni.write("part.js", "function unused() {\n  return 1 +* 2;\n}");
        caroni.script("require('./part');").fails(1, &["part.js:2:13\n  return 1 +* 2;\n", "SyntaxError"]);
    }

    fn syntax_error_in_a_huge_line(caroni) {
        let padding = "a = 1;".repeat(200_000);
        let outcome = caroni.script(&format!("{padding}@{padding}")).fails(1, &["main.js:1:1200001\n"]);
        let lines: Vec<_> = outcome.stderr.lines().collect();
        assert!(outcome.stderr.len() < 1000);
        assert_eq!(lines[1].find('@').unwrap(), lines[2].find('^').unwrap());
    }

    fn binary_file(caroni) {
        caroni.write("main.js", b"\x7fELF\x1b[2J\xff\xfe\x00");
        let outcome = caroni.run(&["main.js"]).fails(1, &["main.js:1:1\n", "SyntaxError"]);
        assert!(!outcome.stderr.contains('\x1b'));
    }

    fn uncaught_exception(caroni) {
        let source = "function inner() {\n  throw new RangeError('boom');\n}\ninner();";
        let site = "main.js:2:3\n  throw new RangeError('boom');\n  ^\n";
        caroni.script(source).fails(1, &[site, "RangeError: boom\n    at inner (", "main.js:4:1"]);
    }

    fn uncaught_value(caroni) {
        caroni.script("throw { code: 7 };").fails(1, &["main.js:1:1\n", "Uncaught { code: 7 }"]);
        let source = "throw { get [Symbol.toStringTag]() { throw 1; } };";
        caroni.script(source).fails(1, &["Uncaught { Symbol(Symbol.toStringTag): [Getter] }"]);
    }

    fn exception_in_a_job(caroni) {
        caroni.script("queueMicrotask(() => null.x);").fails(1, &["main.js:1:", "TypeError"]);
    }

    fn unhandled_rejection(caroni) {
        let source = "async function work() {\n  await 0;\n  throw new Error('late');\n}\nwork().then(() => {});";
        caroni.script(source).fails(1, &["main.js:3:", "throw new Error('late');", "Error: late\n    at work"]);
        caroni.script("\nPromise.reject(42);").fails(1, &["main.js:2:", "Uncaught (in promise) 42"]);
    }

    fn rejection_that_is_handled_in_time(caroni) {
        let source = "const all = Array.from({ length: 100 }, (_, i) => Promise.reject(i));
                      queueMicrotask(() => Promise.allSettled(all).then((it) => console.log(it.length)));";
        caroni.script(source).prints("100");
    }

    fn endless_recursion(caroni) {
        let message = "RangeError: Maximum call stack size exceeded";
        caroni.script("function f() { f(); } f();").fails(1, &["main.js:1:", message]);
        let source = "const o = { get x() { return this.x + 1; } };
                      try { o.x; } catch (error) { console.log(String(error)); }";
        caroni.script(source).prints(message);
    }

    fn deeply_nested_source(caroni) {
        for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("() => ", ""), ("`${", "}`")] {
            let source = format!("{}1{}", open.repeat(200_000), close.repeat(200_000));
            caroni.script(&source).fails(1, &["RangeError"]);
        }
    }

    fn missing_file(caroni) {
        caroni.run(&["absent.js"]).refuses(1, "absent.js: no such file or directory");
        caroni.run(&["."]).refuses(1, "is a directory");
    }

    fn missing_module(caroni) {
        caroni.script("require('./absent');").fails(1, &["Cannot find module './absent'", "MODULE_NOT_FOUND"]);
        caroni.script("require('node:absent');").fails(1, &["No such built-in module: node:absent"]);
    }

    fn unknown_flag(caroni) {
        caroni.run(&["--frobnicate", "main.js"]).refuses(9, "unknown flag --frobnicate");
        caroni.run(&["--expose-cg", "main.js"]).refuses(9, "did you mean --expose-gc?");
        caroni.run(&["--use-strict", "main.js"]).refuses(9, "--use-strict; see caroni --help");
    }

    fn senseless_values(caroni) {
        for (flags, reason) in [
            ("--max-old-space-size=0", "from 2 to 28672 MB"),
            ("--max-old-space-size=99999999999999999", "from 2 to 28672 MB"),
            ("--max-old-space-size -1", "whole number of megabytes"),
            ("--max-semi-space-size=1g", "whole number of megabytes"),
            ("--min-semi-space-size=8 --max-semi-space-size=4", "must not exceed"),
            ("--gc-threads=100000", "at most 256"),
            ("--gc-threads=2 --single-threaded-gc", "cannot be used with"),
            ("--gc-pause-target=0", "above 0"),
            ("--gc-pause-target=NaN", "milliseconds"),
            ("--gc-log=absent/log", "cannot write the GC log absent/log"),
            ("--jitless --always-jit", "cannot be used with"),
        ] {
            let arguments: Vec<_> = flags.split(' ').chain(["-e", "0"]).collect();
            caroni.run(&arguments).refuses(9, reason);
        }
        caroni.run(&["--max-old-space-size"]).refuses(9, "a value is required");
    }

    fn full_heap(caroni) {
        let source = "const kept = [];
                      try { for (;;) kept.push(new Array(20000).fill(0)); }
                      finally { console.log('unreachable'); }";
        let outcome = caroni.run(&["--max-old-space-size=8", "-e", source]).fails(5, &["heap limit of 8 MB"]);
        assert_eq!(outcome.stdout, "");
    }
}
