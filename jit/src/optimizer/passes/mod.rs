//! The passes over a graph, and their order.

mod allocation;
mod control;
mod dead;
mod escape;
mod fold;
mod hoist;
mod pretenuring;
mod range;
mod redundancy;
mod representation;
#[cfg(test)]
mod sketch;
mod strengthen;

pub(super) use fold::Verdict;

use super::ir::Graph;

type Pass = fn(&mut Graph);

/// Most passes leave work for `redundancy`, which also folds, and that for `control`.
const PIPELINE: &[(&str, Pass)] = &[
    ("control", control::simplify),
    ("redundancy", redundancy::eliminate),
    ("control", control::simplify),
    ("escape", escape::remove_allocations),
    ("representation", representation::unbox_phis),
    ("strengthen", strengthen::strengthen_checks),
    ("redundancy", redundancy::eliminate),
    ("control", control::simplify),
    ("hoist", hoist::hoist_invariants),
    ("redundancy", redundancy::eliminate),
    ("control", control::simplify),
    ("range", range::remove_checks),
    ("dead", dead::remove_unused),
    ("allocation", allocation::fold_allocations),
    ("pretenuring", pretenuring::share_sites),
];

pub(super) fn optimize(graph: &mut Graph) {
    for (name, pass) in PIPELINE {
        pass(graph);
        if cfg!(debug_assertions)
            && let Err(fault) = graph.verify()
        {
            panic!("after the pass `{name}`, {fault}:\n{graph}");
        }
    }
}
