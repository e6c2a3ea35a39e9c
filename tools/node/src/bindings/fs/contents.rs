//! Reading, writing and copying the contents of files.
//!
//! A script may detach a buffer at any time, so another thread never sees one: it works on a copy,
//! which counts against the heap's limit.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use caroni_runtime::*;

use super::descriptors::Descriptor;
use super::{Output, integer, path, perform};
use crate::binary::{ALL, Binary, CHUNK, Scratch, size};
use crate::event_loop::pool;
use crate::files;
use crate::system_error::SystemError;

pub(super) static PROPERTIES: &[Property] = &[
    Property::method("read", 5, read),
    Property::method("write", 3, write),
    Property::method("copyFile", 3, copy_file),
    Property::method("readText", 1, read_text),
];

/// `None` stands for the file's own position.
fn position(value: Local<'_>) -> Option<u64> {
    integer(value).try_into().ok()
}

fn uninterrupted<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// `read(descriptor, view, offset, length, position)`
fn read<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (file, view, offset) = (Descriptor::new(cx, args.get(0)), args.get(1), size(args.get(2)));
    let (mut room, position) = (Scratch::new(cx, size(args.get(3)))?, position(args.get(4)));
    let held = room.len().min(CHUNK);
    let work = move || {
        let count = file.with("read", |mut file| {
            uninterrupted(|| match position {
                Some(position) => file.read_at(&mut room, position),
                None => file.read(&mut room),
            })
        });
        count.map(|count| (room, count))
    };
    if !args.this().is_callable() {
        return deliver(cx, work(), view, offset);
    }
    let target = Persistent::named(cx, "pending_file_read", view);
    pool::spawn(cx, args.this(), held, work, move |cx, outcome| {
        let view = target.get(cx);
        target.release(cx);
        deliver(cx, outcome, view, offset)
    })?;
    Ok(cx.undefined())
}

fn deliver<'s>(
    cx: &mut Cx<'s>,
    outcome: std::result::Result<(Scratch, usize), SystemError>,
    view: Local<'_>,
    offset: usize,
) -> Result<Local<'s>> {
    let (bytes, count) = outcome.map_err(|error| error.throw(cx))?;
    let target = Binary::new(cx, view)?.part(cx, offset..offset + count);
    target.write(&bytes[..target.len()]);
    Ok(cx.value(count))
}

/// `write(descriptor, data, position)` writes all of a view, or of a string as UTF-8, and gives the
/// number of bytes. It stops short only where the file would block.
fn write<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (file, position) = (Descriptor::new(cx, args.get(0)), position(args.get(2)));
    let bytes: Box<dyn AsBytes> = match args.get(1).cast::<JsString>() {
        Some(text) => Box::new((cx.charge(3 * text.len() as usize)?, text.to_rust_string())),
        None => Box::new(Binary::new(cx, args.get(1))?.copy(cx, ALL)?),
    };
    perform(cx, args, move || {
        file.with("write", |file| write_fully(file, bytes.as_bytes(), position)).map(Output::Count)
    })
}

/// Bytes, with whatever pays for them.
trait AsBytes: Send {
    fn as_bytes(&self) -> &[u8];
}

impl AsBytes for Scratch {
    fn as_bytes(&self) -> &[u8] {
        self
    }
}

impl AsBytes for (caroni_heap::Charge, String) {
    fn as_bytes(&self) -> &[u8] {
        self.1.as_bytes()
    }
}

fn write_fully(mut file: &File, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
    let mut done = 0;
    loop {
        let written = uninterrupted(|| match position {
            Some(position) => file.write_at(&bytes[done..], position + done as u64),
            None => file.write(&bytes[done..]),
        });
        match written {
            Ok(count) if count > 0 && done + count < bytes.len() => done += count,
            Err(error) if done > 0 && error.kind() == io::ErrorKind::WouldBlock => return Ok(done),
            _ => return written.map(|count| done + count),
        }
    }
}

/// `copyFile(source, destination, mustBeNew)`
fn copy_file<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (source, destination) = (path(cx, args.get(0))?, path(cx, args.get(1))?);
    let must_be_new = args.get(2).to_boolean();
    perform(cx, args, move || match copy(&source, &destination, must_be_new) {
        Ok(()) => Ok(Output::Nothing),
        Err(error) => Err(SystemError::new(error, "copyfile").at(source).at(destination)),
    })
}

/// The destination is emptied only once it is known not to be the source.
fn copy(source: &Path, destination: &Path, must_be_new: bool) -> io::Result<()> {
    let mut source = File::open(source)?;
    let original = source.metadata()?;
    if original.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let mut options = fs::OpenOptions::new();
    options.write(true).create(true).truncate(false).create_new(must_be_new).mode(original.mode());
    let mut destination = options.open(destination)?;
    let present = destination.metadata()?;
    if (present.dev(), present.ino()) == (original.dev(), original.ino()) {
        return Ok(());
    }
    if present.is_file() {
        destination.set_len(0)?;
        destination.set_permissions(original.permissions())?;
    }
    io::copy(&mut source, &mut destination).map(drop)
}

/// A whole file as UTF-8, without a buffer between. It is always read at once.
fn read_text<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let path = path(cx, args.get(0))?;
    let contents = files::read(cx, &path)?;
    files::decode_utf8(cx, &contents.bytes).map(Handle::upcast)
}
