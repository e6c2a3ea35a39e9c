//! Reading the input, and testing code units.

use caroni_regexp::machine::{Assertion, Class, Filter, Width};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use rustc_hash::FxHashMap;

use super::Translator;
use crate::shorthands::Shorthands;

const LATIN1_UNITS: usize = 256;
const SURROGATES: (u32, u32) = (0xD800, 0xDFFF);
/// The interpreter searches the ranges of a class that has more beyond Latin-1.
const MAX_WIDE_RANGES: usize = 8;

/// For each filter, whether it admits each unit of Latin-1.
#[derive(Default)]
pub(super) struct Tables(FxHashMap<Filter, Box<[bool; LATIN1_UNITS]>>);

impl Tables {
    fn address_of(&mut self, filter: Filter) -> usize {
        let make = || Box::new(std::array::from_fn(|unit| filter.admits(unit as u32)));
        self.0.entry(filter).or_insert_with(make).as_ptr().expose_provenance()
    }

    pub(super) fn size(&self) -> usize {
        self.0.len() * (LATIN1_UNITS + 2 * size_of::<Filter>())
    }
}

impl Translator<'_, '_> {
    /// The code unit at `position + offset`, which is within the input.
    pub(super) fn unit_within(&mut self, position: Value, offset: usize) -> Value {
        let (of, bytes) = match self.width {
            Width::Latin1 => (I8, position),
            Width::Utf16 => (I16, self.shift_left(position, 1)),
        };
        let (input, offset) = (self.input, offset * of.bytes() as usize);
        let address = self.ins().iadd(input, bytes);
        let unit = self.load(of, address, offset);
        self.ins().uextend(I64, unit)
    }

    pub(super) fn guard_below(&mut self, value: Value, bound: Value, exit: Block) {
        let is_below = self.ins().icmp(IntCC::UnsignedLessThan, value, bound);
        self.guard(is_below, exit);
    }

    pub(super) fn unit_at(&mut self, position: Value, outside: Block) -> Value {
        self.guard_below(position, self.length, outside);
        self.unit_within(position, 0)
    }

    fn is_in_range(&mut self, unit: Value, (low, high): (u32, u32)) -> Value {
        let distance = self.add(unit, -i64::from(low));
        self.compare(IntCC::UnsignedLessThanOrEqual, distance, (high - low).into())
    }

    /// Leaves at what may be half of a character.
    pub(super) fn exit_if_surrogate(&mut self, unit: Value, exit: Block) {
        if self.width == Width::Utf16 && self.listing.is_unicode {
            let is_surrogate = self.is_in_range(unit, SURROGATES);
            self.exit_if(is_surrogate, exit);
        }
    }

    /// Ends the block, by whether the filter admits a unit. Any beyond Latin-1 goes to `wide`.
    fn branch_on_table(&mut self, filter: Filter, unit: Value, [yes, no, wide]: [Block; 3]) {
        if self.width == Width::Utf16 {
            self.guard_compare(IntCC::UnsignedLessThan, unit, LATIN1_UNITS as i64, wide);
        }
        let table = self.tables.address_of(filter);
        let table = self.address(table);
        let entry = self.ins().iadd(table, unit);
        let is_admitted = self.load(I8, entry, 0);
        self.ins().brif(is_admitted, yes, &[], no, &[]);
    }

    pub(super) fn guard_admits(&mut self, filter: Filter, unit: Value, exit: Block) {
        let passed = self.block();
        let wide = if filter.admits_wide() { passed } else { exit };
        self.branch_on_table(filter, unit, [passed, exit, wide]);
        self.builder.switch_to_block(passed);
    }

    /// Goes on if the filter admits what comes at `position`.
    pub(super) fn guard_admits_at(&mut self, filter: Filter, position: Value, exit: Block) {
        if filter != Filter::ANYTHING {
            let passed = self.block();
            let unit = self.unit_at(position, if filter.admits_end() { passed } else { exit });
            self.guard_admits(filter, unit, exit);
            self.enter(passed);
        }
    }

    /// Goes on if the unit is a member. It may give the instruction up.
    pub(super) fn guard_member(&mut self, class: &Class, unit: Value, exit: Block) {
        let (passed, wide) = (self.block(), self.block());
        self.branch_on_table(class.filter, unit, [passed, exit, wide]);
        if self.width == Width::Utf16 {
            self.builder.switch_to_block(wide);
            if class.decodes {
                self.exit_if_surrogate(unit, self.give_up);
            }
            let is_listed = class.wide.len() <= MAX_WIDE_RANGES;
            for &range in class.wide.iter().filter(|_| is_listed) {
                let is_member = self.is_in_range(unit, range);
                self.exit_if(is_member, passed);
            }
            self.go(if is_listed { exit } else { self.give_up });
        }
        self.builder.switch_to_block(passed);
    }

    pub(super) fn assert(&mut self, assertion: Assertion) {
        let (after, next, fail) = (self.get(self.position), self.next(), self.fail());
        let before = self.add(after, -1);
        let position = if matches!(assertion, Assertion::InputStart | Assertion::LineStart) {
            before
        } else {
            after
        };
        match assertion {
            Assertion::InputStart | Assertion::InputEnd => {
                self.guard_below(position, self.length, next);
                self.go(fail);
            }
            Assertion::LineStart | Assertion::LineEnd => {
                let unit = self.unit_at(position, next);
                self.guard_member(&Class::line_terminators(), unit, fail);
                self.go(next);
            }
            Assertion::WordBoundary { negated, folded } => {
                let word = Class::word_characters(folded);
                let [before, after] = [before, after].map(|position| {
                    self.passes(|it, no| {
                        let unit = it.unit_at(position, no);
                        it.guard_member(&word, unit, no);
                    })
                });
                let holds = self.ins().icmp(
                    if negated { IntCC::Equal } else { IntCC::NotEqual },
                    before,
                    after,
                );
                self.ins().brif(holds, next, &[], fail, &[]);
            }
        }
    }
}
