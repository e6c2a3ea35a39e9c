//! The methods of `Uint8Array` that convert to and from base64 and hexadecimal.

mod decode;

use base64::engine::{Engine, general_purpose};
use caroni_runtime::*;
use decode::{Alphabet, Decoded, Encoding, LastChunk};

use super::{in_bounds, incompatible_receiver, new_typed_array};
use crate::array::array_like::method_name;

/// The bytes that are encoded at a time: a whole number of base64 chunks.
const BATCH: usize = 3 * 256;

pub(super) static FUNCTIONS: &[Property] = &[
    Property::method("fromBase64", 1, |cx, args| from(cx, args, base64_options)),
    Property::method("fromHex", 1, |cx, args| from(cx, args, |_, _| Ok(Encoding::Hex))),
];

pub(super) static METHODS: &[Property] = &[
    Property::method("toBase64", 0, to_base64),
    Property::method("setFromBase64", 1, |cx, args| set_from(cx, args, base64_options)),
    Property::method("toHex", 0, to_hex),
    Property::method("setFromHex", 1, |cx, args| set_from(cx, args, |_, _| Ok(Encoding::Hex))),
];

static PROGRESS: Record = Record { keys: &["read", "written"] };

type ReadOptions = fn(&mut Cx<'_>, Local<'_>) -> Result<Encoding>;

/// ValidateUint8Array
fn this_array<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsTypedArray>> {
    (args.this().cast::<JsTypedArray>())
        .filter(|array| array.element_type() == ElementType::Uint8)
        .ok_or_else(|| incompatible_receiver(cx, args, "Uint8Array"))
}

/// A property of what GetOptionsObject gives.
fn option<'s>(cx: &mut Cx<'s>, options: Local<'_>, name: &str) -> Result<Local<'s>> {
    match options.cast::<JsObject>() {
        Some(options) => cx.get(options, name),
        None if options.is_undefined() => Ok(cx.undefined()),
        None => Err(cx.type_error("The options must be an object")),
    }
}

/// An option that is one of some strings, by default the first.
fn choice<T: Copy>(
    cx: &mut Cx<'_>,
    options: Local<'_>,
    name: &str,
    choices: &[(&str, T)],
) -> Result<T> {
    let value = option(cx, options, name)?;
    let string = value.cast::<JsString>().map(|string| cx.flatten(string)).transpose()?;
    let is_chosen = |text: &str| match string {
        Some(string) => string.chars(cx) == Chars::Latin1(text.as_bytes()),
        None => value.is_undefined(),
    };
    let chosen = choices.iter().find(|(text, _)| is_chosen(text)).map(|&(_, chosen)| chosen);
    chosen.ok_or_else(|| cx.type_error(format_args!("Invalid {name} option {}", value.quoted())))
}

fn alphabet_option(cx: &mut Cx<'_>, options: Local<'_>) -> Result<Alphabet> {
    choice(cx, options, "alphabet", &[("base64", Alphabet::STANDARD), ("base64url", Alphabet::URL)])
}

fn base64_options(cx: &mut Cx<'_>, options: Local<'_>) -> Result<Encoding> {
    let handlings = [
        ("loose", LastChunk::Loose),
        ("strict", LastChunk::Strict),
        ("stop-before-partial", LastChunk::StopBeforePartial),
    ];
    let alphabet = alphabet_option(cx, options)?;
    Ok(Encoding::Base64(alphabet, choice(cx, options, "lastChunkHandling", &handlings)?))
}

fn input<'s>(cx: &mut Cx<'s>, value: Local<'_>) -> Result<Local<'s, FlatString>> {
    match value.cast::<JsString>() {
        Some(string) => cx.flatten(string),
        None => Err(cx.type_error("input argument must be a string")),
    }
}

/// Decodes as much as fits in `target`, or else only counts the bytes.
fn decode(
    cx: &mut Cx<'_>,
    encoding: Encoding,
    text: Local<'_, FlatString>,
    target: Option<Local<'_, JsTypedArray>>,
) -> Result<Decoded> {
    let decoded = encoding.decode(text.chars(cx), target.map(|it| it.elements(cx).bytes()));
    decoded.map_err(|message| cx.syntax_error(message))
}

fn from<'s>(cx: &mut Cx<'s>, args: Args<'s>, read_options: ReadOptions) -> Result<Local<'s>> {
    let (text, encoding) = (input(cx, args.get(0))?, read_options(cx, args.get(1))?);
    let length = decode(cx, encoding, text, None)?.written;
    let array = new_typed_array(cx, ElementType::Uint8, length)?;
    decode(cx, encoding, text, Some(array)).map(|_| array.upcast())
}

fn set_from<'s>(cx: &mut Cx<'s>, args: Args<'s>, read_options: ReadOptions) -> Result<Local<'s>> {
    let array = this_array(cx, args)?;
    let (text, encoding) = (input(cx, args.get(0))?, read_options(cx, args.get(1))?);
    in_bounds(cx, array, method_name(cx, args))?;
    let Decoded { read, written } = decode(cx, encoding, text, Some(array))?;
    cx.new_record(&PROGRESS, &[cx.value(read), cx.value(written)]).map(Handle::upcast)
}

fn to_base64<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (array, options) = (this_array(cx, args)?, args.get(0));
    let alphabet = alphabet_option(cx, options)?;
    let is_padded = !option(cx, options, "omitPadding")?.to_boolean();
    let length = in_bounds(cx, array, "toBase64")?.len();
    let size = if is_padded { length.div_ceil(3) * 4 } else { (length * 4).div_ceil(3) };
    let engine = match (alphabet == Alphabet::URL, is_padded) {
        (false, true) => &general_purpose::STANDARD,
        (false, false) => &general_purpose::STANDARD_NO_PAD,
        (true, true) => &general_purpose::URL_SAFE,
        (true, false) => &general_purpose::URL_SAFE_NO_PAD,
    };
    encode(cx, array, size, |bytes| engine.encode(bytes))
}

fn to_hex<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = this_array(cx, args)?;
    let size = in_bounds(cx, array, "toHex")?.len() * 2;
    encode(cx, array, size, |bytes| hex::encode(bytes))
}

/// The string of `size` characters that `encode_batch` makes of the array.
fn encode<'s>(
    cx: &mut Cx<'s>,
    array: Local<'_, JsTypedArray>,
    size: usize,
    encode_batch: impl Fn(&[u8]) -> String,
) -> Result<Local<'s>> {
    let (mut result, mut bytes) = (StringBuilder::new(), [0; BATCH]);
    let length = array.len();
    result.reserve(cx, size, true)?;
    for start in (0..length).step_by(BATCH) {
        let batch = array.elements(cx).clamp(start..length.min(start + BATCH)).bytes();
        batch.read(&mut bytes[..batch.len()]);
        result.push_str(cx, &encode_batch(&bytes[..batch.len()]))?;
    }
    result.finish(cx).map(Handle::upcast)
}
