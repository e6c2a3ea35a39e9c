//! The optimizing tier: what it reports, and what it must not change.

use std::process::Command;

use serde_json::Value;

use crate::harness::{Caroni, Outcome, tests};
use crate::sampling::until_sampled;

/// Defines `optimize(f, ...arguments)`, which warms a function up first, and `isOptimized(f)`.
const STEERING: &str = "\
    function optimize(f, ...values) { %PrepareFunctionForOptimization(f); f(...values); f(...values); %OptimizeFunctionOnNextCall(f); } \
    function isOptimized(f) { return (%GetOptimizationStatus(f) & 8) !== 0; } ";

/// Runs `source` as `app.js`, whose lines keep their numbers.
fn run(caroni: &Caroni, flags: &[&str], source: &str) -> Outcome {
    caroni.write("app.js", format!("{source}\n{STEERING}"));
    caroni.tool(&[&["--allow-natives-syntax", "--expose-gc"], flags, &["app.js"]].concat())
}

fn json(caroni: &Caroni, name: &str) -> Value {
    serde_json::from_str(&caroni.read(name)).unwrap()
}

tests! {
    fn a_hot_loop_is_optimized_again_after_a_new_call(caroni) {
        let source = "function addTwo(a, b) { return a + b; }
function main(isLate) {
  if (!isLate) return addTwo(10, 10);
  return addTwo('hello', 'world');
}
// If the loop were optimized first and inlined `main`, that would never get code of its own.
const call = new Proxy(main, {});
for (const isLate of [false, true]) do call(isLate); while (!isOptimized(main));";
        let trace = run(caroni, &["--trace-opt", "--trace-deopt"], source).succeeds();
        let events: Vec<_> = trace.lines().filter(|line| line.contains(" main at ") && !line.starts_with("[optimizing")).collect();
        assert!(matches!(events[..], [first, _, last] if [first, last].iter().all(|it| it.starts_with("[optimized main"))), "{trace}");
        assert!(events[1].starts_with("[deoptimizing main at ") && events[1].ends_with("app.js:4:10: call never ran before]"), "{trace}");
    }

    fn natives_steer_and_report(caroni) {
        let source = "function half(x) { return x / 2; }
            const seen = [isOptimized(half)];
            optimize(half, 4);
            seen.push(half(8), isOptimized(half), half(3), isOptimized(half));
            optimize(half, 3);
            seen.push(isOptimized(half), %DeoptimizeFunction(half), isOptimized(half));
            console.log(...seen);";
        run(caroni, &[], source).prints("false 4 true 1.5 false true undefined false");
        run(caroni, &["--max-tier=baseline"], source).prints("false 4 false 1.5 false false undefined false");
    }

    fn truncation_keeps_fractions_and_nan_until_the_end(caroni) {
        let source = "const half = (a, b) => Math.floor(a / b) | 0;
            const sum = (a, b) => (a / b + a / b) | 0;
            const next = (a, b) => (a % b + 5) | 0;
            for (const f of [half, sum, next]) optimize(f, 8, 2);
            console.log(half(-7, 2), sum(1, 2), next(8, 0));";
        run(caroni, &[], source).prints("-4 1 0");
    }

    fn a_sum_of_doubles_may_turn_out_an_integer(caroni) {
        let source = "function twice(isSum) {
              const object = { y: 0.5 };
              Object.keys(1);
              return (isSum ? object.y + object.y : undefined) * 2;
            }
            %PrepareFunctionForOptimization(twice);
            twice(false);
            optimize(twice, true);
            console.log(twice(true), isOptimized(twice));";
        run(caroni, &[], source).prints("2 true");
    }

    fn a_constructor_may_get_another_prototype(caroni) {
        let source = "const ways = [(C, value) => { C.prototype = value; }, (C, value) => Object.defineProperty(C, 'prototype', { value })];
            for (const replace of ways) {
              const [Point, probe] = new Function(`function Point() { this.x = ${ways.indexOf(replace)}; }
                return [Point, (old, between) => { between(); return [old instanceof Point, new Point().tag]; }];`)();
              const old = new Point();
              const steps = [() => 0, () => 1, () => replace(Point, { tag: 'new' })];
              for (let turn = 0; turn < 100; turn++) probe(old, steps[turn % 2]);
              optimize(probe, old, steps[0]);
              console.log(isOptimized(probe), ...probe(old, steps[0]), ...probe(old, steps[2]), isOptimized(probe));
            }";
        let line = "true true undefined false new false";
        run(caroni, &[], source).prints(&[line, line].join("\n"));
    }

    fn the_first_element_gives_an_array_its_kind(caroni) {
        let source = "class List extends Array {}
            const add = (array, value) => { array[array.length] = value; return array; };
            for (let turn = 0; turn < 20; turn++) add([], turn), add(new List(), turn);
            optimize(add, [], 1);
            const kind = (a) => [%HasSmiElements(a), %HasDoubleElements(a), %HasObjectElements(a)].indexOf(true);
            const all = [Array, List].flatMap((make) => [1, 0.5, 'a'].map((value) => add(new make(), value)));
            console.log(...all.map((a) => `${a.constructor.name}:${a}:${kind(a)}`), isOptimized(add));";
        run(caroni, &[], source).prints("Array:1:0 Array:0.5:1 Array:a:2 List:1:0 List:0.5:1 List:a:2 true");
    }

    fn an_inlined_async_function_keeps_its_kind(caroni) {
        let source = "async function next(x) { return x + 1; }
            async function* count() { for (let x = 0; x < 2; ) yield x = await next(x); }
            Array.fromAsync(count()).then(console.log);";
        run(caroni, &["--always-opt"], source).prints("[ 1, 2 ]");
    }

    fn an_inlined_function_keeps_its_module(caroni) {
        caroni.write("lib/data.mjs", "export default 'beside';");
        caroni.write("lib/parts.mjs", "export const meta = () => import.meta, load = () => import('./data.mjs');");
        caroni.write("app.mjs", format!("import {{ meta, load }} from './lib/parts.mjs'; {STEERING}
            const both = () => [meta(), load()];
            for (let turn = 0; turn < 20; turn++) both();
            optimize(both);
            const [{{ url }}, loading] = both();
            console.log(url.endsWith('/lib/parts.mjs'), isOptimized(both), (await loading).default);"));
        caroni.tool(&["--allow-natives-syntax", "app.mjs"]).prints("true true beside");
    }

    fn a_function_with_too_much_live_state_is_refused(caroni) {
        let source = "function make(count) {
              const names = Array.from({ length: count }, (_, index) => `v${index}`);
              const f = new Function('x', `let ${names}; ${names.map((it) => `if (x) ${it} = 1;`).join('')} return ${names.join('^')};`);
              optimize(f, true);
              return isOptimized(f);
            }
            console.log(make(20), make(1200));";
        run(caroni, &[], source).prints("true false");
    }

    fn deoptimization_never_loops(caroni) {
        let source = "const values = [1, 0.5, 'a', 2n, null, {}, [1], undefined, 2 ** 31];
            function mix(value, list) { try { return value * 2 + list[value] + value.x; } catch { return 0; } }
            for (let turn = 0; turn < 300; turn++) {
              %OptimizeFunctionOnNextCall(mix);
              mix(values[turn % 9], values[turn % 7]);
            }
            console.log(isOptimized(mix));";
        let trace = run(caroni, &["--trace-deopt"], source).succeeds();
        assert!((2..24).contains(&trace.lines().count()) && trace.ends_with("true\n"), "{trace}");
    }

    fn the_graph_shows_an_inlined_object_gone(caroni) {
        let source = "function Point(x, y) { this.x = x; this.y = y; }
            function sum(x, y) { const point = new Point(x, y); return point.x + point.y; }
            %PrepareFunctionForOptimization(Point);
            for (let turn = 0; turn < 20; turn++) sum(1, 2);
            optimize(sum, 1, 2);
            console.log(sum(3, 4), sum(2 ** 31 - 1, 1));";
        let output = run(caroni, &["--print-opt-graph"], source).succeeds();
        assert!(output.contains("Checked(Add)") && !output.contains("Allocate") && !output.contains("Call"), "{output}");
        assert!(output.ends_with("7 2147483648\n"), "{output}");
    }

    fn a_stack_trace_has_the_inlined_frames(caroni) {
        let source = "class Inner { constructor(make) { this.error = make(); } }
            const middle = { method(make) { return new Inner(make).error; } };
            function outer(make) { return middle.method(make); }
            for (let turn = 0; turn < 20; turn++) outer(Error);
            const top = (error) => error.stack.split('\\n').slice(0, 4).join();
            const before = top(outer(Error));
            optimize(outer, Error);
            console.log(top(outer(Error)) === before, isOptimized(outer), /new Inner.*Object.method.*outer/.test(before));";
        run(caroni, &[], source).prints("true true true");
    }

    fn both_samplers_see_inlined_functions(caroni) {
        let source = "function spin(x) { for (let turn = 0; turn < 500; turn++) x = Math.imul(x, x) + turn | 0; return x; }
            function make(x) { return { x, y: x, z: x }; }
            function outer(x) { return make(spin(x)); }
            for (let turn = 0; turn < 20; turn++) outer(1);
            optimize(outer, 1);
            const end = Date.now() + MS;
            for (let turn = 0; turn < 20000 || Date.now() < end; turn++) globalThis.kept = [outer(turn), globalThis.kept];
            console.log(isOptimized(outer));";
        let flags = ["--cpu-prof", "--cpu-prof-name=cpu.json", "--heap-prof", "--heap-prof-name=heap.json", "--heap-prof-interval=4096"];
        let name = |node: &Value| node["callFrame"]["functionName"].as_str().unwrap().to_owned();
        let hits = |cpu: &Value, wanted| {
            let nodes = cpu["nodes"].as_array().unwrap().iter();
            nodes.filter(|it| name(it) == wanted).map(|it| it["hitCount"].as_u64().unwrap_or(0)).sum::<u64>()
        };
        let cpu = until_sampled(|ms| {
            run(caroni, &flags, &source.replace("MS", &ms.to_string())).prints("true");
            let cpu = json(caroni, "cpu.json");
            if hits(&cpu, "spin") + hits(&cpu, "outer") < 150 { Err(format!("too few samples in {cpu}")) } else { Ok(cpu) }
        });
        let nodes = cpu["nodes"].as_array().unwrap();
        let is_child = |parent: &Value, child: &Value| parent["children"].as_array().is_some_and(|it| it.contains(&child["id"]));
        assert!(hits(&cpu, "spin") > 4 * hits(&cpu, "outer"), "{cpu}");
        assert!(nodes.iter().filter(|it| name(it) == "spin").all(|spin| nodes.iter().any(|it| name(it) == "outer" && is_child(it, spin))));

        let (heap, mut bytes) = (json(caroni, "heap.json"), 0);
        let mut pending = vec![(String::new(), &heap["head"])];
        while let Some((caller, node)) = pending.pop() {
            bytes += node["selfSize"].as_u64().filter(|_| (&*caller, &*name(node)) == ("outer", "make")).unwrap_or(0);
            pending.extend(node["children"].as_array().unwrap().iter().map(|child| (name(node), child)));
        }
        assert!(bytes > 20_000 * 32 / 2, "{heap}");
    }

    fn a_snapshot_has_what_only_an_inlined_frame_holds(caroni) {
        let source = "class Held { constructor() { this.size = 1; } }
            const v8 = require('node:v8');
            const actions = [() => 0, () => 1, () => v8.writeHeapSnapshot('held.heapsnapshot')];
            function inner(action, make) { const held = make(); action(); return held.size; }
            function outer(action) { return inner(action, Reflect.construct.bind(null, Held, [])); }
            for (let turn = 0; turn < 20; turn++) outer(actions[turn % 2]);
            optimize(outer, actions[0]);
            console.log(outer(actions[2]), isOptimized(outer));";
        run(caroni, &[], source).prints("1 true");
        let summary: Value = serde_json::from_str(&caroni.tool(&["heap", "summary", "--json", "held.heapsnapshot"]).succeeds()).unwrap();
        assert!(summary["classes"].as_array().unwrap().iter().any(|it| it["name"] == "Held" && it["count"] == 1), "{summary}");
    }

    fn pretenured_objects_keep_their_young_parts(caroni) {
        // The clock sizes the nursery, and so decides when each site gets its advice. Once all have it,
        // a turn adds only the tag to the young generation: 24 bytes, and 48 more if the ropes were young.
        let source = "
function make(tag) { return { list: [tag, 1], text: 'a text that is long enough: ' + tag + '.' }; }
optimize(make, 'x');
const young = () => require('node:v8').getHeapSpaceStatistics().find((it) => it.space_name === 'new_space').space_used_size;
const kept = [];
let turn = 0, leanRounds = 0;
while (turn < 400000 || (leanRounds < 5 && turn < 4e6)) {
  const before = young();
  for (const end = turn + 1000; turn < end; turn++) kept[turn % 150000] = make(String(turn));
  const perTurn = (young() - before) / 1000;
  if (leanRounds < 5) leanRounds = perTurn > 0 && perTurn < 40 ? leanRounds + 1 : 0;
}
console.log(leanRounds, kept.every(({ list, text }, at) => list[0] % 150000 === at && text.slice(28, -1) === list[0]));";
        run(caroni, &["--max-semi-space-size=1"], source).prints("5 true");
    }

    fn the_report_on_a_full_heap_passes_over_compiled_code(caroni) {
        let source = "const live = [];
function fill(count) { for (let at = 0; at < count; at++) live.push(new Array(30).fill(at)); }
optimize(fill, 2);
fill(1e6);";
        let outcome = run(caroni, &["--max-old-space-size=8"], source).fails(5, &["live → Array"]);
        assert!(!outcome.stderr.contains("(value)"));
    }

    fn a_check_that_throws_first_takes_the_blame(caroni) {
        let source = "function sum(a) { const x = a[1]; const v = a[0].v;
  return x + v; }
optimize(sum, [{ v: 1 }, 2]);
try { sum([null, null]); } catch {}";
        let trace = run(caroni, &["--trace-deopt"], source).succeeds();
        assert!(trace.contains("app.js:1:") && !trace.contains("app.js:2:"), "{trace}");
    }

    fn code_keeps_no_object_alive(caroni) {
        let source = "function read(object) { return object.method(); }
            const weak = (() => {
              const prototype = { method() { return 1; } };
              optimize(read, Object.create(prototype));
              return new WeakRef(prototype);
            })();
            const before = isOptimized(read);
            setTimeout(() => { gc(); console.log(before, weak.deref(), isOptimized(read), read({ method: () => 2 })); });";
        run(caroni, &[], source).prints("true undefined false 2");
    }

    fn code_is_counted_and_freed(caroni) {
        let source = "const make = (turn) => { const f = new Function('x', `return x * ${turn};`); optimize(f, 2); return f; };";
        let flags = ["--max-old-space-size=8", "--max-semi-space-size=1"];
        let dropping = format!("{source} for (let turn = 0; turn < 4000; turn++) make(turn); console.log('done');");
        run(caroni, &flags, &dropping).prints("done");
        let keeping = format!("{source} globalThis.all = Array.from({{ length: 4000 }}, (_, turn) => make(turn));");
        run(caroni, &flags, &keeping).fails(5, &["heap limit"]);
    }

    fn compiled_patterns_can_be_interrupted_and_are_bounded(caroni) {
        let endless = "try { require('node:vm').runInThisContext('/(a+)+b|c$/.test(`a`.repeat(80))', { timeout: 100 }); }
            catch (error) { console.log(error.code); }";
        run(caroni, &["--always-opt"], endless).prints("ERR_SCRIPT_EXECUTION_TIMEOUT");
        let deep = "/^(?:a|ab|b)*$/.test('ab'.repeat(4e6))";
        run(caroni, &["--always-opt", "--max-old-space-size=24"], deep).fails(5, &["heap limit"]);
    }

    fn compiled_patterns_agree_with_the_interpreter(caroni) {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/tiers/patterns.js");
        let [interpreted, compiled] = ["--jitless", "--always-opt"].map(|flag| caroni.tool(&[flag, script, "1", "300"]).succeeds());
        interpreted.lines().zip(compiled.lines()).for_each(|(expected, actual)| assert_eq!(actual, expected));
        assert_eq!(compiled.lines().count(), 300);
    }

    fn generated_programs_agree_in_all_tiers(_caroni) {
        let compare = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/tiers/compare");
        let output = Command::new(compare).args([env!("CARGO_BIN_EXE_caroni"), "1", "100"]).output().unwrap();
        Outcome::from(output).prints("100 programs agree");
    }
}
