//! A random program that does everything to both the heap and the shadow graph.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use caroni_heap::{Address, Collection, Config, Space, Tag};

use crate::mock::{Random, Resource, Root, Value, Vm, int};
use crate::model::{Content, Id, Kind, Node, Role};

const REGISTERS: usize = 24;
/// The register that holds an array which is never dropped, and so gives the graph its size.
const ANCHOR: usize = 0;

pub struct World {
    pub vm: Vm,
    pub nodes: HashMap<Id, Node>,
    pub contents: [Content; REGISTERS],
    /// Objects that the collector has declared dead, by clearing a weak reference to them.
    pub dead: HashSet<Id>,
    /// The drop counts of resources whose owners are unreachable.
    pub owed_drops: Vec<Arc<AtomicUsize>>,
    pub lasting_objects: usize,
    registers: [Root; REGISTERS],
    shapes: [Address; 6],
    random: Random,
    next_id: Id,
}

impl World {
    pub fn new(config: Config, seed: u64, anchor_length: usize) -> Self {
        let vm = Vm::with(config);
        let shapes = Kind::OBJECTS
            .map(|kind| Address::from_word(vm.get(vm.root(vm.new_shape(kind.layout()).to_word()))));
        let mut world = Self {
            nodes: HashMap::new(),
            contents: [Content::Bits(0); REGISTERS],
            dead: HashSet::new(),
            owed_drops: Vec::new(),
            lasting_objects: vm.heap.index_objects().len(),
            registers: [(); REGISTERS].map(|()| vm.root(0)),
            shapes,
            random: Random(seed),
            next_id: 1,
            vm,
        };
        world.allocate(ANCHOR, Kind::Array, anchor_length, Space::Young);
        world
    }

    pub fn shape_of(&self, kind: Kind) -> Address {
        self.shapes.get(kind as usize).copied().unwrap_or(self.vm.meta_shape)
    }

    pub fn register(&self, index: usize) -> (Content, Value) {
        (self.contents[index], self.vm.get(self.registers[index]))
    }

    /// Takes `steps` random steps, about one in `calm` of which asks something of the collector.
    pub fn run(&mut self, steps: usize, calm: usize) {
        for _ in 0..steps {
            let target = 1 + self.random.below(REGISTERS - 1);
            match self.random.below(16) {
                _ if self.random.one_in(calm) => self.disturb(),
                0..5 => self.allocate_any(target),
                5..8 => self.load(target),
                8..14 => self.store(),
                14 => self.change_header(),
                _ => self.shift(),
            }
            self.vm.safepoint();
        }
    }

    fn disturb(&mut self) {
        match self.random.below(128) {
            0 => self.collect_fully(Collection::Full),
            1 => self.collect_fully(Collection::Compact),
            2..5 => self.check(false),
            5..20 => self.vm.collect(Collection::Scavenge),
            20..32 => self.vm.start_marking(),
            _ => self.vm.poll(),
        }
    }

    pub fn collect_fully(&mut self, collection: Collection) {
        self.vm.collect(collection);
        self.check(true);
    }

    fn set_register(&mut self, index: usize, (content, value): (Content, Value)) {
        self.contents[index] = content.id().map_or(content, Content::Object);
        self.vm.set(self.registers[index], value);
    }

    fn any_value(&mut self) -> (Content, Value) {
        let index = self.random.below(REGISTERS + 3);
        if index < REGISTERS {
            self.register(index)
        } else {
            (Content::Bits(int(index)), int(index))
        }
    }

    /// An object in a register, if the one picked has slots, and one of them.
    fn any_slot(&mut self) -> Option<(Id, Value, usize)> {
        let index = if self.random.one_in(4) { ANCHOR } else { self.random.below(REGISTERS) };
        let (content, object) = self.register(index);
        let (id, length) = content.id().map(|id| (id, self.nodes[&id].slots.len()))?;
        (length != 0).then(|| (id, object, self.random.below(length)))
    }

    fn find(&mut self, kind: Kind) -> Option<(Id, Value)> {
        let first = self.random.below(REGISTERS);
        (first..first + REGISTERS).find_map(|index| {
            let (content, object) = self.register(index % REGISTERS);
            content.id().filter(|id| self.nodes[id].kind == kind).map(|id| (id, object))
        })
    }

    fn allocate_any(&mut self, target: usize) {
        let kind = match self.random.below(24) {
            0 => Kind::Shape,
            1..12 => Kind::Record,
            _ => self.random.pick(&Kind::OBJECTS),
        };
        let longest = match self.random.below(4000) {
            0 => 12_000,
            1..80 => 300,
            _ => 8,
        };
        let length = self.random.below(longest);
        let space = match self.random.below(16) {
            0 => Space::Pinned,
            1..4 => Space::Old,
            _ => Space::Young,
        };
        self.allocate(target, kind, length, space);
    }

    fn allocate(&mut self, target: usize, kind: Kind, length: usize, space: Space) {
        let id = self.next_id;
        self.next_id += 1;
        let length = if matches!(kind, Kind::Record | Kind::Shape) { 0 } else { length };
        let own_shape = (kind == Kind::Record).then(|| self.find(Kind::Shape)).flatten();
        let object = match (kind, own_shape) {
            (Kind::Shape, _) => self.vm.new_shape(Kind::Record.layout()).to_word(),
            (_, Some((_, shape))) => self.vm.new_in(space, Address::from_word(shape), 0),
            (_, None) => self.vm.new_in(space, self.shape_of(kind), length),
        };
        let count = kind.layout().size(length as u32) / 8 - 1 - kind.prefix();
        assert!(
            (kind.prefix() - 1..kind.prefix() + count)
                .all(|index| self.vm.load(object, index) == 0)
        );
        self.vm.store_raw(object, kind.prefix() - 1, id);

        let (heap, address) = (&self.vm.heap, Address::from_word(object));
        let node = Node {
            kind,
            slots: vec![Content::Bits(0); count],
            shape: own_shape.map(|(id, _)| id),
            storage: Content::Bits(0),
            pinned_at: (kind == Kind::Shape || space == Space::Pinned).then_some(object),
            name: self
                .random
                .one_in(16)
                .then(|| heap.object_id(address))
                .inspect(|_| heap.set_tag(Tag::Trace, address, id as u32)),
            drops: self.random.one_in(32).then(Arc::default),
        };
        node.drops.iter().for_each(|drops| self.vm.attach(object, Resource(drops.clone())));
        self.nodes.insert(id, node);
        for index in 0..count.min(3) {
            if self.random.one_in(3) {
                self.write(id, object, index);
            }
        }
        self.set_register(target, (Content::Object(id), object));
    }

    /// Loads a slot, which brings the target of a weak one back to life.
    fn load(&mut self, target: usize) {
        if let Some((id, object, index)) = self.any_slot() {
            let found = self.read(id, object, index);
            if found.0.id().is_some() {
                self.set_register(target, found);
            }
        }
    }

    fn store(&mut self) {
        if let Some((id, object, index)) = self.any_slot() {
            self.write(id, object, index);
        }
    }

    fn write(&mut self, id: Id, object: Value, index: usize) {
        self.read(id, object, index);
        let kind = self.nodes[&id].kind;
        let (word, (mut content, value)) = (kind.prefix() + index, self.any_value());
        match kind.role(index) {
            Role::Raw => {
                self.vm.store_raw(object, word, value);
                content = Content::Bits(value);
            }
            Role::ShapeWord => {
                let Some((shape_id, shape)) = self.find(Kind::Shape) else { return };
                // With this raw half the whole word looks like a reference into the heap.
                let raw = (value >> 32) as u32;
                let low = self.vm.heap.compress(Address::from_word(shape));
                self.vm.store_shape_word(object, word, u64::from(raw) << 32 | u64::from(low));
                content = Content::ShapeWord(shape_id, raw);
            }
            _ => self.vm.store(object, word, value),
        }
        self.nodes.get_mut(&id).unwrap().slots[index] = content;
    }

    fn change_header(&mut self) {
        let Some((id, record)) = self.find(Kind::Record) else { return };
        let (shape, (content, value), choice) =
            (self.find(Kind::Shape), self.any_value(), self.random.below(3));
        let (node, address) = (self.nodes.get_mut(&id).unwrap(), Address::from_word(record));
        if let (0, Some((shape_id, shape))) = (choice, shape) {
            // SAFETY: both are in registers, and every shape here has the layout of records.
            unsafe { self.vm.heap.set_shape(address, Address::from_word(shape)) };
            node.shape = Some(shape_id);
        } else if content.id().is_some() {
            self.vm.set_storage(record, value);
            node.storage = content;
        } else {
            // A hash that would be the offset of a live object, if it were taken for one.
            let hash = self.vm.heap.compress(address);
            // SAFETY: the record is in a register.
            unsafe { self.vm.heap.set_hash_in_place(address, hash) };
            node.storage = Content::Bits(hash.into());
        }
    }

    /// Rotates part of an array, which moves references past a marker that is scanning it.
    fn shift(&mut self) {
        let kind = self.random.pick(&[Kind::Array, Kind::WeakArray]);
        let Some((id, array)) = self.find(kind) else { return };
        let length = self.nodes[&id].slots.len();
        let (first, longest) =
            (self.random.below(length + 1), if self.random.one_in(64) { 1500 } else { 8 });
        let range = first..length.min(first + self.random.below(longest));
        let mut moved: Vec<_> = range.clone().map(|index| self.read(id, array, index)).collect();
        moved.rotate_left(range.len() / 2);
        let slots = &mut self.nodes.get_mut(&id).unwrap().slots;
        for (index, (content, value)) in range.clone().zip(moved) {
            self.vm.store_raw(array, 1 + index, value);
            slots[index] = content;
        }
        // SAFETY: the slots are the array's, and hold what it held before.
        unsafe {
            self.vm.heap.record_range(
                Address::from_word(array),
                self.vm.slot(array, 1 + first),
                range.len(),
            )
        };
    }
}
