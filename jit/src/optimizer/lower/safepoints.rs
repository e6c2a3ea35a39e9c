//! Calling the runtime where it may collect.
//!
//! A helper takes its operands and gives its result through the isolate. One that is rarely needed is
//! called through a thunk that preserves every register, so that the code around it pays nothing.

use std::mem::offset_of;
use std::ops::Range;

use caroni_bytecode::Register;
use caroni_runtime::optimized::{LiveSlot, Reason, Safepoint, Source, Tables, Work, abi};
use caroni_runtime::{FrameHeader, Word};
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};
use cranelift_codegen::isa::CallConv;
use smallvec::SmallVec;

use super::Lowering;
use super::homes::{Homes, Place};
use super::values::slot_offset;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

impl Lowering<'_, '_> {
    /// Describes the frame at the current node, where it has these temporaries and ends at `end`.
    pub(super) fn describe_safepoint(
        &mut self,
        temporaries: impl Iterator<Item = LiveSlot>,
        end: u32,
    ) -> Safepoint {
        let (homes, node) = (self.homes, self.current());
        let home = |&value: &NodeId| match homes.places[value] {
            Place::Home(slot) if slot >= Register::CONTEXT.0 => {
                Some(LiveSlot { slot, variable: self.variables[value] })
            }
            _ => None,
        };
        let live =
            homes.live_across[&self.node].iter().filter_map(home).chain(temporaries).collect();
        let mut activations = Vec::new();
        for activation in
            std::iter::successors(node.activation, |&it| self.graph[it].inputs.get(2).copied())
        {
            activations
                .push([0, 1].map(|index| self.shown_source(self.graph[activation].inputs[index])));
        }
        self.slot_count = self.slot_count.max(end);
        Safepoint {
            origin: node.origin,
            end,
            live,
            activations: activations.into(),
            work: Work::None,
        }
    }

    /// A stack trace does without a receiver that is a number.
    fn shown_source(&mut self, value: NodeId) -> Source {
        let source = self.fixed_source(self.graph.carrier(value));
        source.unwrap_or_else(|| self.tables.add_immediate(Word::UNDEFINED))
    }

    /// Tells the runtime that the frame is at this safepoint. The copies of pointers end here.
    pub(super) fn enter_safepoint(&mut self, safepoint: Safepoint) {
        self.tables.safepoints.push(safepoint);
        let index = self.tables.safepoints.len() as i64 - 1;
        self.store_integer(I32, index, self.frame, offset_of!(FrameHeader, offset));
        self.registers.copies.clear();
    }

    /// Calls a function of the runtime's `abi` that takes the isolate's operands.
    pub(super) fn call_helper(&mut self, helper: abi::Helper, operands: &[Value]) -> Value {
        let block = self.address(self.placement.operands);
        operands.iter().enumerate().for_each(|(index, &it)| self.store(it, block, index * 8));
        let function = self.address(helper as usize);
        if self.is_cold {
            let (thunk, isolate) = (self.address(self.thunk), self.address(self.abi().isolate));
            self.call_with_convention(CallConv::PreserveAll, thunk, &[isolate, function], None);
        } else {
            self.call_address(function, &[], false);
        }
        self.helper_result(0)
    }

    pub(super) fn helper_result(&mut self, index: usize) -> Value {
        self.load_absolute(I64, self.placement.operands + index * size_of::<Word>())
    }

    /// Calls a helper that cannot collect, if `condition` is not 0, as it rarely is.
    pub(super) fn call_helper_if(
        &mut self,
        condition: Value,
        done: Block,
        helper: abi::Helper,
        operands: impl FnOnce(&mut Self) -> SmallVec<[Value; 3]>,
    ) {
        let rare = self.cold_block();
        self.ins().brif(condition, rare, &[], done, &[]);
        self.in_cold_block(rare, |lowering| {
            let operands = operands(lowering);
            lowering.call_helper(helper, &operands);
            lowering.ins().jump(done, &[]);
        });
        self.builder.switch_to_block(done);
    }

    /// The temporaries in which a rare safepoint saves pointers.
    pub(super) fn saving_slots(&self) -> Range<u32> {
        self.homes.end..self.homes.end + self.registers.saved.len() as u32
    }

    /// Calls a helper that may collect. Its result is no termination.
    pub(super) fn call_collecting(&mut self, helper: abi::Helper, operands: &[Value]) -> Value {
        let safepoint = self.describe_rare_safepoint();
        self.call_at(safepoint, helper, operands)
    }

    /// Describes the frame as [`call_at`](Self::call_at) leaves it.
    pub(super) fn describe_rare_safepoint(&mut self) -> Safepoint {
        self.keep_only_live();
        let saved = self.saving_slots().zip(&self.registers.saved);
        let saved: Vec<_> =
            saved.map(|(slot, held)| LiveSlot { slot, variable: self.variables[held.0] }).collect();
        self.describe_safepoint(saved.into_iter(), self.saving_slots().end)
    }

    pub(super) fn call_at(
        &mut self,
        safepoint: Safepoint,
        helper: abi::Helper,
        operands: &[Value],
    ) -> Value {
        let slots = self.saving_slots().map(slot_offset).enumerate();
        slots
            .clone()
            .for_each(|(index, at)| self.store(self.registers.saved[index].1, self.frame, at));
        self.enter_safepoint(safepoint);
        let (result, unwind) = (self.call_helper(helper, operands), self.unwind());
        self.guard_compare(IntCC::NotEqual, result, Word::EXCEPTION.bits() as i64, unwind);
        slots
            .for_each(|(index, at)| self.registers.saved[index].1 = self.load(I64, self.frame, at));
        result
    }

    /// As [`call_collecting`](Self::call_collecting), for a helper that gives the hole if the
    /// interpreter has to do its work.
    pub(super) fn call_or_exit(&mut self, helper: abi::Helper, operands: &[Value]) -> Value {
        let result = self.call_collecting(helper, operands);
        let exit = self.exit(Reason::NeedsRuntime);
        self.guard(result, exit);
        result
    }

    pub(super) fn keep_only_live(&mut self) {
        let live = &self.homes.live_across[&self.node];
        self.registers.saved.retain(|held| live.contains(&held.0));
    }

    /// As [`either`](Self::either), where `rare` may collect.
    pub(super) fn either_collecting<R: AsRef<[Value]> + AsMut<[Value]>>(
        &mut self,
        usual: impl FnOnce(&mut Self, Block) -> R,
        rare: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.keep_only_live();
        let (exit, join) = (self.cold_block(), self.block());
        let arrive = |lowering: &mut Self, results: &R| {
            let saved = lowering.registers.saved.iter().map(|held| &held.1);
            let arguments: Vec<BlockArg> =
                results.as_ref().iter().chain(saved).map(|&it| it.into()).collect();
            lowering.ins().jump(join, &arguments);
        };
        let mut results = usual(self, exit);
        arrive(self, &results);
        self.in_cold_block(exit, |lowering| {
            let results = rare(lowering);
            arrive(lowering, &results);
        });
        self.builder.switch_to_block(join);
        for value in
            results.as_mut().iter_mut().chain(self.registers.saved.iter_mut().map(|it| &mut it.1))
        {
            *value =
                self.builder.append_block_param(join, self.builder.func.dfg.value_type(*value));
        }
        results
    }

    pub(super) fn poll(&mut self) {
        let is_quiet = |lowering: &mut Self, exit| {
            let limit = lowering.load_absolute(I64, lowering.abi().native_limit);
            lowering.guard_compare(IntCC::NotEqual, limit, -1, exit);
            []
        };
        self.either_collecting(is_quiet, |lowering| {
            let goes_on = lowering.call_collecting(abi::poll, &[]);
            let exit = lowering.exit(Reason::Interrupted);
            lowering.guard(goes_on, exit);
            []
        });
    }
}

/// For each pointer, the index in `tables` of the register that is likeliest to be its variable: the
/// lowest of the outermost function, since temporaries come last.
pub(super) fn name_variables(
    graph: &Graph,
    homes: &Homes,
    tables: &mut Tables,
) -> SecondaryMap<NodeId, Option<u32>> {
    let mut variables = SecondaryMap::<_, Option<u32>>::new();
    for &(node, origin, register) in &graph.variables {
        let node = graph.root(graph.resolve(node));
        match variables[node].map(|index| &mut tables.variables[index as usize]) {
            Some(known) if (origin.inlining, register) < (known.0.inlining, known.1) => {
                *known = (origin, register)
            }
            None if homes.places[node] != Place::Stable => {
                variables[node] = Some(tables.variables.len() as u32);
                tables.variables.push((origin, register));
            }
            _ => {}
        }
    }
    variables
}
