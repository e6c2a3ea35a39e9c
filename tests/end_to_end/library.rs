//! The scripts in `tests/library`, and the jobs for npm packages in `tests/packages`. Each prints what
//! its `.out` file has, which is Node's output.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};

use crate::harness::{Caroni, Mode};

/// These are quick enough for a collection at every allocation, and between them call every binding.
const STRESSED: &[&str] = &["bindings"];

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, script) in scripts("library") {
        for mode in
            Mode::ALL.into_iter().filter(|&it| it != Mode::Stress || STRESSED.contains(&&*name))
        {
            let (name, script) = (format!("library::{name}::{}", mode.name()), script.clone());
            trials.push(Trial::test(name, move || compare(&script, mode)));
        }
    }
    for (name, script) in scripts("packages") {
        trials.push(Trial::test(format!("packages::{name}"), move || {
            if script.with_file_name("node_modules").exists() {
                return compare(&script, Mode::Default);
            }
            crate::outside::leave_out("`npm install` has not been run in tests/packages");
            Ok(())
        }));
    }
    trials
}

fn scripts(folder: &str) -> impl Iterator<Item = (String, PathBuf)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(folder);
    let paths = folder.read_dir().expect("the scripts are there").map(|it| it.unwrap().path());
    let scripts = paths.filter(|path| path.extension().is_some_and(|it| it == "js" || it == "mjs"));
    scripts.map(|path| (path.file_stem().unwrap().display().to_string(), path))
}

fn compare(script: &Path, mode: Mode) -> Result<(), Failed> {
    let output = Caroni::new(mode).run(&["--expose-gc", script.to_str().unwrap()]).succeeds();
    let expected = fs::read_to_string(script.with_extension("out"))?;
    for (number, (line, expected)) in (1..).zip(output.lines().zip(expected.lines())) {
        assert_eq!(line, expected, "line {number} of the .out file");
    }
    assert_eq!(output, expected);
    Ok(())
}
