//! `localeCompare`: an approximation of Unicode's root collation that needs no tables of its own.
//!
//! Letters decide first, then accents, then case. Punctuation comes before symbols, digits and
//! letters, and the letters of one script are in the order of their code points.

use std::cmp::Ordering;

use caroni_runtime::*;
use icu_normalizer::DecomposingNormalizer;
use icu_normalizer::properties::CanonicalCombiningClassMap;

use super::{this_string, utf16};

const PUNCTUATION: &[u8] = b"\t\n\x0B\x0C\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
/// The common accents, in order. Others come after them.
const ACCENTS: &str =
    "\u{301}\u{300}\u{306}\u{302}\u{30C}\u{30A}\u{308}\u{30B}\u{303}\u{307}\u{327}\u{328}\u{304}";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Primary {
    Punctuation(usize),
    Symbol(char),
    Alphanumeric(char),
}

pub fn locale_compare<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (left, right) = (this_string(cx, args)?, cx.to_flat_string(args.get(0))?);
    Ok(cx.value(compare([left.chars(cx), right.chars(cx)]) as i32))
}

fn compare(pair: [Chars<'_>; 2]) -> Ordering {
    fn by<I: Iterator<Item: Ord>>([left, right]: [I; 2]) -> Ordering {
        left.cmp(right)
    }
    if pair.into_iter().all(utf16::is_ascii) {
        let letters = |chars| significant(chars).map(|it| primary(it.to_ascii_lowercase()));
        let cases = |chars| significant(chars).map(char::is_uppercase);
        return by(pair.map(letters)).then_with(|| by(pair.map(cases)));
    }
    let decomposed = |chars| DecomposingNormalizer::new_nfkd().normalize_iter(significant(chars));
    let letters =
        |chars| decomposed(chars).filter(|&it| !is_accent(it)).flat_map(fold).map(primary);
    let accents = |chars| decomposed(chars).flat_map(fold).map(accent_rank);
    let cases = |chars| decomposed(chars).flat_map(|it| fold(it).map(move |_| it.is_uppercase()));
    let canonical = |chars| DecomposingNormalizer::new_nfd().normalize_iter(significant(chars));
    by(pair.map(letters))
        .then_with(|| by(pair.map(accents)))
        .then_with(|| by(pair.map(cases)))
        .then_with(|| by(pair.map(canonical)))
}

/// The characters, without controls and other invisible ones.
fn significant(chars: Chars<'_>) -> impl Iterator<Item = char> {
    let is_invisible = |it: char| {
        (it.is_control() && !it.is_whitespace())
            || matches!(it, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{FEFF}')
    };
    char::decode_utf16(chars.iter())
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .filter(move |&character| !is_invisible(character))
}

fn is_accent(character: char) -> bool {
    CanonicalCombiningClassMap::new().get_u8(character) != 0
}

fn accent_rank(character: char) -> Option<usize> {
    let common = || ACCENTS.chars().position(|accent| accent == character);
    is_accent(character).then(|| common().unwrap_or(character as usize))
}

/// The lower-case letters under which a character is filed.
fn fold(character: char) -> impl Iterator<Item = char> {
    character.to_lowercase().flat_map(|lower| {
        let (first, second) = match lower {
            'ß' => ('s', Some('s')),
            'æ' => ('a', Some('e')),
            'œ' => ('o', Some('e')),
            'ð' | 'đ' => ('d', None),
            'ħ' => ('h', None),
            'ı' => ('i', None),
            'ł' => ('l', None),
            'ø' => ('o', None),
            'ς' => ('σ', None),
            // Katakana go with the hiragana of the same sound.
            'ァ'..='ヶ' => (char::from_u32(lower as u32 - 0x60).unwrap_or(lower), None),
            _ => (lower, None),
        };
        std::iter::once(first).chain(second)
    })
}

fn primary(character: char) -> Primary {
    if character.is_alphanumeric() {
        return Primary::Alphanumeric(character);
    }
    let rank = PUNCTUATION.iter().position(|&mark| char::from(mark) == character);
    rank.map_or(Primary::Symbol(character), Primary::Punctuation)
}
