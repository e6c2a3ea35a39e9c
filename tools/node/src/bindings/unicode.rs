//! Unicode's text boundaries (UAX 29), and Punycode (RFC 3492).

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use idna::punycode;
use unicode_segmentation::UnicodeSegmentation;

use crate::arguments::{short_string, string};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("segmentEnds", 2, segment_ends),
        Property::method("encodePunycode", 1, |cx, args| convert(cx, args, punycode::encode_str)),
        Property::method("decodePunycode", 1, |cx, args| {
            convert(cx, args, punycode::decode_to_string)
        }),
    ],
);

/// `segmentEnds(text, granularity)` gives offsets in code units.
fn segment_ends<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let text = string(cx, "input", args.get(0))?;
    let _charge = cx.charge(3 * text.len() as usize)?;
    // A lone surrogate becomes U+FFFD, which is as long.
    let text = text.to_rust_string();
    let segments: Box<dyn Iterator<Item = &str>> = match &*args.get(1).to_string() {
        "word" => Box::new(text.split_word_bounds()),
        "sentence" => Box::new(text.split_sentence_bounds()),
        _ => Box::new(text.graphemes(true)),
    };
    let (ends, mut end) = (cx.new_list()?, 0);
    for segment in segments {
        end += segment.encode_utf16().count() as u32;
        cx.scope(|cx, _| ends.push(cx, end))?;
    }
    cx.array_from_list(ends).map(Handle::upcast)
}

fn convert<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    codec: fn(&str) -> Option<String>,
) -> Result<Local<'s>> {
    let text = codec(&short_string(cx, "input", args.get(0))?);
    let text = text.ok_or_else(|| cx.range_error("Invalid input"))?;
    Ok(cx.new_string(&text)?.upcast())
}
