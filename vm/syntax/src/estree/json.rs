//! Indented JSON as a stream. A string may have lone surrogates, which `serde_json` cannot write.

use std::fmt::{self, Display};
use std::io::{self, Write};

/// Deeper levels are indented no further, so that a long chain does not take quadratic space.
const MAX_INDENTATION: usize = 80;

pub(super) struct Json<'a> {
    output: &'a mut dyn Write,
    result: io::Result<()>,
    depth: usize,
    last: Written,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Written {
    Key,
    Opening,
    Value,
}

impl<'a> Json<'a> {
    pub(super) fn new(output: &'a mut dyn Write) -> Self {
        Self { output, result: Ok(()), depth: 0, last: Written::Key }
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.write(format_args!("\n"));
        self.result
    }

    fn write(&mut self, text: fmt::Arguments<'_>) {
        if self.result.is_ok() {
            self.result = self.output.write_fmt(text);
        }
    }

    fn new_line(&mut self) {
        const SPACES: [u8; MAX_INDENTATION] = [b' '; MAX_INDENTATION];
        self.write(format_args!("\n"));
        if self.result.is_ok() {
            self.result = self.output.write_all(&SPACES[..MAX_INDENTATION.min(2 * self.depth)]);
        }
    }

    /// A number, `true`, `false` or `null`.
    pub(super) fn plain(&mut self, value: impl Display) {
        if self.last == Written::Value {
            self.write(format_args!(","));
        }
        if self.last != Written::Key {
            self.new_line();
        }
        self.write(format_args!("{value}"));
        self.last = Written::Value;
    }

    pub(super) fn open(&mut self, bracket: char) {
        self.plain(bracket);
        self.depth += 1;
        self.last = Written::Opening;
    }

    pub(super) fn close(&mut self, bracket: char) {
        self.depth -= 1;
        if self.last == Written::Value {
            self.new_line();
        }
        self.write(format_args!("{bracket}"));
        self.last = Written::Value;
    }

    pub(super) fn key(&mut self, key: &str) {
        self.plain(format_args!("\"{key}\": "));
        self.last = Written::Key;
    }

    /// A string that needs no escapes.
    pub(super) fn string(&mut self, word: &str) {
        self.plain(format_args!("\"{word}\""));
    }

    pub(super) fn text(&mut self, units: &[u16]) {
        let escaped = fmt::from_fn(|f| {
            char::decode_utf16(units.iter().copied()).try_for_each(|decoded| match decoded {
                Ok(c @ ('"' | '\\')) => write!(f, "\\{c}"),
                Ok('\n') => f.write_str("\\n"),
                Ok(c @ ..' ') => write!(f, "\\u{:04x}", u32::from(c)),
                Ok(c) => c.fmt(f),
                Err(lone) => write!(f, "\\u{:04x}", lone.unpaired_surrogate()),
            })
        });
        self.plain(format_args!("\"{escaped}\""));
    }
}
