//! The near-limit callback, the ceiling, and what an embedder can do after an out-of-memory.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use caroni::Error;

use crate::{MB, builder, report_of};

/// Keeps `megabytes` in the global `kept`.
fn keep(megabytes: usize) -> String {
    format!(
        "var kept = []; while (kept.length < {megabytes} * 128) kept.push(new Array(1000).fill(0));"
    )
}

#[test]
fn a_callback_grants_more_up_to_twice_the_limit() {
    let (sender, grants) = mpsc::channel();
    let builder = builder(8).on_near_heap_limit(move |near| {
        let limit = near.heap_statistics().limit + 4 * MB;
        sender.send((limit / MB, near.ceiling() / MB, near.set_heap_limit(limit).is_ok())).unwrap();
    });
    let mut isolate = builder.build().unwrap();
    isolate.evaluate::<()>("fits.js", &keep(13)).unwrap();
    assert_eq!(grants.try_iter().collect::<Vec<_>>(), [(12, 16, true), (16, 16, true)]);
    assert_eq!(report_of(isolate.evaluate::<()>("more.js", &keep(20))).limit, 16 * MB);
    assert_eq!(grants.try_iter().collect::<Vec<_>>(), [(20, 16, false)]);
}

#[test]
fn after_an_error_the_embedder_can_look_raise_and_lower() {
    let mut isolate = builder(4).heap_limit_ceiling(40 * MB).build().unwrap();
    report_of(isolate.evaluate::<()>("first.js", &keep(30)));
    let mut snapshot = Vec::new();
    isolate.write_heap_snapshot(&mut snapshot).unwrap();
    assert!(String::from_utf8(snapshot).unwrap().contains("\"kept\""));

    let refusal = isolate.set_heap_limit(40 * MB + 1).unwrap_err();
    assert!(matches!(&refusal, Error::InvalidOption(why) if why.contains("ceiling of 40 MB")));
    isolate.set_heap_limit(40 * MB).unwrap();
    isolate.evaluate::<()>("again.js", &keep(30)).unwrap();

    assert!(isolate.set_heap_limit(4 * MB).is_err());
    isolate.evaluate::<()>("drop.js", "kept = null").unwrap();
    isolate.set_heap_limit(4 * MB).unwrap();
    assert_eq!(report_of(isolate.evaluate::<()>("last.js", &keep(30))).limit, 4 * MB);
}

#[test]
fn a_ceiling_below_the_limit_is_refused() {
    assert!(matches!(builder(8).heap_limit_ceiling(4 * MB).build(), Err(Error::InvalidOption(_))));
}

#[test]
fn a_callback_that_panics_leaves_the_isolate_usable() {
    let mut isolate = builder(4).on_near_heap_limit(|_| panic!("no more")).build().unwrap();
    let grow = AssertUnwindSafe(|| isolate.evaluate::<()>("grow.js", "new ArrayBuffer(5 << 20)"));
    assert_eq!(catch_unwind(grow).unwrap_err().downcast_ref(), Some(&"no more"));
    assert_eq!(isolate.evaluate::<u32>("after.js", "6 * 7").unwrap(), 42);
}

#[test]
fn idle_bytecode_is_dropped_before_the_heap_gives_up() {
    let mut isolate = builder(8).build().unwrap();
    let compile = "var all = Array.from({ length: 300 }, (_, i) => eval(`x => { ${'x=[x,x];'.repeat(500)} return ${i} }`));
                   all.forEach(f => f());";
    isolate.evaluate::<()>("compile.js", compile).unwrap();
    isolate.collect_garbage();
    let used = isolate.heap_statistics().used;
    isolate
        .evaluate::<()>("fill.js", &format!("new ArrayBuffer({})", 8 * MB - used / 2 - MB))
        .unwrap();
    assert_eq!(isolate.evaluate::<u32>("use.js", "all[7]()").unwrap(), 7);
}

#[test]
fn the_table_of_names_shrinks_before_the_heap_gives_up() {
    let source = "var all = []; for (let i = 0; i < 1e5; i++) all.push(Symbol.for('s' + i));
                  all = null; new ArrayBuffer(21 << 20).byteLength";
    assert_eq!(
        builder(24).build().unwrap().evaluate::<usize>("names.js", source).unwrap(),
        21 * MB
    );
}

#[test]
fn a_string_needs_no_more_room_while_it_is_built() {
    let builders = [
        ("new Array(1200).fill(part).join('')", "9"),
        ("[...new Array(600).fill(part), 'Ω'].join('')", "9Ω"),
        ("JSON.stringify(new Array(1200).fill(part))", "9\"]"),
        ("'a'.repeat(1200).replace(/a/g, part) + ''", "9"),
        ("'a'.repeat(1200).replaceAll('a', () => part)", "9"),
        ("part.repeat(1200)", "9"),
        ("''.padEnd(12e6, part)", "9"),
    ];
    for (build, end) in builders {
        let source = format!(
            "const part = '0123456789'.repeat(1000), text = {build};
             [text.length >= 6e6, text.includes(part), text.slice(-{})]",
            end.chars().count()
        );
        let found = builder(16).build().unwrap().evaluate("build.js", &source);
        assert_eq!(found.ok(), Some((true, true, end.to_owned())), "{build}");
    }
}

#[test]
fn a_string_that_is_too_long_is_a_range_error_under_any_limit() {
    let mut isolate = builder(8).build().unwrap();
    let builders = [
        "new Array(count).fill(part).join('')",
        "[...new Array(count).fill(part), 'Ω'].join()",
        "'a'.repeat(count).replace(/a/g, part)",
        "'a'.repeat(count).replaceAll('a', () => part)",
    ];
    for build in builders {
        let source = |count| {
            format!(
                "{{ const part = 'b'.repeat(1e6), count = {count}; try {{ {build} }} catch (error) {{ error.name }} }}"
            )
        };
        assert_eq!(isolate.evaluate::<String>("long.js", &source(600)).unwrap(), "RangeError");
        assert!(
            report_of(isolate.evaluate::<String>("big.js", &source(500))).requested >= 5e8 as usize
        );
    }
}

#[test]
fn caches_are_dropped_before_the_heap_gives_up() {
    let mut isolate = builder(8).build().unwrap();
    let compile =
        "var patterns = Array.from({ length: 200 }, (_, i) => new RegExp('a?b'.repeat(400) + i));
                   patterns.forEach(pattern => pattern.test(''));";
    isolate.evaluate::<()>("compile.js", compile).unwrap();
    assert!(isolate.heap_statistics().external > 2 * MB);
    isolate.evaluate::<()>("fill.js", "var all = new ArrayBuffer(6 << 20)").unwrap();
    assert!(isolate.evaluate::<bool>("use.js", "patterns[7].test('b'.repeat(400) + 7)").unwrap());
}
