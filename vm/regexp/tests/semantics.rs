//! What patterns match.

mod common;

use common::{compile, find, units};

/// `expected` lists the captures between bars, with `-` for one that is unset.
#[track_caller]
fn matches(pattern: &str, flags: &str, text: &str, expected: &str) {
    let text = units(text);
    let captures = find(&compile(pattern, flags), &text, 0).expect("no match");
    let shown: Vec<_> = captures
        .into_iter()
        .map(|capture| capture.map_or("-".into(), |range| String::from_utf16_lossy(&text[range])))
        .collect();
    assert_eq!(shown.join("|"), expected);
}

#[track_caller]
fn fails(pattern: &str, flags: &str, text: &str) {
    assert_eq!(find(&compile(pattern, flags), &units(text), 0), None);
}

#[test]
fn choices_are_tried_in_order() {
    matches("x|xy", "", "xy", "x");
    matches("(x|xy)z", "", "xyz", "xyz|xy");
    matches("<(.*)>", "", "<a><b>", "<a><b>|a><b");
    matches("<(.*?)>", "", "<a><b>", "<a>|a");
    matches(r"(\d{2,3}?)(\d+)", "", "12345", "12345|12|345");
    matches("(?:ab){2,3}", "", "ab abababab", "ababab");
}

#[test]
fn each_iteration_clears_its_captures() {
    matches("(?:(a)|(b))+", "", "ab", "ab|-|b");
    matches("(?:(a)|(b))+b", "", "abb", "abb|-|b");
    matches("(?:(a)|(b))+b", "", "ab", "ab|a|-");
    matches("(a)b|c", "", "ac", "c|-");
}

#[test]
fn only_required_iterations_may_be_empty() {
    matches("(x*)*", "", "y", "|-");
    matches("(x*)+", "", "y", "|");
    matches("(x?){3}", "", "x", "x|");
    matches("(?=(x))?", "", "x", "|-");
    matches("(?:|x)*", "", "xx", "xx");
}

#[test]
fn look_around() {
    matches(r"(?=(\d+))\d", "", "123", "1|123");
    fails(r"^(?=(\d+))\1\d", "", "123");
    matches("(?!(a)b)a", "", "abac", "a|-");
    matches(r"(?<=(\w+)(\w+))!", "", "abc!", "!|a|bc");
    matches(r"(?<=\1-(\w\w))!", "", "ab-ab!", "!|ab");
    matches(r"(?<!\$)\b\d+", "", "$12 34", "34");
    matches("(?:(?=(a))ab|a)c", "", "ac", "ac|-");
}

#[test]
fn back_references() {
    matches(r"\1(a\1)", "", "aa", "a|a");
    matches(r"(é)\1", "i", "éÉ", "éÉ|é");
    matches(r"(?:(?<q>')|(?<q>`)).*?\k<q>", "", "`a'b`", "`a'b`|-|`");
    matches(r"(\w+)-\1", "", "abc-bc", "bc-bc|bc");
}

#[test]
fn lines_and_modifiers() {
    matches("^b$", "m", "a\u{2028}b\r", "b");
    fails("^b", "", "a\nb");
    fails("a.b", "", "a\nb");
    matches("a(?s:.)(?im:^b)", "", "a\nB", "a\nB");
    fails("a(?-i:b)", "i", "AB");
}

#[test]
fn annex_b_escapes() {
    matches(r"\101\8\400\c[\c1]\u{2}", "", "A8 0\\c\x11uu", "A8 0\\c\x11uu");
    matches(r"[\d-x]+", "", "a1-x", "1-x");
}

#[test]
fn case_is_folded_by_the_rules_of_each_mode() {
    matches("µÿσ", "i", "ΜŸς", "ΜŸς");
    for (pattern, text) in [
        ("k", "\u{212A}"),
        ("[r-t]", "ſ"),
        ("ß", "ẞ"),
        ("𐐨", "𐐀"),
        (r"\w", "ſ"),
        (r"a\B.", "aſ"),
        ("ᾀ", "ᾈ"),
    ] {
        fails(pattern, "i", text);
        matches(pattern, "iu", text, text);
    }
    fails("i", "iu", "İı");
    fails(r"\W", "iu", "sſ");
    matches(r"\P{Lu}", "iu", "A", "A");
    fails(r"\P{Lu}", "iv", "Aa");
}

#[test]
fn unicode_mode_keeps_pairs_whole() {
    fails("^.$", "", "😀");
    matches("^.$", "u", "😀", "😀");
    matches("(.+)(.)", "u", "😀😁", "😀😁|😀|😁");
    matches(".{2}", "u", "😀😁😂", "😀😁");
    matches("(?<=(.))x", "u", "😀x", "x|😀");
    fails(r"\ud83d|\ude00", "u", "😀");
    fails(r"\B", "u", "a😀b");
    let lone_then_pair = [0xD83D, 0xD83D, 0xDE00];
    assert_eq!(find(&compile(r"(.)\1", "u"), &lone_then_pair, 0), None);
}

#[test]
fn properties() {
    matches(r"\p{Lu}\p{gc=Nd}\p{Script=Greek}\p{scx=Hira}\p{space}", "u", "É٣λー ", "É٣λー ");
    fails(r"\p{Assigned}", "u", "\u{FFFF}");
    for (property, emoji) in [
        ("Basic_Emoji", "©\u{FE0F}"),
        ("Emoji_Keycap_Sequence", "7\u{FE0F}\u{20E3}"),
        ("RGI_Emoji_Flag_Sequence", "🇹🇹"),
        ("RGI_Emoji_Modifier_Sequence", "👍🏽"),
        ("RGI_Emoji_ZWJ_Sequence", "👩🏽\u{200D}🚀"),
    ] {
        matches(&format!(r"\p{{{property}}}"), "v", emoji, emoji);
        matches(r"\p{RGI_Emoji}", "v", emoji, emoji);
        fails(&format!(r"^[\p{{RGI_Emoji}}--\p{{{property}}}]$"), "v", emoji);
    }
}

#[test]
fn set_operations_and_strings() {
    matches(r"[\w--[a-c\d]]+", "v", "a1xyb", "xy");
    matches(r"[\p{L}&&[^a-z]]+", "v", "abÇD1", "ÇD");
    fails("[a--A]", "iv", "aA");
    matches(r"[a\q{abc|ab|}]", "v", "abcd", "abc");
    matches(r"([a\q{abc|ab|}])(bc)", "v", "abc", "abc|a|bc");
    matches(r"(?<=([\q{Ab|b}]))c", "iv", "aBc", "c|aB");
}

#[test]
fn start_index_and_stickiness() {
    let start = |pattern, flags, text, index| {
        Some(find(&compile(pattern, flags), &units(text), index)?[0].clone()?.start)
    };
    assert_eq!(start("a", "", "aba", 1), Some(2));
    assert_eq!(start("a", "y", "aba", 1), None);
    assert_eq!(start("(?<=b)a", "y", "aba", 2), Some(2));
    assert_eq!(start("^a", "", "aa", 1), None);
    assert_eq!(start("", "", "a", 1), Some(1));
    assert_eq!(start("", "", "a", usize::MAX), None);
    assert_eq!(start(".", "uy", "😀", 1), Some(0));
}
