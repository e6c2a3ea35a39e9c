//! The count and size of each class.

use caroni_runtime::inspect::{Family, Node};
use foldhash::HashMap;

use super::{ClassUsage, describe_place, presentable, script_name};

/// With this many families known, only a sample of the objects may bring in a new one.
const MAX_FAMILIES: usize = 3 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ClassId(u32);

impl ClassId {
    /// What the roots hold that is a part of no object.
    pub(super) const ENGINE: Self = Self(0);
    /// The objects of families too rare to be given a place.
    const OTHER: Self = Self(1);
}

struct Class<'g> {
    name: String,
    example: Option<Node<'g>>,
    count: usize,
    bytes: usize,
}

pub(super) struct Classes<'g> {
    all: Vec<Class<'g>>,
    by_family: HashMap<Family, ClassId>,
    /// Families with one name and one place, by script name and offset, are one class.
    by_name: HashMap<(String, Option<(String, u32)>), ClassId>,
}

impl<'g> Classes<'g> {
    pub(super) fn new() -> Self {
        let fixed = |name: &str| Class { name: name.into(), example: None, count: 0, bytes: 0 };
        let all = vec![fixed("(engine data)"), fixed("(other objects)")];
        Self { all, by_family: HashMap::default(), by_name: HashMap::default() }
    }

    /// The class of a node of `family`, which is counted.
    pub(super) fn enrol(&mut self, node: Node<'g>, family: Family, is_sampled: bool) -> ClassId {
        let id = match self.by_family.get(&family) {
            Some(&known) => known,
            None if is_sampled || self.by_family.len() < MAX_FAMILIES => self.admit(node, family),
            None => ClassId::OTHER,
        };
        self.all[id.0 as usize].count += 1;
        id
    }

    fn admit(&mut self, node: Node<'g>, family: Family) -> ClassId {
        let site = node.family_site().map(|(script, offset)| (script_name(script), offset));
        let entry = self.by_name.entry((presentable(node.family_name()), site));
        let name = entry.key().0.clone();
        let id = *entry.or_insert_with(|| {
            self.all.push(Class { name, example: Some(node), count: 0, bytes: 0 });
            ClassId(self.all.len() as u32 - 1)
        });
        self.by_family.insert(family, id);
        id
    }

    pub(super) fn add_bytes(&mut self, id: ClassId, bytes: usize) {
        self.all[id.0 as usize].bytes += bytes;
    }

    pub(super) fn total_bytes(&self) -> usize {
        self.all.iter().map(|class| class.bytes).sum()
    }

    /// At most `count` classes, largest first, without those that are under 1% of the whole.
    pub(super) fn largest(&self, count: usize) -> Vec<ClassId> {
        let least = (self.total_bytes() / 100).max(1);
        let bytes = |id: &ClassId| self.all[id.0 as usize].bytes;
        let mut ids: Vec<_> =
            (0..self.all.len() as u32).map(ClassId).filter(|id| bytes(id) >= least).collect();
        ids.sort_by_key(|id| std::cmp::Reverse(bytes(id)));
        ids.truncate(count);
        ids
    }

    /// The name of an object that was counted under `id`, even if its family has no place.
    pub(super) fn name(&self, id: ClassId, object: Option<Node<'_>>) -> String {
        match object.filter(|object| id == ClassId::OTHER && object.family().is_some()) {
            Some(object) => presentable(object.family_name()),
            None => self.all[id.0 as usize].name.clone(),
        }
    }

    /// Finding the line takes a search of the source, so this is for the few that are shown.
    pub(super) fn usage(&self, id: ClassId) -> ClassUsage {
        let Class { ref name, example, count, bytes } = self.all[id.0 as usize];
        let name = match example.and_then(Node::family_site) {
            Some((script, offset)) => format!("{name} ({})", describe_place(script, offset)),
            None => name.clone(),
        };
        ClassUsage { name, count, bytes }
    }
}
