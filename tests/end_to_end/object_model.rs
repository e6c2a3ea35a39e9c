//! Shapes, elements kinds, inline caches and flushing, as the inspection flags show them.

use crate::harness::{Caroni, tests};
use crate::snapshot_reader::Snapshot;

/// Runs `source` with natives and `check(condition)`, and gives what it prints.
fn run(caroni: &Caroni, flags: &[&str], source: &str) -> String {
    let check = "function check(it) { if (it !== true) throw new Error('a check failed'); }";
    caroni.write("main.js", format!("{source}\n{check}"));
    caroni.run(&[flags, &["--allow-natives-syntax", "main.js"]].concat()).succeeds()
}

/// The states that the sites with this title pass through.
fn states<'a>(trace: &'a str, title: &str) -> Vec<&'a str> {
    let lines = trace.lines().filter(|line| line.starts_with(&format!("[{title} in ")));
    lines.filter_map(|line| line.split(" -> ").nth(1)?.split([':', ']']).next()).collect()
}

tests! {
    fn computed_keys_make_a_dictionary_only_when_they_are_many(caroni) {
        run(caroni, &[], "
            function Few() { for (let i = 0; i < 10; i++) this['p' + i] = i; }
            function Many() { for (let i = 0; i < 150; i++) this['p' + i] = i; }
            for (let i = 0; i < 9; i++) check(%HasFastProperties(new Few()) && !%HasFastProperties(new Many()));
            const point = { x: 1, y: 2, z: 3 };
            delete point.z;
            check(%HasFastProperties(point));
            delete point.x;
            check(!%HasFastProperties(point) && !%HasFastProperties(1));");
    }

    fn the_same_properties_in_the_same_order_share_a_map(caroni) {
        run(caroni, &[], "
            function Point() { this.x = 1; }
            const points = Array.from({ length: 12 }, () => Object.assign(new Point(), { y: 2, z: 'z' }));
            check(%HaveSameMap(points[0], points[1]) && %HaveSameMap(points[10], points[11]));
            check(%HaveSameMap({ x: 1, y: 2 }, { x: 'a', y: 2.5 }) && !%HaveSameMap({ x: 1, y: 2 }, { y: 1, x: 2 }));
            check(!%HaveSameMap([1], [1.5]) && !%HaveSameMap(1, 1));");
    }

    fn a_constructor_that_only_forwards_settles_at_its_second_object(caroni) {
        run(caroni, &[], "
            function Body() { initialize(this); }
            function initialize(it) { it.a = it.b = it.c = it.d = it.e = it.f = it.g = 0; }
            const bodies = Array.from({ length: 12 }, () => new Body());
            check(%HaveSameMap(bodies[1], bodies[11]));");
    }

    fn elements_kinds_only_widen(caroni) {
        run(caroni, &[], "
            const kind = a => [%HasSmiElements(a), %HasDoubleElements(a), %HasObjectElements(a),
                %HasHoleyElements(a), %HasDictionaryElements(a)].map(Number).join('');
            check(kind(new Array(10)) === '10010');
            const b = [1];
            check(kind(b) === '10000');
            b.push(1.5);
            check(kind(b) === '01000');
            b[3] = 1;
            check(kind(b) === '01010');
            b[0] = 'a';
            b[0] = 1;
            check(kind(b) === '00110');

            const near = [1], a = [1];
            near[1024] = a[1025] = 3;
            check(kind(near) === '10010' && kind(a) === '00001');
            for (let i = 300; i <= 1024; i++) a[i] = i;
            check(kind(a) === '10010' && a[1025] === 3 && !(299 in a));");
    }

    fn capacity_grows_by_half_and_shrinks_at_double(caroni) {
        let output = run(caroni, &[], "
            const a = [];
            a.push(0); %DebugPrint(a);
            while (a.length < 141) a.push(0);
            %DebugPrint(a);
            a.length = 107; %DebugPrint(a);
            a.length = 105; %DebugPrint(a);");
        let capacities = output.lines().filter_map(|line| Some(line.split_once(", capacity ")?.1));
        assert_eq!(capacities.collect::<Vec<_>>(), ["17", "227", "227", "105"]);
    }

    fn shifting_moves_no_elements_until_they_are_indexed(caroni) {
        let output = run(caroni, &[], "
            const a = Array.from({ length: 200 }, (_, i) => i);
            a.shift(); %DebugPrint(a);
            for (let i = 1; i < 50; i++) a.shift();
            check(%HasSmiElements(a) && !%HasDictionaryElements(a)); %DebugPrint(a);
            for (let i = 0; i < a.length; i++) check(a[i] === i + 50);
            %DebugPrint(a);");
        let lines = output.lines().filter(|line| line.starts_with(" - elements"));
        let starts = lines.map(|line| Some(line.split_once("a queue from slot ")?.1));
        assert_eq!(starts.collect::<Vec<_>>(), [None, Some("46"), None]);
    }

    fn a_site_is_megamorphic_at_its_fifth_shape(caroni) {
        let trace = run(caroni, &["--log-ic"], "
            function access(o) { o.x = o.x; }
            for (const o of [{ x: 1 }, { x: 2 }, { a: 1, x: 1 }, { b: 1, x: 1 }, { c: 1, x: 1 }, { d: 1, x: 1 }, { e: 1, x: 1 }]) access(o);");
        let expected = ["monomorphic", "polymorphic", "polymorphic", "polymorphic", "megamorphic"];
        assert_eq!(states(&trace, "LoadIC x"), expected, "{trace}");
        assert_eq!(states(&trace, "StoreIC x"), expected);
        assert!(trace.contains("main.js:2:42: uninitialized -> monomorphic"), "{trace}");
    }

    fn a_keyed_site_follows_shapes_while_it_has_one_key(caroni) {
        let trace = run(caroni, &["--trace-ic"], "
            function load(o, key) { return o[key]; }
            load({ x: 1 }, 'x'); load({ x: 2 }, 'x'); load({ a: 1, x: 1 }, 'x'); load({ x: 1 }, 'y');");
        assert_eq!(states(&trace, "KeyedLoadIC"), ["monomorphic", "polymorphic", "megamorphic"], "{trace}");
    }

    fn a_site_does_not_keep_its_shapes_alive(caroni) {
        let trace = run(caroni, &["--trace-ic"], "
            function load(o) { return o.x; }
            function visit(key) { load({ x: 1, [key]: 1 }); }
            for (let i = 0; i < 6; i++) { visit('key' + i); %CollectGarbage(0); }");
        assert_eq!(states(&trace, "LoadIC x"), ["monomorphic"; 6], "{trace}");
    }

    fn cold_bytecode_is_flushed_and_comes_back(caroni) {
        let output = run(caroni, &["--print-bytecode-filter=cold*"], "
            const tag = strings => strings;
            function coldMaker(n) { return function coldTemplate() { return tag`${n}`; }; }
            function coldButRunning() { for (let i = 0; i < 8; i++) %CollectGarbage(0); return 1; }
            const first = coldMaker(1), strings = first();
            check(coldButRunning() + coldButRunning() === 2);
            check(coldMaker(2)() === strings && first() === strings);");
        let count = |name| output.matches(&format!("function: {name}]")).count();
        let is_compiled = cfg!(feature = "jit") && caroni.mode != crate::harness::Mode::Interpreter;
        let expected = [if is_compiled { 1 } else { 2 }, 1, 1, 0];
        assert_eq!(["coldMaker", "coldTemplate", "coldButRunning", "check"].map(count), expected);
    }

    fn snapshots_show_maps_and_storage(caroni) {
        let snapshot = Snapshot::of(caroni, "
            class Point { constructor() { this.x = 1; } }
            globalThis.kept = { small: new Point(), large: Object.assign(new Point(), { y: 2, 0: 3 }) };");
        let at = |path: &[&str]| snapshot.at(&[&["kept"], path].concat());
        let map = at(&["small", "map"]);
        assert_eq!((&*map.kind, &*map.name), ("object shape", "system / Map"));
        assert_eq!(at(&["large", "properties"]).name, "(object properties)");
        assert_eq!(at(&["large", "elements"]).name, "(object elements)");
        assert_eq!(at(&["large", "__proto__", "constructor"]).name, "Point");
        assert_eq!(at(&["small", "map", "descriptors", "0"]).name, "x");
        let transitions = &at(&["small", "map", "back_pointer", "transitions"]).edges;
        assert!(transitions.iter().any(|edge| edge.kind == "weak" && snapshot.0[edge.to].id == map.id));
    }

    fn natives_need_their_flag_and_take_any_value(caroni) {
        caroni.run(&["-e", "%DebugPrint(1)"]).fails(1, &["SyntaxError: Unexpected token '%'"]);
        caroni.run(&["--allow-natives-syntax", "-e", "%Nothing()"]).fails(1, &["%Nothing is not defined"]);
        let output = run(caroni, &[], "
            const values = [1, 0.5, null, 'text', Symbol('s'), 2n, /a/, new Proxy({}, {}), check.bind(), Math, Math.abs,
                new Uint8Array(2), [, 1], Object.freeze([1]), (function (a) { a = 1; return arguments; })(0), { get a() {} }];
            for (const value of values) check(%DebugPrint(value) === value && 7 %2 === 1);");
        assert_eq!(output.matches("DebugPrint: ").count(), 16);
    }
}
