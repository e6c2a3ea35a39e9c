//! The copying collector of the young generation.
//!
//! It works depth first, which keeps children near their parents. It treats every reference as
//! strong: weak ones are cleared by full collections only. One body of code is compiled twice, with
//! and without the atomic operations that several threads need.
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
use crate::memory::{Ceiling, Kind, Memory, Offset, bytes};
use crate::protocol::work::Termination;
use crate::protocol::{forwarding, publication};
use crate::roots::RootSet;
use crate::space::{Allocator, Buffer, OldGeneration};
use crate::sync::lock;
use crate::{Address, Header};

/// How much of to-space a parallel worker takes at a time.
const CHUNK_WORDS: u32 = 1024;
/// How many remembered entries make a packet.
const PACKET_ENTRIES: usize = 256;
/// How many remembered slots ahead to prefetch.
const LOOKAHEAD: usize = 8;
/// How many objects a parallel worker scans between looks at whether others need work.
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

enum Packet<'a> {
    Slots(&'a [Offset]),
    Headers(&'a [Offset]),
    Copies(Vec<Offset>),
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
    from: Range<Offset>,
    promote_below: Offset,
    marking: bool,
    to: Buffer,
    allocator: &'a mut Allocator,
    /// Copies whose slots still refer to from-space.
    unscanned: Vec<Offset>,
    survivors: Survivors,
}

impl<'a, 'plan, const PARALLEL: bool> Worker<'a, 'plan, PARALLEL> {
    fn new(team: &'a Team<'plan>, allocator: &'a mut Allocator, to: Range<Offset>) -> Self {
        let plan = team.plan;
        Self {
            team,
            memory: plan.old.memory(),
            from: plan.from.clone(),
            promote_below: plan.promote_below,
            marking: plan.old.allocates_black(),
            to: Buffer(to),
            allocator,
            unscanned: Vec::with_capacity(2 * PACKET_ENTRIES),
            survivors: Survivors::default(),
        }
    }

    fn scavenge_roots(&mut self, roots: &RootSet<'_>) {
        roots.for_each(&mut |root: &Cell<u64>| {
            if let Some(object) = self.memory.referent_in(root.get(), self.from.clone()) {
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
        match packet {
            Packet::Slots(slots) => {
                for (index, &slot) in slots.iter().enumerate() {
                    if let Some(&later) = slots.get(index + LOOKAHEAD) {
                        self.memory.prefetch(later);
                    }
                    self.scavenge_slot(slot);
                }
            }
            Packet::Headers(hosts) => hosts.iter().for_each(|&host| self.scavenge_storage(host)),
            Packet::Copies(copies) => self.unscanned.extend(copies),
        }
        self.drain();
    }

    fn drain(&mut self) {
        let mut scanned = 0u32;
        while let Some(copy) = self.unscanned.pop() {
            let object = self.memory.object(copy);
            if self.from.contains(&object.storage()) {
                self.scavenge_storage(copy);
            }
            object.for_each_reference(
                object.slots(),
                #[inline(always)]
                |slot| self.scavenge_slot(slot),
            );
            scanned += 1;
            if PARALLEL && scanned.is_multiple_of(SHARE_INTERVAL) {
                self.share();
            }
        }
    }

    /// Offers the older half of the stack, where the larger subgraphs are, if the queue is empty.
    fn share(&mut self) {
        let half = self.unscanned.len() / 2;
        if half != 0 && self.team.queue.is_empty() {
            self.team.queue.push(Packet::Copies(self.unscanned.drain(..half).collect()));
        }
    }

    #[inline(always)]
    fn scavenge_slot(&mut self, slot: Offset) {
        let cell = self.memory.cell(slot);
        if let Some(object) = self.memory.referent_in(cell.load(Relaxed), self.from.clone()) {
            let copy = self.evacuate(object);
            publication::store(cell, self.memory.reference(copy));
            if !self.memory.is_young(slot) && self.memory.is_young(copy) {
                self.survivors.remembered.slots.push(slot);
            }
        }
    }

    #[inline(never)]
    fn scavenge_storage(&mut self, host: Offset) {
        let header = Header::from_bits(self.memory.load(host));
        if self.from.contains(&header.storage()) {
            let copy = self.evacuate(header.storage());
            publication::store(self.memory.cell(host), header.with_storage(copy).to_bits());
            if !self.memory.is_young(host) && self.memory.is_young(copy) {
                self.survivors.remembered.headers.push(host);
            }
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
        memory.store(copy, header);
        // SAFETY: the mutator is stopped, only the winner reads the body, and the room is its own.
        unsafe { memory.copy_body(start, copy, size) };
        if object.layout.has_slots() || object.layout.has_storage() {
            self.unscanned.push(copy);
        }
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
