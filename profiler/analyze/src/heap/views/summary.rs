//! `summary`: the classes, as in DevTools' view of that name.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{rest, share, size};
use crate::heap::source::{Definitions, relative};
use crate::heap::{Classes, DominatorTree};
use crate::present::{Table, shortened, units};
use crate::snapshot::Snapshot;

#[derive(Serialize)]
pub struct Summary {
    total_size: u64,
    node_count: usize,
    edge_count: usize,
    classes: Vec<Row>,
    #[serde(skip)]
    rows: usize,
}

#[derive(Serialize)]
struct Row {
    name: String,
    count: u64,
    shallow_size: u64,
    retained_size: u64,
    /// Those of the constructor.
    file: Option<String>,
    line: Option<u32>,
}

impl Summary {
    pub fn new(snapshot: &Snapshot, dominators: &DominatorTree, rows: usize) -> Self {
        let (classes, definitions) = (Classes::new(snapshot), Definitions::new(snapshot));
        let classes = classes.totals(dominators).into_iter().map(|totals| {
            let place = totals.class.location.and_then(|it| definitions.at(it));
            Row {
                name: totals.class.name.clone(),
                count: totals.count,
                shallow_size: totals.shallow_size,
                retained_size: totals.retained_size,
                line: place.as_ref().map(|it| it.line),
                file: place.map(|it| it.script),
            }
        });
        Self {
            total_size: snapshot.total_size(),
            node_count: snapshot.node_count(),
            edge_count: snapshot.edge_count(),
            classes: classes.collect(),
            rows,
        }
    }

    pub(in crate::heap) fn headline(&self) -> String {
        let [nodes, classes] =
            [self.node_count, self.classes.len()].map(|it| units::count(it as u64));
        format!("{} in {nodes} objects of {classes} classes.", size(self.total_size))
    }

    pub(in crate::heap) fn table(&self) -> Table {
        let shown = &self.classes[..self.rows.min(self.classes.len())];
        let mut namesakes = FxHashMap::<&str, u32>::default();
        shown.iter().for_each(|row| *namesakes.entry(&row.name).or_default() += 1);
        let mut table = Table::new(&[">retained", ">share", ">shallow", ">count", "class"]);
        for row in shown {
            let name = shortened(&row.name, 60);
            let name = match row.file.as_ref().zip(row.line).filter(|_| namesakes[&*row.name] > 1) {
                Some((file, line)) => format!("{name} ({}:{line})", relative(file)),
                None => name.into(),
            };
            let (retained, share) =
                (size(row.retained_size), share(row.retained_size, self.total_size));
            table.row([retained, share, size(row.shallow_size), units::count(row.count), name]);
        }
        table
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}\n\n{}{}",
            self.headline(),
            self.table(),
            rest(self.classes.len(), self.rows)
        )
    }
}
