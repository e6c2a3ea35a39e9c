//! Code points in strings of code units.

use caroni_runtime::Chars;

pub fn is_surrogate(code_point: u32) -> bool {
    (0xD800..=0xDFFF).contains(&code_point)
}

/// CodePointAt: the code point at `index`, which may be a lone surrogate, and the index after it.
#[inline]
pub fn code_point_at(chars: Chars<'_>, index: usize) -> Option<(u32, usize)> {
    let first = u32::from(chars.get(index)?);
    if let 0xD800..=0xDBFF = first
        && let Some(second @ 0xDC00..=0xDFFF) = chars.get(index + 1)
    {
        return Some((0x10000 + ((first & 0x3FF) << 10 | u32::from(second & 0x3FF)), index + 2));
    }
    Some((first, index + 1))
}

/// The index of the first lone surrogate at or after `from`.
pub fn find_lone_surrogate(chars: Chars<'_>, mut from: usize) -> Option<usize> {
    let Chars::Utf16(units) = chars else { return None };
    loop {
        let index = from + units[from..].iter().position(|&unit| is_surrogate(unit.into()))?;
        (_, from) = code_point_at(chars, index)?;
        if from == index + 1 {
            return Some(index);
        }
    }
}

pub fn is_ascii(chars: Chars<'_>) -> bool {
    matches!(chars, Chars::Latin1(bytes) if bytes.is_ascii())
}

/// The value of exactly `count` hexadecimal digits at `index`, four at most.
pub fn hex_at(chars: Chars<'_>, index: usize, count: usize) -> Option<u16> {
    (index..index + count).try_fold(0, |value, index| {
        Some(value << 4 | char::from_u32(chars.get(index)?.into())?.to_digit(16)? as u16)
    })
}
