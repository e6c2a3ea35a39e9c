//! Joins the suspects that hold the same objects: two indexes of one set of records, or the two ends
//! of one list. Each object counts for only one of them, but all must let go.

use std::collections::BTreeMap;
use std::iter::successors;

use rustc_hash::FxHashMap;

use super::trail::{Regions, Trail};
use super::{Birth, Evidence};
use crate::heap::retention::{Place, sort};
use crate::snapshot::{Node, NodeKind, PerNode};

/// For each of the leaks, which are the first regions and largest first, the largest of its cause.
pub(super) fn leaders(evidence: &Evidence<'_>, regions: &Regions, trails: &[Trail]) -> Vec<usize> {
    let Evidence { snapshot, positions, births, censuses, .. } = evidence;
    let is_link = |region: usize, node: Node| {
        let link = trails[region].item_node().filter(|_| trails[region].chain.is_some());
        link.is_some_and(|link| sort(snapshot, link) == sort(snapshot, node))
    };
    let new_items = |region: usize| {
        let place = positions[trails[region].item_node()?].place;
        let [first, last] = [0, censuses.len() - 1].map(|at| censuses[at].of(place).members);
        Some(last.saturating_sub(first))
    };
    let mut shared = FxHashMap::<(usize, usize), u64>::default();
    for (region, members) in regions.members[..trails.len()].iter().enumerate() {
        for &node in members {
            for target in
                snapshot.edges(node).iter().filter(|it| it.is_strong()).map(|it| it.target())
            {
                let other = regions.of(positions[target].place);
                let Some(other) = other.filter(|&it| it != region && it < trails.len()) else {
                    continue;
                };
                let count = shared.entry((region.max(other), region.min(other))).or_default();
                if is_link(region, node) && is_link(other, target) && is_link(region, target) {
                    *count = u64::MAX;
                } else if births[target] != Birth::BeforeFirst {
                    *count = count.saturating_add(1);
                }
            }
        }
    }
    let mut leaders: Vec<_> = (0..trails.len()).collect();
    let mut pairs: Vec<_> = shared.into_iter().collect();
    pairs.sort_unstable();
    for ((smaller, larger), count) in pairs {
        let items = new_items(smaller).into_iter().chain(new_items(larger)).min();
        if items.is_some_and(|items| count >= (items / 2).max(2)) {
            let (one, other) = (leaders[smaller], leaders[larger]);
            leaders
                .iter_mut()
                .filter(|it| **it == one.max(other))
                .for_each(|it| *it = one.min(other));
        }
    }
    leaders
}

/// One object of each place outside the `cause` that refers to most of the `items`. Such an index may
/// be too small to be a suspect itself.
pub(super) fn other_holders(
    evidence: &Evidence<'_>,
    items: &[Node],
    is_in_cause: impl Fn(Place) -> bool,
) -> Vec<Node> {
    let Evidence { snapshot, tree, places, positions, .. } = evidence;
    let mut is_item = PerNode::new(snapshot, false);
    items.iter().for_each(|&item| is_item[item] = true);
    let mut holders = BTreeMap::<Place, (usize, Node)>::new();
    for &node in tree.order().iter().filter(|&&it| snapshot.kind(it) != NodeKind::Synthetic) {
        let place = positions[node].place;
        if !is_in_cause(place) && !places.is_engines(place) {
            let held =
                snapshot.edges(node).iter().filter(|it| it.is_strong() && is_item[it.target()]);
            if let count @ 1.. = held.count() {
                holders.entry(place).or_insert((0, node)).0 += count;
            }
        }
    }
    let of_most = holders.into_values().filter(|&(count, _)| count > (items.len() * 3 / 4).max(2));
    let owner =
        |part| successors(Some(part), |&it| tree.retainer(it)).find(|&it| positions[it].is_whole);
    of_most.filter_map(|(_, part)| owner(part)).collect()
}
