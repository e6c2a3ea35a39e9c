//! Building a string piece by piece.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use caroni_heap::Space;

use super::chars::Unit;
use super::create::Blank;
use super::scratch::Scratch;
use crate::*;

/// A string in the making. Its buffer counts against the heap limit, and passing the longest
/// string throws a `RangeError`.
#[derive(Default)]
pub struct StringBuilder {
    bytes: Scratch,
    /// In code units.
    length: usize,
    /// A code unit takes one byte, until one comes that does not fit.
    is_wide: bool,
}

impl StringBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn chars(&self) -> Chars<'_> {
        match self.is_wide {
            true => Chars::Utf16(cast_slice(&self.bytes[..2 * self.length])),
            false => Chars::Latin1(&self.bytes[..self.length]),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// Makes room for `more` code units, which may be above 255 unless `latin1`.
    #[inline]
    pub fn reserve(&mut self, cx: &mut Cx<'_>, more: usize, latin1: bool) -> Result<()> {
        let capacity = (self.bytes.len() >> u8::from(self.is_wide)).min(MAX_STRING_LENGTH);
        if self.length.saturating_add(more) <= capacity && (latin1 || self.is_wide) {
            return Ok(());
        }
        self.grow(cx, self.length.saturating_add(more), self.is_wide || !latin1)
    }

    fn grow(&mut self, cx: &mut Cx<'_>, length: usize, wide: bool) -> Result<()> {
        cx.check_string_length(length)?;
        let needed = length.max(1) << u8::from(wide);
        if needed > self.bytes.len() {
            self.bytes.grow(cx, needed)?;
        }
        if wide && !self.is_wide && !self.bytes.is_abandoned() {
            let bytes = &mut *self.bytes;
            for index in (0..self.length).rev() {
                let unit = u16::from(bytes[index]).to_ne_bytes();
                bytes[2 * index..][..2].copy_from_slice(&unit);
            }
        }
        self.is_wide = wide;
        Ok(())
    }

    /// Takes `count` more code units, for which there is room unless the text is abandoned.
    #[inline]
    fn extend(&mut self, count: usize) -> Option<Blank<'_>> {
        let Range { start, end } = self.length..self.length + count;
        self.length = end;
        Some(match self.is_wide {
            true => Blank::Utf16(cast_slice_mut(self.bytes.get_mut(2 * start..2 * end)?)),
            false => Blank::Latin1(self.bytes.get_mut(start..end)?),
        })
    }

    #[inline]
    fn append(&mut self, chars: Chars<'_>) {
        if let Some(blank) = self.extend(chars.len()) {
            blank.copy(chars);
        }
    }

    /// Appends characters from outside the heap.
    #[inline]
    pub fn push_chars(&mut self, cx: &mut Cx<'_>, chars: Chars<'_>) -> Result<()> {
        self.reserve(cx, chars.len(), self.is_wide || chars.fits_latin1())?;
        self.append(chars);
        Ok(())
    }

    #[inline]
    pub fn push_unit(&mut self, cx: &mut Cx<'_>, unit: u16) -> Result<()> {
        self.push_chars(cx, Chars::Utf16(&[unit]))
    }

    /// Appends a code point, which may be a surrogate.
    pub fn push_code_point(&mut self, cx: &mut Cx<'_>, code_point: u32) -> Result<()> {
        match char::from_u32(code_point) {
            Some(character) => {
                self.push_chars(cx, Chars::Utf16(character.encode_utf16(&mut [0; 2])))
            }
            None => self.push_unit(cx, code_point as u16),
        }
    }

    pub fn push_str(&mut self, cx: &mut Cx<'_>, text: &str) -> Result<()> {
        if text.is_ascii() {
            return self.push_chars(cx, Chars::Latin1(text.as_bytes()));
        }
        text.encode_utf16().try_for_each(|unit| self.push_unit(cx, unit))
    }

    /// Appends a whole string, without flattening it.
    pub fn push(&mut self, cx: &mut Cx<'_>, string: impl Is<JsString>) -> Result<()> {
        cx.scope(|cx, _| {
            let string: Local<'_, JsString> = cx.hold(string);
            let length = string.len() as usize;
            self.reserve(cx, length, string.is_latin1())?;
            match (cx.raw(string).as_flat(), self.extend(length)) {
                (_, None) => {}
                (Some(flat), Some(blank)) => blank.copy(flat.chars()),
                (None, Some(Blank::Latin1(bytes))) => cx.raw(string).write_to(bytes),
                (None, Some(Blank::Utf16(units))) => cx.raw(string).write_to(units),
            }
            Ok(())
        })
    }

    pub fn push_slice(
        &mut self,
        cx: &mut Cx<'_>,
        string: Local<'_, FlatString>,
        range: Range<usize>,
    ) -> Result<()> {
        if range.is_empty() {
            return Ok(());
        }
        let latin1 = self.is_wide || string.chars(cx).slice(range.clone()).fits_latin1();
        self.reserve(cx, range.len(), latin1)?;
        self.append(string.chars(cx).slice(range));
        Ok(())
    }

    pub fn finish<'s>(self, cx: &mut Cx<'s>) -> Result<Local<'s, FlatString>> {
        if self.bytes.is_abandoned() {
            return Err(cx.out_of_memory(self.length << u8::from(self.is_wide)));
        } else if !self.bytes.is_mapped() {
            return cx.new_string_from(self.chars());
        }
        let (latin1, is_wide) = (self.chars().fits_latin1(), self.is_wide);
        let source = self.bytes.into_uncharged();
        cx.new_string_with(self.length, latin1, Space::Young, |_, blank| match blank {
            Blank::Latin1(target) if is_wide => source.drain(target, |to, from: &[u16]| {
                Unit::copy(to, Chars::Utf16(from));
            }),
            Blank::Latin1(target) => source.drain(target, <[u8]>::copy_from_slice),
            Blank::Utf16(target) => source.drain(target, <[u16]>::copy_from_slice),
        })
    }
}
