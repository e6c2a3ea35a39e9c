//! Keeps a program's own text, such as the name of a function, from acting on what shows it.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

/// Spells out the characters that would steer a terminal, reorder a line, or be illegal in XML.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut spelled = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unprintable(character) {
            spelled.extend(character.escape_default());
        } else {
            spelled.push(character);
        }
    }
    spelled.into()
}

/// At most `length` characters, and then an ellipsis.
pub fn shortened(text: &str, length: usize) -> Cow<'_, str> {
    text.char_indices()
        .nth(length)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// Displays [`printable`] text as the content of an element, or a quoted attribute, of HTML or SVG.
pub struct Markup<'a>(pub &'a str);

impl Display for Markup<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\'' => out.write_str("&#39;"),
            _ => out.write_char(character),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(printable("é\n\u{1b}[2J\u{202e}"), r"é\n\u{1b}[2J\u{202e}");
        assert_eq!(Markup("<a b='&\">\0").to_string(), r"&lt;a b=&#39;&amp;&quot;&gt;\u{0}");
    }
}
