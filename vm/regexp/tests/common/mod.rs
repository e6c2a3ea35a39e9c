//! Drives matches for the tests.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::ops::Range;

use caroni_regexp::{Error, Flags, Input, Matcher, Program, Step};

pub type Captures = Vec<Option<Range<usize>>>;

pub fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

pub fn try_compile(pattern: &str, flags: &str) -> Result<Program, Error> {
    Program::compile(&units(pattern), Flags::parse(&units(flags))?)
}

pub fn compile(pattern: &str, flags: &str) -> Program {
    try_compile(pattern, flags).unwrap_or_else(|error| panic!("{error}"))
}

pub fn latin1(text: &[u16]) -> Option<Vec<u8>> {
    text.iter().map(|&unit| unit.try_into().ok()).collect()
}

/// The match was still going when its patience ran out.
#[derive(Debug, PartialEq)]
pub struct Unfinished;

/// Runs a match for at most `patience` steps, granting every request.
pub fn drive(
    program: &Program,
    input: Input,
    index: usize,
    patience: usize,
) -> Result<Option<Captures>, Unfinished> {
    let mut matcher = Matcher::new();
    matcher.start(program, index, program.flags().sticky());
    for _ in 0..patience {
        match matcher.run(program, input) {
            Step::Matched => {
                return Ok(Some(
                    (0..program.capture_count()).map(|i| matcher.capture(i)).collect(),
                ));
            }
            Step::Failed => return Ok(None),
            Step::Paused => {}
            Step::NeedsStack => matcher.grow_stack().unwrap(),
        }
    }
    Err(Unfinished)
}

/// Matches `text` in every width that can hold it, and checks that the results agree.
pub fn find(program: &Program, text: &[u16], index: usize) -> Option<Captures> {
    let run = |input| drive(program, input, index, 1000).expect("the match takes too long");
    let captures = run(Input::Utf16(text));
    if let Some(bytes) = latin1(text) {
        assert_eq!(run(Input::Latin1(&bytes)), captures, "the widths disagree");
    }
    captures
}
