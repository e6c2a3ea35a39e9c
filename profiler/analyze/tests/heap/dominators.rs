//! Dominators against their definition, and DevTools' rules for sizes and classes.

use caroni_analyze::heap::{Classes, DominatorTree};
use caroni_analyze::snapshot::Node;

use crate::support::{Graph, id_of};

/// What node 0 reaches without passing through `removed`.
fn reachable(edges: &[Vec<usize>], removed: usize) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; edges.len()], vec![0]);
    while let Some(node) = pending.pop() {
        if node != removed && !std::mem::replace(&mut reached[node], true) {
            pending.extend(&edges[node]);
        }
    }
    reached
}

#[test]
fn dominators_agree_with_removing_each_node_in_turn() {
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(2..40);
        let (mut graph, mut edges) = (Graph::new(), vec![Vec::new(); count]);
        for node in 1..count {
            graph.node("object", "Thing", node);
        }
        // A spanning tree, bushy or deep, and then any edges.
        let reach = random.usize(1..=count);
        let mut pairs: Vec<_> =
            (1..count).map(|to| (random.usize(to.saturating_sub(reach)..to), to)).collect();
        for _ in 0..random.usize(0..2 * count) {
            pairs.push((random.usize(0..count), random.usize(0..count)));
            graph.edge(random.usize(0..count), "weak", "weak", random.usize(0..count));
        }
        random.shuffle(&mut pairs);
        for (from, to) in pairs {
            graph.edge(from, "property", "strong", to);
            edges[from].push(to);
        }
        let snapshot = graph.snapshot();
        let tree = DominatorTree::new(&snapshot);
        for node in snapshot.nodes() {
            let reached = reachable(&edges, node.index());
            let mut freed = 0;
            for other in snapshot.nodes() {
                let mut chain = std::iter::successors(Some(other), |&it| tree.dominator(it));
                assert_eq!(chain.any(|it| it == node), !reached[other.index()], "seed {seed}");
                freed += if reached[other.index()] { 0 } else { other.index() as u64 };
            }
            assert_eq!(tree.retained_size(node), freed, "seed {seed}");
        }
    }
}

#[test]
fn a_chain_a_million_deep_whose_values_are_also_in_an_array() {
    let mut graph = Graph::new();
    let global = graph.global();
    let head = graph.object(global, "head", "Link", 16);
    let array = graph.object(global, "values", "Array", 8);
    (1..1_000_000).fold(head, |link, _| {
        let next = graph.object(link, "next", "Link", 16);
        let value = graph.object(link, "value", "Value", 8);
        graph.edge(array, "element", "0", value);
        next
    });
    let snapshot = graph.snapshot();
    let (tree, classes) = (DominatorTree::new(&snapshot), Classes::new(&snapshot));
    let links = &classes.totals(&tree)[1];
    assert_eq!((&*links.class.name, links.count), ("Link", 1_000_000));
    assert_eq!(links.retained_size, 16_000_000);
}

#[test]
fn a_key_keeps_its_value_and_what_nothing_holds_hangs_from_the_root() {
    let mut graph = Graph::new();
    let global = graph.global();
    let [key, table] = ["key", "table"].map(|name| graph.object(global, name, "Thing", 8));
    let [value, lost] = [100, 8].map(|size| graph.node("object", "Thing", size));
    graph.object(lost, "part", "Thing", 20);
    let name =
        format!("1 / part of key (K @1) -> value (V @3) pair in WeakMap (table @{})", id_of(table));
    [table, key].into_iter().for_each(|from| graph.edge(from, "internal", &name, value));
    let snapshot = graph.snapshot();
    let tree = DominatorTree::new(&snapshot);
    let [key, table, lost] = [key, table, lost].map(|it| snapshot.node_with_id(id_of(it)).unwrap());
    assert_eq!([key, table, lost].map(|it| tree.retained_size(it)), [108, 8, 28]);
    assert_eq!(tree.dominator(lost), Some(Node::ROOT));
}

#[test]
fn plain_objects_are_named_by_their_properties_and_own_their_stores() {
    let mut graph = Graph::new();
    let global = graph.global();
    let shared = graph.node("array", "(object elements)", 1000);
    for properties in [&["x", "y"][..], &["x", "y"], &["y", "z", "x"], &["z"]] {
        let object = graph.object(global, "point", "Object", 10);
        properties.iter().for_each(|name| graph.edge(object, "property", name, global));
        let store = graph.node("array", "(object properties)", 5);
        graph.edge(object, "internal", "properties", store);
        graph.edge(object, "internal", "elements", shared);
    }
    let snapshot = graph.snapshot();
    let (tree, classes) = (DominatorTree::new(&snapshot), Classes::new(&snapshot));
    let totals = classes.totals(&tree);
    let rows: Vec<_> =
        totals.iter().map(|it| (&*it.class.name, it.count, it.shallow_size)).collect();
    assert_eq!(
        rows,
        [("global", 1, 8), ("(array)", 1, 1000), ("{x, y}", 3, 45), ("Object", 1, 15)]
    );
}
