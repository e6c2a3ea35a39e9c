//! The mutator stores a white object in a host that a marker is scanning.

use std::rc::Rc;

use crate::protocol::mark_bits::MarkBits;
use crate::protocol::{publication, tricolor};
use crate::spawn;
use crate::sync::{AtomicU64, Ordering::Relaxed};

const HOST: u32 = 2;
const VALUE: u32 = 4;

#[derive(Default)]
struct State {
    marks: [AtomicU64; 1],
    /// The host's one slot.
    slot: AtomicU64,
}

/// Marks all that `worklist` leads to, and returns what it scanned.
fn drain(state: &State, mut worklist: Vec<u32>) -> Vec<u32> {
    let (marks, mut scanned) = (MarkBits(&state.marks), Vec::new());
    while let Some(object) = worklist.pop() {
        if tricolor::blacken(marks, object..object + 2) {
            scanned.push(object);
            if object == HOST && publication::load(&state.slot) == u64::from(VALUE) {
                tricolor::shade(marks, VALUE, &mut worklist);
            }
        }
    }
    scanned
}

fn check(barrier: fn(MarkBits<'_>, &mut Vec<u32>)) {
    loom::model(move || {
        let state = Rc::new(State::default());
        let marker = spawn(&state, |state| drain(state, vec![HOST]));
        let mut worklist = Vec::new();
        state.slot.store(VALUE.into(), Relaxed);
        barrier(MarkBits(&state.marks), &mut worklist);
        let mut scanned = drain(&state, worklist);
        scanned.extend(marker.join().unwrap());
        scanned.sort_unstable();
        assert_eq!(scanned, [HOST, VALUE], "each object is scanned once");
        assert_eq!(MarkBits(&state.marks).count(0..64), 4, "no mark is lost");
    });
}

#[test]
fn the_value_is_marked_once() {
    check(|marks, worklist| _ = tricolor::shade(marks, VALUE, worklist));
}

#[test]
#[should_panic = "each object is scanned once"]
fn a_barrier_that_skips_white_hosts_would_lose_it() {
    check(|marks, worklist| _ = marks.get(HOST) && tricolor::shade(marks, VALUE, worklist));
}
