//! The result of a `split`.

use std::ops::Range;

use caroni_runtime::*;

/// An array of parts of `subject`, which ignores what is pushed beyond its limit.
pub struct Pieces<'s> {
    pub array: Local<'s, JsArray>,
    pub room: u32,
    subject: Local<'s, FlatString>,
}

impl<'s> Pieces<'s> {
    pub fn new(cx: &mut Cx<'s>, subject: Local<'s, FlatString>, limit: Local<'_>) -> Result<Self> {
        let room = if limit.is_undefined() { u32::MAX } else { cx.to_uint32(limit)? };
        Ok(Self { array: cx.new_array(&[])?, room, subject })
    }

    pub fn is_full(&self) -> bool {
        self.room == 0
    }

    pub fn push(&mut self, cx: &mut Cx<'_>, piece: Local<'_>) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        self.room -= 1;
        cx.poll()?;
        self.array.push(cx, piece)
    }

    pub fn push_slice(&mut self, cx: &mut Cx<'_>, range: Range<usize>) -> Result<()> {
        cx.scope(|cx, _| {
            let piece = cx.substring(self.subject, range)?;
            self.push(cx, piece.upcast())
        })
    }
}
