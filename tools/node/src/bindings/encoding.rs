//! The decoders of the Encoding standard, beneath `TextDecoder`.

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use encoding_rs::{Decoder, DecoderResult, Encoding};

use crate::arguments::short_string;
use crate::attachment;
use crate::binary::{ALL, Binary};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("nameOf", 1, name_of),
        Property::method("open", 4, open),
        Property::method("decode", 3, decode),
    ],
);

struct Stream {
    /// None after the end.
    decoder: Option<Decoder>,
    is_fatal: bool,
    is_malformed: bool,
}

impl Stream {
    fn feed(
        &mut self,
        cx: &mut Cx<'_>,
        text: &mut StringBuilder,
        mut bytes: &[u8],
        is_last: bool,
    ) -> Result<()> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let mut units = [0; 1024];
        while !self.is_malformed {
            let (result, read, written) =
                decoder.decode_to_utf16_without_replacement(bytes, &mut units, is_last);
            text.push_chars(cx, Chars::Utf16(&units[..written]))?;
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) if self.is_fatal => self.is_malformed = true,
                DecoderResult::Malformed(..) => text.push_str(cx, "\u{FFFD}")?,
            }
        }
        self.decoder.take_if(|_| is_last);
        Ok(())
    }
}

fn encoding(cx: &mut Cx<'_>, label: Local<'_>) -> Result<Option<&'static Encoding>> {
    Ok(Encoding::for_label_no_replacement(short_string(cx, "encoding", label)?.as_bytes()))
}

/// The name of the encoding that has this label, or undefined.
fn name_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    match encoding(cx, args.get(0))? {
        Some(encoding) => cx.new_string(&encoding.name().to_lowercase()).map(Handle::upcast),
        None => Ok(cx.undefined()),
    }
}

/// `open(owner, name, isFatal, keepsByteOrderMark)` starts a stream.
fn open<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [owner, name, is_fatal, keeps_mark] = args.take();
    let decoder = encoding(cx, name)?.map(|encoding| match keeps_mark.to_boolean() {
        true => encoding.new_decoder_without_bom_handling(),
        false => encoding.new_decoder_with_bom_removal(),
    });
    let stream = Stream { decoder, is_fatal: is_fatal.to_boolean(), is_malformed: false };
    attachment::attach(cx, owner, "TextDecoderState", 0, || stream).map(|()| owner)
}

/// `decode(owner, bytes, isLast)` gives a string, or undefined for a fatal error.
fn decode<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut stream = attachment::borrow::<Stream>(cx, args.get(0))?;
    let mut text = StringBuilder::new();
    let input = Binary::new(cx, args.get(1))?;
    input.for_each_chunk(cx, ALL, |cx, chunk| stream.feed(cx, &mut text, chunk, false))?;
    if args.get(2).to_boolean() {
        stream.feed(cx, &mut text, &[], true)?;
    }
    if stream.is_malformed { Ok(cx.undefined()) } else { text.finish(cx).map(Handle::upcast) }
}
