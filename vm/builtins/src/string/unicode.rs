//! Case mapping, normalisation and well-formedness.

use caroni_runtime::*;
use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

use super::{this_string, utf16};

pub static METHODS: &[Property] = &[
    Property::method("isWellFormed", 0, is_well_formed),
    Property::method("normalize", 0, normalize),
    Property::method("toLocaleLowerCase", 0, to_lower_case),
    Property::method("toLocaleUpperCase", 0, to_upper_case),
    Property::method("toLowerCase", 0, to_lower_case),
    Property::method("toUpperCase", 0, to_upper_case),
    Property::method("toWellFormed", 0, to_well_formed),
];

const ROOT_LOCALE: &LanguageIdentifier = &LanguageIdentifier::UNKNOWN;
/// Text goes to ICU4X in pieces, each of which ends at the first safe place after this many units.
const PIECE_LENGTH: usize = 1024;
/// The scratch memory for each code unit of a piece: its UTF-8, and that of what it maps to.
const SCRATCH_BYTES: usize = 12;

fn is_well_formed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    Ok(cx.value(utf16::find_lone_surrogate(string.chars(cx), 0).is_none()))
}

fn to_well_formed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let (mut result, mut copied) = (StringBuilder::new(), 0);
    while let Some(lone) = utf16::find_lone_surrogate(string.chars(cx), copied) {
        result.push_slice(cx, string, copied..lone)?;
        result.push_unit(cx, char::REPLACEMENT_CHARACTER as u16)?;
        copied = lone + 1;
    }
    super::substitution::finish_with_rest(cx, result, string, copied)
}

fn to_lower_case<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    if string.is_latin1() {
        let is_upper = |byte| matches!(byte, b'A'..=b'Z' | 0xC0..=0xD6 | 0xD8..=0xDE);
        return cx
            .map_latin1(string, |byte| byte | u8::from(is_upper(byte)) << 5)
            .map(Handle::upcast);
    }
    convert(cx, string, |cx, result, piece| {
        result.push_str(cx, &CaseMapper::new().lowercase_to_string(piece, ROOT_LOCALE))
    })
}

fn to_upper_case<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    if utf16::is_ascii(string.chars(cx)) {
        return cx.map_latin1(string, |byte| byte.to_ascii_uppercase()).map(Handle::upcast);
    }
    convert(cx, string, |cx, result, piece| {
        result.push_str(cx, &CaseMapper::new().uppercase_to_string(piece, ROOT_LOCALE))
    })
}

fn normalize<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let form = Some(args.get(0)).filter(|form| !form.is_undefined());
    let form = form.map(|form| cx.to_flat_string(form)).transpose()?;
    let form = form.map_or(Chars::Latin1(b"NFC"), |form| form.chars(cx));
    let normalizer: fn(&str) -> Box<dyn Iterator<Item = char> + '_> = if form == "NFC" {
        |text| Box::new(ComposingNormalizer::new_nfc().normalize_iter(text.chars()))
    } else if form == "NFD" {
        |text| Box::new(DecomposingNormalizer::new_nfd().normalize_iter(text.chars()))
    } else if form == "NFKC" {
        |text| Box::new(ComposingNormalizer::new_nfkc().normalize_iter(text.chars()))
    } else if form == "NFKD" {
        |text| Box::new(DecomposingNormalizer::new_nfkd().normalize_iter(text.chars()))
    } else {
        return Err(cx.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD."));
    };
    if utf16::is_ascii(string.chars(cx)) {
        return Ok(string.upcast());
    }
    convert(cx, string, |cx, result, piece| {
        normalizer(piece).try_for_each(|character| result.push_code_point(cx, character.into()))
    })
}

/// Has `append` convert the string piece by piece. Lone surrogates stay as they are.
fn convert<'s>(
    cx: &mut Cx<'s>,
    string: Local<'_, FlatString>,
    append: impl Fn(&mut Cx<'s>, &mut StringBuilder, &str) -> Result<()>,
) -> Result<Local<'s>> {
    let (mut result, mut start) = (StringBuilder::new(), 0);
    while start < string.len() as usize {
        cx.poll()?;
        let length = piece_end(string.chars(cx), start) - start;
        if length == 0 {
            result.push_unit(cx, string.code_unit(start))?;
        } else {
            let is_long = length > 2 * PIECE_LENGTH;
            let _scratch = is_long.then(|| cx.charge(length * SCRATCH_BYTES)).transpose()?;
            let piece = string.chars(cx).slice(start..start + length).to_string();
            append(cx, &mut result, &piece)?;
        }
        start += length.max(1);
    }
    result.finish(cx).map(Handle::upcast)
}

/// Neither a final sigma's context nor a combining sequence reaches across the start of a lone
/// surrogate, a space, a digit or an ideograph.
fn piece_end(chars: Chars<'_>, start: usize) -> usize {
    let mut end = start;
    while let Some((code_point, next)) = utf16::code_point_at(chars, end) {
        let is_boundary = matches!(code_point, 0x0A | 0x20 | 0x30..=0x39 | 0x4E00..=0x9FFF);
        if utf16::is_surrogate(code_point) || (is_boundary && end - start >= PIECE_LENGTH) {
            break;
        }
        end = next;
    }
    end
}
