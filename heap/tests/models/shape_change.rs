//! The mutator gives an object a shape that it has just made, while a marker scans the object.

use std::rc::Rc;

use crate::protocol::mark_bits::MarkBits;
use crate::protocol::{publication, tricolor};
use crate::sync::AtomicU64;
use crate::{Guarded, spawn};

const OLD_SHAPE: u32 = 0;
const NEW_SHAPE: u32 = 8;
const LAYOUT: u32 = 3;

#[derive(Default)]
struct State {
    marks: [AtomicU64; 1],
    header: AtomicU64,
    layouts: [Guarded; 2],
}

#[test]
fn the_marker_reads_a_whole_layout() {
    loom::model(|| {
        let state = Rc::new(State::default());
        state.layouts[0].add(LAYOUT);
        let marker = spawn(&state, |state| {
            let shape = publication::load(&state.header) as u32;
            assert_eq!(state.layouts[shape as usize / 8].get(), LAYOUT);
            let grey = tricolor::shade(MarkBits(&state.marks), shape, &mut Vec::new());
            assert_eq!(grey, shape == OLD_SHAPE, "the new shape is black, and the old one is kept");
        });
        MarkBits(&state.marks).set(NEW_SHAPE..NEW_SHAPE + 8);
        state.layouts[1].add(LAYOUT);
        publication::store(&state.header, NEW_SHAPE.into());
        marker.join().unwrap();
    });
}
