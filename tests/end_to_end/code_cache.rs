//! The code cache makes a run faster, and never different.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use crate::harness::{Caroni, tests};

const FLAGS: [&str; 3] = ["--code-cache-dir=the cache", "--trace-code-cache", "main.js"];
const PROGRAM: &str = "
    class Counter { #n = 40n; next() { return ++this.#n; } }
    function count(times) { const c = new Counter(); return Array.from({ length: times }, () => c.next()); }
    function unused() { return 'never cached'; }
    process.exitCode = count(2).join() === '41,42' && unused.toString().includes('never') ? 0 : 7;";

/// Runs `main.js`, and gives the state of each file that it loads.
fn states(caroni: &Caroni, more_flags: &[&str]) -> String {
    let output = caroni.run(&[more_flags, &FLAGS].concat()).succeeds();
    let words =
        output.lines().filter_map(|line| line.strip_prefix("[code cache: ")?.split(' ').next());
    words.collect::<Vec<_>>().join(" ")
}

fn entries(caroni: &Caroni) -> Vec<PathBuf> {
    caroni.path("the cache").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

tests! {
    fn a_file_is_cold_then_warm_then_hot(caroni) {
        caroni.write("main.js", "require('./lib.js');");
        caroni.write("lib.js", PROGRAM);
        assert_eq!([(); 4].map(|()| states(caroni, &[])), ["cold cold", "warm warm", "hot hot", "hot hot"]);
        caroni.write("lib.js", PROGRAM.replace("40n", "0x28n"));
        assert_eq!([(); 3].map(|()| states(caroni, &[])), ["hot cold", "hot warm", "hot hot"]);
        assert_eq!(entries(caroni).len(), 2);
        assert_eq!(states(caroni, &["--no-lazy"]), "cold cold");
        assert_eq!(states(caroni, &[]), "hot hot");
    }

    fn an_entry_has_the_functions_that_ran(caroni) {
        caroni.write("main.js", "function a() { return 'text of a'; } function b() { return 'text of b'; } a(); process.exit();");
        assert_eq!([(); 2].map(|()| states(caroni, &[])), ["cold", "warm"]);
        let entry = fs::read(&entries(caroni)[0]).unwrap();
        let entry = String::from_utf8_lossy(&entry);
        assert!(entry.contains("text of a") && !entry.contains("text of b"));
    }

    fn a_damaged_entry_is_replaced(caroni) {
        caroni.write("main.js", PROGRAM);
        assert_eq!([(); 2].map(|()| states(caroni, &[])), ["cold", "warm"]);
        let file = &entries(caroni)[0];
        let intact = fs::read(file).unwrap();
        for at in (0..intact.len()).step_by(intact.len() / 3) {
            let mut flipped = intact.clone();
            flipped[at] ^= 0x10;
            for damaged in [&flipped[..], &intact[..at]] {
                fs::write(file, damaged).unwrap();
                assert_ne!(states(caroni, &[]), "hot");
            }
        }
        states(caroni, &[]);
        assert_eq!(fs::read(file).unwrap(), intact);
    }

    fn a_cache_that_cannot_be_written_stays_cold(caroni) {
        caroni.write("main.js", PROGRAM);
        caroni.write("the cache", "a file");
        assert_eq!([(); 2].map(|()| states(caroni, &[])), ["cold", "cold"]);
        assert_eq!(caroni.read("the cache"), "a file");
    }

    fn processes_share_a_cache(caroni) {
        caroni.write("main.js", PROGRAM);
        for _ in 0..2 {
            let children = [(); 3].map(|()| caroni.command(&FLAGS).stdout(Stdio::null()).spawn().unwrap());
            assert_eq!(children.map(|mut child| child.wait().unwrap().code()), [Some(0); 3]);
        }
        assert_eq!([(); 2].map(|()| states(caroni, &[]))[1], "hot");
        assert_eq!(entries(caroni).len(), 1);
    }
}
