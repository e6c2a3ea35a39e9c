//! Finds the registers that each `Suspend` must save, so that a suspended coroutine retains
//! nothing that it will not use again.

use rustc_hash::FxHashMap;

use crate::effects::JUMP_SIZE;
use crate::{Constant, FunctionCode, Instruction, Register, instructions};

#[derive(Clone)]
struct RegisterSet(Vec<u64>);

impl RegisterSet {
    fn set(&mut self, register: Register, live: bool) {
        let (word, bit) = (&mut self.0[register.0 as usize / 64], 1 << (register.0 % 64));
        *word = if live { *word | bit } else { *word & !bit };
    }

    fn contains(&self, number: u32) -> bool {
        self.0[number as usize / 64] >> (number % 64) & 1 != 0
    }

    /// Returns whether that added any.
    fn add_all(&mut self, other: &Self) -> bool {
        let mut grew = false;
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            grew |= other & !*word != 0;
            *word |= other;
        }
        grew
    }
}

/// The most that [`record_live_registers`] adds to the code, and what else it takes meanwhile.
pub(super) fn memory_needed(code: &FunctionCode) -> (usize, usize) {
    let registers = code.register_count as usize;
    let is_suspension = |constant: &&Constant| matches!(constant, Constant::Registers(_));
    let saved = code.constants.iter().filter(is_suspension).count() * registers * size_of::<u32>();
    // An instruction takes two bytes or more on average.
    let listing = code.bytecode.len() / 2 * size_of::<(usize, Instruction, usize, Option<usize>)>();
    (saved, listing + code.bytecode.len() / JUMP_SIZE * registers / 8)
}

/// Fills in the [`Constant::Registers`] of every `Suspend`, by backward data flow.
pub(super) fn record_live_registers(code: &mut FunctionCode) {
    let listing: Vec<_> = instructions(&code.bytecode).collect();
    let empty = RegisterSet(vec![0; code.register_count.div_ceil(64) as usize]);

    let mut handler_of = vec![None; listing.len()];
    for handler in code.handlers.iter().rev() {
        let index = |offset| listing.partition_point(|&(start, ..)| start < offset as usize);
        handler_of[index(handler.start)..index(handler.end)].fill(Some(handler.target as usize));
    }
    // What is live at each offset that control can reach other than by falling through.
    let mut live_at: FxHashMap<usize, RegisterSet> = listing
        .iter()
        .flat_map(|&(_, instruction, end)| branch_targets(instruction, end))
        .chain(code.handlers.iter().map(|handler| handler.target as usize))
        .map(|offset| (offset, empty.clone()))
        .collect();

    let mut changed = true;
    while std::mem::take(&mut changed) {
        let mut live = empty.clone();
        for (&(start, instruction, end), handler) in listing.iter().zip(&handler_of).rev() {
            if !instruction.falls_through() {
                live.0.fill(0);
            }
            for target in branch_targets(instruction, end) {
                live.add_all(&live_at[&target]);
            }
            let effects = instruction.register_effects();
            effects.writes().for_each(|register| live.set(register, false));
            if let Some(handler) = handler {
                live.add_all(&live_at[handler]);
            }
            if let Instruction::Suspend { live: index, .. } = instruction {
                // Many instructions use the context without naming it. The callee is always kept.
                let is_saved =
                    |&number: &u32| number == Register::CONTEXT.0 || live.contains(number);
                let saved = (Register::THIS.0..code.register_count).filter(is_saved);
                code.constants[index.0 as usize] = Constant::Registers(saved.collect());
            }
            effects.reads().for_each(|register| live.set(register, true));
            if let Some(known) = live_at.get_mut(&start) {
                changed |= known.add_all(&live);
            }
        }
    }
}

fn branch_targets(instruction: Instruction, end: usize) -> impl Iterator<Item = usize> {
    let table =
        if let Instruction::Switch { count, .. } = instruction { count as usize } else { 0 };
    (1..=table).map(move |entry| end + entry * JUMP_SIZE).chain(instruction.jump_target(end))
}
