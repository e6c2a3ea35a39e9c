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
            self.number(number);
        }
    }

    /// Numbers are most of a snapshot. A copy of eight bytes is one store, where one of a varying
    /// length is a call.
    #[inline]
    fn number(&mut self, number: usize) {
        match number {
            ..10 => self.buffer.push(b'0' + number as u8),
            10..100_000_000 => {
                let digits = eight_digits(number as u64);
                let (zeros, start) = (digits.trailing_zeros() as usize / 8, self.buffer.len());
                let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
                self.buffer.extend_from_slice(&text.to_le_bytes());
                self.buffer.truncate(start + 8 - zeros);
            }
            _ => self.text(itoa::Buffer::new().format(number)),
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

/// The decimal digits of a number below 10^8, a byte each, the first in the lowest. Each step halves
/// all lanes at once, and divides by multiplying and shifting.
#[inline]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | ((twos - 10 * tens) << 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelled_as_the_standard_library_spells_them() {
        let halves = (0..10_000).flat_map(|half| [half, half * 10_000, half * 10_000 + 9_999]);
        for number in halves.chain([100_000_000, usize::MAX]) {
            let mut text = Vec::new();
            let mut output = Output::new(&mut text);
            output.row([number, 7]);
            output.finish().unwrap();
            assert_eq!(text, format!("{number},7").as_bytes());
        }
    }
}
