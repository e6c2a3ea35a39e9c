//! Reading and writing. All sockets share one staging area, so an idle one holds no buffer.

use std::cell::RefCell;
use std::io::{Read, Write};

use caroni_runtime::*;
use encoding_rs::mem::{convert_latin1_to_utf8_partial, convert_utf16_to_utf8_partial};

use super::status;
use crate::binary::{Binary, size};

/// The most that one call moves, unless a string makes it more.
const BATCH: usize = 64 << 10;

#[derive(Default)]
struct Staging {
    incoming: RefCell<Vec<u8>>,
    outgoing: RefCell<Vec<u8>>,
}

/// `read(descriptor, buffer)` gives the number of bytes, which is 0 at the end.
pub(super) fn read<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = Binary::new(cx, args.get(1))?;
    let (target, mut incoming) = (target.bytes(cx), cx.state::<Staging>().incoming.borrow_mut());
    if incoming.is_empty() {
        // Only the pages that a read reaches become resident.
        *incoming = vec![0; BATCH];
    }
    status(cx, args, |mut socket| {
        let count = socket.read(&mut incoming[..target.len().min(BATCH)])?;
        target.slice(0..count).write(&incoming[..count]);
        Ok(count as i32)
    })
}

/// `write(descriptor, parts, index, offset)` writes from `offset` bytes into the part at `index`,
/// and gives the number of bytes that the system took.
///
/// `parts` has pairs of a value and its size in bytes. The value is a buffer or a short string, which
/// is Latin-1 if its size is its length, and else UTF-8.
pub(super) fn write<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let parts = cx.to_object(args.get(1))?;
    let (first, count) = (size(args.get(2)) as u32, cx.length_of_array_like(parts)? as u32);
    let (mut skipped, mut batch) = (size(args.get(3)), cx.state::<Staging>().outgoing.take());
    batch.clear();
    for index in (first..count).step_by(2) {
        cx.scope(|cx, _| {
            let (part, bytes) = (cx.get(parts, index)?, size(cx.get(parts, index + 1)?));
            let wanted = std::mem::take(&mut skipped).min(bytes)..bytes;
            let start = batch.len();
            if let Some(text) = part.cast::<JsString>() {
                encode(cx.flatten(text)?.chars(cx), bytes, &mut batch);
                batch.drain(start..start + wanted.start);
            } else {
                // A buffer that has been detached since is sent as zeros, so that the sizes hold.
                batch.resize(start + wanted.len().min(BATCH - start), 0);
                let wanted = wanted.start..wanted.start + batch.len() - start;
                let source = Binary::new(cx, part)?.part(cx, wanted);
                source.read(&mut batch[start..start + source.len()]);
            }
            Ok(())
        })?;
        if batch.len() >= BATCH {
            break;
        }
    }
    let written = status(cx, args, |mut socket| socket.write(&batch).map(|count| count as i32));
    cx.state::<Staging>().outgoing.replace(batch);
    written
}

/// Appends `size` bytes.
fn encode(text: Chars<'_>, size: usize, batch: &mut Vec<u8>) {
    let start = batch.len();
    match text {
        Chars::Latin1(bytes) if bytes.len() == size => batch.extend_from_slice(bytes),
        Chars::Utf16(units) if units.len() == size => {
            batch.extend(units.iter().map(|&it| it as u8))
        }
        _ => {
            batch.resize(start + size, 0);
            match text {
                Chars::Latin1(bytes) => convert_latin1_to_utf8_partial(bytes, &mut batch[start..]),
                Chars::Utf16(units) => convert_utf16_to_utf8_partial(units, &mut batch[start..]),
            };
        }
    }
}
