//! What is told about each leak.

use serde::Serialize;

use super::census::Total;
use super::kind::Kind;
use super::sites::Stacks;
use super::suspects::Suspect;
use super::trail::{Regions, Trail};
use super::trend::Excuse;
use super::{Evidence, causes};
use crate::heap::retention::{Path, is_stack};
use crate::heap::source::{Definitions, Site, Sources, is_users};
use crate::snapshot::Snapshot;

/// Lesser ones are most likely effects of these.
const MAX_LEAKS: usize = 50;
const MAX_EXCUSED: usize = 3;
const MAX_OTHER_PATHS: usize = 3;
const MAX_CALLERS: usize = 4;

#[derive(Serialize)]
pub struct Report {
    /// The total of each snapshot.
    pub(super) heap_sizes: Vec<u64>,
    pub(super) leaks: Vec<Leak>,
    pub(super) not_leaks: Vec<Excused>,
    #[serde(skip)]
    pub(super) has_traces: bool,
}

#[derive(Serialize)]
pub(super) struct Leak {
    pub path: String,
    /// The file whose variable the path starts with.
    pub module: Option<String>,
    pub other_paths: Vec<String>,
    pub kind: Kind,
    pub description: &'static str,
    pub mend: &'static str,
    /// In each snapshot.
    pub sizes: Vec<u64>,
    pub growth_per_snapshot: u64,
    pub items_per_snapshot: Option<u64>,
    pub allocated_at: Option<Site>,
    pub callers: Vec<Site>,
    pub stored_at: Option<Site>,
    /// The function or the class that is nearest to the end of the path.
    pub defined_at: Option<Site>,
    /// In the last snapshot.
    pub example_id: u32,
    #[serde(skip)]
    pub is_on_stack: bool,
}

#[derive(Serialize)]
pub(super) struct Excused {
    pub path: String,
    pub reason: Excuse,
    pub sizes: Vec<u64>,
}

impl Report {
    /// The leaks come first among the `suspects`.
    pub(super) fn new(evidence: &Evidence<'_>, suspects: &[Suspect], heap_sizes: Vec<u64>) -> Self {
        let regions = Regions::new(evidence, suspects);
        let follow = |region| Trail::follow(evidence, &regions, region);
        let count = suspects.partition_point(|suspect| suspect.excuse.is_none());
        let trails: Vec<_> = (0..count.min(MAX_LEAKS)).map_while(follow).collect();
        let leaders = causes::leaders(evidence, &regions, &trails);

        let definitions = Definitions::new(evidence.snapshot);
        let mut teller =
            Teller { evidence, regions: &regions, definitions, sources: Sources::default() };
        let is_cause = |&region: &usize| !is_weak_table(evidence.snapshot, &trails[region]);
        let mut leaks: Vec<_> = (0..trails.len())
            .filter_map(|leader| {
                let parts = (0..trails.len()).filter(|&it| leaders[it] == leader).filter(is_cause);
                teller.leak(&parts.map(|it| (it, &suspects[it], &trails[it])).collect::<Vec<_>>())
            })
            .collect();
        leaks.sort_by_key(|leak| u64::MAX - leak.growth_per_snapshot);

        let excused = (count..suspects.len()).take(MAX_EXCUSED).filter_map(|region| {
            let Suspect { totals, excuse, .. } = &suspects[region];
            let sizes = totals.iter().map(|total| total.bytes).collect();
            Some(Excused { path: follow(region)?.path.to_string(), reason: (*excuse)?, sizes })
        });
        let has_traces = !evidence.snapshot.traces().is_empty();
        Self { heap_sizes, leaks, not_leaks: excused.collect(), has_traces }
    }

    pub fn has_leaks(&self) -> bool {
        !self.leaks.is_empty()
    }
}

/// It grows only because something else keeps its keys.
fn is_weak_table(snapshot: &Snapshot, trail: &Trail) -> bool {
    let edges = snapshot.edges(trail.tail()[0]);
    matches!(snapshot.name(trail.holder), "WeakMap" | "WeakSet")
        || (trail.item.is_none() && !edges.is_empty() && !edges.iter().any(|it| it.is_strong()))
}

struct Teller<'a> {
    evidence: &'a Evidence<'a>,
    regions: &'a Regions,
    definitions: Definitions<'a>,
    sources: Sources,
}

impl Teller<'_> {
    /// Each part is a region with its suspect and its trail, the largest first.
    fn leak(&mut self, parts: &[(usize, &Suspect, &Trail)]) -> Option<Leak> {
        let Evidence { snapshot, tree, censuses, .. } = self.evidence;
        let &(region, _, trail) = parts.first()?;
        let members = &self.regions.members[region];
        let mut totals = vec![Total::default(); censuses.len()];
        let (mut items, mut other_paths) = (None, Vec::new());
        for &(region, suspect, part) in parts {
            totals.iter_mut().zip(&suspect.totals).for_each(|(sum, &total)| *sum += total);
            let is_same_chain = part.chain.is_some() && part.holder == trail.holder;
            if std::ptr::eq(part, trail) || is_same_chain {
                let more = part.added_items(self.evidence, &self.regions.members[region]);
                items = more.filter(|&it| it > 1).map(|it| it + items.unwrap_or(0)).or(items);
            } else {
                other_paths.push(part.path.to_string());
            }
        }
        let is_in_cause = |place| parts.iter().any(|part| Some(part.0) == self.regions.of(place));
        let new_items = trail.new_items(self.evidence, members);
        for holder in causes::other_holders(self.evidence, &new_items, is_in_cause) {
            other_paths
                .push(Path::new(snapshot, tree, &tree.path_to(holder), |_| false).to_string());
        }
        other_paths.truncate(MAX_OTHER_PATHS);
        let sizes: Vec<_> = totals.iter().map(|total| total.bytes).collect();
        let intervals = sizes.len() as u64 - 1;

        let kind = Kind::of(self.evidence, trail, members);
        let [description, mend] = kind.in_words();
        let Stacks { allocating, storing } = Stacks::of(self.evidence, trail, members);
        let mut stack = allocating.iter().take(1 + MAX_CALLERS).map(|it| self.sources.site(it));
        let (allocated_at, callers) = (stack.next(), stack.collect());
        let stored_at = storing.first().map(|frame| self.sources.site(frame));
        let nearest = trail.tail().iter().chain(trail.nodes.iter().rev().take(64));
        let definition =
            nearest.filter_map(|&it| self.definitions.of(it)).find(|it| is_users(&it.script));
        Some(Leak {
            path: trail.path.to_string(),
            module: self.definitions.script_of_scope(trail.nodes[0]),
            other_paths,
            kind,
            description,
            mend,
            growth_per_snapshot: sizes[sizes.len() - 1].saturating_sub(sizes[0]) / intervals,
            items_per_snapshot: items.map(|items| (items + intervals / 2) / intervals),
            sizes,
            allocated_at,
            callers,
            stored_at,
            defined_at: definition.map(|frame| self.sources.site(&frame)),
            is_on_stack: trail.nodes.iter().take(3).any(|&node| is_stack(snapshot, node)),
            example_id: snapshot.id(trail.tail()[0]),
        })
    }
}
