//! Finds, for each instruction, what must come next in the input for the code from there to
//! succeed. Choices consult this so that they neither try nor remember a path that is bound to fail.
//!
//! "Succeed" means reaching `Match`, or the `LeaveLook` of the look-around that the instruction is
//! in: arriving there has an effect even if what follows fails.

use std::collections::HashMap;

use super::assembler::Assembly;
use crate::program::Filter;
use crate::program::instruction::{ENTRY, FAIL, FilterId, Instruction, UNFILTERED};
use crate::syntax::tree::Assertion;
use crate::unicode::LINE_TERMINATORS;

/// The analysis starts by admitting everything and only narrows, so it is sound after any number
/// of passes. Each pass sees through one more level of nested loops.
const MAX_PASSES: usize = 4;

/// Fills in the filters of the code. Returns their table, and the filter of the whole pattern.
pub fn install(assembly: &mut Assembly) -> (Vec<Filter>, Filter) {
    let filters = analyze(assembly);
    let mut table = vec![Filter::ANYTHING];
    let mut ids = HashMap::from([(Filter::ANYTHING, UNFILTERED)]);
    let mut id_at = |address: usize| {
        *ids.entry(filters[address]).or_insert_with_key(|&filter| {
            FilterId::try_from(table.len()).inspect(|_| table.push(filter)).unwrap_or(UNFILTERED)
        })
    };
    for (instruction, next) in assembly.code.iter_mut().zip(1..) {
        match instruction {
            Instruction::Fork { alternative, next_filter, alternative_filter } => {
                *next_filter = id_at(next);
                *alternative_filter = id_at(*alternative as usize);
            }
            Instruction::Greedy { class, follow, possessive, .. } => {
                *follow = id_at(next);
                *possessive =
                    assembly.classes[*class as usize].filter & filters[next] == Filter::NOTHING;
            }
            Instruction::Lazy { follow, .. } => *follow = id_at(next),
            _ => {}
        }
    }
    (table, filters[ENTRY as usize])
}

fn analyze(assembly: &Assembly) -> Vec<Filter> {
    let mut filters = vec![Filter::ANYTHING; assembly.code.len()];
    filters[FAIL as usize] = Filter::NOTHING;
    let loops = assembly.code.iter().zip(0..).any(|(instruction, address)| matches!(*instruction, Instruction::Jump(target) if target <= address));
    for _ in 0..if loops { MAX_PASSES } else { 1 } {
        for address in (ENTRY as usize..filters.len()).rev() {
            filters[address] = filter_at(address, assembly, &filters);
        }
    }
    filters
}

fn filter_at(address: usize, assembly: &Assembly, filters: &[Filter]) -> Filter {
    let next = || filters[address + 1];
    let members = |class| assembly.classes[class as usize].filter;
    match assembly.code[address] {
        Instruction::Fail => Filter::NOTHING,
        Instruction::Seek
        | Instruction::Match
        | Instruction::LeaveLook
        | Instruction::UnitBefore(_)
        | Instruction::ClassBefore(_)
        | Instruction::BackReference { .. } => Filter::ANYTHING,

        Instruction::Unit(unit) => Filter::of_unit(unit),
        Instruction::EitherUnit(a, b) => Filter::of_unit(a) | Filter::of_unit(b),
        Instruction::Literal { start, .. } => Filter::of_unit(assembly.literals[start as usize]),
        Instruction::Strings(set) => assembly.string_sets[set as usize].filter(),
        Instruction::Class(class) | Instruction::Greedy { class, min: 1.., .. } => members(class),
        Instruction::Greedy { class, .. } | Instruction::Lazy { class, .. } => {
            members(class) | next()
        }

        Instruction::Assert(Assertion::InputEnd) => next() & Filter::END,
        Instruction::Assert(Assertion::LineEnd) => {
            next() & (Filter::END | Filter::of_ranges(LINE_TERMINATORS))
        }
        Instruction::Assert(_)
        | Instruction::OpenCapture(_)
        | Instruction::StorePosition(_)
        | Instruction::ClearCaptures { .. }
        | Instruction::RequireProgress(_)
        | Instruction::ResetCounter(_)
        | Instruction::IncrementCounter(_)
        | Instruction::EnterLook { otherwise: FAIL } => next(),

        // A negative look-around succeeds only by way of `otherwise`.
        Instruction::Jump(target) | Instruction::EnterLook { otherwise: target } => {
            filters[target as usize]
        }
        Instruction::Fork { alternative: target, .. }
        | Instruction::JumpIfBelow { target, .. }
        | Instruction::JumpIfReached { target, .. } => next() | filters[target as usize],
    }
}
