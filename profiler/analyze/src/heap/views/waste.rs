//! `waste`: memory that could be saved without losing anything.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Heap, size};
use crate::heap::retention::{Place, Places, Position};
use crate::present::{Table, shortened, units};
use crate::snapshot::{EdgeKind, Node, NodeKind, PerNode, REDACTED, Snapshot};

/// A snapshot has only this many characters of a string.
const STRING_CUT: usize = 1024;
/// The words of a store that are not its slots.
const STORE_HEADER: u64 = 2;

#[derive(Serialize)]
pub struct Waste {
    duplicate_strings_size: u64,
    duplicate_strings: Vec<Duplicates>,
    oversized_stores_size: u64,
    oversized_stores: Vec<Oversized>,
}

#[derive(Serialize)]
struct Duplicates {
    contents: String,
    /// If so, only the starts and the sizes of the copies are known to be equal.
    is_cut: bool,
    count: u64,
    wasted_size: u64,
    path: String,
}

#[derive(Serialize)]
struct Oversized {
    count: u64,
    slots: u64,
    used_slots: u64,
    wasted_size: u64,
    path: String,
}

impl Waste {
    pub fn new(heap: &Heap<'_>, rows: usize) -> Self {
        let positions = Places::new().locate(heap.snapshot, &heap.retainers, |_| None);
        let path = |node| heap.path(node, |it| positions[it].is_keyed);
        let (mut strings, mut stores) = (duplicates(heap), oversized(heap, &positions));
        strings.sort_by_key(|(node, it)| (u64::MAX - it.wasted_size, *node));
        stores.sort_by_key(|(_, it)| u64::MAX - it.wasted_size);
        Self {
            duplicate_strings_size: strings.iter().map(|(_, it)| it.wasted_size).sum(),
            oversized_stores_size: stores.iter().map(|(_, it)| it.wasted_size).sum(),
            duplicate_strings: (strings.into_iter().take(rows))
                .map(|(node, it)| Duplicates { path: path(node), ..it })
                .collect(),
            oversized_stores: (stores.into_iter().take(rows))
                .map(|(node, it)| Oversized { path: path(node), ..it })
                .collect(),
        }
    }
}

/// Each with one of the copies.
fn duplicates(Heap { snapshot, retainers, .. }: &Heap<'_>) -> Vec<(Node, Duplicates)> {
    let mut copies = FxHashMap::<(&str, u64), (u64, Node)>::default();
    for &node in retainers.order().iter().filter(|&&it| snapshot.kind(it) == NodeKind::String) {
        let (count, example) =
            copies.entry((snapshot.name(node), snapshot.self_size(node))).or_insert((0, node));
        *count += 1;
        // It stays near the middle, since the first and the last found are often odd ones.
        *example = if count.is_power_of_two() { node } else { *example };
    }
    copies.retain(|&(text, size), &mut (count, _)| {
        count > 1 && size > 0 && !matches!(text, "" | REDACTED)
    });
    let duplicates = copies.into_iter().map(|((text, size), (count, example))| {
        let is_cut = text.encode_utf16().count() >= STRING_CUT;
        let (contents, wasted_size) = (text.into(), (count - 1) * size);
        (example, Duplicates { contents, is_cut, count, wasted_size, path: String::new() })
    });
    duplicates.collect()
}

/// The arrays of objects that use less than half of their slots, by place. A snapshot does not show
/// small numbers, so an array in which it shows nothing is taken to be full of them.
fn oversized(heap: &Heap<'_>, positions: &PerNode<Position>) -> Vec<(Node, Oversized)> {
    let (snapshot, word) = (heap.snapshot, word_size(heap.snapshot));
    let mut by_place = BTreeMap::<Place, (Node, Oversized)>::new();
    for &node in heap.retainers.order().iter().filter(|&&it| snapshot.kind(it) == NodeKind::Object)
    {
        let Some(store) = snapshot.field(node, "elements") else { continue };
        let elements = snapshot.edges(node).iter().filter(|edge| edge.kind() == EdgeKind::Element);
        let is_filled = |target| {
            snapshot.kind(target) == NodeKind::String || snapshot.name(target) != "undefined"
        };
        let (shown, used) = elements.fold((0, 0), |(shown, used), edge| {
            (shown + 1, used + u64::from(is_filled(edge.target())))
        });
        let slots = (snapshot.self_size(store) / word).saturating_sub(STORE_HEADER);
        let is_own = heap.dominators.dominator(store) == Some(node);
        if snapshot.name(node) == "Array" && is_own && shown > 0 && 2 * used < slots {
            let none = Oversized {
                count: 0,
                slots: 0,
                used_slots: 0,
                wasted_size: 0,
                path: String::new(),
            };
            let (_, sum) = by_place.entry(positions[node].place).or_insert((node, none));
            sum.count += 1;
            sum.slots += slots;
            sum.used_slots += used;
            sum.wasted_size += (slots - used) * word;
        }
    }
    by_place.into_values().collect()
}

/// Chromium compresses its pointers.
fn word_size(snapshot: &Snapshot) -> u64 {
    let mut objects = snapshot.nodes().filter(|&node| snapshot.is_scope(node));
    if objects.any(|node| snapshot.self_size(node) % 8 == 4) { 4 } else { 8 }
}

impl fmt::Display for Waste {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Duplicate strings waste {}.", size(self.duplicate_strings_size))?;
        let mut table = Table::new(&[">wasted", ">copies", "string", "one is kept by"]);
        for Duplicates { contents, count, wasted_size, path, .. } in &self.duplicate_strings {
            let contents = format!("\"{}\"", shortened(contents, 30));
            table.row([&size(*wasted_size), &units::count(*count), &contents, path]);
        }
        if !self.duplicate_strings.is_empty() {
            write!(out, "\n{table}")?;
        }
        writeln!(
            out,
            "\nArrays that are less than half full waste {}.",
            size(self.oversized_stores_size)
        )?;
        let mut table = Table::new(&[">wasted", ">arrays", ">used slots", ">of", "kept by"]);
        for Oversized { count, slots, used_slots, wasted_size, path } in &self.oversized_stores {
            let [count, used, slots] = [*count, *used_slots, *slots].map(units::count);
            table.row([&size(*wasted_size), &count, &used, &slots, path]);
        }
        if self.oversized_stores.is_empty() { Ok(()) } else { write!(out, "\n{table}") }
    }
}
