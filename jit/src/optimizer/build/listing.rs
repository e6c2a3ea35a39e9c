//! What follows from a function's bytecode alone: its loops, and which registers are live where.

use caroni_bytecode::{Instruction, Intrinsic, JUMP_SIZE, Register, instructions};
use caroni_runtime::optimized::FunctionView;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::accumulator::{AccumulatorUse, accumulator_use};

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) instruction: Instruction,
    /// Where its exceptions go.
    pub(super) handler: Option<u32>,
}

pub(super) struct LoopExtent {
    /// The offset of the last instruction that jumps back.
    pub(super) last: u32,
    pub(super) assigned: FixedBitSet,
}

pub(super) struct Listing {
    pub(super) view: FunctionView,
    pub(super) lines: Vec<Line>,
    /// By the offsets of their headers.
    pub(super) loops: FxHashMap<u32, LoopExtent>,
    /// For each line, a bit for each register and one for the accumulator.
    live: Vec<u64>,
    /// No instruction from this offset on reads the actual arguments.
    pub(super) arguments_end: u32,
    pub(super) can_be_inlined: bool,
}

impl Line {
    fn jump_targets(self) -> impl Iterator<Item = u32> {
        let cases = match self.instruction {
            Instruction::Switch { count, .. } => count,
            _ => 0,
        };
        let target = self.instruction.jump_target(self.end as usize).map(|target| target as u32);
        (1..=cases).map(move |case| self.end + case * JUMP_SIZE as u32).chain(target)
    }

    /// The registers that it writes, the fixed ones too.
    pub(super) fn writes(self) -> impl Iterator<Item = Register> {
        use Instruction::*;
        let unnamed = match self.instruction {
            PushContext { .. } | PopContext {} | CloneContext { .. } => Some(Register::CONTEXT),
            CoerceThis {} => Some(Register::THIS),
            _ => None,
        };
        self.instruction.register_effects().writes().chain(unnamed)
    }
}

impl Listing {
    pub(super) fn of(view: FunctionView) -> Self {
        let line = |(start, instruction, end): (usize, _, usize)| Line {
            start: start as u32,
            end: end as u32,
            instruction,
            handler: None,
        };
        let lines = instructions(&view.bytecode).map(line).collect();
        let (loops, live) = Default::default();
        let mut listing = Self { view, lines, loops, live, arguments_end: 0, can_be_inlined: true };
        for handler in listing.view.handlers.iter().rev() {
            let covered = listing.index_of(handler.start)..listing.index_of(handler.end);
            listing.lines[covered].iter_mut().for_each(|line| line.handler = Some(handler.target));
        }
        (0..listing.lines.len()).for_each(|index| listing.survey(index));
        listing.find_live_registers();
        listing
    }

    /// The accumulator, as the register after the last.
    pub(super) fn accumulator(&self) -> Register {
        Register(self.view.register_count)
    }

    pub(super) fn index_of(&self, offset: u32) -> usize {
        self.lines.partition_point(|line| line.start < offset)
    }

    pub(super) fn line_at(&self, offset: u32) -> Line {
        self.lines[self.index_of(offset)]
    }

    /// The registers that something may read from this instruction on, ascending. The fixed ones
    /// are always among them.
    pub(super) fn live_at(&self, offset: u32) -> impl Iterator<Item = Register> + use<'_> {
        let words = self.live_words(self.index_of(offset));
        (0..).zip(words).flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let bits = rests.take_while(|&rest| rest != 0).map(u64::trailing_zeros);
            bits.map(move |bit| Register(index * u64::BITS + bit))
        })
    }

    fn width(&self) -> usize {
        (self.accumulator().0 / u64::BITS) as usize + 1
    }

    fn live_words(&self, index: usize) -> &[u64] {
        &self.live[index * self.width()..][..self.width()]
    }

    fn survey(&mut self, index: usize) {
        use Instruction::*;
        let line = self.lines[index];
        match line.instruction {
            Loop { target } => {
                let header = line.end.wrapping_add_signed(target.0);
                let mut assigned = FixedBitSet::with_capacity(self.accumulator().0 as usize + 1);
                let body = self.lines[self.index_of(header)..index].iter();
                assigned.extend(body.flat_map(|line| line.writes()).map(|it| it.0 as usize));
                self.loops.insert(header, LoopExtent { last: line.start, assigned });
            }
            CreateArguments { .. } | CreateRest { .. } => self.arguments_end = line.end,
            Suspend { .. }
            | CallIntrinsic {
                intrinsic: Intrinsic::CallPossiblyEval | Intrinsic::MapArguments,
                ..
            } => self.can_be_inlined = false,
            _ => {}
        }
    }

    fn find_live_registers(&mut self) {
        let (width, accumulator) = (self.width(), self.accumulator());
        let set = |words: &mut [u64], Register(number), is_live: bool| {
            let (word, bit) = (&mut words[(number / u64::BITS) as usize], number % u64::BITS);
            *word = *word & !(1 << bit) | u64::from(is_live) << bit;
        };
        let add = |words: &mut [u64], more: &[u64]| {
            words.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
        };
        self.live = vec![0; self.lines.len() * width];
        let (mut live, mut has_changed) = (vec![0; width], true);
        while std::mem::take(&mut has_changed) {
            for (index, line) in self.lines.iter().enumerate().rev() {
                if !line.instruction.falls_through() {
                    live.fill(0);
                }
                for target in line.jump_targets() {
                    add(&mut live, self.live_words(self.index_of(target)));
                }
                let effects = line.instruction.register_effects();
                effects.writes().for_each(|register| set(&mut live, register, false));
                let is_read = match accumulator_use(line.instruction) {
                    AccumulatorUse::Ignores => live[width - 1] >> (accumulator.0 % u64::BITS) != 0,
                    usage => usage == AccumulatorUse::Reads,
                };
                if let Some(handler) = line.handler {
                    add(&mut live, self.live_words(self.index_of(handler)));
                }
                set(&mut live, accumulator, is_read);
                effects.reads().for_each(|register| set(&mut live, register, true));
                live[0] |= (1 << Register::FIRST_PARAMETER.0) - 1;
                let known = &mut self.live[index * width..][..width];
                // Only a backward jump can see a change too late.
                has_changed |= known != live && self.loops.contains_key(&line.start);
                known.copy_from_slice(&live);
            }
        }
    }
}
