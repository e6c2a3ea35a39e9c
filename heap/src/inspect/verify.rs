//! Checks the heap's invariants, and panics at the first that is broken.
//!
//! Right after marking only marked objects count, so the same checks show that marking was complete
//! and that every weak reference to a dead object was cleared.

use std::collections::HashSet;
use std::ops::Range;

use super::{ObjectIndex, walk};
use crate::memory::{Kind, Memory, Object, Offset, SlotKind};
use crate::protocol::forwarding;
use crate::roots::RootSet;
use crate::space::OldGeneration;
use crate::young::RememberedSet;
use crate::{Address, os};

/// Every allocator is retired, and no helper is at work.
pub(crate) fn verify(
    old: &OldGeneration,
    young: Range<Offset>,
    remembered: &RememberedSet,
    roots: &RootSet<'_>,
) {
    let (memory, entries) = (old.memory(), remembered.entries());
    let verifier = Verifier {
        memory,
        index: ObjectIndex::new(old, young.clone()),
        remembered: entries.slots.iter().chain(&entries.headers).copied().collect(),
    };
    let zero_page = memory.cells(0..crate::memory::words(os::page_size().min(4096)));
    assert!(
        zero_page.iter().all(|cell| forwarding::load(cell) == 0),
        "heap verification: the zero page was written"
    );
    roots.for_each(&mut |root| {
        if let Some(target) = verifier.referent(root.get()) {
            assert!(
                verifier.is_object(target),
                "heap verification: a root refers to no object, {target:?}"
            );
        }
    });
    walk(old, young, |object| verifier.check(object));
}

struct Verifier<'a> {
    memory: Memory<'a>,
    index: ObjectIndex,
    remembered: HashSet<Offset>,
}

impl Verifier<'_> {
    fn check(&self, object: Object) {
        let memory = self.memory;
        self.require(
            forwarding::target(object.header.to_bits()).is_none(),
            object,
            object.start,
            "is forwarded",
        );
        self.check_shape(object, object.start, object.header.shape_id());
        self.require(object.layout.is_valid(), object, object.start, "has an invalid layout");
        self.check_reference(object, object.start, memory.reference(object.storage()));
        object.for_each_reference(memory, object.slots(), |slot, value| {
            self.check_reference(object, slot, value)
        });
        object.for_each_slot(object.slots(), |slot, kind| {
            if kind == SlotKind::ShapeWord && memory.load(slot) as Offset != 0 {
                self.check_shape(object, slot, memory.load(slot) as Offset);
            }
        });
    }

    fn check_shape(&self, host: Object, word: Offset, shape: Offset) {
        let is_shape = self.is_object(self.memory.address(shape))
            && self.memory.page_of(shape).kind() == Some(Kind::Shape);
        self.require(is_shape, host, word, "names no live shape");
    }

    fn check_reference(&self, host: Object, word: Offset, value: u64) {
        let Some(target) = self.referent(value) else { return };
        self.require(self.is_object(target), host, word, "refers to no live object");
        if self.memory.is_young(self.memory.offset(target)) && !self.memory.is_young(host.start) {
            self.require(
                self.remembered.contains(&word),
                host,
                word,
                "was stored without the barrier",
            );
        }
    }

    /// What `value` refers to, unless that is nothing or the empty store at offset 0.
    fn referent(&self, value: u64) -> Option<Address> {
        self.memory.region(1..self.memory.end()).referent(value).map(|_| Address::from_word(value))
    }

    fn is_object(&self, address: Address) -> bool {
        self.index.index_of(address).is_some()
    }

    #[track_caller]
    fn require(&self, holds: bool, host: Object, word: Offset, complaint: &str) {
        assert!(
            holds,
            "heap verification: word {} ({:#x}) of the object at {:?}, with {:x?}, {complaint}",
            word - host.start,
            self.memory.load(word),
            self.memory.address(host.start),
            host.layout,
        );
    }
}
