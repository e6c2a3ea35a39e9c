//! Building a string piece by piece.

use std::ops::Range;

use caroni_heap::Charge;

use crate::*;

/// A buffer up to this size is not worth charging.
const UNCHARGED_BYTES: usize = 4096;

/// A string in the making. Its buffer counts against the heap limit, and passing the longest
/// string throws a `RangeError`.
#[derive(Default)]
pub struct StringBuilder {
    /// In use until a character does not fit; `wide` is in use from then on.
    narrow: Vec<u8>,
    wide: Vec<u16>,
    is_wide: bool,
    charge: Option<Charge>,
}

impl StringBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    pub fn chars(&self) -> Chars<'_> {
        if self.is_wide { Chars::Utf16(&self.wide) } else { Chars::Latin1(&self.narrow) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.chars().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn truncate(&mut self, length: usize) {
        self.narrow.truncate(length);
        self.wide.truncate(length);
    }

    /// Makes room for `more` code units, which may be above 255 unless `latin1`.
    #[inline]
    pub fn reserve(&mut self, cx: &mut Cx<'_>, more: usize, latin1: bool) -> Result<()> {
        let capacity = if self.is_wide { self.wide.capacity() } else { self.narrow.capacity() };
        if more <= capacity - self.len() && (latin1 || self.is_wide) {
            return Ok(());
        }
        self.grow(cx, self.len().saturating_add(more), self.is_wide || !latin1)
    }

    fn grow(&mut self, cx: &mut Cx<'_>, needed: usize, wide: bool) -> Result<()> {
        cx.check_string_length(needed)?;
        let capacity = needed.max(self.len() * 2).clamp(32, MAX_STRING_LENGTH);
        let bytes = capacity << u8::from(wide);
        let charge = (bytes > UNCHARGED_BYTES).then(|| cx.charge(bytes)).transpose()?;
        if wide {
            self.wide.reserve_exact(capacity - self.wide.len());
            self.wide.extend(std::mem::take(&mut self.narrow).into_iter().map(u16::from));
            self.is_wide = true;
        } else {
            self.narrow.reserve_exact(capacity - self.narrow.len());
        }
        self.charge = charge;
        Ok(())
    }

    /// Appends characters for which there is room.
    #[inline]
    fn append(&mut self, chars: Chars<'_>) {
        match (self.is_wide, chars) {
            (false, Chars::Latin1(bytes)) => self.narrow.extend_from_slice(bytes),
            (false, Chars::Utf16(units)) => {
                self.narrow.extend(units.iter().map(|&unit| unit as u8))
            }
            (true, Chars::Latin1(bytes)) => self.wide.extend(bytes.iter().copied().map(u16::from)),
            (true, Chars::Utf16(units)) => self.wide.extend_from_slice(units),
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
            let (start, length) = (self.len(), string.len() as usize);
            self.reserve(cx, length, string.is_latin1())?;
            if let Some(flat) = cx.raw(string).as_flat() {
                self.append(flat.chars());
            } else if self.is_wide {
                self.wide.resize(start + length, 0);
                cx.raw(string).write_to(&mut self.wide[start..]);
            } else {
                self.narrow.resize(start + length, 0);
                cx.raw(string).write_to(&mut self.narrow[start..]);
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
        let latin1 = self.is_wide || string.chars(cx).slice(range.clone()).fits_latin1();
        self.reserve(cx, range.len(), latin1)?;
        self.append(string.chars(cx).slice(range));
        Ok(())
    }

    pub fn finish<'s>(self, cx: &mut Cx<'s>) -> Result<Local<'s, FlatString>> {
        cx.new_string_from(self.chars())
    }
}
