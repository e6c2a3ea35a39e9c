//! Compares the heap with the shadow graph.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;

use caroni_heap::{Address, CLEARED, Tag};

use crate::mock::Value;
use crate::model::{Content, Id, Kind, Role, reachable};
use crate::world::World;

impl World {
    /// Reads a slot of the object `id` at `object`. If the collector has cleared it, its target must
    /// never be seen again, and the shadow follows suit.
    pub fn read(&mut self, id: Id, object: Value, index: usize) -> (Content, Value) {
        let node = self.nodes.get_mut(&id).unwrap();
        let (kind, role) = (node.kind, node.kind.role(index));
        let holder = if role == Role::Value { index - 1 } else { index };
        let cleared = if role == Role::ShapeWord { 0 } else { CLEARED };
        if role != Role::Strong
            && let Some(target) = node.slots[holder].id()
            && self.vm.load(object, kind.prefix() + holder) == cleared
        {
            self.dead.insert(target);
            let count = if kind.role(holder) == Role::Key { 2 } else { 1 };
            node.slots[holder..holder + count].fill(Content::Bits(cleared));
        }
        let (content, word) = (node.slots[index], self.vm.load(object, kind.prefix() + index));
        let value = match content {
            Content::ShapeWord(_, raw) => {
                assert_eq!(word >> 32, u64::from(raw));
                self.vm.heap.decompress(word as u32).to_word()
            }
            _ => word,
        };
        self.assert_holds(value, content);
        (content, value)
    }

    #[track_caller]
    pub fn assert_holds(&self, value: Value, content: Content) {
        let Some(id) = content.id() else { return assert_eq!(Content::Bits(value), content) };
        assert!(!self.dead.contains(&id), "a weak reference to the live object {id} was cleared");
        assert!(self.vm.heap.contains(value), "{value:#x} should refer to object {id}");
        assert_eq!(self.vm.load(value, self.nodes[&id].kind.prefix() - 1), id);
    }

    /// Checks all that the program could still get at, and forgets the rest. After a full collection
    /// the heap must hold exactly what is strongly reachable.
    pub fn check(&mut self, after_full_collection: bool) {
        let expected = after_full_collection.then(|| reachable(&self.nodes, &self.contents));
        let mut seen = HashMap::new();
        let mut work: Vec<_> = (0..self.contents.len()).map(|index| self.register(index)).collect();
        while let Some((content, value)) = work.pop() {
            self.assert_holds(value, content);
            let Some(id) = content.id() else { continue };
            match seen.insert(id, value) {
                Some(earlier) => assert_eq!(earlier, value, "object {id} was copied twice"),
                None => self.check_object(id, value, &mut work),
            }
        }
        assert!(
            seen.keys().all(|id| !self.dead.contains(id)),
            "a weak reference to a live object was cleared"
        );
        self.dead.clear();
        let forgotten = self.nodes.extract_if(|id, _| !seen.contains_key(id));
        self.owed_drops.extend(forgotten.filter_map(|(_, node)| node.drops));
        self.owed_drops.retain(|drops| drops.load(Relaxed) != 1);

        let statistics = self.vm.heap.statistics();
        assert!(
            statistics.used <= statistics.committed
                && statistics.peak_committed <= statistics.max_reserved
        );
        if let Some(expected) = expected {
            assert_eq!(seen.keys().copied().collect::<HashSet<_>>(), expected);
            assert_eq!(self.vm.heap.index_objects().len(), expected.len() + self.lasting_objects);
            assert!(self.owed_drops.is_empty(), "a dead object's resource was kept");
        }
    }

    fn check_object(&mut self, id: Id, object: Value, work: &mut Vec<(Content, Value)>) {
        let (node, heap, address) = (&self.nodes[&id], &self.vm.heap, Address::from_word(object));
        assert!(node.pinned_at.is_none_or(|at| at == object), "the pinned object {id} moved");
        assert!(node.drops.as_ref().is_none_or(|drops| drops.load(Relaxed) == 0));
        assert!(node.name.is_none_or(|name| heap.object_id(address) == name));
        assert_eq!(heap.tag(Tag::Trace, address), node.name.map(|_| id as u32));

        let header = self.vm.header(object);
        let shape = heap.decompress(header.shape_id());
        match node.shape {
            Some(id) => work.push((Content::Object(id), shape.to_word())),
            None => assert_eq!(shape, self.shape_of(node.kind)),
        }
        if node.kind == Kind::Record {
            let storage = if header.has_hash_in_place() {
                header.aux().into()
            } else {
                self.vm.storage(object)
            };
            work.push((node.storage, storage));
        }
        for index in 0..node.slots.len() {
            work.extend(
                Some(self.read(id, object, index)).filter(|(content, _)| content.id().is_some()),
            );
        }
    }
}
