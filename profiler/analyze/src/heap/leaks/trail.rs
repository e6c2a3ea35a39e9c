//! Follows a suspect's growth from its place to one typical object.

use rustc_hash::FxHashMap;

use super::suspects::Suspect;
use super::{Birth, Evidence};
use crate::heap::interfaces::is_plain_object;
use crate::heap::retention::{Link, Path, Place, is_internal, sort};
use crate::snapshot::{Node, NodeKind, PerNode};

/// A path that comes to one place this often runs along a chain.
const CHAIN_LENGTH: usize = 5;
/// What has outlived a snapshot is better evidence, by this factor, than what is new in the last.
const PROVEN: u64 = 16;

/// The last snapshot's nodes, by the suspect that they count for.
pub(super) struct Regions {
    suspects: Vec<Option<usize>>,
    pub members: Vec<Vec<Node>>,
    /// A measure of the growth in and below a node, within its region. An object's parts count for it.
    weights: PerNode<u64>,
}

impl Regions {
    pub fn new(evidence: &Evidence<'_>, suspects: &[Suspect]) -> Self {
        let Evidence { snapshot, tree, places, positions, births, .. } = evidence;
        let mut regions = Self {
            suspects: vec![None; places.all().len()],
            members: vec![Vec::new(); suspects.len()],
            weights: PerNode::new(snapshot, 0),
        };
        for (index, suspect) in suspects.iter().enumerate() {
            regions.suspects[suspect.place.index()] = Some(index);
        }
        for place in places.all() {
            let above = places.parent(place).and_then(|parent| regions.of(parent));
            regions.suspects[place.index()] = regions.of(place).or(above);
        }
        let mut owners = PerNode::from_fn(snapshot, |node| node);
        for &node in tree.order() {
            let Some(region) = regions.of(positions[node].place) else { continue };
            regions.members[region].push(node);
            if let Some(retainer) =
                regions.retainer(evidence, node).filter(|_| !positions[node].is_whole)
            {
                owners[node] = owners[retainer];
            }
            regions.weights[owners[node]] += match births[node] {
                Birth::BeforeFirst => 0,
                Birth::Between => PROVEN * snapshot.self_size(node),
                Birth::BeforeLast => snapshot.self_size(node),
            };
        }
        for &node in tree.order().iter().rev() {
            if let Some(retainer) = regions.retainer(evidence, node) {
                regions.weights[retainer] += regions.weights[node];
            }
        }
        regions
    }

    pub fn of(&self, place: Place) -> Option<usize> {
        self.suspects[place.index()]
    }

    /// Only if it is in the same region.
    fn retainer(&self, evidence: &Evidence<'_>, node: Node) -> Option<Node> {
        let region = |node: Node| self.of(evidence.positions[node].place);
        evidence
            .tree
            .retainer(node)
            .filter(|&it| region(node).is_some() && region(it) == region(node))
    }

    /// Of the kind of node that weighs most in all, the heaviest. New nodes are a kind of their own,
    /// since an old one may be heavy only by being the nearest way to what they all share.
    fn typical(&self, evidence: &Evidence<'_>, nodes: &[Node]) -> Option<Node> {
        let kind = |node: Node| {
            let is_old = evidence.births[node] == Birth::BeforeFirst;
            (evidence.positions[node].place, sort(evidence.snapshot, node), is_old)
        };
        let mut sums = FxHashMap::<_, u64>::default();
        nodes.iter().for_each(|&node| *sums.entry(kind(node)).or_default() += self.weights[node]);
        nodes.iter().copied().max_by_key(|&node| (sums[&kind(node)], self.weights[node]))
    }
}

pub(super) struct Trail {
    /// From the start of the retainer path.
    pub nodes: Vec<Node>,
    /// The position of one of the things that pile up. There is none if a single object grows.
    pub item: Option<usize>,
    /// That of the first link, if the item is a later one of a chain.
    pub chain: Option<usize>,
    /// What the items are in, or the object that grows.
    pub holder: Node,
    pub path: Path,
}

impl Trail {
    pub fn follow(evidence: &Evidence<'_>, regions: &Regions, region: usize) -> Option<Self> {
        let Evidence { snapshot, tree, positions, births, censuses, .. } = evidence;
        let weight = |nodes: &[Node]| nodes.iter().map(|&it| regions.weights[it]).sum::<u64>();
        let mut choices = regions.members[region].clone();
        choices.retain(|&node| regions.retainer(evidence, node).is_none());
        let (whole_weight, mut last) = (weight(&choices), regions.typical(evidence, &choices)?);
        let mut nodes = tree.path_to(last);
        let top = nodes.len() - 1;
        loop {
            choices.clear();
            choices.extend(
                tree.children(snapshot, last)
                    .filter(|&it| regions.retainer(evidence, it).is_some()),
            );
            match regions.typical(evidence, &choices) {
                Some(next) if 10 * weight(&choices) > regions.weights[last] => last = next,
                _ => break,
            }
            nodes.push(last);
        }

        let members =
            |census: usize, node: Node| censuses[census].of(positions[node].place).members;
        let objects: Vec<_> =
            (top..nodes.len()).filter(|&at| positions[nodes[at]].is_whole).collect();
        let mut visits = FxHashMap::<Place, Vec<usize>>::default();
        objects
            .iter()
            .for_each(|&at| visits.entry(positions[nodes[at]].place).or_default().push(at));
        let links = visits.into_values().filter(|it| it.len() >= CHAIN_LENGTH).min();
        let is_item = |node: Node| {
            births[node] != Birth::BeforeFirst
                && members(censuses.len() - 1, node) > members(0, node).max(1)
        };
        let item = match &links {
            Some(links) => links.last().copied(),
            None => objects.iter().copied().find(|&at| is_item(nodes[at])),
        };
        let chain = links.map(|links| links[0]);

        // A callback or a promise is of interest for what it holds.
        let mut ends = objects.iter().copied().filter(|&at| Some(at) >= item);
        let mut with_next = ends.clone().zip(ends.clone().skip(1).map(Some).chain([None]));
        let data = with_next
            .find(|&(at, next)| !is_go_between(evidence, nodes[at], next.map(|it| nodes[it])))
            .map(|(at, _)| at);
        let end = if item.is_some() { data.or(ends.next_back()) } else { ends.next_back() };
        nodes.truncate(end.unwrap_or(top) + 1);
        let before = &nodes[..chain.or(item).unwrap_or(nodes.len())];
        let holder = before.iter().rfind(|&&it| !is_internal(snapshot, it)).copied();

        let item_node = item.map(|at| nodes[at]);
        let path = Path::new(snapshot, tree, &nodes, |node| {
            let has_own_key = Some(node) == item_node && members(censuses.len() - 1, node) == 1;
            let is_minor = regions.of(positions[node].place) == Some(region)
                && 2 * regions.weights[node] < whole_weight;
            let has_peers = 2 * regions.weights[nodes[top]] < whole_weight;
            (has_own_key && is_minor) || (positions[node].is_keyed && (is_minor || has_peers))
        });
        Some(Self { holder: holder.unwrap_or(Node::ROOT), nodes, item, chain, path })
    }

    pub fn item_node(&self) -> Option<Node> {
        self.item.map(|at| self.nodes[at])
    }

    /// The objects like the item that have come to its place since the first snapshot.
    pub fn new_items(&self, evidence: &Evidence<'_>, members: &[Node]) -> Vec<Node> {
        let Evidence { snapshot, positions, births, .. } = evidence;
        let Some(item) = self.item_node() else { return Vec::new() };
        let (place, like) = (positions[item].place, sort(snapshot, item));
        let is_like = |it: Node| positions[it].place == place && sort(snapshot, it) == like;
        let items = members.iter().copied();
        items.filter(|&it| births[it] != Birth::BeforeFirst && is_like(it)).collect()
    }

    /// How many more items there are than in the first snapshot.
    pub fn added_items(&self, evidence: &Evidence<'_>, members: &[Node]) -> Option<u64> {
        let Evidence { snapshot, positions, births, censuses, .. } = evidence;
        let place = positions[self.item_node()?].place;
        let [first, last] = [0, censuses.len() - 1].map(|at| censuses[at].of(place).members);
        // Other things share the place, such as the keys of a map.
        let is_new = |&&it: &&Node| {
            positions[it].place == place
                && positions[it].is_whole
                && births[it] != Birth::BeforeFirst
        };
        let (items, all) =
            (self.new_items(evidence, members), members.iter().filter(is_new).count());
        let is_paired = snapshot.name(self.holder) == "Map" && are_in_pairs(evidence, &items);
        // Or else no two items are alike, as with functions that are compiled from strings.
        let alike = if items.len() > 1 { items.len() } else { all };
        let added = (last.saturating_sub(first) * alike as u64).checked_div(all as u64)?;
        Some(if is_paired { added / 2 } else { added })
    }

    /// The item, and what the trail shows of its contents.
    pub fn tail(&self) -> &[Node] {
        &self.nodes[self.item.unwrap_or(self.nodes.len() - 1)..]
    }
}

/// Whether the `items` of a map fill neighbouring slots, and so are both its keys and its values.
fn are_in_pairs(Evidence { snapshot, tree, .. }: &Evidence<'_>, items: &[Node]) -> bool {
    let slots = items.iter().filter_map(|&item| {
        let Link::From(_, edge) = tree.link(item) else { return None };
        let edge = snapshot.edge(edge as usize);
        edge.index().or_else(|| snapshot.edge_name(edge)?.parse().ok())
    });
    let slots: Vec<u32> = slots.collect();
    3 * slots.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count()
        > slots.len()
}

/// `next` is what most of its weight is behind.
fn is_go_between(Evidence { snapshot, .. }: &Evidence<'_>, node: Node, next: Option<Node>) -> bool {
    let name = snapshot.name(node);
    let wraps_callback = next.is_some_and(|it| snapshot.kind(it) == NodeKind::Closure);
    match snapshot.kind(node) {
        _ if wraps_callback && is_plain_object(snapshot, node) => true,
        NodeKind::Closure | NodeKind::Native => true,
        NodeKind::Object => {
            is_internal(snapshot, node)
                || matches!(name, "Promise" | "Timeout" | "Immediate" | "Listener")
                || name.ends_with("Error")
                || name.ends_with("Generator")
        }
        _ => is_internal(snapshot, node),
    }
}
