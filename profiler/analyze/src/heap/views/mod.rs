//! The answers of `caroni heap`. Each serializes as its JSON and displays as its text, which has at
//! most `rows` rows to a table.

mod diff;
mod object;
mod retainers;
mod summary;
mod top;
mod waste;

pub use diff::Diff;
pub use object::Details;
pub use retainers::{OfClass, OfObject};
use serde::Serialize;
pub use summary::Summary;
pub use top::Top;
pub use waste::Waste;

use super::DominatorTree;
use super::retention::{Path, RetainerTree, contents, title};
use crate::present::{shortened, units};
use crate::snapshot::{Node, Snapshot};

/// A snapshot, with both of its trees.
pub struct Heap<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) dominators: DominatorTree,
    pub(super) retainers: RetainerTree,
}

#[derive(Serialize)]
struct Object {
    id: u32,
    name: String,
    /// The start of a string or a regular expression.
    contents: Option<String>,
    shallow_size: u64,
    retained_size: u64,
}

impl<'a> Heap<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let (dominators, retainers) = (DominatorTree::new(snapshot), RetainerTree::new(snapshot));
        Self { snapshot, dominators, retainers }
    }

    fn object(&self, node: Node) -> Object {
        Object {
            id: self.snapshot.id(node),
            name: title(self.snapshot, node),
            contents: contents(self.snapshot, node).map(Into::into),
            shallow_size: self.dominators.shallow_size(node),
            retained_size: self.dominators.retained_size(node),
        }
    }

    fn path(&self, node: Node, is_one_of_many: impl Fn(Node) -> bool) -> String {
        let nodes = self.retainers.path_to(node);
        Path::new(self.snapshot, &self.retainers, &nodes, is_one_of_many).to_string()
    }
}

impl Object {
    fn in_words(&self) -> String {
        match &self.contents {
            Some(contents) => format!("{} \"{}\"", self.name, shortened(contents, 60)),
            None => self.name.clone(),
        }
    }
}

fn size(bytes: u64) -> String {
    units::bytes(bytes as f64)
}

fn share(part: u64, whole: u64) -> String {
    units::percent(part as f64 / whole.max(1) as f64)
}

/// The line under a table that shows only `rows` of `count`.
fn rest(count: usize, rows: usize) -> String {
    match count.saturating_sub(rows) {
        0 => String::new(),
        more => format!("and {} more, which --rows or --json shows\n", units::count(more as u64)),
    }
}
