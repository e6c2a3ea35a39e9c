//! Why a text is not JSON, in V8's words.

use caroni_runtime::*;

/// How many code units a message quotes on each side of an unexpected one.
const CONTEXT: usize = 10;

#[derive(Clone, Copy)]
pub struct Error {
    pub position: usize,
    pub problem: Problem,
}

#[derive(Clone, Copy)]
pub enum Problem {
    /// Whatever is at the position was not expected.
    Token,
    /// The start of the message, which goes on with "JSON at position".
    Described(&'static str),
}

impl Error {
    #[cold]
    pub fn throw(self, cx: &mut Cx<'_>, text: Local<'_, FlatString>) -> Throw {
        let message = self.message(text.chars(cx));
        cx.syntax_error(message)
    }

    fn message(self, text: Chars<'_>) -> String {
        let position = self.position;
        let description = match (self.problem, text.get(position).map(u8::try_from)) {
            (Problem::Described(description), _) => description,
            (_, None) => return "Unexpected end of JSON input".into(),
            (_, Some(Ok(b'-' | b'0'..=b'9'))) => "Unexpected number in",
            (_, Some(Ok(b'"'))) => "Unexpected string in",
            _ => return unexpected_token(text, position),
        };
        let ends_line = |&index: &usize| match text.at(index) {
            0x0D => text.get(index + 1) != Some(0x0A),
            unit => unit == 0x0A,
        };
        let (line, start) =
            (0..position).filter(ends_line).fold((1, 0), |(line, _), end| (line + 1, end + 1));
        let column = position - start + 1;
        format!("{description} JSON at position {position} (line {line} column {column})")
    }
}

fn unexpected_token(text: Chars<'_>, position: usize) -> String {
    if ["undefined", "NaN", "Infinity", "[object Object]"].iter().any(|&other| text == other) {
        return format!("\"{text}\" is not valid JSON");
    }
    let is_long = text.len() > 2 * CONTEXT;
    let (before, start) =
        if is_long && position >= CONTEXT { ("...", position - CONTEXT) } else { ("", 0) };
    let (after, end) = if is_long && position + CONTEXT < text.len() {
        ("...", position + CONTEXT)
    } else {
        ("", text.len())
    };
    let (token, context) = (text.slice(position..position + 1), text.slice(start..end));
    format!("Unexpected token '{token}', {before}\"{context}\"{after} is not valid JSON")
}
