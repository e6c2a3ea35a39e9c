//! Making flat strings.

use std::ops::Range;

use caroni_heap::Space;

use super::chars::Unit;
use crate::*;

/// A shorter substring is copied.
const MIN_SLICE_LENGTH: usize = 64;
/// A slice keeps alive a parent at most this many times its own length.
const MAX_SLICE_WASTE: usize = 4;

/// The characters of a string that is being made.
pub(super) enum Blank<'a> {
    Latin1(&'a mut [u8]),
    Utf16(&'a mut [u16]),
}

impl<'s> Cx<'s> {
    /// Throws a `RangeError` if no string can be that long.
    #[inline]
    pub fn check_string_length(&mut self, length: usize) -> Result<()> {
        if length > MAX_STRING_LENGTH {
            Err(self.range_error("Invalid string length"))
        } else {
            Ok(())
        }
    }

    /// Allocates a string, and has `fill` write it. `fill` may read the heap.
    #[inline]
    pub(super) fn new_string_with(
        &mut self,
        length: usize,
        latin1: bool,
        space: Space,
        fill: impl FnOnce(&Self, Blank<'_>),
    ) -> Result<Local<'s, FlatString>> {
        self.check_string_length(length)?;
        let string: Local<'s, FlatString> = if latin1 {
            self.allocate_in::<Latin1String>(length, space)?.upcast()
        } else {
            self.allocate_in::<Utf16String>(length, space)?.upcast()
        };
        let tail = string.address().plus(Latin1String::TAIL_OFFSET);
        // SAFETY: the tail is fresh and that long, and `fill` can neither reach it nor collect.
        let blank = unsafe {
            if latin1 {
                Blank::Latin1(std::slice::from_raw_parts_mut(tail.as_ptr(), length))
            } else {
                Blank::Utf16(std::slice::from_raw_parts_mut(tail.as_ptr(), length))
            }
        };
        fill(self, blank);
        Ok(string)
    }

    pub fn new_string(&mut self, text: &str) -> Result<Local<'s, FlatString>> {
        if text.is_ascii() {
            return self.new_string_from(Chars::Latin1(text.as_bytes()));
        }
        let latin1 = text.chars().all(|character| character <= '\u{FF}');
        let units = text.encode_utf16();
        self.new_string_with(units.clone().count(), latin1, Space::Young, |_, blank| match blank {
            Blank::Latin1(bytes) => {
                bytes.iter_mut().zip(units).for_each(|(to, from)| *to = from as u8)
            }
            Blank::Utf16(wide) => wide.iter_mut().zip(units).for_each(|(to, from)| *to = from),
        })
    }

    /// Copies characters from outside the heap, to Latin-1 if they fit.
    pub fn new_string_from(&mut self, chars: Chars<'_>) -> Result<Local<'s, FlatString>> {
        match chars.len() {
            0 => Ok(self.name(Name::Empty)),
            1 => self.character_string(chars.at(0)),
            _ => self.copy_string(chars, Space::Young),
        }
    }

    pub(super) fn copy_string(
        &mut self,
        chars: Chars<'_>,
        space: Space,
    ) -> Result<Local<'s, FlatString>> {
        self.new_string_with(chars.len(), chars.fits_latin1(), space, |_, blank| blank.copy(chars))
    }

    /// The string of one code unit.
    pub fn character_string(&mut self, unit: u16) -> Result<Local<'s, FlatString>> {
        if unit >= 256 {
            return self.copy_string(Chars::Utf16(&[unit]), Space::Young);
        }
        let characters = &self.isolate.roots.characters;
        if let Some(known) = characters.get(self).try_at(unit.into()) {
            return Ok(self.root(known.expect()));
        }
        let string = self.intern_chars(Chars::Utf16(&[unit]))?;
        characters.get(self).set_at(unit.into(), string);
        Ok(string)
    }

    /// The string of the code unit at `index`, which must be in range.
    pub fn character_at(
        &mut self,
        string: Local<'_, JsString>,
        index: u32,
    ) -> Result<Local<'s, FlatString>> {
        let unit = self.flatten(string)?.code_unit(index as usize);
        self.character_string(unit)
    }

    /// A Latin-1 string with each character passed through `map`: itself, if none changes.
    #[inline]
    pub fn map_latin1(
        &mut self,
        string: Local<'_, FlatString>,
        map: impl Fn(u8) -> u8,
    ) -> Result<Local<'s, FlatString>> {
        let Chars::Latin1(bytes) = string.chars(self) else { panic!("the string is not Latin-1") };
        match *bytes {
            [byte] => self.character_string(map(byte).into()),
            _ if bytes.iter().all(|&byte| map(byte) == byte) => Ok(self.root(string)),
            _ => self.new_string_with(bytes.len(), true, Space::Young, |cx, blank| {
                if let (Blank::Latin1(target), Chars::Latin1(source)) = (blank, string.chars(cx)) {
                    target.iter_mut().zip(source).for_each(|(to, &from)| *to = map(from));
                }
            }),
        }
    }

    /// The code units in `range`, which must lie within the string.
    pub fn substring(
        &mut self,
        string: Local<'_, FlatString>,
        range: Range<usize>,
    ) -> Result<Local<'s, FlatString>> {
        let part = string.chars(self).slice(range.clone());
        let length = part.len();
        match length {
            0 => return Ok(self.name(Name::Empty)),
            1 => return self.character_string(string.code_unit(range.start)),
            _ if length == string.len() as usize => return Ok(self.root(string)),
            _ => {}
        }
        let (parent, offset) = match string.cast::<SlicedString>() {
            Some(slice) => (slice.parent(self), slice.start()),
            None => (self.root(string), 0),
        };
        if length >= MIN_SLICE_LENGTH && length * MAX_SLICE_WASTE >= parent.len() as usize {
            let slice = self.allocate_in::<SlicedString>(length, Space::Young)?;
            slice.set_parent(parent);
            slice.set_start(offset + range.start as u32);
            return Ok(slice.upcast());
        }
        let latin1 = part.fits_latin1();
        self.new_string_with(length, latin1, Space::Young, |cx, blank| {
            blank.copy(string.chars(cx).slice(range))
        })
    }
}

impl Blank<'_> {
    #[inline]
    pub(super) fn copy(self, source: Chars<'_>) {
        match self {
            Self::Latin1(bytes) => Unit::copy(bytes, source),
            Self::Utf16(units) => Unit::copy(units, source),
        }
    }
}
