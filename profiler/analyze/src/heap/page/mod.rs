//! `report`: the findings, the classes and the dominator tree on one page.

mod outline;

use std::fmt;

use super::leaks;
use super::views::{Heap, Summary, Top};
use crate::present::{Markup, scripted_page};
use crate::snapshot::Snapshot;

const CLASSES: usize = 100;
const OBJECTS: usize = 15;

/// `snapshot` is the last of those that `leaks` is about.
pub fn page(subject: &str, snapshot: &Snapshot, leaks: Option<&leaks::Report>) -> String {
    let heap = Heap::new(snapshot);
    let (summary, top) =
        (Summary::new(snapshot, &heap.dominators, CLASSES), Top::new(&heap, OBJECTS));
    let outline = serde_json::json!(outline::of(&heap)).to_string();
    let body = fmt::from_fn(|out| {
        writeln!(out, "<style>\n{}</style>", include_str!("page.css"))?;
        leaks.iter().try_for_each(|leaks| write!(out, "{}", leaks.html()))?;
        writeln!(out, "<h2>What keeps what alive</h2>")?;
        writeln!(
            out,
            "<p>{} Each box alone keeps those under it. Click one to zoom.</p>",
            summary.headline()
        )?;
        writeln!(
            out,
            "<div id=\"tree\" class=\"card\" data-outline=\"{}\"></div>",
            Markup(&outline)
        )?;
        write!(out, "<h2>Largest objects</h2>\n{}", top.table().html())?;
        write!(out, "<h2>Classes</h2>\n{}", summary.table().html())
    });
    scripted_page("Heap report", subject, body, include_str!("tree.js"))
}
