//! Finding one string in another, in linear time and without allocating.

use caroni_runtime::Chars;
use memchr::memmem;

/// A needle up to this long is compared wherever its first code unit occurs.
const MAX_SHORT_NEEDLE: usize = 32;
/// How many code units are tested at once, which the compiler does with vector instructions.
const BLOCK: usize = 16;
/// The odd base of the rolling hash.
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline]
pub fn occurs_at(text: Chars<'_>, needle: Chars<'_>, index: usize) -> bool {
    index + needle.len() <= text.len() && text.slice(index..index + needle.len()) == needle
}

/// The first index of `unit` at or after `from`, which is at most the length.
#[inline]
pub fn find_unit(text: Chars<'_>, unit: u16, from: usize) -> Option<usize> {
    let offset = match text {
        Chars::Latin1(bytes) => memchr::memchr(u8::try_from(unit).ok()?, &bytes[from..])?,
        Chars::Utf16(units) => {
            let rest = &units[from..];
            let lacks =
                |block: &&[u16; BLOCK]| block.iter().fold(true, |all, &u| all & (u != unit));
            let skipped = rest.as_chunks().0.iter().take_while(lacks).count() * BLOCK;
            skipped + rest[skipped..].iter().position(|&other| other == unit)?
        }
    };
    Some(from + offset)
}

/// StringIndexOf
pub fn index_of(text: Chars<'_>, needle: Chars<'_>, from: usize) -> Option<usize> {
    if from + needle.len() > text.len() {
        return None;
    }
    let is_match = |&index: &usize| occurs_at(text, needle, index);
    match (text, needle, needle.len()) {
        (_, _, 0) => Some(from),
        (_, _, 1) => find_unit(text, needle.at(0), from),
        (Chars::Latin1(text), Chars::Latin1(needle), _) => {
            memmem::find(&text[from..], needle).map(|offset| from + offset)
        }
        (_, _, ..=MAX_SHORT_NEEDLE) => {
            let next = |from| find_unit(text, needle.at(0), from);
            std::iter::successors(next(from), |index| next(index + 1)).find(is_match)
        }
        _ => equal_hashes(text.slice(from..text.len()).iter(), needle.iter())
            .map(|offset| from + offset)
            .find(is_match),
    }
}

/// StringLastIndexOf: the last occurrence that starts at or before `from`.
pub fn last_index_of(text: Chars<'_>, needle: Chars<'_>, from: usize) -> Option<usize> {
    let last = from.min(text.len().checked_sub(needle.len())?);
    match (text.slice(0..last + needle.len()), needle) {
        (Chars::Latin1(text), Chars::Latin1(&[byte])) => memchr::memrchr(byte, text),
        (Chars::Latin1(text), Chars::Latin1(needle)) => memmem::rfind(text, needle),
        (text, _) => equal_hashes(text.iter().rev(), needle.iter().rev())
            .map(|offset| last - offset)
            .find(|&index| occurs_at(text, needle, index)),
    }
}

/// Rabin–Karp: the offsets of the windows of `text` that hash as `needle` does, which is no longer.
fn equal_hashes(
    text: impl Iterator<Item = u16> + Clone,
    needle: impl ExactSizeIterator<Item = u16>,
) -> impl Iterator<Item = usize> {
    let extend = |hash: u64, unit: u16| hash.wrapping_mul(BASE).wrapping_add(unit.into());
    let (length, mut entering) = (needle.len(), text.clone());
    let (wanted, weight) = (needle.fold(0, extend), BASE.wrapping_pow(length as u32));
    let first = entering.by_ref().take(length).fold(0, extend);
    let later = entering.zip(text).scan(first, move |hash, (entering, leaving)| {
        *hash = extend(*hash, entering).wrapping_sub(weight.wrapping_mul(leaving.into()));
        Some(*hash)
    });
    let hashes = std::iter::once(first).chain(later).enumerate();
    hashes.filter_map(move |(offset, hash)| (hash == wanted).then_some(offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_widths_agrees_with_trying_each_index() {
        let bytes: Vec<u8> = (0..150u32).map(|n| b'a' + (n.count_ones() % 2) as u8).collect();
        let units: Vec<u16> = bytes.iter().copied().map(u16::from).collect();
        let widths = [Chars::Latin1(&bytes), Chars::Utf16(&units)];
        for (text, source) in widths.into_iter().flat_map(|text| widths.map(|it| (text, it))) {
            for needle in [0, 1, 2, 7, 33, 140].map(|length| source.slice(8..8 + length)) {
                for from in 0..=text.len() {
                    let is_match = |&index: &usize| occurs_at(text, needle, index);
                    assert_eq!(index_of(text, needle, from), (from..=text.len()).find(is_match));
                    assert_eq!(last_index_of(text, needle, from), (0..=from).rfind(is_match));
                }
            }
        }
    }
}
