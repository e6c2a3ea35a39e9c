//! What the report says of known ways to fill the heap.

use caroni::OutOfMemoryReport;

use crate::{MB, builder, report_of};

fn report(source: &str) -> OutOfMemoryReport {
    report_of(builder(4).build().unwrap().evaluate::<()>("app.js", source))
}

fn path(report: &OutOfMemoryReport) -> Vec<String> {
    report.path.iter().map(|step| format!("{} → {}", step.reference, step.class)).collect()
}

#[test]
fn instances_in_a_table_behind_a_closure() {
    let report = report(
        "class Session { constructor(id) { this.a = this.b = this.c = this.d = this.e = this.f = id; } }
         var server = { open: (() => { const sessions = new Map(); return id => sessions.set(id, new Session(id)); })() };
         function serve() { for (let id = 0; ; id++) server.open(id); }
         serve();",
    );
    assert!(report.live > 3 * MB && report.limit == 4 * MB, "{report}");
    assert!(report.stack.iter().any(|frame| frame.starts_with("serve (app.js:3:")), "{report}");
    let [sessions, map, ..] = &report.classes[..] else { panic!("{report}") };
    assert_eq!((&*sessions.name, &*map.name, map.count), ("Session (app.js:1:1)", "Map", 1));
    assert_eq!(sessions.bytes / sessions.count, 56);
    let steps = [
        "globalThis → global",
        ".server → Object {open}",
        ".open → function",
        "(context) → scope {sessions}",
        "sessions → Map",
        "[*] → Session",
    ];
    assert_eq!(path(&report), steps);
}

#[test]
fn a_list_is_shown_once_round() {
    let report = report("var head = null; for (;;) head = { id: 1, next: head };");
    assert_eq!(path(&report)[1..], [".head → Object {id, next}", ".next → Object {id, next}"]);
    assert!(report.to_string().contains("the last step repeats"), "{report}");
}

#[test]
fn local_variables_are_named() {
    let report = report(
        "function main(unused) {
             { const before = {}; before.a = 1; }
             { let count = 0; const größe = []; for (;;) fill(größe, count++); }
         }
         function fill(list, n) { list.push([n, n, n, n]); }
         main({});",
    );
    assert_eq!(path(&report), ["größe (in main) → Array", "[*] → Array"]);
}

#[test]
fn the_keys_of_a_dictionary_are_one_step() {
    let report =
        report("var index = {}; for (let i = 0; ; i++) index['k' + i] = new ArrayBuffer(2000);");
    assert_eq!(path(&report)[1..], [".index → Object", "[*] → ArrayBuffer"]);
}

#[test]
fn the_path_is_named_among_thousands_of_classes() {
    let source = "var library = Array.from({ length: 5000 }, (_, i) => ({ ['key' + i]: i }));
                  class Shop { orders = []; }
                  (function main() { for (const shop = new Shop(); ; ) shop.orders.push(new Date()); })();";
    let report = report_of(builder(8).build().unwrap().evaluate::<()>("app.js", source));
    assert_eq!(path(&report), ["shop (in main) → Shop", ".orders → Array", "[*] → Date"]);
}

#[test]
fn one_operation_that_is_too_large() {
    let report = report("'ab'.repeat(1e7).toUpperCase()");
    assert!(report.requested >= 20_000_000 && report.live < MB, "{report}");
    assert!(report.to_string().contains("less input at a time"), "{report}");
}

#[test]
fn names_cannot_drive_a_terminal() {
    let report = report(
        "var all = []; globalThis['\\x1b[2J'] = []; for (;;) globalThis['\\x1b[2J'].push({ '\\x07': 1, a: 2 });",
    );
    let text = report.to_string();
    assert!(text.contains("\u{FFFD}[2J") && !text.contains(['\x1b', '\x07']), "{text}");
}

#[test]
fn it_needs_little_memory() {
    let sources = [
        "for (var all = []; ; ) all.push({ inner: {} });",
        "for (var all = null; ; ) all = { all };",
        "for (var all = [], i = 0; ; i++) all.push({ ['key' + i]: [] });",
    ];
    for (source, megabytes) in sources.into_iter().zip([3, 3, 15]) {
        let mut isolate = builder(32).build().unwrap();
        let taken = allocation_counter::measure(|| {
            drop(report_of(isolate.evaluate::<()>("app.js", source)))
        });
        assert!(taken.bytes_max < megabytes << 20, "{source} took {} bytes", taken.bytes_max);
    }
}
