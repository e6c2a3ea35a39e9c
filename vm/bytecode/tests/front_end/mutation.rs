//! Damaged programs never panic, and still compile the same lazily and eagerly.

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

/// `CARONI_MUTATIONS` sets how many programs to try.
#[test]
fn mutated_programs_compile_or_fail_cleanly() {
    let rounds = std::env::var("CARONI_MUTATIONS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let lines: Vec<_> = SAMPLE.lines().collect();
    let mut random = fastrand::Rng::with_seed(262);
    let valid = (0..rounds).filter(|_| {
        let mut text = lines[random.usize(..lines.len())].to_owned();
        for _ in 0..random.u8(1..=3) {
            mutate(&mut random, &mut text);
        }
        assert_lazy_equals_eager(&text)
    });
    assert!(valid.count() > rounds / 20, "too few mutants reach the generator");
}
