//! Finds what keeps growing from one snapshot to the next.
//!
//! Each object is given a [place](Places), each snapshot's places are [counted](census), and those
//! that [fill](suspects) at a [steady rate](trend) are followed along a [typical path](trail).

mod causes;
mod census;
mod connections;
mod finding;
mod kind;
mod sites;
mod suspects;
mod text;
mod trail;
mod trend;

use census::Census;
use connections::Connections;
pub use finding::Report;
use suspects::Search;

use super::retention::{Places, Position, RetainerTree};
use crate::snapshot::{Later, PerNode, SequenceError, Snapshot};

/// Two snapshots cannot tell a leak from something that is set up once.
pub const LEAST_SNAPSHOTS: usize = 3;
/// An object with no more neighbours than this in the last snapshot is a fixture of the program.
/// It has that place in all, whichever path to it happened to be the shortest.
const FEW: u64 = 8;

/// The last snapshot, and what the others tell about its objects.
struct Evidence<'a> {
    snapshot: &'a Snapshot,
    tree: RetainerTree,
    places: Places,
    positions: PerNode<Position>,
    births: PerNode<Birth>,
    /// Of all snapshots, oldest first.
    censuses: Vec<Census>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Birth {
    BeforeFirst,
    Between,
    /// It may only be in use for the moment.
    BeforeLast,
}

/// `read` gives the snapshot with an index of `names`, which are oldest first. Only `last` and one
/// other are in memory at a time.
pub fn find(
    names: &[String],
    last: &Snapshot,
    mut read: impl FnMut(usize) -> Result<Snapshot, String>,
    least_growth: Option<u64>,
) -> Result<Report, String> {
    if names.len() < LEAST_SNAPSHOTS {
        return Err(format!("it takes at least {LEAST_SNAPSHOTS} snapshots to tell a leak"));
    }
    let (tree, later, mut places) = (RetainerTree::new(last), Later::new(last), Places::new());
    let positions = places.locate(last, &tree, |_| None);
    let members = Census::take(last, &tree, &places, &positions, None, |_| true);
    let mut births = PerNode::new(last, Birth::BeforeLast);
    let (mut censuses, mut sizes, mut previous) = (Vec::new(), Vec::new(), None);
    let mut new_connections = 0;
    for (index, name) in names[..names.len() - 1].iter().enumerate() {
        let snapshot = read(index)?;
        let fates = later.fates(&snapshot);
        let fates =
            fates.map_err(|error| format!("{name} and {} {error}", names[names.len() - 1]))?;
        let before = previous.replace(fates.age());
        if before.is_some_and(|age| !age.precedes(fates.age())) {
            return Err(format!("{} and {name} {}", names[index - 1], SequenceError::OutOfOrder));
        }
        for survivor in snapshot.nodes().filter_map(|node| fates.successor(node)) {
            if births[survivor] == Birth::BeforeLast {
                births[survivor] = if index == 0 { Birth::BeforeFirst } else { Birth::Between };
            }
        }
        if index == 0 {
            new_connections = Connections::of(last).gained_since(&Connections::of(&snapshot));
        }
        let tree = RetainerTree::new(&snapshot);
        let positions = places.locate(&snapshot, &tree, |node| {
            let Position { place, is_whole, .. } = positions[fates.successor(node)?];
            (is_whole && members.of(place).members <= FEW).then_some(place)
        });
        let survives = |node| fates.successor(node).is_some();
        censuses.push(Census::take(&snapshot, &tree, &places, &positions, before, survives));
        sizes.push(snapshot.total_size());
    }
    censuses.push(Census::take(last, &tree, &places, &positions, previous, |_| true));
    sizes.push(last.total_size());
    let suspects =
        Search { places: &places, censuses: &censuses, least_growth, new_connections }.run();
    let evidence = Evidence { snapshot: last, tree, places, positions, births, censuses };
    Ok(Report::new(&evidence, &suspects, sizes))
}
