//! The copying collector of the young generation.
//!
//! It works depth first, which keeps children near their parents, and from a stack of edges, so that
//! an object is decoded once and its children are prefetched. It treats every reference as strong:
//! weak ones are cleared by full collections only. One body of code is compiled twice, with and
//! without the atomic operations that several threads need.
//!
//! The concurrent marker runs on during a scavenge. It ignores young objects, and promoted ones are
//! black, so it does not look at them until the scavenge hands them over as [`Survivors::runs`].

use std::cell::Cell;
use std::mem;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crossbeam_deque::Injector;

use super::remembered::Entries;
use crate::helpers::Helpers;
use crate::mark::Runs;
use crate::memory::{Ceiling, Kind, Memory, Offset, Region, bytes};
use crate::protocol::work::Termination;
use crate::protocol::{forwarding, publication};
use crate::roots::RootSet;
use crate::space::{Allocator, Buffer, OldGeneration};
use crate::sync::lock;
use crate::{Address, Header, os};

/// How much of to-space a parallel worker takes at a time.
const CHUNK_WORDS: u32 = 1024;
/// How many remembered entries make a packet.
const PACKET_ENTRIES: usize = 256;
/// How many edges a parallel worker follows between looks at whether others need work.
const SHARE_INTERVAL: u32 = 64;

/// What one scavenge is to do.
pub(crate) struct Scavenge<'a> {
    pub(crate) old: &'a OldGeneration,
    pub(crate) from: Range<Offset>,
    /// Objects below this are promoted.
    pub(crate) promote_below: Offset,
    /// Room for the others. What does not fit is promoted too.
    pub(crate) to: Range<Offset>,
    pub(crate) remembered: &'a Entries,
}

/// What a scavenge did.
#[derive(Default)]
pub(crate) struct Survivors {
    /// The end of the objects in to-space.
    pub(crate) top: Offset,
    /// Bytes copied to to-space.
    pub(crate) copied: usize,
    pub(crate) promoted: usize,
    /// The old slots that still refer to young objects.
    pub(crate) remembered: Entries,
    /// The promoted objects, if marking is under way.
    pub(crate) runs: Runs,
}

/// A word that refers to from-space, and has yet to be updated.
#[derive(Clone, Copy)]
struct Edge {
    word: Offset,
    /// The object referred to, with [`STORAGE`] set if `word` is a header.
    target: Offset,
}

/// No young offset has this bit.
const STORAGE: Offset = 1 << 31;

enum Packet<'a> {
    Slots(&'a [Offset]),
    Headers(&'a [Offset]),
    Edges(Vec<Edge>),
}

/// What the workers share.
struct Team<'a> {
    plan: &'a Scavenge<'a>,
    to_top: AtomicU32,
    queue: Injector<Packet<'a>>,
    termination: Termination,
}

impl Scavenge<'_> {
    /// Scavenges with the aid of up to `assistants` helpers. This thread promotes through `allocator`.
    pub(crate) fn run(
        &self,
        roots: &RootSet<'_>,
        allocator: &mut Allocator,
        helpers: &Helpers,
        assistants: usize,
    ) -> Survivors {
        let team = Team {
            plan: self,
            to_top: AtomicU32::new(if assistants == 0 { self.to.end } else { self.to.start }),
            queue: Injector::new(),
            termination: Termination::new(),
        };
        let slots = self.remembered.slots.chunks(PACKET_ENTRIES).map(Packet::Slots);
        let headers = self.remembered.headers.chunks(PACKET_ENTRIES).map(Packet::Headers);
        if assistants == 0 {
            let mut worker = Worker::<false>::new(&team, allocator, self.to.clone());
            worker.scavenge_roots(roots);
            slots.chain(headers).for_each(|packet| worker.process(packet));
            return Survivors { top: worker.to.0.start, ..worker.survivors };
        }

        slots.chain(headers).for_each(|packet| team.queue.push(packet));
        let total = Mutex::new(Survivors::default());
        let assist = || {
            team.termination.join();
            let mut allocator = Allocator::new(Kind::Movable);
            Worker::<true>::new(&team, &mut allocator, 0..0).work(&total);
            allocator.retire(self.old);
        };
        helpers.gang(assistants, &assist, || {
            let mut worker = Worker::<true>::new(&team, allocator, 0..0);
            worker.scavenge_roots(roots);
            worker.work(&total);
        });
        Survivors { top: team.to_top.load(Relaxed), ..mem::take(&mut lock(&total)) }
    }
}

struct Worker<'a, 'plan, const PARALLEL: bool> {
    team: &'a Team<'plan>,
    memory: Memory<'a>,
    from: Region,
    promote_below: Offset,
    marking: bool,
    to: Buffer,
    allocator: &'a mut Allocator,
    edges: Vec<Edge>,
    survivors: Survivors,
}

impl<'a, 'plan, const PARALLEL: bool> Worker<'a, 'plan, PARALLEL> {
    fn new(team: &'a Team<'plan>, allocator: &'a mut Allocator, to: Range<Offset>) -> Self {
        let plan = team.plan;
        Self {
            team,
            memory: plan.old.memory(),
            from: plan.old.memory().region(plan.from.clone()),
            promote_below: plan.promote_below,
            marking: plan.old.allocates_black(),
            to: Buffer(to),
            allocator,
            edges: Vec::with_capacity(2 * PACKET_ENTRIES),
            survivors: Survivors::default(),
        }
    }

    fn scavenge_roots(&mut self, roots: &RootSet<'_>) {
        roots.for_each(&mut |root: &Cell<u64>| {
            if let Some(object) = self.from.referent(root.get()) {
                let copy = self.evacuate(object);
                root.set(self.memory.reference(copy));
            }
        });
        self.drain();
    }

    /// Takes packets until all workers are done, and adds this one's results to `total`.
    fn work(mut self, total: &Mutex<Survivors>) {
        while let Some(packet) = self.team.termination.next(&self.team.queue) {
            self.process(packet);
        }
        self.memory.fill(self.to.0);
        let mut total = lock(total);
        total.copied += self.survivors.copied;
        total.promoted += self.survivors.promoted;
        total.remembered.append(&mut self.survivors.remembered);
        total.runs.append(self.survivors.runs);
    }

    fn process(&mut self, packet: Packet<'_>) {
        let memory = self.memory;
        // Remembered words are scattered. Reading a packet of them first lets the misses overlap.
        match packet {
            Packet::Slots(slots) => {
                slots.iter().rev().for_each(|&slot| os::prefetch(memory.address(slot)));
                slots.iter().rev().for_each(|&slot| self.push_slot(slot, memory.load(slot)))
            }
            Packet::Headers(hosts) => {
                for &host in hosts.iter().rev() {
                    self.push_storage(host, Header::from_bits(memory.load(host)).storage());
                }
            }
            Packet::Edges(edges) => self.edges.extend(edges),
        }
        self.drain();
    }

    #[inline(always)]
    fn push_slot(&mut self, word: Offset, value: u64) {
        if let Some(target) = self.from.referent(value) {
            self.memory.prefetch(target);
            self.edges.push(Edge { word, target });
        }
    }

    #[inline(always)]
    fn push_storage(&mut self, word: Offset, storage: Offset) {
        if self.from.referent(self.memory.reference(storage)).is_some() {
            self.edges.push(Edge { word, target: storage | STORAGE });
        }
    }

    fn drain(&mut self) {
        let (memory, mut followed) = (self.memory, 0u32);
        while let Some(Edge { word, target }) = self.edges.pop() {
            let (copy, cell) = (self.evacuate(target & !STORAGE), memory.cell(word));
            let updated = match target & STORAGE {
                0 => memory.reference(copy),
                _ => Header::from_bits(cell.load(Relaxed)).with_storage(copy).to_bits(),
            };
            publication::store(cell, updated);
            if memory.is_young(copy) && !memory.is_young(word) {
                self.survivors.remembered.push(word, target & STORAGE != 0);
            }
            followed += 1;
            if PARALLEL && followed.is_multiple_of(SHARE_INTERVAL) {
                self.share();
            }
        }
    }

    /// Offers the older half of the stack, where the larger subgraphs are, if the queue is empty.
    fn share(&mut self) {
        let half = self.edges.len() / 2;
        if half != 0 && self.team.queue.is_empty() {
            self.team.queue.push(Packet::Edges(self.edges.drain(..half).collect()));
        }
    }

    /// Moves the object at `start` out of from-space unless that is done, and tells where it is.
    #[inline(always)]
    fn evacuate(&mut self, start: Offset) -> Offset {
        let memory = self.memory;
        let cell = memory.cell(start);
        let header = forwarding::load(cell);
        if let Some(copy) = forwarding::target(header) {
            return memory.offset(Address::from_word(copy));
        }
        let object = memory.object_with(start, Header::from_bits(header));
        let size = object.size();
        let quick =
            if start < self.promote_below { self.allocator.bump(size) } else { self.to.bump(size) };
        let copy = quick.unwrap_or_else(|| self.find_room(start, size));
        if !PARALLEL {
            cell.store(forwarding::to(memory.reference(copy)), Relaxed);
        } else if let Err(winner) = forwarding::race(cell, header, memory.reference(copy)) {
            memory.fill(copy..copy + size);
            return memory.offset(Address::from_word(winner));
        }
        // SAFETY: the mutator is stopped, nobody writes a forwarded object, and the room is ours.
        unsafe { memory.copy(object, copy) };
        object.for_each_reference(
            memory,
            object.slots(),
            #[inline(always)]
            |slot, value| self.push_slot(slot - start + copy, value),
        );
        self.push_storage(copy, object.storage());
        if memory.is_young(copy) {
            self.survivors.copied += bytes(size);
        } else {
            self.survivors.promoted += bytes(size);
            if self.marking {
                self.survivors.runs.add(copy..copy + size);
            }
        }
        copy
    }

    #[inline(never)]
    fn find_room(&mut self, object: Offset, size: u32) -> Offset {
        if PARALLEL && object >= self.promote_below {
            let (chunk, end) = (size.max(CHUNK_WORDS), self.team.plan.to.end);
            let take = |top| (chunk <= end - top).then_some(top + chunk);
            if let Ok(start) = self.team.to_top.fetch_update(Relaxed, Relaxed, take) {
                self.memory.fill(mem::replace(&mut self.to.0, start + size..start + chunk));
                return start;
            }
        }
        self.allocator
            .allocate(self.team.plan.old, size, Ceiling::Promotion)
            .expect("pages are kept in reserve for a whole semispace")
    }
}
