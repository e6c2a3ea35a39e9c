//! The flags that set the heap limit, and what is said and written when it is reached.

use std::fs;

use crate::harness::{Caroni, Mode, tests};

const LEAK: &str = "class Ticket { constructor(n) { this.seats = new Array(200).fill(n); } }
const sold = new Map();
const sell = n => sold.set(n, new Ticket(n));
for (let n = 0; ; n++) try { sell(n); } catch { console.log('caught'); }";

/// The rows of `--print-heap-config` after the memory's, with single spaces.
fn config(caroni: &Caroni, flags: &[&str]) -> Vec<String> {
    let text = caroni.run(&[flags, &["--print-heap-config"]].concat()).succeeds();
    let rows = text.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
    rows.filter(|row| !row.starts_with("memory")).collect()
}

fn megabytes(row: &str) -> f64 {
    row.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

tests! {
    fn the_report_explains_a_leak(caroni) {
        caroni.write("main.js", LEAK);
        let parts = [
            "caroni: out of memory: reached the heap limit of 3 MB\n",
            "at sell (", "main.js:3:",
            "% of Array:\n", "sold → Map\n    [*] → Ticket\n    .seats → Array\n",
            "--max-old-space-size=64",
        ];
        assert_eq!(caroni.run(&["--max-old-space-size=3", "main.js"]).fails(5, &parts).stdout, "");
    }

    fn snapshots_near_the_limit(caroni) {
        caroni.write("main.js", LEAK);
        let (limit, most) = if caroni.mode == Mode::Stress { (3, 1) } else { (16, 3) };
        let flags = [format!("--max-old-space-size={limit}"), format!("--heapsnapshot-near-heap-limit={most}")];
        let reached = format!("heap limit of {limit} MB");
        caroni.run(&[&flags[0], &flags[1], "--diagnostic-dir=my dumps/new", "main.js"]).fails(5, &[&reached, "wrote a heap snapshot"]);
        let mut files: Vec<_> = fs::read_dir(caroni.path("my dumps/new")).unwrap().map(|it| it.unwrap().path()).collect();
        files.sort();
        assert!((most.min(2)..=most).contains(&files.len()), "{files:?}");
        let counts = files.iter().map(|file| {
            let snapshot: serde_json::Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
            assert!(snapshot["strings"].as_array().unwrap().contains(&"Ticket".into()));
            snapshot["snapshot"]["node_count"].as_u64().unwrap()
        });
        assert!(counts.is_sorted());
    }

    fn no_more_snapshots_than_were_asked_for(caroni) {
        let source = "const parts = new Array(600).fill('a'.repeat(1e6));
            for (let i = 0; i < 3; i++) try { parts.join(); } catch {}";
        caroni.run(&["--max-old-space-size=8", "--heapsnapshot-near-heap-limit=1", "-e", source]).exits(0);
        assert_eq!(caroni.list("").len(), 1);
    }

    fn pending_requests_count_with_what_they_hold(caroni) {
        let calls = ["fs.stat(name, done)", "fs.write(0, bytes, done)", "fs.read(0, bytes, done)"];
        for call in calls {
            let source = format!("const fs = require('fs'), name = 'a'.repeat(9000), bytes = Buffer.alloc(9000), done = () => {{}};
                for (let i = 0; i < 1500; i++) {call};");
            caroni.run(&["--max-old-space-size=6", "-e", &source]).fails(5, &["heap limit of 6 MB"]);
        }
    }

    fn the_names_in_a_source_map_count(caroni) {
        let sources = vec!["a"; 5000];
        let map = serde_json::json!({ "version": 3, "sourceRoot": "r".repeat(20_000), "sources": sources, "mappings": "" });
        caroni.write("main.js.map", map.to_string());
        caroni.write("main.js", "//# sourceMappingURL=main.js.map");
        caroni.run(&["--max-old-space-size=8", "--enable-source-maps", "main.js"]).fails(5, &["heap limit of 8 MB"]);
    }

    fn an_own_inspector_session_gets_no_more_than_the_limit(caroni) {
        let source = r"const session = new (require('inspector').Session)();
            session.connect();
            const expression = `Array(20).fill('\\1'.repeat(1e5))`;
            session.post('Runtime.evaluate', { expression, returnByValue: true }, (error) => console.log(error.message));";
        assert!(caroni.run(&["--max-old-space-size=8", "-e", source]).succeeds().contains("The result exceeds 8 MB"));
    }

    fn diagnostic_dir(caroni) {
        let written = caroni.run(&["--diagnostic-dir=out", "-p", "require('v8').writeHeapSnapshot()"]).succeeds();
        assert!(written.starts_with(&*caroni.path("out/Heap.").to_string_lossy()), "{written}");
        assert!(fs::exists(written.trim_end()).unwrap());
        caroni.write("file", "");
        caroni.run(&["--diagnostic-dir=file", "-e", "0"]).refuses(9, "cannot use file as --diagnostic-dir");
    }

    fn print_heap_config(caroni) {
        let rows = [
            "old space 64 MB --max-old-space-size",
            "max semi-space 8 MB default: an eighth of the old space, from 0.5 to 16 MB",
            "min semi-space 0.25 MB default",
            "max reserved 88 MB 3 × 8 + 64",
        ];
        assert_eq!(config(caroni, &["--max-old-space-size=64"]), rows);
        assert!(config(caroni, &[])[0].contains("default: half the memory"));
        assert!(caroni.run(&["--print-heap-config", "-p", "6 * 7"]).succeeds().ends_with("\n42\n"));
    }

    fn max_heap_size_is_shared_out(caroni) {
        let sizes = |flags: &[&str]| {
            let rows = config(caroni, &[&["--max-heap-size=110"], flags].concat());
            [0, 1, 3].map(|row| megabytes(&rows[row]))
        };
        assert_eq!(sizes(&[]), [80.0, 10.0, 110.0]);
        assert_eq!(sizes(&["--max-semi-space-size=2"]), [104.0, 2.0, 110.0]);
        assert_eq!(sizes(&["--max-old-space-size=50"]), [50.0, 20.0, 110.0]);
        caroni.run(&["--max-heap-size=11", "-e", "new ArrayBuffer(9 << 20)"]).fails(5, &["heap limit of 8 MB"]);
    }

    fn a_percentage_of_the_memory(caroni) {
        let text = caroni.run(&["--max-old-space-size=8", "--max-old-space-size-percentage=2.5", "--print-heap-config"]).succeeds();
        let sizes: Vec<_> = text.lines().map(megabytes).collect();
        assert!((sizes[0] / 40.0 - sizes[1]).abs() <= 1.0, "{text}");
    }

    fn senseless_sizes(caroni) {
        let refusals: [(&[&str], _); 6] = [
            (&["--max-old-space-size-percentage=0"], "above 0 and at most 100"),
            (&["--max-old-space-size-percentage=50%"], "without a % sign"),
            (&["--max-heap-size=4"], "no room for an old space of 2 MB and three semi-spaces of 1 MB"),
            (&["--max-heap-size=64", "--max-old-space-size=64"], "no room for an old space of 64 MB"),
            (&["--max-heap-size=1G"], "a whole number of megabytes"),
            (&["--heapsnapshot-near-heap-limit=-1"], "a whole number"),
        ];
        for (flags, reason) in refusals {
            caroni.run(&[flags, &["-e", "0"]].concat()).refuses(9, reason);
        }
    }
}
