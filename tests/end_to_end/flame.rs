//! `caroni flame`

use std::process::Command;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::harness::{Caroni, Outcome, tests};
use crate::outside;
use crate::sampling::{sampled, until_sampled};

const MARKUP: &str = "</text><script>throw 1</script>&\"";

/// Keeps 2 MB, after 8 MB that it does not keep. Its first argument is how long it spins.
const PROGRAM: &str = "function waste() { for (let i = 0; i < 100; i++) new Array(10000).fill(i); }
    function keep() { return Array.from({ length: 25 }, () => new Array(10000).fill(0)); }
    function spin() { for (const end = Date.now() + (+process.argv[2] || 0); Date.now() < end; ) for (let i = 0; i < 1e4; i++); }
    class Cache { entries = keep(); }
    waste(); spin(); globalThis.cache = new Cache();";

fn frame(name: &str, line: i32) -> Value {
    let url = if line < 0 { "" } else { "file:///srv/app.js" };
    json!({ "functionName": name, "url": url, "lineNumber": line, "columnNumber": 0, "scriptId": "1" })
}

/// `main` takes 1 ms, and calls `name`, which takes `ms`, and 2 ms more in a call of itself.
fn cpu_profile(name: &str, ms: u32) -> String {
    let profile = json!({
        "nodes": [
            { "id": 1, "callFrame": frame("(root)", -1), "children": [2, 5] },
            { "id": 2, "callFrame": frame("main", 0), "children": [3] },
            { "id": 3, "callFrame": frame(name, ms as i32), "children": [4] },
            { "id": 4, "callFrame": frame(name, ms as i32) },
            { "id": 5, "callFrame": frame("(idle)", -1) },
        ],
        "startTime": 1000,
        "endTime": 1000 + 12_000 + ms * 1000,
        "samples": [5, 2, 4, 3],
        "timeDeltas": [0, 9000, 1000, 2000],
    });
    profile.to_string()
}

fn folded(caroni: &Caroni, arguments: &[&str]) -> String {
    caroni.tool(&[&["flame", "--folded=stacks"], arguments].concat()).succeeds();
    caroni.read("stacks")
}

/// Of the stacks that have `frames`.
fn amount(folded: &str, frames: &str) -> u64 {
    let lines = folded.lines().filter(|line| line.contains(frames));
    lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}

/// `draw` folds a CPU profile of [`PROGRAM`], which spins for the time given, into `stacks`.
fn until_spin_is_drawn(caroni: &Caroni, draw: impl Fn(&str) -> Outcome) -> Outcome {
    until_sampled(|ms| {
        let outcome = sampled(draw(&ms.to_string()))?;
        let stacks = caroni.read("stacks");
        if amount(&stacks, ";spin (app.js:3)") > 0 { Ok(outcome) } else { Err(stacks) }
    })
}

tests! {
    fn folds_a_cpu_profile_and_lists_its_functions(caroni) {
        caroni.write("my.cpuprofile", format!("\u{feff}{}\r\n", cpu_profile("a;b\n", 7)));
        let table = caroni.tool(&["flame", "my.cpuprofile", "--folded", "stacks"]).succeeds();
        let (main, inner) = ("main (app.js:1)", "a；b\\n (app.js:8)");
        assert_eq!(caroni.read("stacks"), format!("{main} 1000\n{main};{inner} 7000\n{main};{inner};{inner} 2000\n"));
        assert!(table.contains("9.00 ms  90.0%  9.00 ms   90.0%  a;b\\n     app.js:8\n"), "{table}");
    }

    fn compares_two_profiles_whose_lines_have_shifted(caroni) {
        caroni.write("old.cpuprofile", cpu_profile("work", 7));
        caroni.write("new.cpuprofile", cpu_profile("work", 3));
        let arguments = ["flame", "--folded=stacks", "--base=old.cpuprofile", "new.cpuprofile"];
        assert!(caroni.tool(&arguments).succeeds().contains("5.00 ms  -4.00 ms  5.00 ms  -4.00 ms  work"));
        assert!(caroni.read("stacks").contains("\nmain (app.js);work (app.js) 7000 3000\n"));
    }

    fn reads_deep_heap_profiles_and_refuses_endless_ones(caroni) {
        let nested = |depth| {
            let open = format!(r#"{{"callFrame":{},"selfSize":8,"children":["#, frame("level 1", -1));
            format!(r#"{{"head":{}{},"samples":[{{"size":8}}]}}"#, open.repeat(depth), "]}".repeat(depth))
        };
        caroni.write("deep.heapprofile", nested(1000));
        assert_eq!(amount(&folded(caroni, &["deep.heapprofile"]), "level\u{a0}1"), 999 * 8);
        caroni.write("endless.heapprofile", nested(100_000));
        caroni.tool(&["flame", "endless.heapprofile"]).refuses(2, "too deep");
    }

    fn names_what_is_wrong_with_an_input(caroni) {
        let profile = cpu_profile("work", 1);
        let faults = [
            (profile[..99].to_owned(), "truncated"),
            (profile.replace("[4]", "[2]"), "not a tree"),
            (profile.replace("[5,2,", "[9,2,"), "node 9"),
            (profile.replace("[5,2,", "["), "differ in number"),
            (r#"{"name":"app"}"#.into(), "not a profile"),
            (r#"{"nodes":[]}"#.into(), "nothing to draw"),
        ];
        for (text, reason) in faults {
            caroni.write("bad.json", text);
            caroni.tool(&["flame", "bad.json"]).refuses(2, reason);
        }
        caroni.write("a.cpuprofile", profile);
        caroni.tool(&["flame", "--view=live", "a.cpuprofile"]).refuses(2, "only the view `cpu`");
        caroni.tool(&["flame", "a.cpuprofile", "a.cpuprofile"]).refuses(2, "--base");
        caroni.tool(&["flame", "a.cpuprofile", "-o", "a.cpuprofile"]).refuses(2, "it is the input");
        caroni.tool(&["flame", "none.js"]).refuses(2, "cannot read none.js");
        assert!(!caroni.path("flame.svg").exists());
    }

    fn runs_a_script_for_each_view(caroni) {
        caroni.write("app.js", PROGRAM);
        let view = |name| folded(caroni, &["--view", name, "app.js"]);
        until_spin_is_drawn(caroni, |ms| caroni.tool(&["flame", "--folded=stacks", "--view=cpu", "app.js", ms])).succeeds();
        let (allocated, live, retained) = (view("allocated"), view("live"), view("retained"));
        assert!((7_000_000..9_000_000).contains(&amount(&allocated, ";waste (")), "{allocated}");
        assert_eq!(amount(&live, ";waste ("), 0, "{live}");
        assert!((1_400_000..2_400_000).contains(&amount(&live, ";keep (")), "{live}");
        assert!((2_000_000..2_100_000).contains(&amount(&retained, "cache: Cache;entries: Array")), "{retained}");

        caroni.write("app.js", format!("{PROGRAM} throw new Error('late')"));
        let outcome = until_spin_is_drawn(caroni, |ms| caroni.tool(&["flame", "--folded=stacks", "app.js", ms]));
        assert!(outcome.fails(0, &["late", "the program failed"]).stdout.contains("spin"));
    }

    fn reads_the_files_of_node(caroni) {
        let Some(node) = outside::program("node") else { return };
        caroni.write("app.js", format!("{PROGRAM} if (process.argv[2] === 'snapshot') require('v8').writeHeapSnapshot('a.heapsnapshot')"));
        let run = |arguments: &[&str]| Outcome::from(Command::new(&node).args(arguments).current_dir(caroni.path("")).output().unwrap()).succeeds();
        run(&["--track-heap-objects", "app.js", "snapshot"]);
        until_spin_is_drawn(caroni, |ms| {
            run(&["--cpu-prof", "--cpu-prof-name=a.cpuprofile", "--heap-prof", "--heap-prof-interval=4096", "--heap-prof-name=a.heapprofile", "app.js", ms]);
            caroni.tool(&["flame", "--folded=stacks", "a.cpuprofile"])
        }).succeeds();
        let kept = [
            amount(&folded(caroni, &["a.heapprofile"]), ";keep (app.js:2)"),
            amount(&folded(caroni, &["--view=live", "a.heapsnapshot"]), ";keep (app.js:2)"),
            amount(&folded(caroni, &["a.heapsnapshot"]), "cache: Cache;entries: Array"),
        ];
        assert!(kept.iter().all(|bytes| (1_900_000..2_200_000).contains(bytes)), "{kept:?}");
    }

    fn pprof_reads_the_profile(caroni) {
        let Some(go) = outside::program("go") else { return };
        caroni.write("a.cpuprofile", cpu_profile("work", 7));
        caroni.tool(&["flame", "--pprof=a.pb.gz", "a.cpuprofile"]).succeeds();
        let output = Command::new(go).args(["tool", "pprof", "-top", "-lines"]).arg(caroni.path("a.pb.gz")).output();
        let listing = Outcome::from(output.unwrap()).exits(0).stdout;
        let words = Vec::from_iter(listing.split_whitespace()).join(" ");
        let rows = "9ms 90.00% 90.00% 9ms 90.00% work /srv/app.js:8 1ms 10.00% 100% 10ms 100% main /srv/app.js:1";
        assert!(words.contains("Type: cpu") && words.ends_with(rows), "{listing}");
    }

    fn svg_zooms_and_keeps_markup_as_text(caroni) {
        let Some(mut browser) = Browser::start() else { return };
        caroni.write("<a>.cpuprofile", cpu_profile(MARKUP, 7));
        caroni.tool(&["flame", "<a>.cpuprofile"]).succeeds();
        browser.open(&caroni.path("flame.svg"));
        let seen = browser.evaluate(
            "const box = [...document.querySelectorAll('#frames g')].find(it => it.textContent.includes('2,000'));
             const width = () => Math.round(parseFloat(box.querySelector('rect').getAttribute('width')));
             const before = width();
             for (const type of ['mouseover', 'click']) box.firstChild.dispatchEvent(new MouseEvent(type, { bubbles: true }));
             const texts = ['#details', '#subtitle'].map(it => document.querySelector(it).textContent);
             [before, width(), document.querySelectorAll('script').length, ...texts]",
        );
        let details = format!("Function: {MARKUP} (app.js:8) (2,000 µs, 20.00%)");
        assert_eq!(seen, json!([20, 100, 1, details, "<a>.cpuprofile"]));
        assert_eq!(browser.problems(), [""; 0]);
    }
}
