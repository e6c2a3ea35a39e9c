//! Concurrent and lazy sweeping, by the protocol of [`tickets`](crate::protocol::tickets).
//!
//! The sweeper reads only the mark bitmap, so the order in which objects and shapes are freed does
//! not matter, and an empty or a full page is swept without being touched.

use super::OldGeneration;
use super::free_list::{CLASSES, Holes, MIN_HOLE_WORDS, MIN_SINGLE_WORDS, class_of};
use crate::memory::{Kind, PageId, PerKind};
use crate::protocol::tickets::Tickets;
use crate::published::Published;
use crate::sync::Backoff;

/// The pages that the last marking left to sweep.
#[derive(Default)]
pub(super) struct Sweeper(Published<PerKind<Queue>>);

struct Queue {
    pages: Vec<PageId>,
    tickets: Tickets,
}

impl OldGeneration {
    /// Ends black allocation and queues every page. The free lists are empty, and allocators retired.
    pub(crate) fn start_sweeping(&self) {
        self.stop_black_allocation();
        let mut pages = PerKind::<Vec<PageId>>::default();
        for (id, kind) in self.pages_in_use() {
            self.memory().page(id).set_unswept(true);
            pages[kind].push(id);
        }
        let queue = |pages: Vec<_>| Queue { tickets: Tickets::new(pages.len()), pages };
        self.sweeper.0.replace(Some(PerKind(pages.0.map(queue))));
    }

    /// Sweeps a page of `kind`, unless none is left to start on.
    pub(super) fn sweep_next(&self, kind: Kind) -> bool {
        let swept = self.sweeper.0.read(|queues| {
            let ticket = queues[kind].tickets.draw()?;
            self.sweep(queues[kind].pages[ticket.number], kind);
            Some(())
        });
        swept.flatten().is_some()
    }

    /// Sweeps a page, unless none is left to start on. Large ones go first: they free the most.
    pub(crate) fn sweep_any(&self) -> bool {
        Kind::ALL.into_iter().rev().any(|kind| self.sweep_next(kind))
    }

    pub(crate) fn is_swept(&self) -> bool {
        let all_done =
            |queues: &PerKind<Queue>| queues.0.iter().all(|queue| queue.tickets.all_done());
        self.sweeper.0.read(all_done).unwrap_or(true)
    }

    /// Sweeps what is left, and waits for the pages that helpers have in hand.
    pub(crate) fn finish_sweeping(&self) {
        while self.sweep_any() {}
        let mut backoff = Backoff::default();
        while !self.is_swept() {
            backoff.wait();
        }
    }

    /// Frees the unmarked objects of a page that the caller alone is sweeping, and clears its marks.
    pub(crate) fn sweep(&self, id: PageId, kind: Kind) {
        let memory = self.memory();
        let (page, marks) = (memory.page(id), memory.marks);
        let range = if kind == Kind::Large { id.start()..id.start() + 1 } else { id.range() };
        self.attachments.drop_dead(id, |owner| marks.get(owner));
        page.set_unswept(false);
        if marks.find(true, range.clone()) == range.end {
            return self.pages.release(&self.reservation, id, kind);
        }
        if kind == Kind::Large {
            return marks.clear(range);
        }

        let mut singles = Vec::new();
        let mut chains = [Holes::default(); CLASSES];
        let (mut live, mut end) = (0, range.start);
        while end < range.end {
            let first = marks.find(false, end..range.end);
            live += first - end;
            end = marks.find(true, first..range.end);
            memory.fill(first..end);
            match end - first {
                ..MIN_HOLE_WORDS => {}
                words @ ..MIN_SINGLE_WORDS => {
                    let class = class_of(words);
                    let rest = chains[class];
                    memory.store(first + 1, rest.first.into());
                    chains[class] =
                        Holes { first, words: rest.words + words, class: Some(class as u8) };
                }
                _ => singles.push(Holes::single(first..end)),
            }
        }
        marks.clear(range);
        page.set_occupied(live);
        self.free_lists[kind].add(singles.into_iter().chain(chains));
    }
}
