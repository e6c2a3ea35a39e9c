//! A file's text, however it was stored.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

const GZIP: &[u8] = b"\x1f\x8b";
const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";
const UTF16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

/// Decompresses `file` if it is gzipped, and leaves out a byte order mark.
pub fn decoded<'a>(mut file: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let start = first_bytes(&mut file)?;
    let is_gzipped = start.starts_with(GZIP);
    let whole = Cursor::new(start).chain(file);
    let mut text: Box<dyn Read> =
        if is_gzipped { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) };
    let mut start = first_bytes(&mut text)?;
    if UTF16_MARKS.iter().any(|mark| start.starts_with(mark)) {
        let message = "the file has been saved as UTF-16; convert it to UTF-8";
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    if start == UTF8_MARK {
        start.clear();
    }
    Ok(Cursor::new(start).chain(text))
}

fn first_bytes(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(UTF8_MARK.len() as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
