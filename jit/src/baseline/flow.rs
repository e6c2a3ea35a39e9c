//! Control flow: jump targets, where the accumulator is live, and the blocks that follow from them.

use std::collections::BTreeSet;

use caroni_bytecode::{Instruction, JUMP_SIZE, JumpOffset};
use caroni_runtime::Job;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{BlockArg, InstBuilder, JumpTableData, Value};

use super::{Emitter, Operand};
use crate::accumulator::{AccumulatorUse, accumulator_use};
use crate::shorthands::Shorthands;

pub(super) struct Flow {
    targets: BTreeSet<u32>,
    /// Where the interpreter can hand a frame over, ascending.
    pub(super) points: Vec<u32>,
    /// For each offset at which an instruction starts, whether it or a later one reads the accumulator.
    acc_is_live: Vec<bool>,
}

impl Flow {
    pub(super) fn of(job: &Job) -> Self {
        let mut targets: BTreeSet<u32> =
            job.handlers.iter().map(|handler| handler.target).collect();
        let mut points = BTreeSet::new();
        let mut acc_is_live = vec![false; job.bytecode.len() + 1];
        // Only `Loop` jumps backwards, and the accumulator is dead there, so one pass is enough.
        for (start, instruction, end) in job.instructions().collect::<Vec<_>>().into_iter().rev() {
            let target = instruction.jump_target(end as usize).map(|target| target as u32);
            targets.extend(target);
            match instruction {
                Instruction::Loop { .. } => points.extend(target),
                Instruction::Suspend { .. } => points.extend([end]),
                Instruction::Switch { count, .. } => {
                    targets.extend((0..=count).map(|case| end + case * JUMP_SIZE as u32))
                }
                _ => {}
            }
            let usage = accumulator_use(instruction);
            acc_is_live[start as usize] = usage == AccumulatorUse::Reads
                || (usage == AccumulatorUse::Ignores
                    && acc_is_live[target.unwrap_or(end) as usize]);
        }
        targets.extend(&points);
        Self { targets, points: points.into_iter().collect(), acc_is_live }
    }

    pub(super) fn acc_is_live(&self, offset: u32) -> bool {
        self.acc_is_live[offset as usize]
    }
}

impl Emitter<'_, '_> {
    pub(super) fn create_labels(&mut self) {
        for &target in &self.flow.targets {
            let block = self.builder.create_block();
            if self.flow.acc_is_live(target) {
                self.builder.append_block_param(block, I64);
            }
            self.labels.insert(target, block);
        }
    }

    /// Sends an activation that takes over a frame to its point, and lets a call go on.
    pub(super) fn entry_points(&mut self) {
        let Some(point) = self.point else { return };
        let takeover = self.cold_block();
        self.exit_if(point, takeover);
        self.defer(takeover, move |emitter| {
            let value = emitter.load_absolute(I64, emitter.job.abi.resumed_value);
            emitter.acc = Operand::Tagged(value);
            let index = emitter.add(point, -1);
            emitter.jump_by_index(index, &emitter.flow.points.clone());
        });
    }

    /// Starts the block of a label, if one is here.
    pub(super) fn arrive_at(&mut self, offset: u32) {
        let Some(&block) = self.labels.get(&offset) else { return };
        if self.is_reachable {
            self.jump_to(offset);
        }
        self.builder.switch_to_block(block);
        self.set_acc(
            self.builder
                .block_params(block)
                .first()
                .map_or(Operand::UNDEFINED, |&acc| Operand::Tagged(acc)),
        );
        self.facts.clear();
        self.is_reachable = true;
    }

    fn label_arguments(&mut self, target: u32) -> Vec<BlockArg> {
        if self.flow.acc_is_live(target) { vec![self.boxed(self.acc).into()] } else { Vec::new() }
    }

    pub(super) fn target(&self, offset: JumpOffset) -> u32 {
        self.end.wrapping_add_signed(offset.0)
    }

    pub(super) fn jump_to(&mut self, target: u32) {
        let arguments = self.label_arguments(target);
        self.builder.ins().jump(self.labels[&target], &arguments);
        self.is_reachable = false;
    }

    /// Jumps if `condition` is `expected`.
    pub(super) fn jump_if(&mut self, condition: Value, expected: bool, offset: JumpOffset) {
        let (target, next) = (self.target(offset), self.block());
        let (label, arguments) = (self.labels[&target], self.label_arguments(target));
        if expected {
            self.builder.ins().brif(condition, label, &arguments, next, &[]);
        } else {
            self.builder.ins().brif(condition, next, &[], label, &arguments);
        }
        self.builder.switch_to_block(next);
    }

    /// Jumps to one of `targets`, and to the last if `index` is out of range.
    fn jump_by_index(&mut self, index: Value, targets: &[u32]) {
        let mut calls = Vec::new();
        for &target in targets {
            let arguments = self.label_arguments(target);
            calls.push(self.builder.func.dfg.block_call(self.labels[&target], &arguments));
        }
        let default = calls.pop().expect("there is a target");
        let table = self.builder.create_jump_table(JumpTableData::new(default, &calls));
        self.builder.ins().br_table(index, table);
        self.is_reachable = false;
    }

    pub(super) fn switch(&mut self, first: i32, count: u32) {
        let targets: Vec<u32> =
            (0..=count).map(|case| self.end + case * JUMP_SIZE as u32).collect();
        let value = self.boxed(self.acc);
        self.acc = Operand::Tagged(value);
        let (no_case, default) = (self.cold_block(), targets[count as usize]);
        self.defer(no_case, move |emitter| {
            emitter.acc = Operand::Tagged(value);
            emitter.jump_to(default);
        });
        let integer = self.exact_integer(self.acc, no_case);
        let index = self.add(integer, first.wrapping_neg().into());
        self.jump_by_index(index, &targets);
    }
}
