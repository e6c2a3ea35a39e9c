//! The CPU sampler, the allocation sampler and the map for `perf`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::harness::{Caroni, Mode, tests};
use crate::sampling::{spin, until_sampled};

pub const BOTH: &[&str] = &[
    "--cpu-prof",
    "--cpu-prof-name=cpu",
    "--cpu-prof-interval=100",
    "--heap-prof",
    "--heap-prof-name=heap",
    "--heap-prof-interval=1024",
];

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], |items| items)
}

fn name(node: &Value) -> &str {
    node["callFrame"]["functionName"].as_str().unwrap()
}

/// The nodes that have samples, by their stacks: `outer;inner`.
fn cpu_stacks(caroni: &Caroni) -> BTreeMap<String, Value> {
    let profile: Value = serde_json::from_str(&caroni.read("cpu")).unwrap();
    let (samples, deltas) = (items(&profile["samples"]), items(&profile["timeDeltas"]));
    let duration = profile["endTime"].as_u64().unwrap() - profile["startTime"].as_u64().unwrap();
    assert_eq!(samples.len(), deltas.len());
    assert!(deltas.iter().map(|delta| delta.as_u64().unwrap()).sum::<u64>() <= duration);
    let (mut callers, mut stacks) = (BTreeMap::from([(1, String::new())]), BTreeMap::new());
    for node in items(&profile["nodes"]) {
        let stack = format!("{};{}", callers[&node["id"].as_u64().unwrap()], name(node));
        callers.extend(
            items(&node["children"]).iter().map(|id| (id.as_u64().unwrap(), stack.clone())),
        );
        assert_eq!(node["hitCount"], samples.iter().filter(|id| **id == node["id"]).count());
        if node["hitCount"] != 0 {
            stacks.insert(stack, node.clone());
        }
    }
    stacks
}

/// The bytes that a function and what it calls have allocated.
fn bytes_under(caroni: &Caroni, function: &str) -> f64 {
    fn sum(node: &Value, function: &str, is_under: bool) -> f64 {
        let is_under = is_under || name(node) == function;
        let below: f64 =
            items(&node["children"]).iter().map(|it| sum(it, function, is_under)).sum();
        below + if is_under { node["selfSize"].as_f64().unwrap() } else { 0.0 }
    }
    sum(&serde_json::from_str::<Value>(&caroni.read("heap")).unwrap()["head"], function, false)
}

/// `run` runs a program that starts with the statement it is given, with the flags in [`BOTH`].
pub fn assert_both_written(caroni: &Caroni, allocating: &str, run: impl Fn(&str)) {
    until_sampled(|ms| {
        run(&spin(ms));
        let stacks = cpu_stacks(caroni);
        assert!(bytes_under(caroni, allocating) > 50_000.0);
        for name in ["cpu", "heap"] {
            std::fs::remove_file(caroni.path(name)).unwrap();
        }
        if stacks.is_empty() { Err("no samples".into()) } else { Ok(()) }
    });
}

fn run(caroni: &Caroni, flags: &[&str], source: &str) -> crate::harness::Outcome {
    caroni.write("a b.js", source);
    caroni.run(&[flags, &["a b.js"]].concat())
}

tests! {
    fn samples_reach_loops_built_ins_the_collector_and_sleep(caroni) {
        let source = "function spin() {
                let x = 0;
                for (let i = 0; i < 2e4; i++)
                    x = (x * 31 + i * i + (x >> 3) * (i >> 2) + (x ^ i) % 7) % 1021;
                return x;
            }
            function visit() { [0].forEach(spin); }
            function search(text) { return text.indexOf('ab'); }
            function repeat(work, argument) { for (const end = Date.now() + MS; Date.now() < end;) work(argument); }
            repeat(visit); repeat(search, 'a'.repeat(1e5)); repeat(() => gc());
            let naps = 0; setInterval(function () { if (++naps === 4) clearInterval(this); }, MS / 2);";
        let spin = until_sampled(|ms| {
            run(caroni, &[&BOTH[..3], &["--expose-gc"]].concat(), &source.replace("MS", &ms.to_string())).succeeds();
            let stacks = cpu_stacks(caroni);
            let find = |end: &str, least: u64| {
                let found = stacks.iter().find(|(stack, node)| stack.ends_with(end) && node["hitCount"].as_u64() >= Some(least));
                found.map(|(_, node)| node.clone()).ok_or_else(|| format!("too little of {end} in {:#?}", stacks.keys()))
            };
            for end in [";repeat;search;indexOf", "(root);(garbage collector)", "(root);(idle)"] {
                find(end, 1)?;
            }
            find(";repeat;visit;forEach;spin", 200)
        });
        assert!(spin["callFrame"]["url"].as_str().unwrap().ends_with("/a%20b.js"));
        assert_eq!(spin["callFrame"]["lineNumber"], 0);
        // The loop makes no call, so only the place at which the signal struck tells its lines apart.
        let busiest = items(&spin["positionTicks"]).iter().max_by_key(|it| it["ticks"].as_u64());
        assert_eq!(busiest.unwrap()["line"], 4);
    }

    fn bytes_are_estimated_without_bias(caroni) {
        // Each allocation is a collection under stress, so fewer are sampled more closely.
        let (rounds, interval) = if caroni.mode == Mode::Stress { (2000, 8) } else { (20_000, 512) };
        let source = format!("
            function small() {{ return {{ x: 1, y: 2 }}; }}
            function large() {{ return {{ a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8 }}; }}
            function outside() {{ return new ArrayBuffer(1e6); }}
            globalThis.kept = [outside()];
            for (let i = 0; i < {rounds}; i++) {{ kept.push(small()); globalThis.last = large(); }}
            outside();");
        let interval = format!("--heap-prof-interval={interval}");
        let is_near = |function, bytes: i32| (bytes_under(caroni, function) / f64::from(bytes) - 1.0).abs() < 0.25;
        run(caroni, &["--heap-prof", "--heap-prof-name=heap", &interval], &source).succeeds();
        assert!(is_near("small", rounds * 24) && is_near("outside", 1_000_000));
        assert!(bytes_under(caroni, "large") < f64::from(rounds * 72 / 10));
        run(caroni, &["--heap-prof", "--heap-prof-all", "--heap-prof-name=heap", &interval], &source).succeeds();
        assert!(is_near("small", rounds * 24) && is_near("large", rounds * 72) && is_near("outside", 2_000_000));
    }

    fn pretenured_and_young_objects_are_sampled_alike(caroni) {
        caroni.write("app.js", "
            function old() { return { x: 1, y: 2 }; }
            function young() { return { a: 1, b: 2 }; }
            const kept = new Array(100000).fill(null);
            for (let turn = 0; turn < 2e6; turn++) { kept[turn % kept.length] = old(); globalThis.last = young(); }");
        // Gaps of about one old buffer are where a sample would most often go to the wrong one.
        let flags = ["--heap-prof", "--heap-prof-all", "--heap-prof-name=heap", "--heap-prof-interval=16384"];
        caroni.tool(&[&flags[..], &["--max-semi-space-size=1", "app.js"]].concat()).succeeds();
        for function in ["old", "young"] {
            let bytes = bytes_under(caroni, function);
            assert!((bytes / (2e6 * 24.0) - 1.0).abs() < 0.12, "{function}: {bytes}");
        }
    }

    fn every_way_of_ending_writes_both(caroni) {
        let make = "function make() { return new Array(9000).fill(0); }";
        for (status, ending) in [
            (0, "const kept = make(); process.chdir('/'); // No line break"),
            (3, "(function () { const held = make(); process.exit(3); return held; })();"),
            (1, "globalThis.kept = make(); throw new Error();"),
            (1, "globalThis.kept = make(); Promise.reject(new Error());"),
            (5, "(function () { for (const held = []; ;) held.push(make()); })();"),
        ] {
            assert_both_written(caroni, "make", |spin| {
                run(caroni, &[BOTH, &["--max-old-space-size=4"]].concat(), &format!("{spin} {make} {ending}")).exits(status);
            });
        }
    }

    fn names_and_folders_are_as_in_node(caroni) {
        let flags = ["--cpu-prof", "--cpu_prof_dir", "x/y", "--heap-prof", "--heap-prof-name=${pid}.h", "--diagnostic-dir=z"];
        let pid = run(caroni, &flags, "console.log(process.pid)").succeeds();
        assert_eq!(caroni.list("z"), [format!("{}.h", pid.trim())]);
        let [name] = &caroni.list("x/y")[..] else { panic!("there is one profile") };
        assert!(name.starts_with("CPU.") && name.ends_with(&format!(".{}.0.001.cpuprofile", pid.trim())));
    }

    fn senseless_settings_are_refused_before_the_program_runs(caroni) {
        caroni.write("file", "");
        for (flags, reason) in [
            (&["--cpu-prof-name=a"][..], "--cpu-prof"),
            (&["--cpu-prof", "--cpu-prof-interval=0"], "interval must be from"),
            (&["--cpu-prof", "--cpu-prof-interval=fast"], "microseconds"),
            (&["--heap-prof", "--heap-prof-interval=0"], "at least 1 byte"),
            (&["--heap-prof", "--heap-prof-dir=file/below"], "cannot write file/below"),
            (&["--cpu-prof", "--cpu-prof-name=."], "directory"),
        ] {
            run(caroni, flags, "console.log('ran')").refuses(9, reason);
        }
        assert_eq!(caroni.list(""), ["a b.js", "file"]);
    }

    fn the_perf_map_names_compiled_code(caroni) {
        let pid = run(caroni, &["--perf-basic-prof"], "\n  function hot() {} hot(); console.log(process.pid)").succeeds();
        let path = format!("/tmp/perf-{}.map", pid.trim());
        let map = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        let symbols = map.lines().map(|line| {
            let fields: Vec<_> = line.splitn(3, ' ').collect();
            assert!(fields[..2].iter().all(|number| u64::from_str_radix(number, 16).unwrap() > 0));
            fields[2]
        });
        let hot = format!("JS:hot {}:2:3", caroni.path("a b.js").display());
        let is_compiled = cfg!(feature = "jit") && caroni.mode != Mode::Interpreter;
        assert_eq!(symbols.collect::<BTreeSet<_>>().contains(&*hot), is_compiled, "{map}");
    }
}
