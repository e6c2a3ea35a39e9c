//! Puts an object's entries on one line, on a line each, or in columns, by Node's rules.

pub(super) const LINE_WIDTH: usize = 80;
/// An object shares a line only with fewer than this many levels inside it.
const COMPACT_LEVELS: usize = 3;
const MIN_ITEMS_IN_COLUMNS: usize = 7;
const MAX_COLUMNS: usize = 12;
const SEPARATOR: &str = ", ";

#[derive(Default)]
pub(super) struct Entries {
    pub(super) texts: Vec<String>,
    /// Set for an array.
    pub(super) columns: Option<Columns>,
}

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) are_numbers: bool,
    /// The last entry counts what is left out, and stays on a line of its own.
    pub(super) is_cut: bool,
}

pub(super) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn width(text: &str) -> usize {
    text.chars().count()
}

pub(super) fn arrange(
    opening: &str,
    Entries { texts, columns }: Entries,
    closing: char,
    indentation: usize,
    levels_inside: usize,
) -> String {
    let rows = columns.and_then(|columns| in_columns(&texts, columns, indentation));
    let total: usize = texts.iter().map(|text| width(text) + SEPARATOR.len()).sum();
    let fits = total + indentation + width(opening) + 10 <= LINE_WIDTH
        && !opening.contains('\n')
        && !texts.iter().any(|text| text.contains('\n'));
    if rows.is_none() && levels_inside < COMPACT_LEVELS && fits {
        return format!("{opening} {} {closing}", texts.join(SEPARATOR));
    }
    let newline = format!("\n{:indentation$}", "");
    let body = rows.unwrap_or(texts).join(&format!(",{newline}  "));
    format!("{opening}{newline}  {body}{newline}{closing}")
}

/// Rows of aligned columns, if the entries are many, short and alike.
fn in_columns(texts: &[String], style: Columns, indentation: usize) -> Option<Vec<String>> {
    if texts.len() < MIN_ITEMS_IN_COLUMNS {
        return None;
    }
    let (items, rest) = texts.split_at(texts.len() - usize::from(style.is_cut));
    let total = items.iter().map(|item| width(item) + SEPARATOR.len()).sum::<usize>() as f64;
    let widest = items.iter().map(|item| width(item)).max()?;
    let cell = widest + SEPARATOR.len();
    if cell * 3 + indentation >= LINE_WIDTH || (total / cell as f64 <= 5.0 && widest > 6) {
        return None;
    }
    // Aims at a square, given that a character is 2.5 times as high as it is wide.
    let biased = (cell as f64 - 3.0 - (cell as f64 - total / texts.len() as f64).sqrt()).max(1.0);
    let square = ((2.5 * biased * items.len() as f64).sqrt() / biased).round() as usize;
    let count = square.min((LINE_WIDTH - indentation) / cell).min(MAX_COLUMNS);
    if count <= 1 {
        return None;
    }
    let widths: Vec<usize> = (0..count)
        .map(|column| {
            items.iter().skip(column).step_by(count).map(|it| width(it)).fold(0, usize::max)
        })
        .collect();
    let row = |items: &[String]| {
        let cells = items.iter().zip(&widths).map(|(item, &width)| match style.are_numbers {
            true => format!("{item:>width$}{SEPARATOR}"),
            false => format!("{:1$}", format!("{item}{SEPARATOR}"), width + SEPARATOR.len()),
        });
        let mut row: String = cells.collect();
        row.truncate(row.trim_end().len() - ",".len());
        row
    };
    Some(items.chunks(count).map(row).chain(rest.iter().cloned()).collect())
}
