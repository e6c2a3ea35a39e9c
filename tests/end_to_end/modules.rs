//! Resolution, ES modules, and the ways in which a program starts. Expected output is Node's.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Stdio;

use crate::harness::{Caroni, Outcome, tests};

fn write_all(caroni: &Caroni, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, contents)| caroni.write(name, contents));
}

fn with_input(caroni: &Caroni, arguments: &[&str], input: &str) -> Outcome {
    let mut command = caroni.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}

/// Starts the REPL, types each piece and awaits its echo or its answer, and leaves with Ctrl+D.
fn on_a_terminal(caroni: &Caroni, dialogue: &[(&str, &str)]) {
    let terminal = nix::pty::openpty(None, None).unwrap();
    let mut command = caroni.command(&[]);
    command.env("TERM", "xterm").env("CARONI_REPL_HISTORY", caroni.path("history"));
    let mut child =
        command.stdin(terminal.slave.try_clone().unwrap()).stdout(terminal.slave).spawn().unwrap();
    drop(command);
    let mut screen = File::from(terminal.master);
    let mut exchange = |typed: &str, expected: &str| {
        screen.write_all(typed.as_bytes()).unwrap();
        let mut shown = Vec::new();
        while !shown.ends_with(expected.as_bytes()) {
            let mut byte = [0];
            screen.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
    };
    exchange("", "> ");
    dialogue.iter().for_each(|(typed, expected)| exchange(typed, expected));
    exchange("", "> ");
    exchange("\x04", "");
    assert!(child.wait().unwrap().success());
}

const PACKAGES: &[(&str, &str)] = &[
    (
        "package.json",
        r##"{ "name": "app", "exports": "./own.js", "imports": { "#own": "./own.js" } }"##,
    ),
    ("own.js", "module.exports = 'own';"),
    ("node_modules/old/package.json", "\u{FEFF}{ \"main\": \"lib/start\" }"),
    ("node_modules/old/lib/start.js", "module.exports = require('./data').name;"),
    ("node_modules/old/lib/data.json", "\u{FEFF}{ \"name\": \"old\" }"),
    (
        "node_modules/@s/dual/package.json",
        r#"{ "type": "module", "exports": {
            ".": { "test": "./test.js", "import": "./es.js", "require": "./common.cjs" }, "./parts/*": "./src/*.js" } }"#,
    ),
    ("node_modules/@s/dual/es.js", "export default 'es';"),
    ("node_modules/@s/dual/test.js", "export default 'test';"),
    ("node_modules/@s/dual/common.cjs", "module.exports = 'common';"),
    ("node_modules/@s/dual/src/a.js", "export const a = 1;"),
];

tests! {
    fn packages_resolve_for_require(caroni) {
        write_all(caroni, PACKAGES);
        caroni.write("deep/main.js", "console.log(...['old', '@s/dual', '#own', 'app'].map(require), require('@s/dual/parts/a').a);");
        caroni.run(&["deep/main"]).prints("old common own own 1");
        caroni.script("require('@s/dual/es.js')").fails(1, &["ERR_PACKAGE_PATH_NOT_EXPORTED"]);
        caroni.script("require('absent')").fails(1, &["Cannot find module 'absent'", "MODULE_NOT_FOUND"]);
    }

    fn packages_resolve_for_import(caroni) {
        write_all(caroni, PACKAGES);
        caroni.write("main.mjs", "import dual from '@s/dual'; import old from 'old'; import own from '#own'; console.log(dual, old, own);");
        caroni.run(&["main.mjs"]).prints("es old own");
        caroni.run(&["-C", "test", "main.mjs"]).prints("test old own");
        caroni.script("import './own'").fails(1, &["ERR_MODULE_NOT_FOUND"]);
    }

    fn each_format_loads_the_other(caroni) {
        write_all(caroni, &[
            ("common.cjs", "exports.named = require('./leaf.mjs').leaf; exports.later = import('./waits.mjs');"),
            ("leaf.mjs", "\u{FEFF}#!/usr/bin/env caroni\r\nexport const leaf = 'leaf';\r\n"),
            ("waits.mjs", "export default await new Promise((resolve) => setTimeout(resolve, 1, 'waited'));"),
            ("data.json", "[1]"),
            ("main.mjs", "import { named, later } from './common.cjs';
                import data from './data.json' with { type: 'json' };
                import { createRequire } from 'node:module';
                import path, { join } from 'path';
                const require = createRequire(import.meta.url);
                console.log(named, (await later).default, data === require('./data.json'), join === path.join);
                console.log(import.meta.filename === join(import.meta.dirname, 'main.mjs'), import.meta.resolve('./main.mjs') === import.meta.url);"),
        ]);
        caroni.run(&["main.mjs"]).prints("leaf waited true true\ntrue true");
        caroni.script("require('./waits.mjs')").fails(1, &["ERR_REQUIRE_ASYNC_MODULE"]);
    }

    fn the_cache_can_be_changed(caroni) {
        caroni.write("count.js", "module.exports = globalThis.count = (globalThis.count ?? 0) + 1;");
        let source = "const first = require('./count'); delete require.cache[require.resolve('./count')]; console.log(first, require('./count'), require('./count'));";
        caroni.script(source).prints("1 2 2");
    }

    fn a_module_fails_with_its_place(caroni) {
        caroni.write("leaf.mjs", "export const leaf = 1;");
        caroni.script("import { absent } from './leaf.mjs';").fails(1, &["SyntaxError", "'absent'"]);
        caroni.script("await 0;\nnull.x;").fails(1, &["main.js:2", "TypeError"]);
        caroni.script("await new Promise(() => {});").fails(13, &["unsettled top-level await"]);
    }

    fn every_listed_module_loads_and_is_in_the_manual(caroni) {
        let source = "for (const name of require('module').builtinModules) import(name).then(() => console.log(name));";
        let (names, manual) = (caroni.script(source).succeeds(), include_str!("../../docs/node.md"));
        assert!(names.lines().count() > 35);
        names.lines().for_each(|name| assert!(manual.contains(&format!("`{name}`")), "{name}"));
    }

    fn a_missing_module_is_named(caroni) {
        for source in ["require('dgram')", "require('node:dgram')", "import 'dgram'"] {
            caroni.script(source).fails(1, &["No such built-in module: node:dgram"]);
        }
        caroni.script("require('child_process').exec('true')").fails(1, &["does not support", "node:child_process"]);
    }

    fn preloads_and_the_options_variable(caroni) {
        write_all(caroni, &[("a b.js", "console.log('required');"), ("c.mjs", "console.log(await 'imported');")]);
        let run = |options| Outcome::from(caroni.command(&["-p", "typeof gc"]).env("CARONI_OPTIONS", options).output().unwrap());
        run("--import ./c.mjs -r './a b.js' --expose_gc").prints("required\nimported\nfunction");
        run("-e 1").refuses(9, "CARONI_OPTIONS");
    }

    fn the_standard_input(caroni) {
        with_input(caroni, &[], "console.log(await 1)").prints("1");
        let count = "let size = 0; process.stdin.on('data', (it) => size += it.length).on('end', () => console.log(size));";
        with_input(caroni, &["-e", count], &"x".repeat(200_000)).prints("200000");
    }

    fn the_repl_on_a_terminal_completes_and_remembers(caroni) {
        on_a_terminal(caroni, &[("Math.ab\t", "Math.abs"), ("(-21) * 2\r", "42")]);
        on_a_terminal(caroni, &[("\x1b[A", "Math.abs(-21) * 2"), ("0\r", "420")]);
    }

    fn the_repl(caroni) {
        let input = "let a = {\n  b: 1 }\r\na\n_.b + 1\nnull.x\nconst c = await Promise.resolve(3)\n{ c }\npath.sep\n.exit\n'never'\n";
        let output = with_input(caroni, &["-i"], input).succeeds();
        let expected = "> | undefined\n> { b: 1 }\n> 2\n> Uncaught TypeError: Cannot read properties of null (reading 'x')\n> undefined\n> { c: 3 }\n> '/'\n> ";
        assert_eq!(output.split_once('\n').unwrap().1, expected);
    }
}
