//! Damaged programs never panic, and still compile the same lazily and eagerly.

use std::time::{Duration, Instant};

use crate::support::*;

const FRAGMENTS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    "=",
    "=>",
    "...",
    "?.",
    "`",
    "${",
    "/",
    "\\",
    "'",
    "\n",
    "*",
    "#a",
    "a",
    "0",
    " async ",
    " await ",
    " yield ",
    " let ",
    " var ",
    " using ",
    " of ",
    " in ",
    " new ",
    " class ",
    " static ",
    " function ",
    " return ",
    " break ",
    " continue ",
    " super",
    " this",
    " arguments",
    " eval(a)",
    "'use strict';",
];

fn mutate(random: &mut fastrand::Rng, text: &mut String) {
    let start = random.usize(..=text.len());
    let end = (start + random.usize(..12)).min(text.len());
    match random.u8(..4) {
        0 => text.replace_range(start..end, ""),
        1 => text.insert_str(start, FRAGMENTS[random.usize(..FRAGMENTS.len())]),
        2 => text.replace_range(start..end, FRAGMENTS[random.usize(..FRAGMENTS.len())]),
        _ => {
            let statements: Vec<_> = SAMPLE.split_inclusive(['{', ';']).collect();
            let boundary =
                text[start..].find(['{', ';']).map_or(text.len(), |found| start + found + 1);
            text.insert_str(boundary, statements[random.usize(..statements.len())]);
        }
    }
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(0, |value| value.parse().unwrap())
}

/// `CARONI_FUZZ_SECONDS` keeps the test going for that long, and `CARONI_FUZZ_SEED` varies it.
#[test]
fn mutated_programs_compile_or_fail_cleanly() {
    let deadline = Instant::now() + Duration::from_secs(setting("CARONI_FUZZ_SECONDS"));
    let mut random = fastrand::Rng::with_seed(setting("CARONI_FUZZ_SEED"));
    let lines: Vec<_> = SAMPLE.lines().collect();
    let (mut rounds, mut valid) = (0, 0);
    while rounds < 20_000 || Instant::now() < deadline {
        let mut text = lines[random.usize(..lines.len())].to_owned();
        for _ in 0..random.u8(1..=3) {
            mutate(&mut random, &mut text);
        }
        valid += u64::from(assert_lazy_equals_eager(&text));
        rounds += 1;
    }
    assert!(valid > rounds / 20, "too few mutants reach the generator");
}
