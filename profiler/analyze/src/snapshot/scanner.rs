//! The JSON of a snapshot, as a stream.
//!
//! Nearly all of a file is a few flat arrays of unsigned integers, which [`Scanner::rows`] reads
//! several times faster than a general parser does. Strings and the header go to `serde_json`.

use std::io::{ErrorKind, Read};

use super::ReadError;
use super::error::ensure;

type Result<T> = std::result::Result<T, ReadError>;

const BUFFER_SIZE: usize = 1 << 16;
/// The last integer that JavaScript holds exactly.
const MAX_NUMBER: u64 = 1 << 53;

pub(super) struct Scanner<'a> {
    source: &'a mut dyn Read,
    buffer: Box<[u8]>,
    at: usize,
    end: usize,
    /// The offset in the file of the buffer's start.
    base: u64,
    /// The key of the member that is being read.
    section: String,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a mut dyn Read) -> Self {
        let buffer = vec![0; BUFFER_SIZE].into();
        Self { source, buffer, at: 0, end: 0, base: 0, section: "snapshot".into() }
    }

    /// The bytes at hand, of which there is at least one.
    fn available(&mut self) -> Result<&[u8]> {
        while self.at == self.end {
            self.base += self.end as u64;
            (self.at, self.end) = (0, 0);
            match self.source.read(&mut self.buffer) {
                Ok(count @ 1..) => self.end = count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error.into()),
                Ok(0) if self.base == 0 => return Err(ReadError::Empty),
                _ => return Err(ReadError::Truncated(self.section.clone())),
            }
        }
        Ok(&self.buffer[self.at..self.end])
    }

    /// The next byte that is not white space.
    pub(super) fn peek(&mut self) -> Result<u8> {
        loop {
            match self.available()?[0] {
                byte if byte.is_ascii_whitespace() => self.at += 1,
                byte => return Ok(byte),
            }
        }
    }

    pub(super) fn eat(&mut self, byte: u8) -> Result<bool> {
        let found = self.peek()? == byte;
        self.at += usize::from(found);
        Ok(found)
    }

    pub(super) fn expect(&mut self, byte: u8, expected: &'static str) -> Result<()> {
        if self.eat(byte)? { Ok(()) } else { Err(self.expected(expected)) }
    }

    pub(super) fn expected(&self, expected: &'static str) -> ReadError {
        ReadError::Syntax { offset: self.base + self.at as u64, expected }
    }

    /// Has `value` read each member of the file's one object, given its key.
    pub(super) fn members(
        &mut self,
        mut value: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        if !self.eat(b'{')? || self.peek()? != b'"' {
            return Err(ReadError::NotASnapshot("it does not start with `{\"snapshot\":`"));
        }
        loop {
            let mut literal = Vec::new();
            self.string(&mut literal)?;
            let key: String =
                serde_json::from_slice(&literal).map_err(|_| self.expected("a key"))?;
            self.expect(b':', "a colon")?;
            self.section = key.chars().take(40).collect();
            value(self, &key)?;
            if !self.eat(b',')? {
                break;
            }
        }
        self.expect(b'}', "a comma or `}`")?;
        // Reading to the end also has a decompressor verify its checksum.
        match self.peek() {
            Ok(_) => Err(self.expected("the end of the file")),
            Err(ReadError::Truncated(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Has `item` read each item of an array.
    pub(super) fn items(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(b'[', "an array")?;
        if self.eat(b']')? {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',')? {
                return self.expect(b']', "a comma or `]`");
            }
        }
    }

    /// Reads an array of numbers, and gives them to `row`, `width` at a time.
    pub(super) fn rows(
        &mut self,
        width: usize,
        mut row: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        let (mut cells, mut filled) = (vec![0; width], 0);
        let mut add = |number| {
            cells[filled] = number;
            filled += 1;
            if filled < width {
                return Ok(());
            }
            filled = 0;
            row(&cells)
        };
        self.items(|scanner| {
            let mut rest = &scanner.buffer[scanner.at..scanner.end];
            while let Some((number, after)) = number_and_comma(rest) {
                add(number)?;
                rest = after;
            }
            scanner.at = scanner.end - rest.len();
            add(scanner.number()?)
        })?;
        ensure!(filled == 0, "`{}` ends in the middle of a row of {width}", self.section);
        Ok(())
    }

    pub(super) fn number(&mut self) -> Result<u64> {
        // V8 writes -1 for a position that it does not know.
        let negative = self.eat(b'-')?;
        if !self.peek()?.is_ascii_digit() {
            return Err(self.expected("a number"));
        }
        let mut number = 0;
        while let digit @ b'0'..=b'9' = self.available()?[0] {
            number = number * 10 + u64::from(digit - b'0');
            if number > MAX_NUMBER {
                return Err(self.expected("a smaller number"));
            }
            self.at += 1;
        }
        Ok(if negative { u32::MAX.into() } else { number })
    }

    /// Appends a string's literal, with its quotes, to `literal`.
    pub(super) fn string(&mut self, literal: &mut Vec<u8>) -> Result<()> {
        self.expect(b'"', "a string")?;
        literal.push(b'"');
        loop {
            let bytes = self.available()?;
            let length = memchr::memchr2(b'"', b'\\', bytes).map_or(bytes.len(), |at| at + 1);
            let last = bytes[length - 1];
            literal.extend_from_slice(&bytes[..length]);
            self.at += length;
            if last == b'"' {
                return Ok(());
            } else if last == b'\\' {
                literal.push(self.available()?[0]);
                self.at += 1;
            }
        }
    }

    /// Passes over any value by its brackets alone, and gives its text to `piece`.
    pub(super) fn value(&mut self, mut piece: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (mut depth, mut literal) = (0u64, Vec::new());
        loop {
            let length = match self.peek()? {
                b',' | b'}' | b']' if depth == 0 => return Ok(()),
                b'"' => {
                    literal.clear();
                    self.string(&mut literal)?;
                    piece(&literal)?;
                    continue;
                }
                b'[' | b'{' => {
                    depth += 1;
                    1
                }
                b']' | b'}' => {
                    depth -= 1;
                    1
                }
                _ if depth == 0 => 1,
                _ => self.available()?.iter().take_while(|it| !b"\"[]{}".contains(it)).count(),
            };
            piece(&self.buffer[self.at..self.at + length])?;
            self.at += length;
        }
    }
}

/// The common case: a short number with a comma straight after it.
#[inline]
fn number_and_comma(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let mut number = 0;
    for (at, &byte) in bytes.first_chunk::<12>()?.iter().enumerate() {
        match byte {
            b'0'..=b'9' => number = number * 10 + u64::from(byte - b'0'),
            b',' if at > 0 => return Some((number, &bytes[at + 1..])),
            _ => break,
        }
    }
    None
}
