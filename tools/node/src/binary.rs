//! Binary arguments of native functions.
//!
//! A buffer may be shared with other threads, so its memory is never lent as a slice: it is read
//! and written through copies.

use std::ops::{Deref, DerefMut, Range};

use caroni_builtins::binary::new_array_buffer;
use caroni_heap::Charge;
use caroni_runtime::*;

use crate::arguments::invalid_argument;

/// How much is copied at a time by what need not see all the bytes at once. Scratch space up to
/// this size is not worth charging.
pub(crate) const CHUNK: usize = 12 << 10;
pub(crate) const ALL: Range<usize> = 0..usize::MAX;

#[derive(Clone, Copy)]
pub(crate) enum Binary<'s> {
    Array(Local<'s, JsTypedArray>),
    View(Local<'s, JsDataView>),
    Buffer(Local<'s, JsArrayBuffer>),
}

impl<'s> Binary<'s> {
    pub(crate) fn new(cx: &mut Cx<'_>, value: Local<'s>) -> Result<Self> {
        (value.cast().map(Self::Array))
            .or_else(|| value.cast().map(Self::View))
            .or_else(|| value.cast().map(Self::Buffer))
            .ok_or_else(|| invalid_argument(cx, "buffer", "a buffer or a view of one", value))
    }

    /// There are none while it is detached or out of bounds.
    pub(crate) fn bytes<'h>(self, cx: &'h Cx<'_>) -> Bytes<'h> {
        match self {
            Self::Array(array) => array.elements(cx).bytes(),
            Self::Buffer(buffer) => cx.raw(buffer).bytes(),
            Self::View(view) => {
                let view = cx.raw(view);
                view.bytes().unwrap_or_else(|| view.buffer().bytes().slice(0..0))
            }
        }
    }

    /// What exists of a range.
    pub(crate) fn part<'h>(self, cx: &'h Cx<'_>, range: Range<usize>) -> Bytes<'h> {
        let bytes = self.bytes(cx);
        let end = range.end.min(bytes.len());
        bytes.slice(range.start.min(end)..end)
    }

    /// A copy of what exists of a range.
    pub(crate) fn copy(self, cx: &mut Cx<'_>, range: Range<usize>) -> Result<Scratch> {
        let length = self.part(cx, range.clone()).len();
        let mut copy = Scratch::new(cx, length)?;
        self.part(cx, range).slice(0..length).read(&mut copy);
        Ok(copy)
    }

    /// Shows `visit` what exists of a range, [`CHUNK`] bytes at a time.
    pub(crate) fn for_each_chunk(
        self,
        cx: &mut Cx<'_>,
        range: Range<usize>,
        mut visit: impl FnMut(&mut Cx<'_>, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let end = range.end.min(self.bytes(cx).len());
        (range.start..end).step_by(CHUNK).try_for_each(|start| {
            let chunk = self.copy(cx, start..end.min(start + CHUNK))?;
            visit(cx, &chunk).and_then(|()| cx.poll())
        })
    }
}

/// Bytes outside the heap, which count against its limit.
pub(crate) struct Scratch {
    bytes: Vec<u8>,
    _charge: Option<Charge>,
}

impl Scratch {
    pub(crate) fn new(cx: &mut Cx<'_>, length: usize) -> Result<Self> {
        let _charge = (length > CHUNK).then(|| cx.charge(length)).transpose()?;
        Ok(Self { bytes: vec![0; length], _charge })
    }
}

impl Deref for Scratch {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}

/// An offset or a length that the library has checked. Anything but a positive number is 0.
pub(crate) fn size(value: Local<'_>) -> usize {
    value.as_number().map_or(0, |number| number as usize)
}

/// A new `ArrayBuffer` that holds a copy.
pub(crate) fn array_buffer<'s>(cx: &mut Cx<'s>, bytes: &[u8]) -> Result<Local<'s>> {
    let buffer = new_array_buffer(cx, bytes.len())?;
    cx.raw(buffer).bytes().write(bytes);
    Ok(buffer.upcast())
}
