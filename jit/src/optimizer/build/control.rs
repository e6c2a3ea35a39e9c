//! Control flow between instructions: jumps, merges and loops.
//!
//! Instructions are built in the order of their offsets. Code that starts at an inner loop first
//! finishes the turns of the loops around it, and then builds each of those whole, so that every
//! loop has one way in.

use caroni_bytecode::{JUMP_SIZE, JumpOffset, Register};
use caroni_runtime::Word;
use caroni_runtime::optimized::Reason;
use cranelift_codegen::ir::condcodes::FloatCC;

use super::paths::Path;
use super::{Builder, Built, Unreachable};
use crate::optimizer::ir::*;

/// A jump, with the registers as it leaves them.
pub(super) struct Edge {
    path: Path,
    values: Vec<NodeId>,
}

pub(super) struct OpenLoop {
    header: u32,
    last: u32,
    block: BlockId,
    phis: Vec<(Register, NodeId)>,
}

impl Builder<'_, '_> {
    /// Builds all of the current function that can be reached from `start`.
    pub(super) fn build_from(&mut self, start: u32) {
        let edge = self.edge(self.path.clone());
        self.function.pending.insert(start, vec![edge]);
        while !self.is_too_large()
            && let Some(offset) = self.next_pending()
        {
            let Err(Unreachable) = self.build_run(offset);
        }
    }

    fn next_pending(&mut self) -> Option<u32> {
        let function = &mut self.function;
        let next = function.pending.keys().next().copied();
        let is_due = |restart: &mut (u32, _)| {
            next.is_none_or(|next| next > function.listing.loops[&restart.0].last)
        };
        let Some((header, edges)) = function.restart.take_if(is_due) else { return next };
        function.open_loops.clear();
        function.pending.insert(header, edges);
        Some(header)
    }

    /// Builds instructions for as long as each leads only to the next, and nothing else does.
    fn build_run(&mut self, offset: u32) -> Built<std::convert::Infallible> {
        let listing = self.function.listing.clone();
        self.function.start = offset;
        self.merge(offset)?;
        for line in &listing.lines[listing.index_of(offset)..] {
            let is_first = line.start == offset;
            let is_header = listing.loops.contains_key(&line.start);
            if !is_first && (is_header || self.function.pending.contains_key(&line.start)) {
                return self.jump_to(line.start);
            }
            (self.function.start, self.function.end) = (line.start, line.end);
            if is_header {
                self.open_loop(line.start);
            }
            self.instruction(line.instruction)?;
        }
        unreachable!("bytecode does not run off its end")
    }

    fn edge(&self, path: Path) -> Edge {
        Edge { path, values: self.function.values.clone() }
    }

    fn merge(&mut self, offset: u32) -> Built {
        let mut edges = self.function.pending.remove(&offset).unwrap_or_default();
        self.meet(&edges.iter().map(|edge| edge.path.clone()).collect::<Vec<_>>())?;
        if let [only] = &mut edges[..] {
            self.function.values = std::mem::take(&mut only.values);
            return Ok(());
        }
        let (listing, undefined) = (self.function.listing.clone(), self.undefined());
        self.function.values.fill(undefined);
        for register in listing.live_at(offset) {
            let values: Inputs = edges.iter().map(|it| it.values[register.0 as usize]).collect();
            let value = self.phi(&values);
            self.live_values += 1;
            self.share_lineage(values[0], value);
            self.set(register, value);
        }
        Ok(())
    }

    fn open_loop(&mut self, header: u32) {
        let listing = self.function.listing.clone();
        let extent = &listing.loops[&header];
        // What moves out of the loop may rely on the code's assumptions.
        self.rely();
        self.path.checkpoint = None;
        let checkpoint = self.checkpoint();
        let entry = LoopEntry {
            checkpoint,
            origin: self.function.origin(),
            may_unbox: !self.has_failed(Reason::LoopVariable),
            may_hoist_checks: !self.has_failed(Reason::HoistedCheck),
            may_hoist_eagerly: !self.has_failed(Reason::EagerCheck),
        };
        let block = self.graph.new_block();
        self.graph[block].loop_entry = Some(entry);
        self.go(self.path.block, block);
        self.path.block = block;
        self.path.forget_everything();

        // Each pass goes through a loop once more for every loop around it.
        self.live_values += listing.live_at(header).count() * self.function.open_loops.len();
        let mut phis = Vec::new();
        for register in listing.live_at(header).filter(|it| extent.assigned[it.0 as usize]) {
            let initial = self.get(register);
            let phi = self.graph.new_node(Op::Phi(Repr::Tagged), &[initial], entry.origin);
            self.graph[phi].ty = Type::all();
            self.graph[block].phis.push(phi);
            self.share_lineage(initial, phi);
            self.set(register, phi);
            phis.push((register, phi));
        }
        self.function.open_loops.retain(|open| open.last > header);
        self.function.open_loops.push(OpenLoop { header, last: extent.last, block, phis });
        self.add(Op::Poll, &[]);
    }

    pub(super) fn target(&self, offset: JumpOffset) -> u32 {
        self.function.end.wrapping_add_signed(offset.0)
    }

    pub(super) fn loop_back(&mut self, header: u32) -> Built {
        let Some(open) = self.function.open_loops.iter().find(|open| open.header == header) else {
            let edge = self.edge(self.path.clone());
            self.function.restart.get_or_insert((header, Vec::new())).1.push(edge);
            return Err(Unreachable);
        };
        for &(register, phi) in &open.phis {
            self.graph[phi].inputs.push(self.function.values[register.0 as usize]);
        }
        self.go(self.path.block, open.block);
        Err(Unreachable)
    }

    /// Sends a path to a later instruction, with the registers as they are.
    pub(super) fn send(&mut self, path: Path, target: u32) {
        let edge = self.edge(path);
        self.function.pending.entry(target).or_default().push(edge);
    }

    pub(super) fn jump_to<T>(&mut self, target: u32) -> Built<T> {
        self.send(self.path.clone(), target);
        Err(Unreachable)
    }

    /// Jumps if a condition on the accumulator has this truth.
    pub(super) fn jump_if(&mut self, condition: Condition, truth: bool, to: JumpOffset) -> Built {
        let [holds, fails] = self.fork(condition, &[self.acc()]);
        let (taken, next) = if truth { (holds, fails) } else { (fails, holds) };
        taken.into_iter().for_each(|taken| self.send(taken, self.target(to)));
        self.follow(next)
    }

    pub(super) fn switch(&mut self, first: i32, count: u32) -> Built {
        let (value, end) = (self.acc(), self.function.end);
        let case = if self.misjudgements() == 0 {
            self.add(Op::Exact { accepts_minus_zero: true }, &[value])
        } else {
            let no_case = self.graph.immediate(Word::smi(first.wrapping_sub(1)));
            let case = self.or_else(|builder| builder.integer_if_any(value), |_| Ok(no_case))?;
            self.add(Op::UnboxInt32, &[case])
        };
        let first = self.graph.int32(first);
        let index = self.add(Op::Int(IntOp::Subtract), &[case, first]);
        self.add(Op::Switch, &[index]);
        for case in 0..=count {
            let path = self.successor();
            self.send(path, end + case * JUMP_SIZE as u32);
        }
        Err(Unreachable)
    }

    /// The 32-bit integer that a value is required to equal.
    pub(super) fn integer_if_any(&mut self, value: NodeId) -> Built<NodeId> {
        if self.graph[value].ty.is(Type::SMI) {
            return Ok(self.add(Op::UnboxInt32, &[value]));
        }
        let float = self.float(value, Type::NUMBER)?;
        let integer = self.add(Op::Truncate, &[float]);
        let back = self.add(Op::IntToFloat, &[integer]);
        self.require(Condition::Float(FloatCC::Equal), &[back, float], Reason::NotInteger)?;
        Ok(integer)
    }
}
