//! Places in source text, as error reports show them.

use std::fmt;
use std::ops::Range;

use caroni_runtime::{Chars, Cx, Local, Raw, Script};

/// How much of a long line is shown on each side of the place, in code units.
const CONTEXT: usize = 80;

/// A place in a script. It displays as `name:line:column`, the source line, and a caret under it.
#[derive(Clone, Debug)]
pub struct Site {
    /// The name of the script.
    pub script: String,
    /// Counts from 1.
    pub line: u32,
    /// Counts UTF-16 code units from 1.
    pub column: u32,
    before: String,
    marked: String,
    after: String,
}

impl Site {
    /// Where the parser found `exception` or else, it being the latest, where it was thrown.
    pub(crate) fn of_exception(cx: &Cx<'_>, exception: Local<'_>) -> Option<Self> {
        Self::of_syntax_error(cx, exception).or_else(|| {
            cx.throw_site().map(|(script, offset)| Self::new(cx.raw(script), offset..offset))
        })
    }

    pub(crate) fn of_syntax_error(cx: &Cx<'_>, exception: Local<'_>) -> Option<Self> {
        cx.syntax_error_site(exception).map(|site| Self::new(cx.raw(site.script), site.range))
    }

    pub(crate) fn new(script: Raw<'_, Script>, range: Range<u32>) -> Self {
        let (position, line) = (script.locate(range.start), script.line_around(range.start));
        let start = (range.start as usize).min(line.end);
        let shown = line.start.max(start.saturating_sub(CONTEXT))..line.end.min(start + CONTEXT);
        let end = (range.end as usize).clamp(start, shown.end);
        let text = |range| printable(script.source().chars().slice(range));
        let ellipsis = |is_cut| if is_cut { "..." } else { "" };
        let name = script.name();
        Self {
            script: if name.is_empty() { "<anonymous>".into() } else { name.to_string() },
            line: position.line + 1,
            column: position.column + 1,
            before: ellipsis(shown.start > line.start).to_owned() + &text(shown.start..start),
            marked: text(start..end),
            after: text(end..shown.end) + ellipsis(shown.end < line.end),
        }
    }
}

/// The text without the control characters that a terminal would obey.
fn printable(text: Chars<'_>) -> String {
    text.to_string().replace(|it: char| it.is_control() && it != '\t', "\u{FFFD}")
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { script, line, column, before, marked, after } = self;
        let indent = before.replace(|it| it != '\t', " ");
        let carets = "^".repeat(marked.chars().count().max(1));
        write!(formatter, "{script}:{line}:{column}\n{before}{marked}{after}\n{indent}{carets}")
    }
}
