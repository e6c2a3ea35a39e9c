//! Moves the live objects off some pages, and updates the references to them.
//!
//! Marking is complete and the young generation is empty. A page is moved by one thread, so no two
//! race for an object. When the reserve runs out the rest of a page stays where it is, which needs no
//! undoing: the page is swept like any other, and the moved part counts as dead.

use std::ops::Range;
use std::sync::Mutex;

use super::RecordedSlot;
use crate::Header;
use crate::helpers::Helpers;
use crate::mark::Runs;
use crate::memory::{Ceiling, Kind, Memory, Object, Offset, PageId, bytes};
use crate::protocol::forwarding;
use crate::protocol::tickets::Tickets;
use crate::roots::RootSet;
use crate::space::{Allocator, OldGeneration};
use crate::sync::lock;

/// Where the references to the moved objects are.
pub(crate) enum References<'a> {
    /// In the roots, in the moved objects, and in these slots.
    Recorded(&'a [Vec<RecordedSlot>]),
    /// Anywhere.
    Unknown,
}

pub(crate) struct Evacuation<'a> {
    pub(crate) old: &'a OldGeneration,
    pub(crate) helpers: &'a Helpers,
    pub(crate) assistants: usize,
    /// The end of the reserve from which new pages come.
    pub(crate) ceiling: usize,
}

/// What an evacuation did.
#[derive(Default)]
pub(crate) struct Moved {
    /// The leading part of each page, in which every live object now holds a forwarding address.
    pub(crate) vacated: Vec<Range<Offset>>,
    pub(crate) bytes: usize,
    copies: Runs,
}

impl Evacuation<'_> {
    /// Evacuates as much of `pages` as the reserve allows. The vacated parts end up unmarked.
    pub(crate) fn run(
        &self,
        pages: &[PageId],
        references: References<'_>,
        roots: &RootSet<'_>,
    ) -> Moved {
        let memory = self.old.memory();
        let moved = self.evacuate(pages);
        for vacated in &moved.vacated {
            memory.marks.clear(vacated.clone());
            memory.page_of(vacated.start).set_candidate(Some(0));
        }
        self.update(&moved, references, roots);
        for vacated in &moved.vacated {
            memory.page_of(vacated.start).set_candidate(None);
            self.old.attachments.follow_moves(memory, PageId::of(vacated.start));
        }
        moved
    }

    fn evacuate(&self, pages: &[PageId]) -> Moved {
        let (total, tickets) = (Mutex::new(Moved::default()), Tickets::new(pages.len()));
        let work = || {
            let mut allocator = Allocator::new(Kind::Movable);
            while let Some(ticket) = tickets.draw() {
                let page = pages[ticket.number];
                let mut copies = Runs::default();
                let end = self.evacuate_page(page, &mut allocator, &mut copies);
                let mut total = lock(&total);
                total.vacated.extend((end != page.start()).then_some(page.start()..end));
                total.bytes += copies.0.iter().map(|run| bytes(run.end - run.start)).sum::<usize>();
                total.copies.append(copies);
                if end != page.range().end {
                    break;
                }
            }
            allocator.retire(self.old);
        };
        self.helpers.gang(self.assistants, &work, work);
        std::mem::take(&mut lock(&total))
    }

    /// Returns the offset up to which the page is vacated.
    fn evacuate_page(&self, page: PageId, allocator: &mut Allocator, copies: &mut Runs) -> Offset {
        let memory = self.old.memory();
        for object in memory.marked_objects(page.range()) {
            let size = object.size();
            let Some(copy) = allocator.allocate(self.old, size, Ceiling::At(self.ceiling)) else {
                return object.start;
            };
            // SAFETY: the mutator is stopped, and both the page and the room are this thread's own.
            unsafe { memory.copy(object, copy) };
            memory.store(object.start, forwarding::to(memory.reference(copy)));
            copies.add(copy..copy + size);
        }
        page.range().end
    }

    fn update(&self, moved: &Moved, references: References<'_>, roots: &RootSet<'_>) {
        let (memory, helpers) = (self.old.memory(), self.helpers);
        roots.for_each(&mut |root| {
            if let Some(copy) =
                memory.old_referent(root.get()).and_then(|object| copy_of(memory, object))
            {
                root.set(memory.reference(copy));
            }
        });
        let References::Recorded(lists) = references else {
            let pages: Vec<_> = self.old.pages_in_use().collect();
            return helpers.for_each(self.assistants, &pages, |(page, _)| {
                memory
                    .marked_objects(page.range())
                    .for_each(|object| update_object(memory, object));
            });
        };
        helpers.for_each(self.assistants, &moved.copies.0, |run| {
            memory.objects(run.clone()).for_each(|object| update_object(memory, object));
        });
        // A recorded slot may be in a dead or vacated object, or recorded twice. Nothing has been
        // freed yet, so updating it does no harm.
        helpers.for_each(self.assistants, lists, |slots| {
            for slot in slots {
                if slot.is_header {
                    update_storage(memory, slot.word)
                } else {
                    update_slot(memory, slot.word)
                }
            }
        });
    }
}

#[inline(always)]
fn copy_of(memory: Memory<'_>, object: Offset) -> Option<Offset> {
    memory.page_of(object).candidate().and_then(|_| memory.forwarded(object))
}

#[inline(always)]
fn update_object(memory: Memory<'_>, object: Object) {
    if object.storage() != 0 {
        update_storage(memory, object.start);
    }
    object.for_each_reference(memory, object.slots(), |slot, _| update_slot(memory, slot));
}

#[inline(always)]
fn update_slot(memory: Memory<'_>, slot: Offset) {
    if let Some(copy) =
        memory.old_referent(memory.load(slot)).and_then(|object| copy_of(memory, object))
    {
        memory.store(slot, memory.reference(copy));
    }
}

fn update_storage(memory: Memory<'_>, host: Offset) {
    let header = Header::from_bits(memory.load(host));
    if forwarding::target(header.to_bits()).is_none()
        && let Some(copy) = copy_of(memory, header.storage())
    {
        memory.store(host, header.with_storage(copy).to_bits());
    }
}
