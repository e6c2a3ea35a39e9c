//! Pausing, the backtrack stack, and inputs longer than one slice of work.

mod common;

use caroni_regexp::{Input, Matcher, Step};
use common::{Unfinished, compile, drive, find, units};

const LONG: usize = 1 << 20;

#[test]
fn exponential_matches_keep_pausing() {
    let result = drive(&compile("(a*)*b", ""), Input::Latin1(&[b'a'; 64]), 0, 20);
    assert_eq!(result, Err(Unfinished));
}

#[test]
fn long_scans_pause_and_survive_a_move() {
    let text = format!("b{}cd", "a".repeat(LONG));
    for (pattern, expected) in [
        ("cd", LONG + 1..LONG + 3),
        ("ba+c", 0..LONG + 2),
        ("b.*?c", 0..LONG + 2),
        (".*b", 0..1),
        (r"b(a{524288})\1c", 0..LONG + 2),
        (r"c(?<=b\1(a{524288})c)", LONG + 1..LONG + 2),
    ] {
        let program = compile(pattern, "");
        let mut matcher = Matcher::new();
        matcher.start(&program, 0, false);
        let (narrow, wide) = (text.as_bytes(), units(&text));
        let mut pauses = 0;
        loop {
            let input = [Input::Latin1(narrow), Input::Utf16(&wide)][pauses % 2];
            match matcher.run(&program, input) {
                Step::Matched => break,
                Step::Failed => panic!("{pattern} failed"),
                Step::Paused => pauses += 1,
                Step::NeedsStack => matcher.grow_stack().unwrap(),
            }
        }
        assert!(pauses >= 4, "{pattern} paused {pauses} times");
        assert_eq!(matcher.capture(0), Some(expected), "{pattern}");
    }
}

#[test]
fn matches_are_found_across_the_seams_of_a_scan() {
    for offset in (1 << 14) - 4..(1 << 14) + 2 {
        for (pattern, needle) in [("xyz", "xyz"), (r"\w{1,3}yz", "abcyz"), ("[😀😁]+", "😀😁")]
        {
            let text = units(&(" ".repeat(offset) + needle));
            assert_eq!(
                find(&compile(pattern, "u"), &text, 0),
                Some(vec![Some(offset..text.len())])
            );
            assert_eq!(find(&compile(".*", "u"), &text, 0), Some(vec![Some(0..text.len())]));
        }
    }
}

#[test]
fn the_stack_grows_only_by_what_is_granted() {
    let program = compile("(?:a|.)*$", "");
    let input = Input::Latin1(&[b'a'; 10_000]);
    let mut matcher = Matcher::new();
    matcher.start(&program, 0, false);
    let mut charged = matcher.heap_size();
    while matcher.run(&program, input) == Step::NeedsStack {
        assert_eq!(matcher.run(&program, input), Step::NeedsStack);
        assert_eq!(matcher.heap_size(), charged);
        charged += matcher.stack_request();
        matcher.grow_stack().unwrap();
    }
    assert!(charged > 10_000);

    matcher.start(&program, 0, false);
    assert_eq!(matcher.run(&program, input), Step::Matched);
    assert_eq!(matcher.heap_size(), charged);
}

#[test]
fn loops_without_real_choices_need_no_stack() {
    let text = "ab".repeat(LONG) + "c";
    for pattern in ["^(a|b)*c", "[ab]+c", "(?:ab)+?c"] {
        let program = compile(pattern, "");
        let mut matcher = Matcher::new();
        matcher.start(&program, 0, false);
        let mut steps =
            std::iter::repeat_with(|| matcher.run(&program, Input::Latin1(text.as_bytes())));
        assert_eq!(steps.find(|&step| step != Step::Paused), Some(Step::Matched), "{pattern}");
    }
}

#[test]
fn a_leading_run_is_not_retried_from_each_character() {
    assert_eq!(find(&compile(r"\s+$", ""), &units(&(" ".repeat(100_000) + "x")), 0), None);
}
