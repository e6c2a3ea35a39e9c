//! Strings: Latin-1 or UTF-16, flat or concatenated, and interned when they name a property.

mod builder;
mod chars;
mod create;
pub(crate) mod intern;
mod rope;
mod scratch;
mod table;

pub use builder::StringBuilder;
pub use chars::Chars;
pub use rope::MIN_ROPE_LENGTH;
pub(crate) use table::Shrinking;

use crate::*;

/// The most code units that a string can have.
pub const MAX_STRING_LENGTH: usize = (1 << 29) - 24;

impl<P: Place> Handle<'_, P, JsString> {
    /// The number of UTF-16 code units.
    #[inline(always)]
    pub fn len(self) -> u32 {
        // SAFETY: the handle is to a live object.
        unsafe { self.address().header() }.aux()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether it is stored in one byte for each character.
    #[inline]
    pub fn is_latin1(self) -> bool {
        let string = self.peek();
        let stored = string.cast::<SlicedString>().map_or(string, |slice| slice.parent().upcast());
        matches!(stored.kind(), Some(Kind::Latin1String | Kind::Latin1Rope))
    }

    /// The text, with U+FFFD for each lone surrogate.
    pub fn to_rust_string(self) -> String {
        match self.peek().as_flat() {
            Some(flat) => flat.chars().to_string(),
            None => String::from_utf16_lossy(&self.to_utf16()),
        }
    }

    pub fn to_utf16(self) -> Vec<u16> {
        let mut units = vec![0; self.len() as usize];
        self.peek().write_to(&mut units);
        units
    }
}

impl<'h> Raw<'h, JsString> {
    /// The string itself if it is flat, or the result of a rope that has been flattened.
    #[inline]
    pub fn as_flat(self) -> Option<Raw<'h, FlatString>> {
        match self.cast::<Rope>().map(Raw::halves) {
            None => self.cast(),
            Some((flattened, None)) => flattened.cast(),
            Some(_) => None,
        }
    }
}

impl<'h> Raw<'h, FlatString> {
    #[inline]
    pub fn chars(self) -> Chars<'h> {
        let (stored, start) = match self.cast::<SlicedString>() {
            Some(slice) => (slice.parent(), slice.start() as usize),
            None => (self, 0),
        };
        let (tail, length) =
            (stored.address().plus(Latin1String::TAIL_OFFSET), self.len() as usize);
        // SAFETY: a slice lies within its parent, which is no slice. Strings do not change once
        // made, and do not move during `'h`.
        unsafe {
            if stored.is::<Latin1String>() {
                Chars::Latin1(std::slice::from_raw_parts(tail.as_ptr::<u8>().add(start), length))
            } else {
                Chars::Utf16(std::slice::from_raw_parts(tail.as_ptr::<u16>().add(start), length))
            }
        }
    }
}

impl<P: Place> Handle<'_, P, FlatString> {
    /// The code unit at `index`, which must be in range.
    #[inline]
    pub fn code_unit(self, index: usize) -> u16 {
        self.peek().chars().at(index)
    }
}

impl Local<'_, FlatString> {
    #[inline]
    pub fn chars<'h>(self, cx: &'h Cx<'_>) -> Chars<'h> {
        cx.raw(self).chars()
    }
}

const _: () = assert!(Latin1String::TAIL_OFFSET == Utf16String::TAIL_OFFSET);
