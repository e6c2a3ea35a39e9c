//! A helper joins a pause at any moment, and steals work that makes more work.

use std::rc::Rc;

use crate::protocol::work::{Termination, WorkQueue};
use crate::sync::{AtomicUsize, Ordering};
use crate::{Guarded, spawn};

const PACKETS: usize = 2;

/// Holds one packet or none. Like `crossbeam`'s queue it orders a push before its steal, and no more.
#[derive(Default)]
struct Queue(AtomicUsize);

impl Queue {
    fn push(&self, packet: usize) {
        self.0.swap(packet + 1, Ordering::Release);
    }
}

impl WorkQueue for Queue {
    type Packet = usize;

    fn steal(&self) -> Option<usize> {
        self.0.swap(0, Ordering::Acquire).checked_sub(1)
    }

    fn is_empty(&self) -> bool {
        self.0.load(Ordering::Relaxed) == 0
    }
}

struct State {
    queue: Queue,
    termination: Termination,
    results: [Guarded; PACKETS],
}

fn work(state: &State) {
    while let Some(packet) = state.termination.next(&state.queue) {
        if packet + 1 < PACKETS {
            state.queue.push(packet + 1);
        }
        state.results[packet].add(1);
    }
    assert!(
        state.results.iter().all(|result| result.get() == 1),
        "a worker finished before the work"
    );
}

#[test]
fn nobody_finishes_until_all_work_is_done() {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(3);
    model.check(|| {
        let state = Rc::new(State {
            queue: Queue::default(),
            termination: Termination::new(),
            results: Default::default(),
        });
        let helper = spawn(&state, |state| {
            state.termination.join();
            work(state);
        });
        state.queue.push(0);
        work(&state);
        helper.join().unwrap();
    });
}
