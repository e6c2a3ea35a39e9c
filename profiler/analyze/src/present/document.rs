//! A report that is written once, and shown in a terminal or as a page.

use std::fmt::{self, Display, Formatter};

use super::{Chart, Markup, Table, page, printable};

const LINE_WIDTH: usize = 100;

/// Displays as text, which has everything but the charts.
pub struct Document {
    title: &'static str,
    subject: String,
    blocks: Vec<Block>,
}

enum Block {
    Heading(&'static str),
    Paragraph(String),
    Facts(Vec<(&'static str, String, String)>),
    Notes(Vec<String>),
    Table(Table),
    Charts(Vec<Chart>),
}

impl Document {
    pub fn new(title: &'static str, subject: &str) -> Self {
        Self { title, subject: subject.into(), blocks: Vec::new() }
    }

    pub fn heading(&mut self, heading: &'static str) {
        self.blocks.push(Block::Heading(heading));
    }

    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// Headline figures: each a name, a value, and a remark that may be empty.
    pub fn facts(&mut self, facts: Vec<(&'static str, String, String)>) {
        self.blocks.push(Block::Facts(facts));
    }

    /// Findings that should stand out. Here and in paragraphs, backticks enclose code.
    pub fn notes(&mut self, notes: impl IntoIterator<Item = String>) {
        self.blocks.push(Block::Notes(notes.into_iter().collect()));
    }

    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    pub fn charts(&mut self, charts: Vec<Chart>) {
        self.blocks.push(Block::Charts(charts));
    }

    pub fn html(&self) -> String {
        let body = fmt::from_fn(|out| self.blocks.iter().try_for_each(|block| block.html(out)));
        page(self.title, &self.subject, body)
    }
}

impl Display for Document {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}: {}", self.title, printable(&self.subject))?;
        let mut follows_heading = false;
        for block in self.blocks.iter().filter(|block| !matches!(block, Block::Charts(_))) {
            if !follows_heading {
                writeln!(out)?;
            }
            block.text(out)?;
            follows_heading = matches!(block, Block::Heading(_));
        }
        Ok(())
    }
}

impl Block {
    fn text(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Heading(heading) => writeln!(out, "{heading}"),
            Self::Paragraph(text) => wrap(out, "", text),
            Self::Facts(facts) => {
                let width = facts.iter().map(|(name, ..)| name.len()).max().unwrap_or(0);
                facts.iter().try_for_each(|(name, value, remark)| {
                    let remark = if remark.is_empty() { "".into() } else { format!(" ({remark})") };
                    writeln!(out, "{name:width$}  {}{}", printable(value), printable(&remark))
                })
            }
            Self::Notes(notes) => notes.iter().try_for_each(|note| wrap(out, "- ", note)),
            Self::Table(table) => table.fmt(out),
            Self::Charts(_) => Ok(()),
        }
    }

    fn html(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Heading(heading) => writeln!(out, "<h2>{}</h2>", Markup(heading)),
            Self::Paragraph(text) => writeln!(out, "<p>{}</p>", prose(text)),
            Self::Facts(facts) => {
                writeln!(out, "<dl class=\"facts\">")?;
                for (name, value, remark) in facts {
                    let [name, value, remark] = [*name, value, remark].map(Markup);
                    writeln!(
                        out,
                        "<div><dt>{name}</dt><dd>{value}<small>{remark}</small></dd></div>"
                    )?;
                }
                writeln!(out, "</dl>")
            }
            Self::Notes(notes) => {
                writeln!(out, "<ul class=\"notes\">")?;
                notes.iter().try_for_each(|note| writeln!(out, "<li>{}</li>", prose(note)))?;
                writeln!(out, "</ul>")
            }
            Self::Table(table) => table.html().fmt(out),
            Self::Charts(charts) => {
                writeln!(out, "<div class=\"charts\">")?;
                charts.iter().try_for_each(|chart| chart.html().fmt(out))?;
                writeln!(out, "</div>")
            }
        }
    }
}

/// Backticks enclose code.
pub(crate) fn prose(text: &str) -> impl Display {
    fmt::from_fn(move |out| {
        text.split('`').enumerate().try_for_each(|(index, part)| match index % 2 {
            0 => Markup(part).fmt(out),
            _ => write!(out, "<code>{}</code>", Markup(part)),
        })
    })
}

/// Breaks lines at spaces, and indents them by the width of `bullet`.
pub(crate) fn wrap(out: &mut Formatter<'_>, bullet: &str, text: &str) -> fmt::Result {
    let mut line = bullet.to_owned();
    for word in printable(text).split(' ') {
        if line.len() > bullet.len() && line.len() + word.len() > LINE_WIDTH {
            writeln!(out, "{}", line.trim_end())?;
            line = " ".repeat(bullet.len());
        }
        line.extend([word, " "]);
    }
    writeln!(out, "{}", line.trim_end())
}
