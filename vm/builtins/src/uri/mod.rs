//! The URI functions, and `escape` and `unescape` of Annex B.

use caroni_runtime::*;

use crate::string::substitution::finish_with_rest;
use crate::string::utf16::{code_point_at, hex_at};

pub(crate) static GLOBALS: &[Property] = &[
    Property::method("decodeURI", 1, |cx, args| decode(cx, args, RESERVED)),
    Property::method("decodeURIComponent", 1, |cx, args| decode(cx, args, b"")),
    Property::method("encodeURI", 1, |cx, args| encode(cx, args, RESERVED)),
    Property::method("encodeURIComponent", 1, |cx, args| encode(cx, args, b"")),
    Property::method("escape", 1, escape),
    Property::method("unescape", 1, unescape),
];

const RESERVED: &[u8] = b";/?:@&=+$,#";
const PERCENT: u16 = b'%' as u16;

type Text<'s> = Local<'s, FlatString>;

/// Copies the argument. At each code unit that `is_plain` rejects, `convert` appends something
/// else, and gives the index at which to go on.
fn rewrite<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    is_plain: impl Fn(u16) -> bool,
    convert: impl Fn(&mut Cx<'s>, &mut StringBuilder, Text<'s>, usize) -> Result<usize>,
) -> Result<Local<'s>> {
    let string = cx.to_flat_string(args.get(0))?;
    let (mut result, mut copied) = (StringBuilder::new(), 0);
    loop {
        let chars = string.chars(cx);
        let Some(index) = (copied..chars.len()).find(|&index| !is_plain(chars.at(index))) else {
            return finish_with_rest(cx, result, string, copied);
        };
        cx.poll()?;
        result.push_slice(cx, string, copied..index)?;
        copied = convert(cx, &mut result, string, index)?;
    }
}

fn is_alphanumeric_or(unit: u16, marks: &[u8]) -> bool {
    u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
}

fn push_hex(cx: &mut Cx<'_>, result: &mut StringBuilder, prefix: &str, bytes: &[u8]) -> Result<()> {
    result.push_str(cx, prefix)?;
    bytes.iter().try_for_each(|byte| {
        let digits = [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)]);
        result.push_chars(cx, Chars::Latin1(&digits))
    })
}

fn malformed(cx: &mut Cx<'_>) -> Throw {
    cx.throw_error(ErrorType::Uri, &"URI malformed")
}

/// Encode
fn encode<'s>(cx: &mut Cx<'s>, args: Args<'s>, also_unescaped: &[u8]) -> Result<Local<'s>> {
    let is_plain =
        |unit| is_alphanumeric_or(unit, b"_-.!~*'()") || is_alphanumeric_or(unit, also_unescaped);
    rewrite(cx, args, is_plain, |cx, result, string, index| {
        let (character, next) = code_point_at(string.chars(cx), index)
            .and_then(|(code_point, next)| Some((char::from_u32(code_point)?, next)))
            .ok_or_else(|| malformed(cx))?;
        for octet in character.encode_utf8(&mut [0; 4]).bytes() {
            push_hex(cx, result, "%", &[octet])?;
        }
        Ok(next)
    })
}

/// Decode
fn decode<'s>(cx: &mut Cx<'s>, args: Args<'s>, preserved: &[u8]) -> Result<Local<'s>> {
    let is_plain = |unit| unit != PERCENT;
    rewrite(cx, args, is_plain, |cx, result, string, index| {
        let character = decode_at(string.chars(cx), index).ok_or_else(|| malformed(cx))?;
        let next = index + 3 * character.len_utf8();
        if u8::try_from(character).is_ok_and(|byte| preserved.contains(&byte)) {
            result.push_slice(cx, string, index..next)?;
        } else {
            result.push_code_point(cx, character.into())?;
        }
        Ok(next)
    })
}

/// The character whose UTF-8 is escaped at `index`.
fn decode_at(chars: Chars<'_>, index: usize) -> Option<char> {
    let octet_at = |at| hex_at(chars, at + 1, 2).filter(|_| chars.at(at) == PERCENT);
    let mut buffer = [0; 4];
    let octets = buffer.get_mut(..(octet_at(index)? as u8).leading_ones().max(1) as usize)?;
    for (count, octet) in octets.iter_mut().enumerate() {
        *octet = octet_at(index + 3 * count)? as u8;
    }
    str::from_utf8(octets).ok()?.chars().next()
}

fn escape<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let is_plain = |unit| is_alphanumeric_or(unit, b"_@*+-./");
    rewrite(cx, args, is_plain, |cx, result, string, index| {
        match string.code_unit(index).to_be_bytes() {
            [0, low] => push_hex(cx, result, "%", &[low])?,
            both => push_hex(cx, result, "%u", &both)?,
        }
        Ok(index + 1)
    })
}

fn unescape<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let is_plain = |unit| unit != PERCENT;
    rewrite(cx, args, is_plain, |cx, result, string, index| {
        let chars = string.chars(cx);
        let is_wide = chars.get(index + 1) == Some(b'u'.into());
        let (start, count) = if is_wide { (index + 2, 4) } else { (index + 1, 2) };
        let (unit, next) =
            hex_at(chars, start, count).map_or((PERCENT, index + 1), |unit| (unit, start + count));
        result.push_unit(cx, unit).map(|()| next)
    })
}
