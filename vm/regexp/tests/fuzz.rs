//! Random and mutated patterns never panic, hang or run away in memory, and the engine's shortcuts
//! do not change what they match.
//!
//! `CARONI_FUZZ_SECONDS` keeps the test going for that long, and `CARONI_FUZZ_SEED` varies it.

mod common;

use std::time::{Duration, Instant};

use caroni_regexp::{Flags, Input, Program, validate};
use common::{drive, latin1, units};

const QUICK_ITERATIONS: u64 = 20_000;
/// Steps after which a match is taken to be exponential, and abandoned.
const PATIENCE: usize = 12;

const CHARACTERS: &[&str] = &["a", "a", "b", "b", "A", "k", "1", " ", "\n", "é", "ſ", "😀"];
const ATOMS: &[&str] = &[
    ".",
    "^",
    "$",
    r"\b",
    r"\B",
    r"\w",
    r"\S",
    r"\1",
    r"\2",
    r"\k<n>",
    "[ab]",
    "[^a]",
    "[]",
    r"\ud83d",
    r"\p{Lu}",
    r"[\w--b]",
    r"[\q{ab|a|}]",
];
const OPENERS: &[&str] = &["(", "(", "(?:", "(?:", "(?<n>", "(?i:", "(?=", "(?!", "(?<=", "(?<!"];
const QUANTIFIERS: &[&str] =
    &["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,3}?", "{2,}", "{4294967296}"];
const PUNCTUATION: &[u8] = br"()[]{}|\^$*+?-&,<>=!:ckpqux019";

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn pattern(&mut self, depth: usize) -> String {
        let mut pattern = String::new();
        for _ in 0..self.below(5) {
            match self.below(if depth == 0 { 6 } else { 9 }) {
                0..3 => pattern += self.pick(CHARACTERS),
                3..5 => pattern += self.pick(ATOMS),
                5 => {
                    pattern += "|";
                    continue;
                }
                _ => pattern += &format!("{}{})", self.pick(OPENERS), self.pattern(depth - 1)),
            }
            if self.below(3) == 0 {
                pattern += self.pick(QUANTIFIERS);
            }
        }
        pattern
    }

    fn mutate(&mut self, text: &mut Vec<u16>) {
        let start = self.below(text.len() + 1);
        let end = text.len().min(start + self.below(4));
        let replacement = match self.below(4) {
            0 => Vec::new(),
            1 => text[start..end].repeat(2),
            2 => vec![self.below(0x1_0000) as u16],
            _ => vec![self.pick(PUNCTUATION).into()],
        };
        text.splice(start..end, replacement);
    }
}

fn check(random: &mut Random) {
    let mut pattern = units(&random.pattern(3));
    for _ in 0..random.pick(&[0, 0, 1, 4]) {
        random.mutate(&mut pattern);
    }
    let letters = [&["", "u", "v"][..], &["", "i"], &["", "m"], &["", "s"]]
        .map(|choices| random.pick(choices))
        .concat();
    let flags = Flags::parse(&units(&letters)).unwrap();
    let case = format!("/{}/{flags}", String::from_utf16_lossy(&pattern));

    let compiled = Program::compile(&pattern, flags);
    assert_eq!(
        validate(&pattern, &units(&letters)).err().as_ref(),
        compiled.as_ref().err(),
        "{case}"
    );
    let Ok(program) = compiled else { return };
    assert!(program.heap_size() <= 2048 * (pattern.len() + 1), "{case}");

    // This finds the same match, but leaves nothing to the search for a starting point.
    let wrapped = [units("[^]*?(?=(?:"), pattern, units(")([^]*))")].concat();
    let wrapped = Program::compile(&wrapped, flags).expect(&case);

    let mut text =
        units(&(0..random.below(12)).map(|_| random.pick(CHARACTERS)).collect::<String>());
    if random.below(4) == 0 {
        random.mutate(&mut text);
    }
    let index = random.below(text.len() + 2);
    let run = |program, input| drive(program, input, index, PATIENCE);
    let Ok(found) = run(&program, Input::Utf16(&text)) else {
        return;
    };
    let case = format!("{case} on {text:x?} from {index}");

    for range in found.iter().flatten().flatten() {
        assert!(text.get(range.clone()).is_some(), "{case}");
    }
    let bytes = latin1(&text);
    if let Some(Ok(narrow)) = bytes.as_ref().map(|bytes| run(&program, Input::Latin1(bytes))) {
        assert_eq!(narrow, found, "{case}");
    }
    // The wrapper's extra group would turn the octal escape just past the last group into a reference.
    if !case.contains(&format!(r"\{}", program.capture_count()))
        && let Ok(reference) = run(&wrapped, Input::Utf16(&text))
    {
        let unwrapped = reference.map(|mut captures| {
            let rest = captures.pop().flatten().unwrap();
            captures[0] = captures[0].take().map(|skipped| skipped.end..rest.start);
            captures
        });
        assert_eq!(unwrapped, found, "{case}");
    }
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(0, |value| value.parse().expect(name))
}

#[test]
fn random_patterns() {
    let deadline = Instant::now() + Duration::from_secs(setting("CARONI_FUZZ_SECONDS"));
    let mut random = Random(setting("CARONI_FUZZ_SEED"));
    let mut iterations = 0;
    while iterations < QUICK_ITERATIONS || Instant::now() < deadline {
        check(&mut random);
        iterations += 1;
    }
}
