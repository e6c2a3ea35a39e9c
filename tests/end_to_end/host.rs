//! `console`, `process`, `require` and the `node:` modules. Expected output is Node's.

use std::io::Read;
use std::process::Stdio;

use crate::harness::tests;

tests! {
    fn console_shows_values(caroni) {
        let cases = [
            ("'a', -0, 2n, null, Symbol('s')", "a -0 2n null Symbol(s)"),
            (r#"[1, , , "it's", '\n']"#, r#"[ 1, <2 empty items>, "it's", '\n' ]"#),
            ("{ a: { b: { c: {}, d: [1] } }, 'x-y': 1, get z() {} }", "{ a: { b: { c: {}, d: [Array] } }, 'x-y': 1, z: [Getter] }"),
            ("new (class P { x = 1 })(), Object.create(null)", "P { x: 1 } [Object: null prototype] {}"),
            ("class B extends Map {}, () => {}, Math.max", "[class B extends Map] [Function (anonymous)] [Function: max]"),
            ("new Map([[1, {}]]), new Set('ab')", "Map(1) { 1 => {} } Set(2) { 'a', 'b' }"),
            ("/a/g, new Date(0), Object(1)", "/a/g 1970-01-01T00:00:00.000Z [Number: 1]"),
            ("Promise.resolve(1), new Promise(() => {})", "Promise { 1 } Promise { <pending> }"),
            ("((o) => (o.o = o))({})", "<ref *1> { o: [Circular *1] }"),
            ("Object.assign(new Error('e'), { stack: '', code: 1 })", "[Error: e] { code: 1 }"),
            ("[1, 20, 3, 4, 5, 6, 7]", "[\n  1, 20, 3, 4,\n  5,  6, 7\n]"),
            ("'%s|%d|%i|%j|%O|%c%%|%s', 'a', '1.5', 1.5, [1], 'q', 'css'", "a|1.5|1|[1]|'q'|%|%s"),
        ];
        let source = cases.map(|(arguments, _)| format!("console.log({arguments});"));
        caroni.script(&source.join("\n")).prints(&cases.map(|(_, shown)| shown).join("\n"));
    }

    fn console_cuts_long_values_short(caroni) {
        let output = caroni.script("console.log([new Array(1e6).fill(1), 'x'.repeat(1e6)]);").succeeds();
        assert!(output.contains("... 999900 more items") && output.contains("... 990000 more characters"));
    }

    fn console_has_two_streams(caroni) {
        let outcome = caroni.script("console.info(1); console.warn(2); console.error(3);").exits(0);
        assert_eq!((&*outcome.stdout, &*outcome.stderr), ("1\n", "2\n3\n"));
    }

    fn closed_pipe_ends_the_process_quietly(caroni) {
        let mut command = caroni.command(&["-e", "for (;;) console.log('y');"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }

    fn exit_status(caroni) {
        assert_eq!(caroni.script("try { process.exit(3); } finally { console.log(1); }").exits(3).stdout, "");
        caroni.script("queueMicrotask(() => { process.exitCode = 4; });").exits(4);
        caroni.script("process.exitCode = 6; process.exit();").exits(6);
        caroni.script("process.exit('many');").fails(1, &["must be an integer"]);
    }

    fn byte_order_mark_shebang_and_crlf(caroni) {
        caroni.script("\u{FEFF}#!/usr/bin/env caroni\r\nconsole.log(`é\r\n`.length);\r\n").prints("2");
    }

    fn modules_run_once_and_may_form_cycles(caroni) {
        caroni.write("lib/index.js", "exports.early = 1; exports.seen = require('./other.js'); exports.late = 2;");
        caroni.write("lib/other.js", "module.exports = Object.keys(require('.')); return;");
        let source = "console.log(require('./lib').seen, require('./lib/../lib/index') === require('./lib'));
                      console.log(this === exports, require.main === module, global === globalThis);";
        caroni.script(source).prints("[ 'early' ] true\ntrue true true");
    }

    fn module_that_throws_is_not_cached(caroni) {
        caroni.write("flaky.js", "if (!globalThis.ready) throw new Error(); exports.ok = true;");
        caroni.script("try { require('./flaky'); } catch { ready = true; } console.log(require('./flaky'));").prints("{ ok: true }");
    }

    fn reading_and_running_files(caroni) {
        caroni.write("global.js", "var performance = performance || {}; var start = performance.now(); 'é'");
        let source = "const fs = require('fs');
                      console.log(require('node:vm').runInThisContext(fs.readFileSync('global.js', 'utf8')));
                      console.log(fs === require('node:fs'), 0 < start && start <= performance.now());
                      try { fs.readFileSync('absent', { encoding: 'utf8' }); } catch (e) { console.log(e.message); }";
        caroni.script(source).prints("é\ntrue true\nENOENT: no such file or directory, open 'absent'");
    }
}
