//! What `heapUsed` counts, and that tables give their memory back.

use crate::harness::{Caroni, tests};

/// Runs `source` with `growth(action)`, which gives the change of each figure in units of 100 KB.
fn run(caroni: &Caroni, source: &str) -> String {
    let growth = "function growth(action) {
        const usage = () => (gc(), gc(), process.memoryUsage()), before = usage();
        action();
        const after = usage(), change = key => Math.round((after[key] - before[key]) / 1e5);
        return { heap: change('heapUsed'), buffers: change('arrayBuffers') };
    }";
    caroni.run(&["--expose-gc", "-p", &format!("{growth}{source}")]).succeeds()
}

tests! {
    fn heap_used_has_all_that_is_charged_but_buffers(caroni) {
        let output = run(caroni, "
            const kept = [], text = 'abcdefgh'.repeat(100);
            const buffers = growth(() => kept.push(new ArrayBuffer(3e6), new SharedArrayBuffer(2e6)));
            const compile = pattern => { const it = new RegExp(pattern); it.test(''); kept.push(it); };
            const patterns = Array.from({ length: 200 }, (_, i) => [i, '(?:', text, '|x)+\\\\p{L}'].join(''));
            const programs = growth(() => patterns.forEach(compile));
            [buffers.heap, buffers.buffers, programs.heap > 1, programs.buffers].join()");
        assert_eq!(output, "0,50,true,0\n");
    }

    fn tables_shrink_as_their_entries_are_deleted(caroni) {
        let output = run(caroni, "
            const keys = Array.from({ length: 4e4 }, (_, i) => Symbol(i));
            const object = { set(k, v) { this[k] = v; }, delete(k) { delete this[k]; } };
            [new Map(), new WeakMap(), object].map(table => {
                const filled = growth(() => keys.forEach(key => table.set(key, 1))).heap;
                const emptied = growth(() => keys.forEach((key, i) => i % 100 && table.delete(key))).heap;
                return filled > 5 && filled + emptied <= 1;
            }).join()");
        assert_eq!(output, "true,true,true\n");
    }
}
