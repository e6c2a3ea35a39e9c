//! Allocating a group of objects in one piece.

use caroni_heap::PRETENURE;
use caroni_runtime::optimized::{Allocation, Safepoint, Work, abi};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, Value};

use super::Lowering;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

impl Lowering<'_, '_> {
    /// The first of a group defines them all.
    pub(super) fn allocate(&mut self) {
        if self.current().is_fresh {
            return;
        }
        let (graph, first) = (self.graph, self.node);
        let member = |node: NodeId| match graph[node].op {
            Op::Allocate(index) if node == first || graph[node].is_fresh => {
                Some((node, graph.allocations[index as usize]))
            }
            _ => None,
        };
        let group: Vec<_> =
            [first].iter().chain(self.following).copied().map_while(member).collect();
        let objects = self.either_collecting(
            |it, rare| it.bump_group(&group, rare),
            |it| it.allocate_slowly(&group),
        );
        group.iter().zip(objects).for_each(|(&(node, _), object)| self.define(node, object));
    }

    fn bump_group(&mut self, group: &[(NodeId, Allocation)], rare: Block) -> Vec<Value> {
        let mut cells: Vec<_> = group.iter().filter_map(|(_, it)| Some(it.site?.cell)).collect();
        cells.dedup();
        for cell in cells {
            let advice = self.load_absolute(I32, cell);
            let is_pretenured = self.and(advice, PRETENURE.into());
            self.exit_if(is_pretenured, rare);
        }
        let total = self.integer(I64, group.iter().map(|(_, it)| it.size as i64).sum());
        let (start, mut offset) = (self.bump(total, rare), 0);
        let place = |&(_, Allocation { header, size, .. }): &(NodeId, _)| {
            self.store_integer(I64, header.to_bits() as i64, start, offset);
            let object = if offset == 0 { start } else { self.add(start, offset as i64) };
            offset += size;
            object
        };
        group.iter().map(place).collect()
    }

    /// Each object has a safepoint of its own, so that a profiler sees where it comes from.
    fn allocate_slowly(&mut self, group: &[(NodeId, Allocation)]) -> Vec<Value> {
        let (graph, common, count) =
            (self.graph, self.describe_rare_safepoint(), self.integer(I32, group.len() as i64));
        let mut safepoints = group.iter().map(|&(node, allocation)| Safepoint {
            origin: graph[node].origin,
            work: Work::Allocate(allocation),
            ..common.clone()
        });
        let first =
            self.call_at(safepoints.next().expect("a group is not empty"), abi::allocate, &[count]);
        self.tables.safepoints.extend(safepoints);
        [first].into_iter().chain((1..group.len()).map(|index| self.helper_result(index))).collect()
    }
}
