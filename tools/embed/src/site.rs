//! Places in source text, as error reports show them.

use std::borrow::Cow;
use std::ops::Range;
use std::{fmt, fs};

use caroni_runtime::{Chars, Cx, LineAndColumn, Local, Original, Raw, Script};

/// How much of a long line is shown on each side of the place, in code units.
const CONTEXT: usize = 80;
/// A source map can name any file.
const MAX_ORIGINAL_FILE: u64 = 16 << 20;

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
        if let Some(original) = script.original(range.start) {
            return Self::of_original(&original);
        }
        let (name, line) = (script.name(), script.line_around(range.start));
        let name = if name.is_empty() { "<anonymous>".into() } else { name.to_string() };
        let marked = range.start as usize - line.start..range.end as usize - line.start;
        Self::in_line(name, script.locate(range.start), script.source().chars().slice(line), marked)
    }

    /// The line comes from the map, or else from the file.
    fn of_original(&Original { file, position, text, .. }: &Original<'_>) -> Self {
        let is_small = |it: fs::Metadata| it.is_file() && it.len() <= MAX_ORIGINAL_FILE;
        let read =
            || fs::metadata(file).is_ok_and(is_small).then(|| fs::read_to_string(file).ok())?;
        let text = text.map(Cow::from).or_else(|| read().map(Cow::from)).unwrap_or_default();
        let line = text.trim_start_matches('\u{FEFF}').lines().nth(position.line as usize);
        let line = Vec::from_iter(line.unwrap_or_default().encode_utf16());
        let column = position.column as usize;
        Self::in_line(file.into(), position, Chars::Utf16(&line), column..column)
    }

    fn in_line(script: String, at: LineAndColumn, line: Chars<'_>, marked: Range<usize>) -> Self {
        let start = marked.start.min(line.len());
        let shown = start.saturating_sub(CONTEXT)..line.len().min(start + CONTEXT);
        let end = marked.end.clamp(start, shown.end);
        let text = |range| printable(line.slice(range));
        let ellipsis = |is_cut| if is_cut { "..." } else { "" };
        Self {
            script,
            line: at.line.saturating_add(1),
            column: at.column.saturating_add(1),
            before: ellipsis(shown.start > 0).to_owned() + &text(shown.start..start),
            marked: text(start..end),
            after: text(end..shown.end) + ellipsis(shown.end < line.len()),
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
