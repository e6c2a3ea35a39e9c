//! Reading files into the heap, and the errors that Node throws about files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use caroni_heap::Charge;
use caroni_runtime::*;

use crate::system_error::{self, SystemError};

/// The least that a buffer grows by, for files that do not tell their size.
const MIN_READ: usize = 16 << 10;

/// A file's bytes, which count against the heap's limit.
pub(crate) struct Contents {
    pub(crate) bytes: Vec<u8>,
    _charges: Vec<Charge>,
}

pub(crate) fn read(cx: &mut Cx<'_>, path: &Path) -> Result<Contents> {
    let file = File::open(path).map_err(|error| system_error(cx, &error, "open", path))?;
    let (mut bytes, mut charges) = (Vec::new(), Vec::new());
    let size = file.metadata().map_or(0, |metadata| metadata.len() as usize);
    let mut room = MIN_READ.max(size + 1);
    loop {
        // No character takes more than three bytes for each of its code units.
        cx.check_string_length((bytes.len() + room) / 3)?;
        charges.push(cx.charge(room)?);
        bytes.reserve_exact(room);
        match (&file).take(room as u64).read_to_end(&mut bytes) {
            Ok(count) if count < room => return Ok(Contents { bytes, _charges: charges }),
            Ok(_) => room = MIN_READ.max(bytes.len() / 2),
            Err(error) => return Err(system_error(cx, &error, "read", path)),
        }
    }
}

/// Malformed sequences become U+FFFD.
pub(crate) fn decode_utf8<'s>(cx: &mut Cx<'s>, bytes: &[u8]) -> Result<Local<'s, FlatString>> {
    if let Ok(text) = str::from_utf8(bytes) {
        return cx.new_string(text);
    }
    let mut text = StringBuilder::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(cx, chunk.valid())?;
        text.push_str(cx, if chunk.invalid().is_empty() { "" } else { "\u{FFFD}" })?;
    }
    text.finish(cx)
}

/// Throws an error such as `ENOENT: no such file or directory, open 'a.txt'`.
pub(crate) fn system_error(
    cx: &mut Cx<'_>,
    error: &io::Error,
    call: &'static str,
    path: &Path,
) -> Throw {
    SystemError::new(system_error::errno(error), call).at(path).throw(cx)
}
