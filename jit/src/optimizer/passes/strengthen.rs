//! Has a check of a type do the work of a stricter check that follows on the same value, which
//! `redundancy` then removes. So `array[i] + 1` tests for a Smi alone, and not first for a hole.
//!
//! A failure is blamed on the stricter check, whose instruction then speculates less. So it stays
//! behind whatever may keep the interpreter from getting that far.

use caroni_runtime::optimized::Reason;
use rustc_hash::FxHashMap;

use crate::optimizer::ir::*;

pub(super) fn strengthen_checks(graph: &mut Graph) {
    // By the values that they are about.
    let mut weak: FxHashMap<NodeId, NodeId> = FxHashMap::default();
    for block in graph.block_ids() {
        weak.clear();
        for id in graph[block].nodes.clone() {
            let Node { op, origin, .. } = graph[id];
            if op.effect().is_some_and(|effect| !matches!(effect, Effect::Field(_))) {
                weak.clear();
            }
            let Op::Check(condition, truth, reason) = op else { continue };
            let subject = graph.root(id);
            if reason == Reason::Throws || may_precede_a_throw(condition) {
                weak.retain(|&other, _| other == subject && reason != Reason::Throws);
            }
            let is_of_sort = matches!(condition, Condition::Type(_) | Condition::Shapes(_));
            if !is_of_sort || !truth || reason == Reason::Throws {
                continue;
            }
            let first = *weak.entry(subject).or_insert(id);
            if let Op::Check(Condition::Type(wide), ..) = graph[first].op
                && condition != Condition::Type(wide)
                && graph.type_where(condition).is(wide)
            {
                (graph[first].op, graph[first].origin) = (op, origin);
            }
        }
    }
}

/// Whether the interpreter is likely to throw where this check fails, as it does for a property of `null`.
fn may_precede_a_throw(condition: Condition) -> bool {
    match condition {
        Condition::Type(ty) => !ty.contains(Type::SMI),
        _ => !matches!(condition, Condition::Int(_) | Condition::Float(_) | Condition::Valid),
    }
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;

    /// Whether a check for an object comes to check the shape that a later one asks for.
    fn is_strengthened(between: impl FnOnce(&mut Sketch, NodeId)) -> bool {
        let mut sketch = Sketch::new();
        let value = sketch.parameter(0);
        let object = sketch.check(Condition::Type(Type::OBJECT), &[value]);
        between(&mut sketch, object);
        let checked = sketch.check_shape(object);
        let graph = sketch.finish(checked, strengthen_checks);
        graph[object].op == graph[checked].op
    }

    #[test]
    fn a_shape_is_checked_early_unless_it_can_change_meanwhile() {
        assert!(is_strengthened(|sketch, it| _ = sketch.add(Op::Store(Sketch::X), &[it, it])));
        assert!(!is_strengthened(|sketch, it| _ = sketch.call(it)));
    }

    #[test]
    fn a_check_stays_behind_one_that_may_mean_a_throw() {
        assert!(!is_strengthened(|sketch, _| {
            let other = sketch.parameter(1);
            sketch.check_shape(other);
        }));
        assert!(is_strengthened(|sketch, _| _ = sketch.integer_parameter(1)));
    }
}
