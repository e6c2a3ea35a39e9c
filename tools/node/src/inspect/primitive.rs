//! Numbers, strings and the other primitives, and property keys.

use std::fmt::Write;

use caroni_runtime::*;

use super::layout::{LINE_WIDTH, plural};

const MAX_STRING_SHOWN: usize = 10_000;
/// A string that is no longer than this is never split into its lines.
const MIN_SPLIT_LENGTH: usize = 16;

pub(super) fn show(cx: &mut Cx<'_>, value: Local<'_>, indentation: usize) -> Result<String> {
    Ok(if let Some(string) = value.cast::<JsString>() {
        show_string(cx.flatten(string)?.chars(cx), indentation)
    } else if let Some(integer) = value.cast::<BigInt>() {
        cx.bigint_to_string(integer, 10)?.to_rust_string() + "n"
    } else if value.as_number().is_some_and(|number| number == 0.0 && number.is_sign_negative()) {
        "-0".into()
    } else {
        value.to_string()
    })
}

pub(super) fn show_key(cx: &Cx<'_>, key: Key<'_>) -> String {
    match key.as_string().map(|name| name.chars(cx)) {
        Some(name) if is_identifier(name) => name.to_string(),
        Some(name) => show_string(name, 0),
        None if key.as_index().is_some() => format!("'{key}'"),
        None => key.to_string(),
    }
}

fn is_identifier(name: Chars<'_>) -> bool {
    let is_word =
        |unit| matches!(u8::try_from(unit), Ok(b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z'));
    let starts_well = name.get(0).is_some_and(|first| first > u16::from(b'9'));
    starts_well && name.len() <= MAX_STRING_SHOWN && name.iter().all(is_word)
}

fn show_string(string: Chars<'_>, indentation: usize) -> String {
    let units: Vec<u16> = string.iter().take(MAX_STRING_SHOWN).collect();
    let is_long = units.len() > MIN_SPLIT_LENGTH.max(LINE_WIDTH.saturating_sub(indentation + 4));
    let lines = units.split_inclusive(|&unit| unit == u16::from(b'\n'));
    let shown = match is_long {
        true => lines.map(quote).collect::<Vec<_>>().join(&format!(" +\n{:indentation$}  ", "")),
        false => quote(&units),
    };
    match string.len() - units.len() {
        0 => shown,
        more => format!("{shown}... {}", plural(more, "more character")),
    }
}

/// Uses the first kind of quotation mark that the text lacks.
fn quote(units: &[u16]) -> String {
    let lacks = |&mark: &char| !units.contains(&(mark as u16));
    let mark = ['\'', '"', '`'].into_iter().find(lacks).unwrap_or('\'');
    let mut text = String::from(mark);
    for decoded in char::decode_utf16(units.iter().copied()) {
        let written = match decoded {
            Ok('\u{8}') => text.write_str("\\b"),
            Ok('\u{C}') => text.write_str("\\f"),
            Ok(it @ ('\t' | '\n' | '\r' | '\\')) => write!(text, "{}", it.escape_default()),
            Ok(it) if it == mark => write!(text, "\\{it}"),
            Ok(it) if it.is_control() => write!(text, "\\x{:02X}", u32::from(it)),
            Ok(it) => text.write_char(it),
            Err(lone) => write!(text, "\\u{:04x}", lone.unpaired_surrogate()),
        };
        written.expect("a string takes whatever is written");
    }
    text.push(mark);
    text
}
