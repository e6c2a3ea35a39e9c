//! Allocating a group of objects in one piece.

use std::collections::BTreeSet;
use std::mem::offset_of;

use caroni_heap::{FastPaths, PRETENURE};
use caroni_runtime::optimized::{Allocation, AllocationSite, FieldPlace, Safepoint, Work, abi};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Lowering;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

/// From the young buffer's top and limit to the old one's.
const OLD_BUFFER: usize = offset_of!(FastPaths, old_top) - offset_of!(FastPaths, top);
const _: () = assert!(
    OLD_BUFFER.is_power_of_two()
        && offset_of!(FastPaths, old_limit) == offset_of!(FastPaths, limit) + OLD_BUFFER
);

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

    /// The buffer for objects from these sites, for [`bump_in`](Assembler::bump_in). If the heap's
    /// advice is not the same for all, it leaves. An object without a site is young.
    pub(super) fn advised_buffer(
        &mut self,
        sites: impl Iterator<Item = Option<AllocationSite>>,
        exit: Block,
    ) -> Value {
        let mut cells: Vec<_> = sites.map(|site| site.map(|site| site.cell)).collect();
        cells.sort_unstable();
        cells.dedup();
        let (young, mut first) = (self.address(self.abi().fast_paths), None);
        let is_young = cells[0].is_none();
        for cell in cells.into_iter().flatten() {
            let advice = self.load_absolute(I32, cell);
            let difference = match first {
                _ if is_young => advice,
                Some(first) => self.ins().bxor(first, advice),
                None => {
                    first = Some(advice);
                    continue;
                }
            };
            let differs = self.and(difference, PRETENURE.into());
            self.exit_if(differs, exit);
        }
        first.map_or(young, |advice| {
            let is_old = self.shift_right(advice, PRETENURE.ilog2());
            let is_old = self.widen(is_old);
            let distance = self.shift_left(is_old, OLD_BUFFER.ilog2());
            self.ins().iadd(young, distance)
        })
    }

    fn bump_group(&mut self, group: &[(NodeId, Allocation)], rare: Block) -> Vec<Value> {
        let buffer = self.advised_buffer(group.iter().map(|(_, it)| it.site), rare);
        let total = self.integer(I64, group.iter().map(|(_, it)| it.size as i64).sum());
        let (start, mut offset) = (self.bump_in(buffer, total, rare), 0);
        let place = |&(node, Allocation { header, size, .. }): &(NodeId, _)| {
            self.store_integer(I64, header.to_bits() as i64, start, offset);
            let mut unfilled = 8;
            for slot in self.slots_filled_at_once(node) {
                self.zero(start, offset + unfilled..offset + slot);
                unfilled = slot + 8;
            }
            self.zero(start, offset + unfilled..offset + size);
            let object = if offset == 0 { start } else { self.add(start, offset as i64) };
            offset += size;
            object
        };
        group.iter().map(place).collect()
    }

    /// The offsets, in order, of the slots of a new object that are stored to before anything can
    /// read them: a load, the runtime after an exit, or the collector.
    fn slots_filled_at_once(&self, object: NodeId) -> BTreeSet<usize> {
        let graph = self.graph;
        let nodes = self.following.iter().map(|&node| &graph[node]);
        let undisturbed = nodes.take_while(|node| {
            use Op::*;
            let is_blind = matches!(
                node.op,
                Allocate(_) | Store(_) | Transition { .. } | Box | Int(_) | Float(_) | IntToFloat
            );
            is_blind && node.checkpoint.is_none() && !node.is_safepoint()
        });
        let slot = |node: &Node| match node.op {
            Op::Store(field) if graph.root(node.inputs[0]) == object => match field.place()? {
                FieldPlace::Slot(offset) => Some(offset as usize),
                _ => None,
            },
            _ => None,
        };
        undisturbed.filter_map(slot).collect()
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
