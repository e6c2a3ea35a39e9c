//! Finds the places where things pile up.
//!
//! Above a leak every place grows, and so does every place inside its items. The one to name is the
//! highest at which the *number* of things grows, or the size of a single one.

use rustc_hash::FxHashMap;

use super::census::{Census, Tally, Total};
use super::connections::{ITEMS_PER_CONNECTION, OBJECTS_PER_CONNECTION};
use super::trend::{Excuse, Series, excuse};
use crate::heap::retention::{Place, Places};

const KB: f64 = 1024.0;
/// Growth inside a container's items is a leak of its own if it is this many times what the new
/// items would bring, were they like the old.
const OUT_OF_PROPORTION: f64 = 3.0;
/// Compiled code grows for long after a program has started.
const LEAST_ENGINE_GROWTH: f64 = 2048.0 * KB;
/// Smaller growth that is no leak is not mentioned.
const LEAST_EXCUSED_GROWTH: f64 = 256.0 * KB;
const MANY_SNAPSHOTS: usize = 5;
/// In objects.
const LEAST_TRICKLE: u64 = 6;

pub(super) struct Suspect {
    pub place: Place,
    /// In each snapshot, without that of other suspects.
    pub totals: Vec<Total>,
    pub excuse: Option<Excuse>,
}

impl Suspect {
    pub fn bytes(&self) -> Series {
        self.totals.iter().map(|total| total.bytes).collect()
    }
}

pub(super) struct Search<'a> {
    pub places: &'a Places,
    pub censuses: &'a [Census],
    /// In bytes, from the first snapshot to the last.
    pub least_growth: Option<u64>,
    /// How many more are open in the last snapshot than in the first.
    pub new_connections: u64,
}

impl Search<'_> {
    /// The leaks, and then the notable growth that has an excuse; of each the largest first.
    pub fn run(&self) -> Vec<Suspect> {
        let mut found_below = FxHashMap::<Place, Vec<Suspect>>::default();
        let mut suspects = Vec::new();
        for place in self.places.all().rev() {
            let below = found_below.remove(&place).unwrap_or_default();
            match self.places.parent(place) {
                Some(parent) => match self.judge(place, below) {
                    found if found.is_empty() => {}
                    found => found_below.entry(parent).or_default().extend(found),
                },
                None => suspects = below,
            }
        }
        suspects.sort_by_key(|it| (it.excuse.is_some(), -it.bytes().growth() as i64));
        suspects
    }

    /// The suspects in and below `place`, given those below it.
    fn judge(&self, place: Place, mut below: Vec<Suspect>) -> Vec<Suspect> {
        let [first, last] = [0, self.censuses.len() - 1].map(|at| self.censuses[at].of(place));
        if !self.is_notable(place, first.total, last.total) {
            return below;
        }
        let totals = self.censuses.iter().map(|census| census.of(place).total);
        let mut suspect = Suspect { place, totals: totals.collect(), excuse: None };
        let is_leak = |it: &Suspect| it.excuse.is_none();
        if let Some(filling) = self.filling(place) {
            let share = filling.growth() / filling.first();
            let is_apart = |it: &Suspect| {
                is_leak(it)
                    && it.bytes().growth() > OUT_OF_PROPORTION * share * it.bytes().first().max(1.0)
            };
            for apart in below.iter().filter(|it| is_apart(it)) {
                suspect
                    .totals
                    .iter_mut()
                    .zip(&apart.totals)
                    .for_each(|(total, &part)| *total -= part);
            }
            let [first, last] = [0, suspect.totals.len() - 1].map(|at| suspect.totals[at]);
            if self.is_notable(place, first, last) && excuse(&suspect.totals).is_none() {
                let explained = (ITEMS_PER_CONNECTION * self.new_connections) as f64;
                suspect.excuse = (filling.growth() <= explained).then_some(Excuse::Connections);
                let exceeds_connections = |it: &Suspect| {
                    let objects: Series = it.totals.iter().map(|total| total.objects).collect();
                    let explained = OBJECTS_PER_CONNECTION * self.new_connections;
                    !is_leak(&suspect) && is_leak(it) && objects.growth() > explained as f64
                };
                below.retain(|it| is_apart(it) || exceeds_connections(it));
                below.push(suspect);
                return below;
            }
        }
        let has_more = last.members > first.members || last.own_bytes > first.own_bytes + 1024;
        if has_more
            && suspect.bytes().growth() >= LEAST_EXCUSED_GROWTH
            && !below.iter().any(is_leak)
        {
            suspect.excuse = excuse(&suspect.totals);
            if suspect.excuse.is_some() && !self.places.is_engines(place) {
                return vec![suspect];
            }
        }
        below
    }

    /// The figure, if any, by which the place itself fills steadily.
    fn filling(&self, place: Place) -> Option<Series> {
        let series = |figure: fn(Tally) -> u64| -> Series {
            self.censuses.iter().map(|census| figure(census.of(place))).collect()
        };
        let (members, edges) = (series(|it| it.members), series(|it| it.own_edges));
        let bytes = series(|it| it.own_bytes);
        if members.is_steady() {
            Some(members)
        } else if edges.is_steady() && edges.rate() >= 2.0 {
            // One at a time could be fields that are initialised lazily.
            Some(edges)
        } else {
            (bytes.growth() >= KB && (bytes.is_steady() || bytes.is_stepwise())).then_some(bytes)
        }
    }

    /// A slow leak is small, but it gains in every one of many intervals and loses nothing.
    fn is_trickling(&self, place: Place) -> bool {
        let totals = || self.censuses.iter().map(|census| census.of(place).total);
        self.censuses.len() >= MANY_SNAPSHOTS
            && totals().all(|total| total.lost_objects == 0)
            && totals().map(|total| total.objects).collect::<Series>().is_regular()
    }

    /// More snapshots, and more objects, tell less growth from chance.
    fn is_notable(&self, place: Place, first: Total, last: Total) -> bool {
        let has_more = last.objects >= first.objects + LEAST_TRICKLE;
        let least = match self.least_growth {
            Some(least) => least as f64,
            None if self.censuses.len() < MANY_SNAPSHOTS => 64.0 * KB,
            None => 16.0 * KB,
        };
        let least = match self.least_growth {
            _ if self.places.is_engines(place) => least.max(LEAST_ENGINE_GROWTH),
            None if has_more && self.is_trickling(place) => 0.0,
            None if last.objects >= first.objects + 50 => least / 8.0,
            _ => least,
        };
        let growth = last.bytes as f64 - first.bytes as f64;
        // The functions that a place holds get their code as the program warms up.
        let in_code = last.engine_bytes as f64 - first.engine_bytes as f64;
        let counted = if growth < LEAST_ENGINE_GROWTH { growth - in_code.max(0.0) } else { growth };
        growth > 0.0 && counted >= least
    }
}
