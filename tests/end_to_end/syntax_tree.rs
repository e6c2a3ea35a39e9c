//! `--print-ast` gives the tree that acorn gives.

use std::path::Path;

use crate::harness::tests;

tests! {
    fn equals_acorns(caroni) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/estree");
        if !folder.join("node_modules").exists() {
            return crate::outside::leave_out("`npm install` has not been run in tests/estree");
        }
        let packages = ["lodash/lodash.js", "acorn/dist/acorn.js"].map(|it| format!("node_modules/{it}"));
        for file in ["script.js", "module.mjs", &packages[0], &packages[1]] {
            let [file, compare] = [file, "compare.js"].map(|it| folder.join(it).display().to_string());
            caroni.write("tree.json", caroni.run(&["--print-ast", &file]).succeeds());
            caroni.run(&[&compare, &file, "tree.json"]).succeeds();
        }
    }

    fn does_not_run_the_program(caroni) {
        caroni.write("main.js", "\u{FEFF}#!/bin/sh\r\nreturn process.exit(3);");
        let tree: serde_json::Value = serde_json::from_str(&caroni.run(&["--print-ast", "main.js"]).succeeds()).unwrap();
        assert_eq!((&tree["body"][0]["type"], &tree["body"][0]["start"]), (&"ReturnStatement".into(), &11.into()));
    }

    fn bad_input_is_refused(caroni) {
        caroni.run(&["--print-ast", "absent.js"]).refuses(1, "cannot read absent.js");
        caroni.run(&["--print-ast", "-e", "import 'a';\n1 +* 2"]).refuses(1, "[eval]:2:4: SyntaxError: Unexpected token '*'");
        caroni.write("deep.js", "[".repeat(1_000_000));
        caroni.run(&["--print-ast", "deep.js"]).refuses(1, "deep.js is nested too deeply");
    }
}
