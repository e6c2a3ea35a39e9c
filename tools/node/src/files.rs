//! Reading files into the heap, and the errors that Node throws about files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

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

impl Contents {
    /// The text, without its byte order mark.
    pub(crate) fn to_source<'s>(&self, cx: &mut Cx<'s>) -> Result<Local<'s, FlatString>> {
        decode_utf8(cx, self.bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.bytes))
    }
}

/// `path` from an absolute `base`. As in Node, `..` is taken by the text, not by the file system.
pub(crate) fn join(base: &Path, path: &Path) -> PathBuf {
    let mut joined = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::ParentDir => drop(joined.pop()),
            other => joined.push(other),
        }
    }
    joined
}

pub(crate) fn read(cx: &mut Cx<'_>, path: &Path) -> Result<Contents> {
    let file = File::open(path).map_err(|error| system_error(cx, &error, "open", path))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len() as usize);
    read_to_end(cx, file, size)?.map_err(|error| SystemError::new(error, "read").throw(cx))
}

/// `size` is how much is expected.
pub(crate) fn read_to_end(
    cx: &mut Cx<'_>,
    mut source: impl Read,
    size: usize,
) -> Result<io::Result<Contents>> {
    let (mut bytes, mut charges) = (Vec::new(), Vec::new());
    let mut room = MIN_READ.max(size + 1);
    loop {
        // No character takes more than three bytes for each of its code units.
        cx.check_string_length((bytes.len() + room) / 3)?;
        charges.push(cx.charge(room)?);
        bytes.reserve_exact(room);
        match (&mut source).take(room as u64).read_to_end(&mut bytes) {
            Ok(count) if count < room => return Ok(Ok(Contents { bytes, _charges: charges })),
            Ok(_) => room = MIN_READ.max(bytes.len() / 2),
            Err(error) => return Ok(Err(error)),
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
