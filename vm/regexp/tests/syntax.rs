//! Flags, early errors and the limits of compilation.

mod common;

use caroni_regexp::limits::{MAX_CAPTURES, MAX_PATTERN_LENGTH};
use caroni_regexp::{Error, Flags, Program, Reason, validate};
use common::{compile, find, try_compile, units};

fn refusal(pattern: &str, flags: &str) -> Option<Reason> {
    match try_compile(pattern, flags) {
        Err(Error::InvalidPattern { reason, .. }) => Some(reason),
        Err(Error::InvalidFlags) => panic!("invalid flags {flags}"),
        Ok(_) => None,
    }
}

#[test]
fn flags_round_trip_in_canonical_order() {
    let flags = Flags::parse(&units("ysmgdiu")).unwrap();
    assert_eq!(flags.to_string(), "dgimsuy");
    assert_eq!(Flags::from_bits(flags.bits()), Some(flags));
    for invalid in ["gg", "uv", "x", "G"] {
        assert_eq!(Flags::parse(&units(invalid)), Err(Error::InvalidFlags));
    }
}

#[test]
fn messages_are_worded_like_v8s() {
    let message =
        |pattern, flags| validate(&units(pattern), &units(flags)).unwrap_err().to_string();
    assert_eq!(message("(", "ig"), "Invalid regular expression: /(/gi: Unterminated group");
    assert_eq!(message("a", "q"), "Invalid regular expression flags");
}

#[test]
fn early_errors() {
    for (pattern, flags, reason) in [
        (")", "", Reason::UnmatchedParenthesis),
        ("[a", "", Reason::UnterminatedClass),
        ("a\\", "", Reason::EscapeAtEnd),
        ("a{1000000}{1000000}", "", Reason::NothingToRepeat),
        ("^*", "", Reason::NothingToRepeat),
        ("a{2,1}", "", Reason::QuantifierOutOfOrder),
        ("(?<=a)+", "", Reason::InvalidQuantifier),
        ("[b-a]", "", Reason::RangeOutOfOrder),
        ("(?x)", "", Reason::InvalidGroup),
        ("(?i-i:)", "", Reason::RepeatedFlag),
        ("(?-:)", "", Reason::InvalidFlagGroup),
        ("(?i-m-s:)", "", Reason::MultipleFlagDashes),
        ("(?<1>)", "", Reason::InvalidGroupName),
        (r"(?<a>)\k", "", Reason::InvalidNamedReference),
        (r"(?<a>)\k<b>", "", Reason::UnknownGroupName),
        ("(?<a>x|(?<a>y))", "", Reason::DuplicateGroupName),
        ("(?:(?<a>x)|y)(?:z|(?<a>w))", "", Reason::DuplicateGroupName),
        (r"\p{lu}", "u", Reason::InvalidPropertyName),
        (r"\p{sc=Zsym}", "u", Reason::InvalidPropertyName),
        (r"\p{RGI_Emoji}", "u", Reason::InvalidPropertyName),
        (r"[\P{RGI_Emoji}]", "v", Reason::InvalidClassPropertyName),
        (r"[^\q{ab}]", "v", Reason::NegatedClassWithStrings),
        ("[ab--c]", "v", Reason::InvalidSetOperation),
        ("[a&&b--c]", "v", Reason::InvalidSetOperation),
        ("[(]", "v", Reason::InvalidClassCharacter),
    ] {
        assert_eq!(refusal(pattern, flags), Some(reason), "/{pattern}/{flags}");
        assert!(validate(&units(pattern), &units(flags)).is_err());
    }
}

#[test]
fn annex_b_applies_only_outside_unicode_mode() {
    for pattern in [
        "]",
        "a{",
        "a{,1}",
        r"\a",
        r"\1",
        r"\00",
        r"\c",
        r"\xg",
        r"\u{110000}",
        r"\k",
        r"[\d-a]",
        "(?=a)*",
    ] {
        assert_eq!(refusal(pattern, ""), None, "{pattern}");
        assert_ne!(refusal(pattern, "u"), None, "{pattern}");
        assert_ne!(refusal(pattern, "v"), None, "{pattern}");
    }
}

#[test]
fn names_are_listed_once_in_order() {
    let program = compile(r"(?<b>.)(?:(?<\u0061>x)|(.)(?<a>y))", "");
    let names: Vec<_> = program
        .group_names()
        .iter()
        .map(|group| (group.name.to_vec(), group.captures.clone()))
        .collect();
    assert_eq!(names, [(units("b"), vec![1]), (units("a"), vec![2, 4])]);
    assert_eq!(program.capture_count(), 5);
}

#[test]
fn nesting_needs_no_native_stack() {
    let nest =
        |open: &str, close: &str| format!("{}a{}", open.repeat(30_000), close.repeat(30_000));
    let check = move || {
        for (open, close) in [("(", ")"), ("(?:b|", ")"), ("(?:", ")?"), ("(?=", ")"), ("[", "]")] {
            assert!(find(&compile(&nest(open, close), "v"), &units("a"), 0).is_some());
        }
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(check).unwrap().join().unwrap();
}

#[test]
fn counts_do_not_affect_size() {
    let program = compile("(?:(?:a{1000000}){1000000}){99999999999999999999}", "");
    assert!(program.heap_size() < 1024);
    assert_eq!(find(&program, &units("aaaa"), 0), None);
}

#[test]
fn oversized_patterns_are_refused() {
    let groups = |count| "()".repeat(count);
    assert_eq!(refusal(&groups(MAX_CAPTURES.into()), ""), None);
    assert_eq!(refusal(&groups(usize::from(MAX_CAPTURES) + 1), ""), Some(Reason::TooManyCaptures));
    for pattern in [
        "a".repeat(MAX_PATTERN_LENGTH + 1),
        r"\p{L}".repeat(100_000),
        r"\p{RGI_Emoji}".repeat(10_000),
        "(?<a>)|".repeat(10_000) + &r"\k<a>".repeat(10_000),
    ] {
        assert_eq!(refusal(&pattern, "v"), Some(Reason::TooLarge));
    }
}

#[test]
fn programs_can_be_shared_between_threads() {
    let program: Program = compile("b", "");
    let found = std::thread::scope(|scope| scope.spawn(|| find(&program, &units("ab"), 0)).join());
    assert_eq!(found.unwrap(), Some(vec![Some(1..2)]));
}
