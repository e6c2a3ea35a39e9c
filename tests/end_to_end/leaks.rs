//! `caroni heap leaks` on the programs in `tests/leaks`, and `caroni leaks`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use libtest_mimic::Trial;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::harness::{Caroni, Mode, Outcome, tests};
use crate::outside;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/leaks");

/// One for each program and engine.
pub fn trials() -> Vec<Trial> {
    let paths = Path::new(CASES).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let cases = paths.filter(|path| path.is_file());
    let trials = cases.flat_map(|case| {
        [("caroni", false), ("node", true)].map(|(engine, is_node)| {
            let (name, case) = (case.file_stem().unwrap().display(), case.clone());
            Trial::test(format!("leaks::{name}::{engine}"), move || {
                check(&Caroni::new(Mode::Interpreter), &case, is_node);
                Ok(())
            })
        })
    });
    trials.collect()
}

/// A case that leaks has the comments `// kind: …`, `// path: …` and `// allocated`. Node's path must
/// have the text after `// in node: `, or else the first name of ours.
fn check(caroni: &Caroni, case: &Path, is_node: bool) {
    let driver = format!("{CASES}/support/three_snapshots.js");
    let arguments = [&*driver, case.to_str().unwrap()];
    if is_node {
        let Some(node) = outside::program("node") else { return };
        let output = Command::new(node).args(arguments).current_dir(caroni.path("")).output();
        Outcome::from(output.unwrap()).succeeds();
    } else {
        caroni.run(&[&["--track-heap-objects"][..], &arguments].concat()).succeeds();
    }
    let source = std::fs::read_to_string(case).unwrap();
    let comment = |label| source.lines().find_map(|line| line.strip_prefix(label));
    let outcome = caroni.tool(&["heap", "leaks", "--json", "1", "2", "3"]);
    let Some(path) = comment("// path: ") else { return drop(outcome.exits(0)) };
    let leak = only_leak(outcome);
    if is_node {
        let part = comment("// in node: ").or(path.split(' ').next()).unwrap();
        return assert!(leak["path"].as_str().unwrap().contains(part), "{leak:#}");
    }
    assert!(leak["path"].as_str().unwrap().ends_with(path), "{leak:#}");
    assert_eq!(leak["kind"], comment("// kind: ").unwrap());
    let line = leak["allocated_at"]["source"].as_str().unwrap();
    assert!(line.ends_with("// allocated"), "{leak:#}");
}

#[track_caller]
fn only_leak(outcome: Outcome) -> Value {
    let mut report: Value = serde_json::from_str(&outcome.exits(1).stdout).unwrap();
    assert_eq!(report["leaks"].as_array().unwrap().len(), 1, "{report:#}");
    report["leaks"][0].take()
}

fn watch(caroni: &Caroni, source: &str) -> Outcome {
    caroni.write("app.js", source);
    caroni.tool(&["leaks", "--json", "app.js"])
}

/// It runs until it has used as much processor time, however slow the machine is.
fn busy_loop(prelude: &str, body: &str) -> String {
    format!(
        "function main() {{
          {prelude}
          for (let i = 0; process.cpuUsage().user < 2.5e6; i++) {{
            for (let j = 0; j < 5000; j++);
            {body}
          }}
        }}
        main();"
    )
}

fn timer(body: &str) -> String {
    format!(
        "const cache = new Map();
        let i = 0;
        const timer = setInterval(function refresh() {{
          {body}
          if (++i === 200) clearInterval(timer);
        }}, 5);"
    )
}

tests! {
    fn a_timer_that_leaks_a_little_is_named(caroni) {
        let leak = only_leak(watch(caroni, &timer("cache.set(i, { at: new Date() });")));
        assert_eq!(leak["path"], "cache → Map entry → {at}");
        let site = ["file", "line", "function"].map(|field| &leak["allocated_at"][field]);
        assert_eq!(json!(site), json!([caroni.path("app.js"), 4, "refresh"]));
    }

    fn a_timer_with_a_bounded_cache_is_cleared(caroni) {
        watch(caroni, &timer("cache.set(i, new Array(999).fill(i)); cache.delete(i - 30);")).exits(0);
    }

    fn a_busy_loop_that_leaks_into_a_local_variable_is_named(caroni) {
        let leak = only_leak(watch(caroni, &busy_loop("const seen = [];", "seen.push({ list: [i] });")));
        assert_eq!(leak["path"], "seen (in main) → Array element → {list}");
        assert_eq!(leak["allocated_at"]["line"], 5);
    }

    fn a_busy_loop_that_works_in_batches_is_cleared(caroni) {
        watch(caroni, &busy_loop("let batch = [];", "if (batch.push({ list: [i] }) > 100) batch = [];")).exits(0);
    }

    fn a_program_that_fails_or_does_nothing_is_not_cleared(caroni) {
        watch(caroni, "throw new Error('early')").fails(2, &["early", "the program failed"]);
        caroni.write("idle.js", "setTimeout(() => {}, 1e6)");
        caroni.tool(&["leaks", "--duration=3", "idle.js"]).refuses(2, "did too little");
    }

    fn ctrl_c_shows_the_findings_and_the_snapshots_can_be_kept(caroni) {
        let source = timer("cache.set(i, new Array(999).fill(i));");
        caroni.write("app.js", source.replace("clearInterval(timer)", "console.error()"));
        let mut command = Command::new(env!("CARGO_BIN_EXE_caroni"));
        command.args(["leaks", "--keep=kept", "--html=page", "app.js"]).current_dir(caroni.path(""));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGINT).unwrap();
        let text = Outcome::from(child.wait_with_output().unwrap()).exits(1).stdout;
        assert!(text.contains("at app.js:4, in refresh\n") && text.contains(" 4 | cache.set(i, new"), "{text}");
        assert!(caroni.read("page").contains("cache → Map entry → Array"));
        caroni.tool(&["heap", "diff", "kept/1.heapsnapshot", "kept/3.heapsnapshot"]).succeeds();
    }

    fn the_readme_shows_what_its_example_prints(caroni) {
        caroni.write("examples/leak.js", include_str!("../../examples/leak.js"));
        let printed = caroni.tool(&["leaks", "examples/leak.js"]).exits(1).stdout;
        for line in printed.lines().filter(|line| !line.contains(" snapshot")) {
            assert!(include_str!("../../README.md").contains(line), "{printed}");
        }
    }
}
