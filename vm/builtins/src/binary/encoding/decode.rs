//! FromBase64 and FromHex. What precedes an error is written all the same.

use caroni_runtime::{Bytes, Chars};

const INVALID_CHARACTER: &str = "Found a character that cannot be part of a valid base64 string.";
const INCOMPLETE_CHUNK: &str = "The base64 input terminates with an incomplete chunk.";
const EXTRA_BITS: &str = "The base64 input terminates with non-zero padding bits.";
const INVALID_HEX: &str = "Input string must contain hex characters in even length";

/// A base64 alphabet, by its last two digits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Alphabet([u8; 2]);

impl Alphabet {
    pub(super) const STANDARD: Self = Self(*b"+/");
    pub(super) const URL: Self = Self(*b"-_");

    fn value(self, unit: u16) -> Option<u8> {
        Some(match u8::try_from(unit).ok()? {
            digit @ b'A'..=b'Z' => digit - b'A',
            digit @ b'a'..=b'z' => digit - b'a' + 26,
            digit @ b'0'..=b'9' => digit - b'0' + 52,
            digit => 62 + self.0.iter().position(|&it| it == digit)? as u8,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Base64(Alphabet, LastChunk),
    Hex,
}

pub(super) struct Decoded {
    pub(super) read: usize,
    pub(super) written: usize,
}

/// How many code units were read, or the message of a `SyntaxError`.
type Outcome = Result<usize, &'static str>;

impl Encoding {
    /// Decodes as much as fits in `target`, or else only counts the bytes.
    pub(super) fn decode(
        self,
        text: Chars<'_>,
        target: Option<Bytes<'_>>,
    ) -> Result<Decoded, &'static str> {
        let mut output = Output { target, written: 0 };
        let read = match self {
            Self::Base64(alphabet, last_chunk) => output.base64(text, alphabet, last_chunk)?,
            Self::Hex => output.hex(text)?,
        };
        Ok(Decoded { read, written: output.written })
    }
}

struct Output<'h> {
    target: Option<Bytes<'h>>,
    written: usize,
}

impl Output<'_> {
    fn room(&self) -> usize {
        self.target.map_or(usize::MAX, |target| target.len() - self.written)
    }

    fn push(&mut self, bytes: &[u8]) {
        let end = self.written + bytes.len();
        self.target.inspect(|target| target.slice(self.written..end).write(bytes));
        self.written = end;
    }

    /// Writes the whole bytes in a chunk of two to four base64 digits.
    fn push_chunk(&mut self, bits: u32, digits: usize) {
        self.push(&(bits << (32 - 6 * digits)).to_be_bytes()[..digits - 1]);
    }

    fn base64(&mut self, text: Chars<'_>, alphabet: Alphabet, last_chunk: LastChunk) -> Outcome {
        const PADDING: u16 = b'=' as u16;
        let is_space = |unit: u16| u8::try_from(unit).is_ok_and(|it| it.is_ascii_whitespace());
        let mut units = text.iter().enumerate().filter(|&(_, unit)| !is_space(unit));
        let (mut read, mut bits, mut digits) = (0, 0, 0);
        let is_padded = loop {
            if self.room() == 0 {
                return Ok(read);
            }
            let (index, unit) = match units.next() {
                None => break false,
                Some((_, PADDING)) => break true,
                Some(next) => next,
            };
            bits = bits << 6 | u32::from(alphabet.value(unit).ok_or(INVALID_CHARACTER)?);
            digits += 1;
            if digits - 1 > self.room() {
                return Ok(read);
            }
            if digits == 4 {
                self.push_chunk(bits, digits);
                (read, bits, digits) = (index + 1, 0, 0);
            }
        };
        let stops = last_chunk == LastChunk::StopBeforePartial;
        match (is_padded, digits) {
            (false, 0) => return Ok(text.len()),
            (false, _) if stops => return Ok(read),
            (false, 2..) if last_chunk == LastChunk::Loose => {}
            (true, 2) => match units.next() {
                Some((_, PADDING)) => {}
                Some(_) => return Err(INVALID_CHARACTER),
                None => return if stops { Ok(read) } else { Err(INCOMPLETE_CHUNK) },
            },
            (true, 3) => {}
            _ => return Err(INCOMPLETE_CHUNK),
        }
        if units.next().is_some() {
            return Err(INVALID_CHARACTER);
        }
        if last_chunk == LastChunk::Strict && (bits.trailing_zeros() as usize) < 6 * digits % 8 {
            return Err(EXTRA_BITS);
        }
        self.push_chunk(bits, digits);
        Ok(text.len())
    }

    fn hex(&mut self, text: Chars<'_>) -> Outcome {
        if !text.len().is_multiple_of(2) {
            return Err(INVALID_HEX);
        }
        let digit = |index| {
            char::from_u32(text.at(index).into()).and_then(|it| it.to_digit(16)).ok_or(INVALID_HEX)
        };
        for pair in 0..self.room().min(text.len() / 2) {
            self.push(&[(digit(2 * pair)? << 4 | digit(2 * pair + 1)?) as u8]);
        }
        Ok(2 * self.written)
    }
}
