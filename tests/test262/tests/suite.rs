//! Runs test262, if the variable `CARONI_TEST262` names its folder.

use std::io::Write;
use std::path::Path;
use std::process::Command;

#[test]
fn test262_gives_the_expected_results() {
    let Some(suite) = std::env::var_os("CARONI_TEST262") else {
        // Unlike `eprintln!`, this is not captured.
        let notice = b"test262 was left out: set CARONI_TEST262 to its folder to run it.\n";
        return std::io::stderr().write_all(notice).unwrap();
    };
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut runner = Command::new(env!("CARGO_BIN_EXE_caroni-test262"));
    assert!(runner.env("CARONI_TEST262", workspace.join(suite)).status().unwrap().success());
}
