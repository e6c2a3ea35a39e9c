//! Rows of text in columns.

use std::fmt::{self, Display, Write};

use unicode_width::UnicodeWidthStr;

use super::{Markup, printable};

/// Displays as aligned lines of text.
pub struct Table {
    /// Whether each column holds figures.
    right_aligned: Vec<bool>,
    /// The headings, and then the rows.
    lines: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` is over a column of figures, which is aligned to the right.
    pub fn new(headings: &[&str]) -> Self {
        Self {
            right_aligned: headings.iter().map(|it| it.starts_with('>')).collect(),
            lines: vec![headings.iter().map(|it| it.trim_start_matches('>').into()).collect()],
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let cells = cells.into_iter().map(|cell| printable(cell.as_ref()).into_owned());
        self.lines.push(cells.take(self.right_aligned.len()).collect());
    }

    pub fn html(&self) -> impl Display {
        fmt::from_fn(|out| {
            out.write_str("<div class=\"table\"><table>\n")?;
            for (index, line) in self.lines.iter().enumerate() {
                let tag = if index == 0 { "th" } else { "td" };
                out.write_str("<tr>")?;
                for (cell, &right) in line.iter().zip(&self.right_aligned) {
                    let class = if right { " class=\"figure\"" } else { "" };
                    write!(out, "<{tag}{class}>{}</{tag}>", Markup(cell))?;
                }
                out.write_str("</tr>\n")?;
            }
            out.write_str("</table></div>\n")
        })
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut widths = vec![0; self.right_aligned.len()];
        for (column, cell) in self.lines.iter().flat_map(|line| line.iter().enumerate()) {
            widths[column] = cell.width().max(widths[column]);
        }
        for line in &self.lines {
            let mut text = String::new();
            for (column, cell) in line.iter().enumerate() {
                let padding = " ".repeat(widths[column] - cell.width());
                if self.right_aligned[column] {
                    write!(text, "{padding}{cell}  ")?;
                } else {
                    write!(text, "{cell}{padding}  ")?;
                }
            }
            writeln!(out, "{}", text.trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_width_on_the_screen() {
        let mut table = Table::new(&["name", ">size"]);
        table.row(["日本語", "1"]);
        table.row(["a\n", "12345"]);
        assert_eq!(table.to_string(), "name     size\n日本語      1\na\\n     12345\n");
    }
}
