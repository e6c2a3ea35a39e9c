//! One isolate's out-of-memory is nothing to another.

use std::thread;

use caroni::Isolate;

use crate::{MB, report_of};

const GLUTTONS: [&str; 4] = [
    "for (let list = null; ; ) list = { list, more: [1, 2, 3] };",
    "for (const map = new Map(); ; ) map.set(map.size, 'v' + map.size);",
    "for (const all = []; ; ) all.push(new Uint8Array(50000));",
    "for (const all = []; ; ) try { all.push('x'.repeat(9000).toUpperCase()); } catch {}",
];

/// Sums 0 to 19,999 through a table of objects.
const WORK: &str = "{
    const table = new Map();
    for (let i = 0; i < 20000; i++) table.set('k' + i, { values: [i] });
    [...table.values()].reduce((sum, { values }) => sum + values[0], 0);
}";

#[test]
fn one_hits_its_limit_a_hundred_times_while_another_finishes() {
    let build = |megabytes| Isolate::builder().max_old_space(megabytes * MB).build().unwrap();
    thread::scope(|threads| {
        let glutton = threads.spawn(|| {
            let mut isolate = build(4);
            for source in GLUTTONS.iter().cycle().take(100) {
                assert!(report_of(isolate.evaluate::<()>("glutton.js", source)).live > 2 * MB);
            }
            let heap = isolate.heap_statistics();
            assert!(heap.peak_committed <= heap.max_reserved, "{heap:?}");
            assert_eq!(isolate.evaluate::<u32>("after.js", "6 * 7").unwrap(), 42);
        });
        let mut isolate = build(16);
        loop {
            assert_eq!(isolate.evaluate::<u32>("work.js", WORK).unwrap(), 199_990_000);
            if glutton.is_finished() {
                break;
            }
        }
    });
}
