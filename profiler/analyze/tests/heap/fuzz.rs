//! No file makes the reader or an analysis panic or hang.
//!
//! `CARONI_FUZZ_SECONDS` keeps the test going for that long, and `CARONI_FUZZ_SEED` varies it.

use std::time::{Duration, Instant};

use caroni_analyze::flame::{self, Stacks, View};
use caroni_analyze::heap::views::{Details, Diff, Heap, OfClass, OfObject, Waste};
use caroni_analyze::heap::{leaks, page};
use caroni_analyze::snapshot::{Snapshot, redact};
use fastrand::Rng;

use crate::support::{EDGE_TYPES, Graph, NODE_TYPES};

/// Those that the analyses give a meaning to.
const NAMES: &str = "Object|Array|Map|WeakMap|Promise|Generator|Error|Timeout|system / Context|\
    system / Cell|system / SourceTextModule|(Stack roots)|<a b=c>|é\u{1b}||__proto__|previous|context|\
    first|value|function|table|elements|shared|script|7|\
    1 / part of key (K @1) -> value (V @3) pair in WeakMap (table @5)";
const PIECES: &str =
    "0|1|7|-1|4294967295|4294967296|9007199254740992|1e3|,|[|]|{|}|\"|\\|\\ud800|null";
const SECTIONS: &str = r#""trace_function_infos":[1,2,3,4,0,0,0,0],
    "trace_tree":[1,0,1,8,[2,1,1,8,[],3,0,1,8,[]]],"locations":[6,1,2,3,12,1,0,0],"strings""#;

fn pick<'a>(random: &mut Rng, choices: &'a str) -> &'a str {
    random.choice(Vec::from_iter(choices.split('|'))).unwrap()
}

/// Adds nodes, most of them like the one before and held by the same node or by that one.
fn grow(graph: &mut Graph, random: &mut Rng) {
    for _ in 0..random.usize(2..8) {
        let (kind, name) = (random.choice(NODE_TYPES).unwrap(), pick(random, NAMES));
        let (edge, label) = (random.choice(EDGE_TYPES).unwrap(), pick(random, NAMES));
        let label = if matches!(edge, "element" | "hidden") { "0" } else { label };
        let (mut holder, is_chain) = (random.usize(..graph.len().min(6)), random.bool());
        for _ in 0..random.usize(1..12) {
            let node = graph.node(kind, name, random.usize(..100_000));
            graph.edge(holder, edge, label, node);
            let other = random.choice(["internal", "property", "context"]).unwrap();
            graph.edge(node, other, pick(random, NAMES), random.usize(..graph.len()));
            holder = if is_chain { node } else { holder };
        }
    }
}

fn damaged(text: &str, random: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::from(text);
    for _ in 0..random.usize(0..3) {
        let at = random.usize(..bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] = random.u8(..),
            2..4 => drop(bytes.splice(at..=at, pick(random, PIECES).bytes())),
            _ if bytes[at].is_ascii_digit() => bytes[at] = random.u8(b'0'..=b'9'),
            _ => {}
        }
    }
    bytes
}

/// Tells whether it found a leak.
fn examine(earlier: &[String], file: &[u8], random: &mut Rng) -> Option<bool> {
    let snapshot = Snapshot::read(file).map_err(|error| error.to_string()).ok()?;
    let (heap, node) = (Heap::new(&snapshot), random.choice(Vec::from_iter(snapshot.nodes()))?);
    let read =
        |index: usize| Snapshot::read(earlier[index].as_bytes()).map_err(|it| it.to_string());
    let report = leaks::find(&["1", "2", "3"].map(String::from), &snapshot, read, None).ok();
    let _texts = [
        page("", &snapshot, report.as_ref()),
        report.as_ref().map(ToString::to_string).unwrap_or_default(),
        Details::new(&heap, node, 5).to_string(),
        OfObject::new(&heap, node, 5).to_string(),
        OfClass::new(&heap, snapshot.name(node), 5).map(|it| it.to_string()).unwrap_or_default(),
        Diff::new(&read(0).unwrap(), &snapshot, 5).map(|it| it.to_string()).unwrap_or_default(),
        Waste::new(&heap, 5).to_string(),
    ];
    let mut copy = Vec::new();
    redact(&snapshot, file, &mut copy).unwrap();
    assert_eq!(Snapshot::read(&copy[..]).unwrap().total_size(), snapshot.total_size());
    if let Ok(stacks) =
        Stacks::read(file, random.choice([View::Retained, View::Live, View::Allocated]))
    {
        flame::write_folded(&stacks, &mut Vec::new()).unwrap();
    }
    report.map(|report| report.has_leaks())
}

#[test]
fn damaged_and_senseless_snapshots_are_refused_or_analysed() {
    let setting = |name| std::env::var(name).map_or(0, |value| value.parse().unwrap());
    let deadline = Instant::now() + Duration::from_secs(setting("CARONI_FUZZ_SECONDS"));
    let (first, mut outcomes) = (setting("CARONI_FUZZ_SEED") << 32, [0; 3]);
    for seed in (first..).take_while(|seed| *seed < first + 1000 || Instant::now() < deadline) {
        let (mut random, mut graph) = (Rng::with_seed(seed), Graph::new());
        graph.global();
        let growth = random.u64(..);
        let files = [random.u64(..), growth, growth].map(|seed| {
            grow(&mut graph, &mut Rng::with_seed(seed));
            graph.json().replace(r#""strings""#, SECTIONS)
        });
        let last = damaged(&files[2], &mut random);
        let outcome = std::panic::catch_unwind(move || examine(&files, &last, &mut random));
        let outcome = outcome.unwrap_or_else(|_| panic!("with the seed {seed}"));
        outcomes[outcome.map_or(2, usize::from)] += 1;
    }
    println!("healthy, leaking, refused: {outcomes:?}");
    assert!(outcomes.iter().all(|&count| count > 10));
}
