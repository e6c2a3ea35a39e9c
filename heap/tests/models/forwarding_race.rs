//! Two scavenger threads reach one object.

use std::rc::Rc;

use crate::protocol::forwarding;
use crate::protocol::mark_bits::MarkBits;
use crate::sync::AtomicU64;
use crate::{Guarded, spawn};

const HEADER: u64 = 0x100;

#[derive(Default)]
struct State {
    header: AtomicU64,
    marks: [AtomicU64; 2],
    copies: Guarded,
}

/// Promotes the object into the black buffer at the word `room`, and returns the word that it is at.
fn evacuate(state: &State, room: u32) -> u32 {
    let marks = MarkBits(&state.marks);
    marks.set(room..room + 2);
    let header = forwarding::load(&state.header);
    let address = forwarding::target(header).unwrap_or_else(|| {
        let offer = u64::from(room) * 8;
        forwarding::race(&state.header, header, offer)
            .inspect(|()| state.copies.add(1))
            .err()
            .unwrap_or(offer)
    });
    let copy = (address / 8) as u32;
    assert!(marks.get(copy), "the concurrent marker could be shown a white, half-built copy");
    copy
}

#[test]
fn one_thread_copies_and_both_agree_where() {
    loom::model(|| {
        let state = Rc::new(State { header: AtomicU64::new(HEADER), ..State::default() });
        let helper = spawn(&state, |state| evacuate(state, 8));
        assert_eq!(evacuate(&state, 72), helper.join().unwrap());
        assert_eq!(state.copies.get(), 1);
    });
}
