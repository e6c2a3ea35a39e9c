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

    fn tables_of_names_shrink_when_the_names_die(caroni) {
        let output = run(caroni, "
            const kept = [];
            const results = [name => { const it = { a: 0, b: 0 }; delete it.a; it[name] = 1; return it; }, Symbol.for].map(intern => {
                let all = [];
                const filled = growth(() => { for (let i = 0; i < 1e5; i++) all.push(intern('name' + i)); }).heap;
                kept.push(all.filter((_, i) => i % 1000 === 0));
                return filled > 30 && filled + growth(() => { all = null; gc(); for (let i = 0; i < 9; i++); }).heap <= 2;
            });
            const isFound = (object, i) => object['name' + 1000 * i] === 1 && Symbol.for('name' + 1000 * i) === kept[1][i];
            [...results, kept[0].every(isFound)].join()");
        assert_eq!(output, "true,true,true\n");
    }

    fn a_registry_calls_back_for_each_dead_target_and_shrinks(caroni) {
        caroni.run(&["--expose-gc", "-e", "
            let sum = 0, targets = Array.from({ length: 3e4 }, () => ({}));
            const registry = new FinalizationRegistry(held => sum += held), used = () => (gc(), process.memoryUsage().heapUsed);
            setTimeout(() => {
                const before = used();
                targets.forEach((target, i) => registry.register(target, i));
                targets = targets.map((target, i) => i % 1000 ? null : target);
                gc();
                setTimeout(() => console.log(sum, used() < before, registry.unregister(targets[0])));
            });"]).prints("449550000 true false");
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
