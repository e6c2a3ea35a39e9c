//! Buffered JSON arrays, a row to a line.

use std::io::{self, Write};

const CHUNK: usize = 64 << 10;

/// Writing never fails by itself: an error is kept for [`status`](Self::status) to give.
pub(super) struct Output<'w> {
    sink: &'w mut dyn Write,
    buffer: Vec<u8>,
    is_first_row: bool,
    error: Option<io::Error>,
}

impl<'w> Output<'w> {
    pub(super) fn new(sink: &'w mut dyn Write) -> Self {
        Self { sink, buffer: Vec::with_capacity(2 * CHUNK), is_first_row: true, error: None }
    }

    pub(super) fn text(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    /// Starts a member of the outermost object that is not its first.
    pub(super) fn open_array(&mut self, name: &str) {
        self.text(&format!(",\n\"{name}\":["));
        self.is_first_row = true;
    }

    /// Starts an array as the last field of a row.
    pub(super) fn open_inner_array(&mut self) {
        self.text(",[");
        self.is_first_row = true;
    }

    pub(super) fn close_array(&mut self) {
        self.text("]");
        self.is_first_row = false;
    }

    #[inline]
    pub(super) fn row<const N: usize>(&mut self, numbers: [usize; N]) {
        self.start_row();
        for (index, number) in numbers.into_iter().enumerate() {
            if index > 0 {
                self.buffer.push(b',');
            }
            match u8::try_from(number) {
                Ok(digit @ ..10) => self.buffer.push(b'0' + digit),
                _ => self.text(itoa::Buffer::new().format(number)),
            }
        }
    }

    pub(super) fn string(&mut self, text: &str) {
        self.start_row();
        serde_json::to_writer(&mut self.buffer, text).expect("a vector takes any string");
    }

    #[inline]
    fn start_row(&mut self) {
        if self.buffer.len() >= CHUNK {
            self.drain();
        }
        if !std::mem::take(&mut self.is_first_row) {
            self.text(",\n");
        }
    }

    #[cold]
    fn drain(&mut self) {
        if self.error.is_none() {
            self.error = self.sink.write_all(&self.buffer).err();
        }
        self.buffer.clear();
    }

    #[inline]
    pub(super) fn status(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.drain();
        self.status()?;
        self.sink.flush()
    }
}
