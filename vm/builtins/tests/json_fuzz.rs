//! Random and mutated texts never make `JSON.parse` panic or hang. What it accepts survives a round
//! trip, and it agrees with `serde_json` wherever that can represent the value.
//!
//! `CARONI_FUZZ_SECONDS` keeps the test going for that long, and `CARONI_FUZZ_SEED` varies it.

use std::time::{Duration, Instant};

use caroni_runtime::{Chars, Cx, Isolate, Local, Native, Options, Result};
use serde_json::Value as Json;

const QUICK_ITERATIONS: u64 = 10_000;

const SPACES: &[&str] = &["", "", "", " ", "\n", "\t\r"];
const KEYS: &[&str] =
    &["a", "b", "c", "0", "7", "4294967295", "", "__proto__", r"\u0061", "é", "ሴ"];
const WORDS: &[&str] = &["null", "true", "false", "0", "-0", "2147483648", "5e-324", "1E+400"];
const STRING_PARTS: &[&str] = &[
    "a", "seven b", "é", "ሴ", "😀", "\x7F", r"\n", r"\\", r#"\""#, r"\/", r"\u0000", r"\uD83D",
    r"\ude00",
];
const PUNCTUATION: &[u8] = b"[]{},:\"\\u-+.eE019 \0\x1F\xA0\xFF";

static KEEP: Native = Native::new("keep", 2, |_, args| Ok(args.get(1)));

struct Random(fastrand::Rng);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0.usize(..bound)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn several(&mut self, separator: &str, mut one: impl FnMut(&mut Self) -> String) -> String {
        (0..self.below(6)).map(|_| one(self)).collect::<Vec<_>>().join(separator)
    }

    fn value(&mut self, depth: usize) -> String {
        let member = |it: &mut Self| format!("\"{}\":{}", it.pick(KEYS), it.value(depth - 1));
        let value = match self.below(if depth == 0 { 4 } else { 8 }) {
            0 => self.pick(WORDS).into(),
            1 => (self.0.i64(..) >> self.below(64)).to_string(),
            2 => format!("{}.{}e-{}", self.below(100), self.below(1 << 40), self.below(30)),
            3 => format!("\"{}\"", self.several("", |it| it.pick(STRING_PARTS).into())),
            4 | 5 => format!("[{}]", self.several(",", |it| it.value(depth - 1))),
            _ => format!("{{{}}}", self.several(",", member)),
        };
        format!("{}{value}{}", self.pick(SPACES), self.pick(SPACES))
    }

    fn mutate(&mut self, text: &mut Vec<u16>) {
        let start = self.below(text.len() + 1);
        let end = text.len().min(start + self.below(4));
        match self.below(6) {
            0 => text.truncate(start),
            1 => drop(text.drain(start..end)),
            2 => drop(text.splice(start..start, text[start..end].repeat(self.below(200)))),
            3 => text.insert(start, self.below(1 << 16) as u16),
            _ => drop(text.splice(start..end, [self.pick(PUNCTUATION).into()])),
        }
    }
}

/// `serde_json` rounds decimals less exactly, and tells integers from other numbers.
fn is_alike(left: &Json, right: &Json) -> bool {
    match (left, right) {
        (Json::Array(left), Json::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| is_alike(l, r))
        }
        (Json::Object(left), Json::Object(right)) => {
            let has_alike = |(key, l)| right.get::<String>(key).is_some_and(|r| is_alike(l, r));
            left.len() == right.len() && left.iter().all(has_alike)
        }
        _ => left.as_f64().zip(right.as_f64()).map_or(left == right, |(left, right)| {
            (left - right).abs() <= left.abs() * 1e-14 + f64::MIN_POSITIVE
        }),
    }
}

/// Whether `serde_json` may have refused valid JSON, for its numbers, surrogates or depth.
fn is_beyond_serde(error: &serde_json::Error) -> bool {
    let message = error.to_string();
    ["out of range", "surrogate", "hex escape", "recursion"].iter().any(|it| message.contains(it))
}

/// The text that its value is written as, or `None` after a `SyntaxError`.
fn reformat(cx: &mut Cx<'_>, text: &[u16], reviver: Local<'_>) -> Result<Option<Vec<u16>>> {
    let (json, text) =
        (cx.get(cx.global_object(), "JSON")?, cx.new_string_from(Chars::Utf16(text))?);
    let parsed = cx.invoke(json, "parse", &[text.upcast(), reviver]);
    match cx.catch(parsed)? {
        Ok(value) => {
            let written = cx.invoke(json, "stringify", &[value])?;
            Ok(Some(cx.to_string(written)?.to_utf16()))
        }
        Err(error) => {
            assert_eq!(cx.get_v(error, "name")?.to_string(), "SyntaxError");
            Ok(None)
        }
    }
}

fn check(cx: &mut Cx<'_>, random: &mut Random) -> Result<()> {
    let mut text: Vec<u16> = random.value(3).encode_utf16().collect();
    (0..random.below(3)).for_each(|_| random.mutate(&mut text));
    let case = String::from_utf16_lossy(&text);

    let (none, keep) = (cx.undefined(), cx.new_closure(&KEEP, 0)?.upcast());
    let written = reformat(cx, &text, none)?;
    assert_eq!(reformat(cx, &text, keep)?, written, "{case:?}");
    if let Some(written) = &written {
        assert_eq!(reformat(cx, written, none)?.as_ref(), Some(written), "{case:?}");
    }

    let Ok(well_formed) = String::from_utf16(&text) else { return Ok(()) };
    match serde_json::from_str::<Json>(&well_formed) {
        Ok(expected) => {
            let written = String::from_utf16(&written.expect(&case)).expect(&case);
            assert!(is_alike(&serde_json::from_str(&written).expect(&case), &expected), "{case:?}");
        }
        Err(error) => assert!(written.is_none() || is_beyond_serde(&error), "{case:?}: {error}"),
    }
    Ok(())
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(0, |value| value.parse().expect(name))
}

#[test]
fn random_texts() {
    let deadline = Instant::now() + Duration::from_secs(setting("CARONI_FUZZ_SECONDS"));
    let mut random = Random(fastrand::Rng::with_seed(setting("CARONI_FUZZ_SEED")));
    let mut isolate = Isolate::new(&caroni_builtins::LIBRARY, Options::default()).unwrap();
    let mut iterations = 0;
    while iterations < QUICK_ITERATIONS || Instant::now() < deadline {
        isolate.enter(|cx| check(cx, &mut random)).expect("nothing else is thrown");
        iterations += 1;
    }
}
