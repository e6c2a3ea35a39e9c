//! Which characters are equal when case is ignored.

use std::sync::LazyLock;

use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use super::CharSet;
use crate::Flags;
use crate::utf16::MAX_UNIT;

/// A definition of the specification's *Canonicalize*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseFolding {
    /// Without `u` or `v`: the upper case, if that is one code unit and does not enter ASCII.
    Legacy,
    /// With `u` or `v`: simple case folding.
    Unicode,
}

/// A character that is equivalent to another.
#[derive(Clone, Copy)]
struct Cased {
    character: u32,
    canonical: u32,
    /// The index of the next character in the cycle of those with the same canonical form.
    next: u32,
}

impl CaseFolding {
    pub fn of(flags: Flags) -> Self {
        if flags.either_unicode() { Self::Unicode } else { Self::Legacy }
    }

    pub fn canonicalize(self, character: u32) -> u32 {
        match u8::try_from(character) {
            Ok(byte @ ..0x80) if self == Self::Legacy => byte.to_ascii_uppercase().into(),
            Ok(byte @ ..0x80) => byte.to_ascii_lowercase().into(),
            _ => {
                let table = self.table();
                let found = table.binary_search_by_key(&character, |cased| cased.character);
                found.map_or(character, |index| table[index].canonical)
            }
        }
    }

    /// `set` with every character that is equivalent to one of its members, and the number of
    /// characters that were looked at.
    pub fn close(self, set: &CharSet) -> (CharSet, usize) {
        let mut ranges = set.ranges().to_vec();
        let mut work = ranges.len();
        for &(low, high) in set.ranges() {
            if self == Self::Legacy && high < 0x80 {
                // The common case needs no table: ASCII letters pair only with each other.
                for (first, last) in [(0x41, 0x5A), (0x61, 0x7A)] {
                    if low <= last && first <= high {
                        ranges.push((low.max(first) ^ 0x20, high.min(last) ^ 0x20));
                    }
                }
                continue;
            }
            let table = self.table();
            let start = table.partition_point(|cased| cased.character < low);
            for member in table[start..].iter().take_while(|cased| cased.character <= high) {
                work += 1;
                // The rest of the cycle is left to the next member that lies in this range.
                let mut other = table[member.next as usize];
                while !(low..=high).contains(&other.character) {
                    ranges.push((other.character, other.character));
                    other = table[other.next as usize];
                }
            }
        }
        (CharSet::new(ranges), work)
    }

    /// Sorted by character. ICU4X maps characters only forwards, so the inverse is derived once.
    fn table(self) -> &'static [Cased] {
        static LEGACY: LazyLock<Box<[Cased]>> = LazyLock::new(|| build_table(legacy_upper_case));
        static UNICODE: LazyLock<Box<[Cased]>> =
            LazyLock::new(|| build_table(|c| CaseMapper::new().simple_fold(c)));
        match self {
            Self::Legacy => &LEGACY,
            Self::Unicode => &UNICODE,
        }
    }
}

fn legacy_upper_case(character: char) -> char {
    let mut buffer = [0; 4];
    let text = character.encode_utf8(&mut buffer);
    let upper = CaseMapper::new().uppercase_to_string(text, &LanguageIdentifier::UNKNOWN);
    match upper.parse::<char>() {
        Ok(upper) if u32::from(upper) <= MAX_UNIT && upper.is_ascii() == character.is_ascii() => {
            upper
        }
        _ => character,
    }
}

fn build_table(canonicalize: fn(char) -> char) -> Box<[Cased]> {
    let mut table: Box<[Cased]> = CodePointSetData::new::<ChangesWhenCasemapped>()
        .iter_ranges()
        .flatten()
        .filter_map(char::from_u32)
        .map(|c| Cased { character: c.into(), canonical: canonicalize(c).into(), next: 0 })
        .collect();
    let mut order: Vec<(u32, u32)> = table.iter().map(|cased| cased.canonical).zip(0..).collect();
    order.sort_unstable();
    for cycle in order.chunk_by(|a, b| a.0 == b.0) {
        for (member, next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            table[member.1 as usize].next = next.1;
        }
    }
    table
}
