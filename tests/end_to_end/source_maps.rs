//! `--enable-source-maps`

use base64::Engine;
use serde_json::{Value, json};

use crate::harness::{Caroni, tests};
use crate::sampling::until_sampled;

const ORIGINAL: &str = "// Checks numbers.
function checkPositive(number: number) {
  for (const end = Date.now() + (+process.argv[2] || 0); Date.now() < end; ) globalThis.kept = [number];
  if (number < 0) throw new RangeError('negative');
}
checkPositive(-1);
";

const GENERATED: &str = "function c(n){for(const e=Date.now()+(+process.argv[2]||0);Date.now()<e;)\
                         globalThis.kept=[n];if(n<0)throw new RangeError('negative')}c(-1)";

/// Where a piece of the generated text came from, and whether it is the function's name.
const ORIGINS: [(&str, [i64; 2], bool); 7] = [
    ("function", [1, 0], false),
    ("c(n)", [1, 9], true),
    ("for", [2, 2], false),
    ("if", [3, 2], false),
    ("throw", [3, 18], false),
    ("new", [3, 24], false),
    ("c(-1)", [5, 0], true),
];

fn base64_vlq(number: i64) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let first = number.unsigned_abs() << 1 | u64::from(number < 0);
    let rests = std::iter::successors(Some(first), |rest| Some(rest >> 5).filter(|&it| it > 0));
    rests.map(|rest| char::from(DIGITS[(rest & 31 | u64::from(rest > 31) << 5) as usize])).collect()
}

fn map() -> Value {
    let mut last = [0; 3];
    let segments = ORIGINS.map(|(text, [line, column], is_name)| {
        let next = [GENERATED.find(text).unwrap() as i64, line, column];
        let fields = [next[0] - last[0], 0, next[1] - last[1], next[2] - last[2], 0];
        last = next;
        String::from_iter(fields[..4 + usize::from(is_name)].iter().copied().map(base64_vlq))
    });
    json!({ "version": 3, "sourceRoot": "../src", "sources": ["check.ts"], "names": ["checkPositive"], "mappings": segments.join(",") })
}

fn build(caroni: &Caroni, file: &str, reference: &str) {
    caroni.write(
        file,
        format!("{GENERATED}\r\n//# sourceMappingURL={reference}\r\n//# debugId=1\r\n"),
    );
}

fn fails_in_the_original(caroni: &Caroni, file: &str) {
    let source = caroni.path("src/check.ts").display().to_string();
    let parts = [
        &format!("at checkPositive ({source}:4:25)"),
        &format!("{source}:6:1"),
        "  if (number < 0) throw new",
    ];
    caroni.run(&["--enable-source-maps", file]).fails(1, &parts);
}

tests! {
    fn a_map_in_a_file(caroni) {
        caroni.write("src/check.ts", ORIGINAL);
        caroni.write("out/a b.map", format!("\u{FEFF}{}", map()));
        build(caroni, "out/main.js", "a%20b.map");
        fails_in_the_original(caroni, "out/main.js");
        caroni.run(&["out/main.js"]).fails(1, &["at c (", "main.js:1:"]);
    }

    fn a_map_with_its_source_inside_a_module(caroni) {
        let mut map = map();
        map["sourcesContent"] = json!([ORIGINAL]);
        let text = base64::prelude::BASE64_STANDARD.encode(map.to_string());
        build(caroni, "out/main.mjs", &format!("data:application/json;charset=utf-8;base64,{text}"));
        fails_in_the_original(caroni, "out/main.mjs");
    }

    fn a_bad_map_is_ignored(caroni) {
        caroni.write("cut.map", &map().to_string()[..40]);
        caroni.write("wild.map", r#"{"version":3,"sources":[],"names":[],"mappings":"AgggggggggggggggggBAA"}"#);
        for reference in ["absent.map", "cut.map", "wild.map", ".", "data:,", "data:;base64,?", "/dev/zero"] {
            build(caroni, "main.js", reference);
            caroni.run(&["--enable-source-maps", "main.js"]).fails(1, &["at c (", "main.js:1:"]);
        }
    }

    fn profiles_show_the_original(caroni) {
        caroni.write("out/main.map", map().to_string());
        build(caroni, "out/main.js", "main.map");
        let node = until_sampled(|ms| {
            caroni.run(&["--enable-source-maps", "--cpu-prof", "--cpu-prof-name=cpu", "out/main.js", &ms.to_string()]).exits(1);
            let profile: Value = serde_json::from_str(&caroni.read("cpu")).unwrap();
            let mut nodes = profile["nodes"].as_array().unwrap().iter();
            let node = nodes.find(|node| node["callFrame"]["functionName"] == "checkPositive");
            node.cloned().ok_or_else(|| format!("no checkPositive in {profile}"))
        });
        assert!(node["callFrame"]["url"].as_str().unwrap().ends_with("/src/check.ts"));
        assert_eq!(node["callFrame"]["lineNumber"], 1);
        assert!(node["positionTicks"].as_array().into_iter().flatten().all(|ticks| ticks["line"] != 1));
    }
}
