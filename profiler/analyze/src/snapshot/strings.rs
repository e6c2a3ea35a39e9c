//! The table of strings, in one buffer.

use std::fmt;

use serde::Deserializer;
use serde::de::Visitor;

#[derive(Default)]
pub(super) struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, key: u32) -> &str {
        let start = key.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[key as usize]]
    }

    /// Adds the string that a JSON literal, with its quotes, stands for.
    pub(super) fn push_literal(&mut self, literal: &[u8]) -> serde_json::Result<()> {
        // As bytes, because a JavaScript string may hold half of a surrogate pair.
        serde_json::Deserializer::from_slice(literal).deserialize_bytes(self)
    }
}

impl Visitor<'_> for &mut Strings {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
        self.text.push_str(&String::from_utf8_lossy(bytes));
        self.ends.push(self.text.len());
        Ok(())
    }
}
