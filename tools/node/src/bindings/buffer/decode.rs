//! From bytes to strings.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use caroni_runtime::*;

use super::Encoding;
use crate::binary::{Binary, CHUNK};
use crate::files::decode_utf8;

// Chunks are converted one by one, so none may split a code unit or a group of base64.
const _: () = assert!(CHUNK.is_multiple_of(6));

impl Encoding {
    pub(super) fn decode<'s>(
        self,
        cx: &mut Cx<'s>,
        buffer: Binary<'_>,
        range: Range<usize>,
    ) -> Result<Local<'s, FlatString>> {
        let length = self.least_length(buffer.part(cx, range.clone()).len());
        cx.check_string_length(length)?;
        match self {
            Self::Utf8 => buffer.copy(cx, range).and_then(|bytes| decode_utf8(cx, &bytes)),
            Self::Latin1 | Self::Ascii => {
                let mut bytes = buffer.copy(cx, range)?;
                if self == Self::Ascii {
                    bytes.iter_mut().for_each(|byte| *byte &= 0x7F);
                }
                cx.new_string_from(Chars::Latin1(&bytes))
            }
            Self::Utf16 | Self::Base64 | Self::Base64Url | Self::Hex => {
                let mut text = StringBuilder::new();
                text.reserve(cx, length, self != Self::Utf16)?;
                buffer.for_each_chunk(cx, range, |cx, chunk| self.append(cx, &mut text, chunk))?;
                text.finish(cx)
            }
        }
    }

    /// The fewest code units that so many bytes give.
    fn least_length(self, bytes: usize) -> usize {
        match self {
            Self::Utf8 => bytes / 3,
            Self::Utf16 => bytes / 2,
            Self::Latin1 | Self::Ascii => bytes,
            Self::Base64 => bytes.div_ceil(3) * 4,
            Self::Base64Url => (bytes * 4).div_ceil(3),
            Self::Hex => bytes * 2,
        }
    }

    fn append(self, cx: &mut Cx<'_>, text: &mut StringBuilder, chunk: &[u8]) -> Result<()> {
        let digits = match self {
            Self::Base64 => STANDARD.encode(chunk),
            Self::Base64Url => URL_SAFE_NO_PAD.encode(chunk),
            Self::Hex => hex::encode(chunk),
            _ => {
                let units = chunk.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
                return text.push_chars(cx, Chars::Utf16(&Vec::from_iter(units)));
            }
        };
        text.push_chars(cx, Chars::Latin1(digits.as_bytes()))
    }
}
