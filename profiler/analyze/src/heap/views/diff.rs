//! `diff`: what was made and freed between two snapshots, by class.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{rest, size};
use crate::heap::Classes;
use crate::heap::shallow_sizes::shallow_sizes;
use crate::present::{Table, shortened, units};
use crate::snapshot::{Later, PerNode, SequenceError, Snapshot};

#[derive(Serialize)]
pub struct Diff {
    size_before: u64,
    size_after: u64,
    /// Those that changed, the largest change first.
    classes: Vec<Row>,
    #[serde(skip)]
    rows: usize,
}

#[derive(Default, Serialize)]
struct Row {
    name: String,
    added: u64,
    added_size: u64,
    removed: u64,
    removed_size: u64,
    /// Includes the growth of the instances that are in both.
    size_change: i64,
}

impl Diff {
    pub fn new(before: &Snapshot, after: &Snapshot, rows: usize) -> Result<Self, SequenceError> {
        let fates = Later::new(after).fates(before)?;
        let [old_classes, new_classes] = [before, after].map(Classes::new);
        let [old_sizes, new_sizes] = [before, after].map(shallow_sizes);
        let mut by_name = FxHashMap::<&str, Row>::default();
        let mut is_new = PerNode::new(after, true);
        for node in before.nodes() {
            // A plain object's class depends on what others there are, so a survivor has its later one.
            let successor = fates.successor(node).inspect(|&it| is_new[it] = false);
            let class = successor.map_or(old_classes.of(node), |it| new_classes.of(it));
            let row = by_name.entry(&class.name).or_default();
            row.size_change -= old_sizes[node] as i64;
            if successor.is_none() && old_sizes[node] > 0 {
                (row.removed, row.removed_size) =
                    (row.removed + 1, row.removed_size + old_sizes[node]);
            }
        }
        for node in after.nodes().filter(|&node| new_sizes[node] > 0) {
            let row = by_name.entry(&new_classes.of(node).name).or_default();
            row.size_change += new_sizes[node] as i64;
            if is_new[node] {
                (row.added, row.added_size) = (row.added + 1, row.added_size + new_sizes[node]);
            }
        }
        let changed =
            by_name.into_iter().filter(|(_, it)| it.added + it.removed > 0 || it.size_change != 0);
        let mut classes: Vec<_> =
            changed.map(|(name, row)| Row { name: name.into(), ..row }).collect();
        classes.sort_by_cached_key(|row| (-row.size_change.abs(), row.name.clone()));
        Ok(Self { size_before: before.total_size(), size_after: after.total_size(), classes, rows })
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let change = units::signed(self.size_after as f64 - self.size_before as f64, units::bytes);
        writeln!(out, "From {} to {}: {change}.\n", size(self.size_before), size(self.size_after))?;
        let mut table = Table::new(&[">change", ">added", ">size", ">removed", ">size", "class"]);
        for row in self.classes.iter().take(self.rows) {
            table.row([
                units::signed(row.size_change as f64, units::bytes),
                units::count(row.added),
                size(row.added_size),
                units::count(row.removed),
                size(row.removed_size),
                shortened(&row.name, 60).into(),
            ]);
        }
        write!(out, "{table}{}", rest(self.classes.len(), self.rows))
    }
}
