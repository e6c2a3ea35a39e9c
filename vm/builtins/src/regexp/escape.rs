//! Writing text so that it can stand in a pattern, and a pattern so that it can stand in a literal.

use caroni_runtime::*;

use crate::string::substitution::finish_with_rest;
use crate::string::utf16::{code_point_at, is_surrogate};

const SYNTAX_CHARACTERS: &str = r"^$\.*+?()[]{}|/";
const OTHER_PUNCTUATORS: &str = ",-=<>#&!%:;@~'`\"";

/// `RegExp.escape`
pub fn escape<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = args.get(0).cast::<JsString>();
    let string = string.ok_or_else(|| cx.type_error("input argument must be a string"))?;
    let (string, mut escaped, mut index) = (cx.flatten(string)?, StringBuilder::new(), 0);
    while let Some((code_point, next)) = code_point_at(string.chars(cx), index) {
        cx.poll()?;
        match encode_for_escape(code_point, index == 0) {
            Some(escape) => escaped.push_str(cx, &escape)?,
            None => escaped.push_code_point(cx, code_point)?,
        }
        index = next;
    }
    escaped.finish(cx).map(Handle::upcast)
}

/// EncodeForRegExpEscape, unless the code point can stand for itself. A first letter or digit cannot,
/// since it would continue an escape that comes before it.
fn encode_for_escape(code_point: u32, is_first: bool) -> Option<String> {
    let character = char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER);
    let needs_digits = (is_first && character.is_ascii_alphanumeric())
        || OTHER_PUNCTUATORS.contains(character)
        || u16::try_from(code_point).is_ok_and(Chars::is_space)
        || is_surrogate(code_point);
    match character {
        '\t'..='\r' => Some(format!("\\{}", ['t', 'n', 'v', 'f', 'r'][code_point as usize - 9])),
        _ if SYNTAX_CHARACTERS.contains(character) => Some(format!("\\{character}")),
        _ if !needs_digits => None,
        ..='\u{FF}' => Some(format!("\\x{code_point:02x}")),
        _ => Some(format!("\\u{code_point:04x}")),
    }
}

/// EscapeRegExpPattern
pub fn escape_pattern<'s>(cx: &mut Cx<'s>, source: Local<'_, FlatString>) -> Result<Local<'s>> {
    if source.is_empty() {
        return cx.new_string("(?:)").map(Handle::upcast);
    }
    let (mut escaped, mut copied) = (StringBuilder::new(), 0);
    let (mut is_in_class, mut is_after_backslash) = (false, false);
    for index in 0..source.len() as usize {
        let is_escaped = std::mem::take(&mut is_after_backslash);
        let escape = match char::from_u32(source.code_unit(index).into()) {
            Some('\n') => "\\n",
            Some('\r') => "\\r",
            Some('\u{2028}') => "\\u2028",
            Some('\u{2029}') => "\\u2029",
            _ if is_escaped => continue,
            Some('/') if !is_in_class => "\\/",
            other => {
                is_after_backslash = other == Some('\\');
                is_in_class = other == Some('[') || (is_in_class && other != Some(']'));
                continue;
            }
        };
        escaped.push_slice(cx, source, copied..index)?;
        escaped.push_str(cx, &escape[usize::from(is_escaped)..])?;
        copied = index + 1;
    }
    finish_with_rest(cx, escaped, source, copied)
}
