//! From strings to bytes. Each function writes what fits, and never part of a character.

use caroni_runtime::{Bytes, Chars};
use encoding_rs::mem::{convert_latin1_to_utf8_partial, convert_utf16_to_utf8_partial};

use super::Encoding;

/// The bytes that are gathered on the stack between two writes.
const BATCH: usize = 1024;

impl Encoding {
    /// Gives the number of bytes written.
    pub(super) fn encode(self, text: Chars<'_>, target: Bytes<'_>) -> usize {
        match (self, text) {
            (Self::Utf8, _) => utf8(text, target).1,
            (Self::Latin1 | Self::Ascii, Chars::Latin1(bytes)) => write(bytes, target),
            (Self::Latin1 | Self::Ascii, _) => pour(text.iter().map(|unit| unit as u8), target),
            (Self::Utf16, _) => {
                pour(text.iter().flat_map(u16::to_le_bytes), target.slice(0..target.len() & !1))
            }
            (Self::Base64 | Self::Base64Url, _) => pour(base64(text), target),
            (Self::Hex, _) => pour(hex(text), target),
        }
    }
}

/// A lone surrogate counts as U+FFFD.
pub(super) fn utf8_length(text: Chars<'_>) -> usize {
    match text {
        Chars::Latin1(bytes) if bytes.is_ascii() => bytes.len(),
        Chars::Latin1(bytes) => bytes.len() + bytes.iter().filter(|it| !it.is_ascii()).count(),
        Chars::Utf16(units) => char::decode_utf16(units.iter().copied())
            .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER).len_utf8())
            .sum(),
    }
}

/// Gives the number of code units read and of bytes written.
pub(super) fn utf8(text: Chars<'_>, target: Bytes<'_>) -> (usize, usize) {
    if let Chars::Latin1(bytes) = text
        && bytes[..bytes.len().min(target.len())].is_ascii()
    {
        let count = write(bytes, target);
        return (count, count);
    }
    let (mut batch, mut read, mut written) = ([0; BATCH], 0, 0);
    loop {
        let room = &mut batch[..BATCH.min(target.len() - written)];
        let (units, bytes) = match text.slice(read..text.len()) {
            Chars::Latin1(rest) => convert_latin1_to_utf8_partial(rest, room),
            Chars::Utf16(rest) => convert_utf16_to_utf8_partial(rest, room),
        };
        if units == 0 {
            return (read, written);
        }
        read += units;
        written += write(&batch[..bytes], target.slice(written..target.len()));
    }
}

fn write(bytes: &[u8], target: Bytes<'_>) -> usize {
    let count = bytes.len().min(target.len());
    target.slice(0..count).write(&bytes[..count]);
    count
}

fn pour(mut bytes: impl Iterator<Item = u8>, target: Bytes<'_>) -> usize {
    let (mut batch, mut written) = ([0; BATCH], 0);
    loop {
        let count = batch.iter_mut().zip(&mut bytes).map(|(slot, byte)| *slot = byte).count();
        written += write(&batch[..count], target.slice(written..target.len()));
        if count < BATCH || written == target.len() {
            return written;
        }
    }
}

/// As lenient as Node, which no library is: it takes both alphabets, skips other characters, and
/// stops at padding.
fn base64(text: Chars<'_>) -> impl Iterator<Item = u8> {
    const NO_DIGIT: u8 = 64;
    const VALUES: [u8; 256] = {
        let (mut values, mut byte) = ([NO_DIGIT; 256], 0);
        while byte < 128 {
            values[byte as usize] = match byte {
                b'A'..=b'Z' => byte - b'A',
                b'a'..=b'z' => byte - b'a' + 26,
                b'0'..=b'9' => byte - b'0' + 52,
                b'+' | b'-' => 62,
                b'/' | b'_' => 63,
                _ => NO_DIGIT,
            };
            byte += 1;
        }
        values
    };
    let (mut bits, mut count) = (0u32, 0);
    (text.iter().map(|unit| unit as u8).take_while(|&byte| byte != b'='))
        .map(|byte| VALUES[usize::from(byte)])
        .filter(|&value| value != NO_DIGIT)
        .filter_map(move |value| {
            (bits, count) = (bits << 6 | u32::from(value), count + 6);
            (count >= 8).then(|| {
                count -= 8;
                (bits >> count) as u8
            })
        })
}

/// Stops at the first pair that is not two digits.
fn hex(text: Chars<'_>) -> impl Iterator<Item = u8> {
    let digit = move |index| char::from(text.at(index) as u8).to_digit(16);
    (0..text.len() / 2).map_while(move |at| Some((digit(2 * at)? << 4 | digit(2 * at + 1)?) as u8))
}
