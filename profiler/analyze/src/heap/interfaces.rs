//! Names plain objects by their properties, as `{x, y}`.

use rustc_hash::FxHashMap;

use crate::snapshot::{EdgeKind, Node, NodeKind, Snapshot};

/// A name takes no further property once it would be longer than this.
const MAX_NAME_LENGTH: usize = 120;

/// The lists of properties that many plain objects start with.
pub(super) struct Interfaces<'a> {
    snapshot: &'a Snapshot,
    /// The commonest first.
    names: Vec<String>,
    /// A trie of each interface's sorted properties. State 0 is its root.
    transitions: FxHashMap<(usize, &'a str), usize>,
    /// For each state, the number of properties and the first interface that has just those.
    accepted: Vec<Option<(usize, usize)>>,
    matches: FxHashMap<Vec<u32>, Option<usize>>,
    keys: Vec<u32>,
}

pub(super) fn is_plain_object(snapshot: &Snapshot, node: Node) -> bool {
    snapshot.kind(node) == NodeKind::Object && snapshot.name(node) == "Object"
}

impl<'a> Interfaces<'a> {
    pub(super) fn infer(snapshot: &'a Snapshot) -> Self {
        let mut interfaces = Self {
            snapshot,
            names: Vec::new(),
            transitions: FxHashMap::default(),
            accepted: vec![None],
            matches: FxHashMap::default(),
            keys: Vec::new(),
        };
        for (name, mut properties) in common_lists(snapshot) {
            properties.sort_unstable();
            let mut state = 0;
            for &property in &properties {
                let fresh = interfaces.accepted.len();
                state = *interfaces.transitions.entry((state, property)).or_insert(fresh);
                interfaces.accepted.resize(fresh.max(state + 1), None);
            }
            interfaces.accepted[state].get_or_insert((properties.len(), interfaces.names.len()));
            interfaces.names.push(name);
        }
        interfaces
    }

    pub(super) fn name(&self, interface: usize) -> &str {
        &self.names[interface]
    }

    /// The largest interface whose properties the object has, and of equals the commonest.
    pub(super) fn of(&mut self, object: Node) -> Option<usize> {
        property_keys(self.snapshot, object, &mut self.keys);
        if let Some(&known) = self.matches.get(&self.keys) {
            return known;
        }
        let mut properties: Vec<_> = self.keys.iter().map(|&it| self.snapshot.string(it)).collect();
        properties.sort_unstable();
        properties.dedup();
        let mut states = vec![0];
        for property in properties {
            for at in 0..states.len() {
                states.extend(self.transitions.get(&(states[at], property)));
            }
        }
        let candidates = states.into_iter().filter_map(|state| self.accepted[state]);
        let best = candidates.min_by_key(|&(size, interface)| (usize::MAX - size, interface));
        *self.matches.entry(self.keys.clone()).or_insert(best.map(|(_, interface)| interface))
    }
}

fn property_keys(snapshot: &Snapshot, object: Node, keys: &mut Vec<u32>) {
    let properties = snapshot.edges(object).iter().filter(|it| it.kind() == EdgeKind::Property);
    keys.clear();
    keys.extend(properties.filter_map(|edge| edge.name_key()));
}

/// The names that at least two plain objects, and one in a thousand, would get by themselves.
fn common_lists(snapshot: &Snapshot) -> Vec<(String, Vec<&str>)> {
    let mut lists: Vec<(String, Vec<&str>, usize)> = Vec::new();
    let (mut by_keys, mut by_name) = (FxHashMap::default(), FxHashMap::default());
    let (mut keys, mut objects) = (Vec::new(), 0);
    for object in snapshot.nodes().filter(|&node| is_plain_object(snapshot, node)) {
        property_keys(snapshot, object, &mut keys);
        let at = by_keys.get(&keys).copied().unwrap_or_else(|| {
            let (name, properties) = name_for(keys.iter().map(|&key| snapshot.string(key)));
            let at = *by_name.entry(name.clone()).or_insert(lists.len());
            if at == lists.len() {
                lists.push((name, properties, 0));
            }
            by_keys.insert(keys.clone(), at);
            at
        });
        lists[at].2 += 1;
        objects += 1;
    }
    lists.retain(|(_, properties, count)| {
        !properties.is_empty() && *count >= 2 && count * 1000 >= objects
    });
    lists.sort_by_key(|&(.., count)| usize::MAX - count);
    lists.into_iter().map(|(name, properties, _)| (name, properties)).collect()
}

/// The name that these properties give an object, and those of them that fit in it.
pub(super) fn name_for<'a>(properties: impl Iterator<Item = &'a str>) -> (String, Vec<&'a str>) {
    let (mut name, mut used) = (String::from("{"), Vec::new());
    let length = |text: &str| text.encode_utf16().count();
    for property in properties.filter(|&it| it != "__proto__") {
        let shown = match property.contains([',', '\'', '"', '{', '}']) {
            true => serde_json::Value::from(property).to_string(),
            false => property.into(),
        };
        if name.len() > 1 {
            if length(&name) + length(&shown) > MAX_NAME_LENGTH {
                break;
            }
            name.push_str(", ");
        }
        name.push_str(&shown);
        used.push(property);
    }
    (name + "}", used)
}
