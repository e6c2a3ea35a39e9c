//! The tokens of JSON. A scanner borrows the text, so it lasts only until the next allocation.

use std::ops::Range;

use caroni_runtime::{Chars, parse_number};

use super::error::{Error, Problem};
use crate::string::utf16::hex_at;

/// An integer of at most this many digits is exact as a double.
const MAX_EXACT_DIGITS: usize = 15;

/// What is between the quotes of a string.
pub struct Quoted {
    pub range: Range<usize>,
    pub has_escapes: bool,
}

/// How a value begins. An empty array or object is a whole value.
pub enum Token {
    Null,
    Boolean(bool),
    Number(f64),
    String(Quoted),
    EmptyArray,
    EmptyObject,
    Array,
    /// With its first key, and the colon.
    Object(Quoted),
}

pub struct Scanner<'a> {
    pub chars: Chars<'a>,
    pub position: usize,
}

impl Scanner<'_> {
    /// The next code unit, as far as the grammar tells them apart.
    #[inline]
    fn peek(&self) -> Option<u8> {
        self.chars.get(self.position).map(|unit| unit.min(0xFF) as u8)
    }

    #[inline]
    fn eat(&mut self, wanted: u8) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.position += usize::from(is_next);
        is_next
    }

    #[inline]
    pub fn skip_space(&mut self) {
        while let Some(b' ' | b'\t' | b'\n' | b'\r') = self.peek() {
            self.position += 1;
        }
    }

    #[inline]
    fn eat_mark(&mut self, mark: u8) -> bool {
        self.skip_space();
        self.eat(mark)
    }

    fn unexpected(&self) -> Error {
        Error { position: self.position, problem: Problem::Token }
    }

    #[inline]
    fn require(&self, condition: bool, description: &'static str) -> Result<(), Error> {
        let error = Error { position: self.position, problem: Problem::Described(description) };
        if condition { Ok(()) } else { Err(error) }
    }

    /// The start of a value, after any white space has been skipped.
    #[inline]
    pub fn token(&mut self) -> Result<Token, Error> {
        match self.peek() {
            Some(b'"') => self.string().map(Token::String),
            Some(b'-' | b'0'..=b'9') => self.number().map(Token::Number),
            Some(b'n') => self.word(b"null", Token::Null),
            Some(b't') => self.word(b"true", Token::Boolean(true)),
            Some(b'f') => self.word(b"false", Token::Boolean(false)),
            _ if self.eat(b'[') => {
                Ok(if self.eat_mark(b']') { Token::EmptyArray } else { Token::Array })
            }
            _ if !self.eat(b'{') => Err(self.unexpected()),
            _ if self.eat_mark(b'}') => Ok(Token::EmptyObject),
            _ => self.key("Expected property name or '}' in").map(Token::Object),
        }
    }

    /// What follows an element: whether there is another.
    #[inline]
    pub fn next_element(&mut self) -> Result<bool, Error> {
        let has_more = self.eat_mark(b',');
        let is_valid = has_more || self.eat(b']');
        self.require(is_valid, "Expected ',' or ']' after array element in").map(|()| has_more)
    }

    /// What follows a property: the key of the next, if there is one.
    #[inline]
    pub fn next_key(&mut self) -> Result<Option<Quoted>, Error> {
        if self.eat_mark(b',') {
            return self.key("Expected double-quoted property name in").map(Some);
        }
        let is_closed = self.eat(b'}');
        self.require(is_closed, "Expected ',' or '}' after property value in").map(|()| None)
    }

    pub fn end(&mut self) -> Result<(), Error> {
        self.skip_space();
        self.require(self.peek().is_none(), "Unexpected non-whitespace character after")
    }

    #[inline]
    fn key(&mut self, otherwise: &'static str) -> Result<Quoted, Error> {
        self.skip_space();
        self.require(self.peek() == Some(b'"'), otherwise)?;
        let key = self.string()?;
        let has_colon = self.eat_mark(b':');
        self.require(has_colon, "Expected ':' after property name in").map(|()| key)
    }

    fn word(&mut self, word: &[u8], token: Token) -> Result<Token, Error> {
        if word.iter().all(|&letter| self.eat(letter)) { Ok(token) } else { Err(self.unexpected()) }
    }

    /// How many digits follow, and their value unless there are too many.
    #[inline]
    fn digits(&mut self) -> (usize, u64) {
        let (start, mut value) = (self.position, 0u64);
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.position += 1;
        }
        (self.position - start, value)
    }

    fn required_digits(&mut self, otherwise: &'static str) -> Result<(usize, u64), Error> {
        let (count, value) = self.digits();
        self.require(count > 0, otherwise).map(|()| (count, value))
    }

    fn number(&mut self) -> Result<f64, Error> {
        let start = self.position;
        let sign = if self.eat(b'-') { -1.0 } else { 1.0 };
        let (count, integer) = match self.eat(b'0') {
            true if matches!(self.peek(), Some(b'0'..=b'9')) => return Err(self.unexpected()),
            true => (1, 0),
            false => self.required_digits("No number after minus sign in")?,
        };
        let integer_end = self.position;
        if self.eat(b'.') {
            self.required_digits("Unterminated fractional number in")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.position += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
            self.required_digits("Exponent part is missing a number in")?;
        }
        if self.position == integer_end && count <= MAX_EXACT_DIGITS {
            return Ok(sign * integer as f64);
        }
        Ok(match self.chars.slice(start..self.position) {
            Chars::Latin1(bytes) if let Ok(Ok(number)) = str::from_utf8(bytes).map(str::parse) => {
                number
            }
            chars => parse_number(chars),
        })
    }

    #[inline]
    fn string(&mut self) -> Result<Quoted, Error> {
        self.position += 1;
        let (start, mut has_escapes) = (self.position, false);
        loop {
            self.position = find_special(self.chars, self.position);
            if self.eat(b'"') {
                return Ok(Quoted { range: start..self.position - 1, has_escapes });
            }
            self.require(self.peek().is_some(), "Unterminated string in")?;
            self.require(self.peek() == Some(b'\\'), "Bad control character in string literal in")?;
            self.escape()?;
            has_escapes = true;
        }
    }

    /// The code unit for the escape whose backslash is next.
    pub fn escape(&mut self) -> Result<u16, Error> {
        self.position += 1;
        let byte = match self.peek() {
            Some(byte @ (b'"' | b'\\' | b'/')) => byte,
            Some(b'b') => 0x08,
            Some(b'f') => 0x0C,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'u') => return self.unicode_escape(),
            Some(0xFF) | None => return Err(self.unexpected()),
            Some(_) => return self.require(false, "Bad escaped character in").map(|()| 0),
        };
        self.position += 1;
        Ok(byte.into())
    }

    fn unicode_escape(&mut self) -> Result<u16, Error> {
        self.position += 1;
        (0..4).try_fold(0, |unit, _| {
            let digit = hex_at(self.chars, self.position, 1);
            self.require(digit.is_some(), "Bad Unicode escape in")?;
            self.position += 1;
            Ok(unit << 4 | digit.unwrap_or_default())
        })
    }
}

/// The index of the next quote, backslash or control character, or else the length.
#[inline]
pub fn find_special(chars: Chars<'_>, from: usize) -> usize {
    let is_special = |unit: u16| matches!(unit, ..0x20 | 0x22 | 0x5C);
    let offset = match chars {
        Chars::Utf16(units) => units[from..].iter().position(|&unit| is_special(unit)),
        Chars::Latin1(bytes) => {
            let (words, rest) = bytes[from..].as_chunks();
            let in_words = words.iter().enumerate().find_map(|(index, &word)| {
                first_special_byte(u64::from_le_bytes(word)).map(|byte| index * 8 + byte)
            });
            in_words.or_else(|| {
                Some(words.len() * 8 + rest.iter().position(|&byte| is_special(byte.into()))?)
            })
        }
    };
    offset.map_or(chars.len(), |offset| from + offset)
}

/// Tests eight bytes at once. A borrow can mark a wrong byte only above one that is rightly marked.
#[inline]
fn first_special_byte(word: u64) -> Option<usize> {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let below = |word: u64, bound: u8| word.wrapping_sub(each(bound)) & !word & each(0x80);
    let marks = below(word, 0x20) | below(word ^ each(b'"'), 1) | below(word ^ each(b'\\'), 1);
    (marks != 0).then(|| marks.trailing_zeros() as usize / 8)
}
