//! The mutator allocates an old object and stores it where a marker is looking.

use std::rc::Rc;

use crate::protocol::mark_bits::MarkBits;
use crate::protocol::{publication, tricolor};
use crate::sync::{AtomicU64, Ordering::Relaxed};
use crate::{Guarded, spawn};

const OBJECT: u32 = 8;

#[derive(Default)]
struct State {
    marks: [AtomicU64; 1],
    slot: AtomicU64,
    body: Guarded,
}

#[test]
fn the_marker_never_scans_a_half_built_object() {
    loom::model(|| {
        let state = Rc::new(State::default());
        let marker = spawn(&state, |state| {
            let object = publication::load(&state.slot) as u32;
            if object != 0 && tricolor::shade(MarkBits(&state.marks), object, &mut Vec::new()) {
                panic!("the marker took a new object for white, and read {}", state.body.get());
            }
        });
        MarkBits(&state.marks).set(OBJECT..OBJECT + 4);
        publication::publish();
        // The VM's own stores are relaxed, and it goes on initialising after the object escapes.
        state.slot.store(OBJECT.into(), Relaxed);
        state.body.add(1);
        marker.join().unwrap();
    });
}
