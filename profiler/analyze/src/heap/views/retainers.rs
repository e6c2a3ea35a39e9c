//! `retainers`: why an object, or the instances of a class, are alive.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Heap, Object, rest, size};
use crate::heap::Classes;
use crate::heap::retention::{Link, Place, Places, is_internal};
use crate::present::{Table, printable, units};
use crate::snapshot::{Node, NodeKind};

#[derive(Serialize)]
pub struct OfObject {
    object: Object,
    path: String,
    /// What refers to it, the retainer on the path first.
    retainers: Vec<Retainer>,
    retainer_count: usize,
}

#[derive(Serialize)]
struct Retainer {
    #[serde(flatten)]
    object: Object,
    edge: String,
    is_weak: bool,
    path: String,
}

impl OfObject {
    pub fn new(heap: &Heap<'_>, node: Node, rows: usize) -> Self {
        let snapshot = heap.snapshot;
        let mut edges = Vec::new();
        for from in heap.retainers.order().iter().copied().filter(|&from| from != node) {
            let own = snapshot.edge_range(from).filter(|&it| snapshot.edge(it).target() == node);
            edges.extend(own.map(|number| (from, number)));
        }
        edges.sort_by_key(|&(from, number)| {
            let is_on_path = heap.retainers.link(node) == Link::From(from, number as u32);
            let is_engines = is_internal(snapshot, from) && !snapshot.is_scope(from);
            (!is_on_path, !snapshot.edge(number).is_strong(), is_engines)
        });
        let retainer = |&(from, number): &(Node, usize)| Retainer {
            object: heap.object(from),
            edge: super::object::edge_label(snapshot, snapshot.edge(number)),
            is_weak: !snapshot.edge(number).is_strong(),
            path: heap.path(from, |_| false),
        };
        Self {
            object: heap.object(node),
            path: heap.path(node, |_| false),
            retainers: edges.iter().take(rows).map(retainer).collect(),
            retainer_count: edges.len(),
        }
    }
}

impl fmt::Display for OfObject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { object, path, retainers, retainer_count } = self;
        let (name, retained) = (object.in_words(), size(object.retained_size));
        writeln!(out, "{} @{} retains {retained}, and is kept by", printable(&name), object.id)?;
        writeln!(out, "\n  {}\n", printable(path))?;
        let mut table = Table::new(&[">referred to by", "as", "which is"]);
        for Retainer { object, edge, is_weak, path } in retainers {
            let edge = if *is_weak { format!("{edge} (weak)") } else { edge.clone() };
            table.row([&format!("@{}", object.id), &edge, path]);
        }
        write!(out, "{table}{}", rest(*retainer_count, retainers.len()))
    }
}

#[derive(Serialize)]
pub struct OfClass {
    class: String,
    count: u64,
    paths: Vec<Group>,
    path_count: usize,
}

#[derive(Serialize)]
struct Group {
    path: String,
    count: u64,
    retained_size: u64,
    example_id: u32,
}

#[derive(Clone, Copy)]
struct Instances {
    count: u64,
    retained_size: u64,
    /// The farthest, whose path shows a chain at its full length.
    example: Node,
    /// Those that the walk of the dominator tree is inside.
    open: u32,
}

impl OfClass {
    /// `class` may also be a function's name. The error suggests others.
    pub fn new(heap: &Heap<'_>, class: &str, rows: usize) -> Result<Self, String> {
        let Heap { snapshot, dominators, retainers } = heap;
        let classes = Classes::new(snapshot);
        let has_own_name =
            |node| matches!(snapshot.kind(node), NodeKind::Object | NodeKind::Closure);
        let is_instance = |node| {
            classes.of(node).name == class || (has_own_name(node) && snapshot.name(node) == class)
        };
        let has_instances = snapshot.nodes().any(|node| classes.of(node).name == class);
        let is_wanted = |node| {
            // A constructor has the name of its class.
            is_instance(node)
                && !(has_instances
                    && snapshot.kind(node) == NodeKind::Closure
                    && class != "Function")
        };
        let positions = Places::new().locate(snapshot, retainers, |_| None);
        let mut groups = BTreeMap::<Place, Instances>::new();
        for &example in retainers.order().iter().filter(|&&node| is_wanted(node)) {
            let fresh = Instances { count: 0, retained_size: 0, example, open: 0 };
            let group = groups.entry(positions[example].place).or_insert(fresh);
            *group = Instances { count: group.count + 1, example, ..*group };
        }
        if groups.is_empty() {
            return Err(unknown_class(heap, &classes, class));
        }
        dominators.walk(|node, is_entering| {
            let Some(group) = groups.get_mut(&positions[node].place).filter(|_| is_wanted(node))
            else {
                return;
            };
            if is_entering && group.open == 0 {
                group.retained_size += dominators.retained_size(node);
            }
            group.open = if is_entering { group.open + 1 } else { group.open - 1 };
        });
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| u64::MAX - group.retained_size);
        let group = |&Instances { count, retained_size, example, .. }: &Instances| {
            let path = heap.path(example, |node| count > 1 && positions[node].is_keyed);
            Group { path, count, retained_size, example_id: snapshot.id(example) }
        };
        Ok(Self {
            class: class.into(),
            count: groups.iter().map(|group| group.count).sum(),
            paths: groups.iter().take(rows).map(group).collect(),
            path_count: groups.len(),
        })
    }
}

fn unknown_class(heap: &Heap<'_>, classes: &Classes, class: &str) -> String {
    let (totals, wanted) = (classes.totals(&heap.dominators), class.to_lowercase());
    let names = totals.iter().map(|totals| &*totals.class.name);
    let mut similar: Vec<_> = names.filter(|name| name.to_lowercase().contains(&wanted)).collect();
    similar.dedup();
    let hint = match similar[..similar.len().min(3)].join("`, `") {
        names if names.is_empty() => "`caroni heap summary` lists the classes".into(),
        names => format!("it has `{names}`"),
    };
    printable(&format!("the snapshot has no instance of `{class}`; {hint}")).into()
}

impl fmt::Display for OfClass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instances = if self.count == 1 { "instance" } else { "instances" };
        writeln!(out, "{} {instances} of {}\n", units::count(self.count), printable(&self.class))?;
        let mut table = Table::new(&[">retained", ">count", ">example", "kept by"]);
        for Group { path, count, retained_size, example_id } in &self.paths {
            table.row([
                &size(*retained_size),
                &units::count(*count),
                &format!("@{example_id}"),
                path,
            ]);
        }
        write!(out, "{table}{}", rest(self.path_count, self.paths.len()))
    }
}
