//! Sets of code points, and the Unicode data that patterns refer to.

mod case;
mod char_set;
mod emoji;
mod property;

pub use case::CaseFolding;
pub use char_set::CharSet;
pub use property::{Property, is_identifier_part, is_identifier_start};

/// The members of `\d`.
pub const DIGITS: &[(u32, u32)] = &[(0x30, 0x39)];

/// The members of `\w`, case folding aside.
pub const WORD_CHARACTERS: &[(u32, u32)] =
    &[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];

/// The characters that fold to ASCII letters: long s and the Kelvin sign.
pub const FOLDED_WORD_CHARACTERS: &[(u32, u32)] = &[(0x017F, 0x017F), (0x212A, 0x212A)];

/// The members of `\s`: *WhiteSpace* and *LineTerminator*.
pub const SPACES: &[(u32, u32)] = &[
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

/// What `.` does not match.
pub const LINE_TERMINATORS: &[(u32, u32)] = &[(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];

pub fn is_line_terminator(character: u32) -> bool {
    LINE_TERMINATORS.iter().any(|&(low, high)| (low..=high).contains(&character))
}

/// With `folded`, also the [`FOLDED_WORD_CHARACTERS`].
pub fn is_word_character(character: u32, folded: bool) -> bool {
    match u8::try_from(character) {
        Ok(byte) => byte.is_ascii_alphanumeric() || byte == b'_',
        Err(_) => folded && FOLDED_WORD_CHARACTERS.contains(&(character, character)),
    }
}
