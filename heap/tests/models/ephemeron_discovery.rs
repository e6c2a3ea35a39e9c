//! One marker finds an ephemeron while another marks its key.

use std::rc::Rc;

use crate::protocol::mark_bits::MarkBits;
use crate::protocol::tricolor;
use crate::protocol::waiters::Waiters;
use crate::spawn;
use crate::sync::AtomicU64;

const KEY: u32 = 4;
const EPHEMERONS: [u32; 2] = [20, 22];

#[test]
fn one_of_them_resolves_it() {
    loom::model(|| {
        let state = Rc::new((Waiters::new(), [AtomicU64::new(0)]));
        let marker = spawn(&state, |(waiters, marks)| {
            assert!(tricolor::blacken(MarkBits(marks), KEY..KEY + 2));
            waiters.wake(KEY)
        });
        let (waiters, marks) = &*state;
        let mut resolved = Vec::from(EPHEMERONS);
        resolved.retain(|&ephemeron| !waiters.wait(MarkBits(marks), KEY, ephemeron));
        resolved.extend(marker.join().unwrap());
        resolved.sort_unstable();
        assert_eq!(resolved, EPHEMERONS);
    });
}
