//! Tests that run the `caroni` binary, most of them in every [`Mode`].

mod bad_input;
mod browser;
mod code_cache;
mod devtools;
mod flags;
mod flame;
mod formats;
mod gc_output;
mod gc_report;
mod harness;
mod heap;
mod heap_limit;
mod host;
mod inspector;
mod leaks;
mod library;
mod manual;
mod memory_use;
mod modules;
mod net;
mod object_model;
mod optimizer;
mod outside;
mod profiles;
mod sampling;
mod signals;
mod snapshot;
mod snapshot_options;
mod snapshot_reader;
mod source_maps;
mod syntax_tree;
mod tune;

use std::path::Path;
use std::process::ExitCode;

use harness::{Caroni, Mode};
use libtest_mimic::{Arguments, Trial};

/// The tests on which the mode has no bearing, and which run once.
const MODELESS: &[&[harness::Test]] = &[
    devtools::TESTS,
    flame::TESTS,
    formats::TESTS,
    gc_report::TESTS,
    heap::TESTS,
    inspector::TESTS,
    leaks::TESTS,
    manual::TESTS,
    memory_use::TESTS,
    modules::TESTS,
    net::TESTS,
    optimizer::TESTS,
    syntax_tree::TESTS,
    tune::TESTS,
];

/// The further ways in which the scripts run.
const OPTIMIZED: [(&str, &[&str]); 2] = [
    ("optimized", &["--always-opt"]),
    ("optimized_stress", &["--always-opt", "--deopt-stress", "--gc-stress", "--verify-heap"]),
];

fn main() -> ExitCode {
    let mut trials = library::trials();
    trials.extend(leaks::trials());
    let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/scripts");
    for entry in scripts.read_dir().expect("the scripts are there") {
        let path = entry.expect("the folder is readable").path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".js")) {
            let script = path.display().to_string();
            for (mode, flags) in OPTIMIZED {
                let script = script.clone();
                trials.push(Trial::test(format!("scripts::{name}::{mode}"), move || {
                    let arguments = [flags, &["--expose-gc", &script]].concat();
                    Caroni::new(Mode::Jit).run(&arguments).succeeds();
                    Ok(())
                }));
            }
            trials.extend(in_every_mode(&format!("scripts::{name}"), move |caroni| {
                caroni.run(&["--expose-gc", &script]).succeeds();
            }));
        }
    }
    let groups = [
        bad_input::TESTS,
        code_cache::TESTS,
        flags::TESTS,
        gc_output::TESTS,
        heap_limit::TESTS,
        host::TESTS,
        object_model::TESTS,
        profiles::TESTS,
        signals::TESTS,
        snapshot::TESTS,
        snapshot_options::TESTS,
        source_maps::TESTS,
    ];
    for &(name, test) in groups.into_iter().flatten() {
        trials.extend(in_every_mode(name.trim_start_matches("end_to_end::"), test));
    }
    for &(name, test) in MODELESS.iter().copied().flatten() {
        trials.push(Trial::test(name.trim_start_matches("end_to_end::"), move || {
            test(&Caroni::new(Mode::Interpreter));
            Ok(())
        }));
    }
    trials.sort_by(|left, right| left.name().cmp(right.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn in_every_mode(name: &str, test: impl Fn(&Caroni) + Clone + Send + 'static) -> [Trial; 3] {
    Mode::ALL.map(|mode| {
        let test = test.clone();
        Trial::test(format!("{name}::{}", mode.name()), move || {
            test(&Caroni::new(mode));
            Ok(())
        })
    })
}
