//! A helper sweeps while the mutator allocates, sweeps for itself, and then starts marking.

use std::rc::Rc;

use crate::protocol::mark_bits::MarkBits;
use crate::protocol::tickets::Tickets;
use crate::sync::{AtomicU64, Mutex, lock};
use crate::{Guarded, spawn};

const PAGES: usize = 2;

struct State {
    tickets: Tickets,
    marks: [AtomicU64; PAGES],
    holes: [Guarded; PAGES],
    free_list: Mutex<Vec<usize>>,
}

fn sweep_next(state: &State) -> bool {
    let Some(ticket) = state.tickets.draw() else { return false };
    let page = ticket.number;
    state.holes[page].add(1);
    MarkBits(&state.marks).clear(page as u32 * 64..(page as u32 + 1) * 64);
    lock(&state.free_list).push(page);
    true
}

#[test]
fn each_page_is_swept_once_before_it_is_used_or_marked() {
    loom::model(|| {
        let state = Rc::new(State {
            tickets: Tickets::new(PAGES),
            marks: [0b11, 0b1100].map(AtomicU64::new),
            holes: Default::default(),
            free_list: Mutex::default(),
        });
        let helper = spawn(&state, |state| while sweep_next(state) {});

        let take = || lock(&state.free_list).pop();
        if let Some(page) = take().or_else(|| sweep_next(&state).then(take)?) {
            assert_eq!(state.holes[page].get(), 1);
        }

        while sweep_next(&state) {}
        while !state.tickets.all_done() {
            loom::thread::yield_now();
        }
        assert_eq!(MarkBits(&state.marks).count(0..128), 0, "marking would start from stale marks");
        assert!(state.holes.iter().all(|holes| holes.get() == 1));
        helper.join().unwrap();
    });
}
