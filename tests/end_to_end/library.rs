//! The scripts in `tests/library`. Each prints what its `.out` file has, which is Node's output.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::Trial;

use crate::harness::{Caroni, Mode};

/// These are quick enough for a collection at every allocation, and between them call every binding.
const STRESSED: &[&str] = &["bindings"];

pub fn trials() -> Vec<Trial> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/library");
    let paths = folder.read_dir().expect("the scripts are there").map(|it| it.unwrap().path());
    let scripts = paths.filter(|path| path.extension().is_some_and(|it| it == "js"));
    scripts.flat_map(|script| Mode::ALL.map(|mode| trial(script.clone(), mode))).flatten().collect()
}

fn trial(script: PathBuf, mode: Mode) -> Option<Trial> {
    let name = script.file_stem()?.to_str()?.to_owned();
    (mode != Mode::Stress || STRESSED.contains(&&*name)).then(|| {
        Trial::test(format!("library::{name}::{}", mode.name()), move || {
            let output =
                Caroni::new(mode).run(&["--expose-gc", script.to_str().unwrap()]).succeeds();
            let expected = fs::read_to_string(script.with_extension("out"))?;
            for (number, (line, expected)) in (1..).zip(output.lines().zip(expected.lines())) {
                assert_eq!(line, expected, "line {number} of {name}.out");
            }
            assert_eq!(output, expected);
            Ok(())
        })
    })
}
