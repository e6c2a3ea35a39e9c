//! What `Buffer` does to many bytes at once. Offsets beyond a buffer's end are taken as its end.

mod decode;
mod encode;
mod search;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::arguments::string;
use crate::binary::{ALL, Binary, size};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("decode", 4, decode),
        Property::method("write", 5, write),
        Property::method("encodeInto", 2, encode_into),
        Property::method("utf8Length", 1, utf8_length),
        Property::method("copy", 5, copy),
        Property::method("compare", 2, search::compare),
        Property::method("find", 5, search::find),
        Property::method("isAscii", 1, |cx, args| satisfies(cx, args, <[u8]>::is_ascii)),
        Property::method("isUtf8", 1, |cx, args| {
            satisfies(cx, args, |bytes| str::from_utf8(bytes).is_ok())
        }),
    ],
);

static PROGRESS: Record = Record { keys: &["read", "written"] };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16,
    Latin1,
    Ascii,
    Base64,
    Base64Url,
    Hex,
}

impl Encoding {
    /// By its index in `lib/internal/buffer/encodings.js`.
    fn of(index: Local<'_>) -> Self {
        use Encoding::*;
        let all = [Utf8, Utf16, Latin1, Ascii, Base64, Base64Url, Hex];
        all.get(size(index)).copied().unwrap_or(Utf8)
    }
}

fn text<'s>(cx: &mut Cx<'s>, value: Local<'_>) -> Result<Local<'s, FlatString>> {
    string(cx, "string", value).and_then(|string| cx.flatten(string))
}

/// `decode(buffer, encoding, start, end)`
fn decode<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [buffer, encoding, start, end] = args.take();
    let buffer = Binary::new(cx, buffer)?;
    Encoding::of(encoding).decode(cx, buffer, size(start)..size(end)).map(Handle::upcast)
}

/// `write(buffer, string, encoding, start, end)` gives the number of bytes written.
fn write<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [buffer, string, encoding, start, end] = args.take();
    let (buffer, string) = (Binary::new(cx, buffer)?, text(cx, string)?);
    let target = buffer.part(cx, size(start)..size(end));
    Ok(cx.value(Encoding::of(encoding).encode(string.chars(cx), target)))
}

/// `encodeInto(string, buffer)`, as `TextEncoder` has it.
fn encode_into<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (string, buffer) = (text(cx, args.get(0))?, Binary::new(cx, args.get(1))?);
    let (read, written) = encode::utf8(string.chars(cx), buffer.bytes(cx));
    cx.new_record(&PROGRESS, &[cx.value(read), cx.value(written)]).map(Handle::upcast)
}

fn utf8_length<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = text(cx, args.get(0))?;
    Ok(cx.value(encode::utf8_length(string.chars(cx))))
}

/// `copy(source, start, end, target, offset)` copies what fits, and gives its length.
fn copy<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [source, start, end, target, offset] = args.take();
    let (source, target) = (Binary::new(cx, source)?, Binary::new(cx, target)?);
    let source = source.part(cx, size(start)..size(end));
    let target = target.part(cx, size(offset)..usize::MAX);
    let count = source.len().min(target.len());
    target.slice(0..count).copy_from(source.slice(0..count));
    Ok(cx.value(count))
}

fn satisfies<'s>(cx: &mut Cx<'s>, args: Args<'s>, test: fn(&[u8]) -> bool) -> Result<Local<'s>> {
    let bytes = Binary::new(cx, args.get(0))?.copy(cx, ALL)?;
    Ok(cx.value(test(&bytes)))
}
