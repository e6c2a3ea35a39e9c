//! The mutator pauses while a helper comes and goes.

use std::rc::Rc;

use crate::protocol::gate::Gate;
use crate::{Guarded, spawn};

#[test]
fn a_pause_has_the_heap_to_itself() {
    loom::model(|| {
        let state = Rc::new((Gate::new(), Guarded::default()));
        let helper = spawn(&state, |(gate, heap)| {
            (0..2).filter_map(|_| gate.enter().map(|_pass| heap.add(1))).count() as u32
        });
        let (gate, heap) = &*state;
        gate.close();
        heap.add(10);
        gate.open();
        let slices = helper.join().unwrap();
        assert_eq!(heap.get(), 10 + slices);
    });
}
