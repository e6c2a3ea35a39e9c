//! Heap snapshots of known graphs.

use std::collections::HashSet;

use crate::harness::tests;
use crate::snapshot_reader::Snapshot;

tests! {
    fn counts_are_exact(caroni) {
        let snapshot = Snapshot::of(caroni, "
            class Shape { constructor(id) { this.id = id; } }
            class Circle extends Shape {}
            function Legacy() {}
            (() => {
                globalThis.kept = { shapes: [], circles: new Map(), sparse: [], legacy: new Legacy() };
                for (let i = 0; i < 100; i++) {
                    const shape = new Shape(i);
                    if (i % 4 === 0) kept.shapes.push(shape);
                    if (i % 10 === 0) kept.circles.set(i, new Circle(i));
                }
                kept.sparse[1e9] = new Legacy();
            })();");
        assert_eq!(["Shape", "Circle", "Legacy"].map(|class| snapshot.objects(class).len()), [25, 10, 2]);
        assert_eq!(snapshot.at(&["kept", "shapes", "24"]).line, Some(1));
        assert_eq!(snapshot.at(&["kept", "sparse", "1000000000"]).name, "Legacy");
    }

    fn retainer_path_goes_through_a_closure_variable(caroni) {
        let snapshot = Snapshot::of(caroni, "
            class Secret {}
            function listen() {
                const captured = { items: [new Secret()] };
                const uncaptured = new Secret();
                return function onEvent() { return captured; };
            }
            (() => { globalThis.handler = listen(); })();");
        let [secret] = snapshot.objects("Secret")[..] else { panic!("only one is alive") };
        assert_eq!(snapshot.path_to(secret), [
            "shortcut global -> global",
            "property handler -> onEvent",
            "internal context -> system / Context",
            "context captured -> Object",
            "property items -> Array",
            "element 0 -> Secret",
        ]);
        let handler = snapshot.at(&["handler"]);
        assert_eq!((&*handler.kind, handler.line), ("closure", Some(5)));
    }

    fn every_node_is_retained_and_has_its_own_id(caroni) {
        let snapshot = Snapshot::of(caroni, "
            class Base { #hidden = {}; get x() { return arguments; } static [Symbol('s')] = []; }
            function* steps(a) { yield a; }
            const wide = {};
            for (let i = 0; i < 40; i++) wide['key' + i] = [i];
            globalThis.kept = [new Base(), new Base().x, steps({}), wide, new Set([{}]).values(), /a/.exec('a'),
                new Error('e'), new Proxy({}, {}), steps.bind({}, {}), 2n ** 99n, new Promise(() => {}).then(steps),
                new WeakMap([[wide, {}]]), (function (a) { return arguments; })({}), Object.freeze([{}])];");
        let unretained = snapshot.retainers().into_iter().zip(&snapshot.0).skip(1).filter(|(it, _)| it.is_none());
        assert_eq!(unretained.map(|(_, node)| &*node.name).collect::<Vec<_>>(), [""; 0]);
        let ids: HashSet<_> = snapshot.0.iter().map(|node| node.id).filter(|id| id % 2 == 1).collect();
        assert_eq!(ids.len(), snapshot.0.len());
        assert_eq!(snapshot.at(&["kept", "0", "#hidden"]).name, "Object");
    }

    fn strings_and_buffers(caroni) {
        let snapshot = Snapshot::of(caroni, r#"
            const long = Array(2001).join('x');
            globalThis.kept = { 'a"\n': '☃\\', long, rope: long + 'tail', slice: long.slice(5), bytes: new Uint8Array(50000) };"#);
        assert_eq!(snapshot.at(&["kept", "a\"\n"]).name, "☃\\");
        assert_eq!(snapshot.at(&["kept", "rope"]).kind, "concatenated string");
        assert_eq!(snapshot.at(&["kept", "rope", "second"]).name, "tail");
        assert_eq!(snapshot.at(&["kept", "slice", "parent"]).name, "x".repeat(1024));
        let data = snapshot.at(&["kept", "bytes", "buffer", "backing_store"]);
        assert_eq!((&*data.kind, &*data.name, data.size / 1000), ("native", "system / JSArrayBufferData", 50));
    }

    fn weak_references_and_ephemerons(caroni) {
        let snapshot = Snapshot::of(caroni, "
            class Key {} class Payload {}
            globalThis.key = new Key();
            globalThis.reference = new WeakRef(key);
            globalThis.map = new WeakMap();
            (() => { map.set(key, new Payload()).set(new Key(), new Payload()); })();");
        let [value] = snapshot.objects("Payload")[..] else { panic!("only one is alive") };
        let (key, table) = (snapshot.at(&["key"]), snapshot.at(&["map", "table"]));
        let name = format!(
            "1 / part of key (Key @{}) -> value (Payload @{}) pair in WeakMap (table @{})",
            key.id, value.id, table.id,
        );
        assert_eq!(snapshot.at(&["key", &name]).id, value.id);
        assert_eq!(snapshot.at(&["map", "table", &name]).id, value.id);
        assert!(snapshot.at(&["reference"]).edges.iter().any(|it| it.kind == "weak" && it.name == "target"));
    }

    fn ids_outlast_collections(caroni) {
        let later = Snapshot::of(caroni, "
            globalThis.kept = {};
            require('v8').writeHeapSnapshot('earlier');
            globalThis.fresh = {};");
        let earlier = Snapshot::parse(&caroni.read("earlier"));
        assert_eq!(earlier.at(&["kept"]).id, later.at(&["kept"]).id);
        assert!(earlier.0.iter().all(|node| node.id < later.at(&["fresh"]).id));
    }

    fn default_file_name(caroni) {
        let name = caroni.run(&["-p", "require('v8').writeHeapSnapshot()"]).succeeds();
        assert!(name.starts_with("Heap.") && name.ends_with(".0.001.heapsnapshot\n"), "{name}");
        assert_eq!(Snapshot::parse(&caroni.read(name.trim())).at(&[]).name, "global");
    }

    fn failure_to_write_can_be_caught(caroni) {
        let source = "try { require('v8').writeHeapSnapshot('absent/out'); } catch (e) { console.log(e.code); }";
        caroni.script(source).prints("ENOENT");
    }
}
