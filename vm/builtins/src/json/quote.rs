//! Writing a string as JSON.

use caroni_runtime::*;

use super::scanner::find_special;
use crate::string::utf16::find_lone_surrogate;

/// QuoteJSONString
pub fn quote_json_string(
    cx: &mut Cx<'_>,
    json: &mut StringBuilder,
    string: Local<'_, FlatString>,
) -> Result<()> {
    json.push_chars(cx, Chars::Latin1(b"\""))?;
    let mut copied = 0;
    loop {
        let special = find_special(string.chars(cx), copied);
        while let Some(lone) = find_lone_surrogate(string.chars(cx).slice(0..special), copied) {
            json.push_slice(cx, string, copied..lone)?;
            push_escape(cx, json, string.code_unit(lone))?;
            copied = lone + 1;
        }
        json.push_slice(cx, string, copied..special)?;
        if special == string.len() as usize {
            return json.push_chars(cx, Chars::Latin1(b"\""));
        }
        push_escape(cx, json, string.code_unit(special))?;
        copied = special + 1;
    }
}

fn push_escape(cx: &mut Cx<'_>, json: &mut StringBuilder, unit: u16) -> Result<()> {
    cx.poll()?;
    let letter = match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => byte,
        Ok(0x08) => b'b',
        Ok(0x0C) => b'f',
        Ok(b'\n') => b'n',
        Ok(b'\r') => b'r',
        Ok(b'\t') => b't',
        _ => return json.push_str(cx, &format!("\\u{unit:04x}")),
    };
    json.push_chars(cx, Chars::Latin1(&[b'\\', letter]))
}
