//! The findings in words, for a terminal and for a page.

use std::fmt::{self, Display, Formatter};

use super::finding::{Excused, Leak, Report};
use super::trend::Excuse;
use crate::heap::source::{Site, relative};
use crate::present::{Markup, printable, prose, units, wrap};

const SHOWN_LEAKS: usize = 10;
const NO_TRACES: &str =
    "For the lines that allocate, take the snapshots with --track-heap-objects.";

/// A labelled line of a finding, and the source line that goes under it.
struct Row<'a>(&'static str, String, Option<&'a Site>);

impl Report {
    fn verdict(&self) -> String {
        let found = match self.leaks.len() {
            0 => "No leak".into(),
            1 => "1 leak".into(),
            count => format!("{count} leaks"),
        };
        let count = self.heap_sizes.len();
        let [first, last] = [0, count - 1].map(|at| units::bytes(self.heap_sizes[at] as f64));
        format!("{found} in {count} snapshots, over which the heap went from {first} to {last}.")
    }

    fn heading(&self, index: usize) -> String {
        let number = if self.leaks.len() > 1 { format!(" {}", index + 1) } else { String::new() };
        format!("Leak{number}: {}", self.leaks[index].description)
    }

    pub(in crate::heap) fn html(&self) -> impl Display {
        fmt::from_fn(|out| {
            writeln!(out, "<h2>Leaks</h2>\n<p>{}</p>", Markup(&self.verdict()))?;
            for (index, leak) in self.leaks.iter().enumerate() {
                writeln!(
                    out,
                    "<section class=\"card leak\"><h3>{}</h3>",
                    Markup(&self.heading(index))
                )?;
                writeln!(out, "<p class=\"path\"><code>{}</code></p><dl>", Markup(&leak.path))?;
                for Row(label, text, site) in leak.rows() {
                    write!(out, "<dt>{label}</dt><dd>{}", Markup(&text))?;
                    if let Some(source) = site.and_then(|site| site.source.as_ref()) {
                        write!(out, "<pre>{}</pre>", Markup(source))?;
                    }
                    writeln!(out, "</dd>")?;
                }
                writeln!(out, "<dt>Mend</dt><dd>{}</dd></dl></section>", prose(leak.mend))?;
            }
            self.not_leaks.iter().try_for_each(|it| {
                writeln!(out, "<p><code>{}</code> {}</p>", Markup(&it.path), it.reason_in_words())
            })
        })
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.verdict())?;
        for (index, leak) in self.leaks.iter().enumerate().take(SHOWN_LEAKS) {
            writeln!(out, "\n{}\n\n  {}\n", self.heading(index), printable(&leak.path))?;
            for Row(label, text, site) in leak.rows() {
                writeln!(out, "  {label:11}{}", printable(&text))?;
                if let Some(Site { line, source: Some(source), .. }) = site {
                    writeln!(out, "  {:13}{line} | {}", "", printable(&source.replace('\t', " ")))?;
                }
            }
            wrap(out, "  Mend       ", leak.mend)?;
        }
        if let Some(more @ 1..) = self.leaks.len().checked_sub(SHOWN_LEAKS) {
            writeln!(out, "\n--json lists {more} more.")?;
        }
        if !self.not_leaks.is_empty() {
            writeln!(out, "\nNot leaks:")?;
        }
        for excused in &self.not_leaks {
            writeln!(out, "  {}\n    {}", printable(&excused.path), excused.reason_in_words())?;
        }
        if self.has_leaks() && !self.has_traces { writeln!(out, "\n{NO_TRACES}") } else { Ok(()) }
    }
}

impl Leak {
    fn rows(&self) -> Vec<Row<'_>> {
        let bytes = units::bytes(self.growth_per_snapshot as f64);
        let items = match self.items_per_snapshot {
            Some(items @ 2..) => format!(" in {} items", units::count(items)),
            _ => String::new(),
        };
        let growth =
            format!("{bytes}{items} from one snapshot to the next: {}", sizes(&self.sizes));
        let mut rows = vec![Row("Growth", growth, None)];
        rows.extend(
            self.other_paths.iter().map(|path| Row("Also kept", format!("by {path}"), None)),
        );
        if self.is_on_stack {
            rows.push(Row("Held", "by a running function, until that returns".into(), None));
        }
        if let Some(site) = &self.allocated_at {
            rows.push(Row("Allocated", format!("at {}", site.in_function()), Some(site)));
            let caller = self.callers.iter().find(|caller| caller.position() != site.position());
            rows.extend(
                caller.map(|it| Row("", format!("called from {}", it.in_function()), None)),
            );
        } else {
            let module =
                self.module.as_ref().map(|it| format!("at a variable of {}", relative(it)));
            rows.extend(module.map(|text| Row("Starts", text, None)));
            let defined = self.defined_at.iter();
            rows.extend(
                defined.map(|it| Row("Defined", format!("at {}", it.position()), Some(it))),
            );
        }
        let is_elsewhere =
            |it: &&Site| self.allocated_at.as_ref().is_none_or(|at| at.position() != it.position());
        let stored = self.stored_at.iter().filter(is_elsewhere);
        rows.extend(stored.map(|it| Row("Stored", format!("at {}", it.in_function()), Some(it))));
        rows
    }
}

impl Excused {
    fn reason_in_words(&self) -> String {
        let reason = match self.reason {
            Excuse::Once => "grew only once",
            Excuse::LevelledOff => "is levelling off",
            Excuse::Fluctuates => "goes up and down",
            Excuse::Replaced => "has its contents replaced",
            Excuse::Connections => "grows only as the open connections do",
            Excuse::Evicts => "has begun to drop its contents",
        };
        format!("{reason}: {}", sizes(&self.sizes))
    }
}

/// The first, a middle one and the last.
fn sizes(sizes: &[u64]) -> String {
    let shown = [0, sizes.len() / 2, sizes.len() - 1].map(|at| units::bytes(sizes[at] as f64));
    shown.join(if sizes.len() == shown.len() { ", " } else { " … " })
}
