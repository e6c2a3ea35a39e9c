//! Joins the suspects that hold the same objects: two indexes of one set of records, or the two ends
//! of one list. Each object counts for only one of them, but all must let go.

use rustc_hash::FxHashMap;

use super::trail::{Regions, Trail};
use super::{Birth, Evidence};
use crate::heap::retention::sort;
use crate::snapshot::Node;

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
