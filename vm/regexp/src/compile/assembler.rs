//! Collects instructions and their tables, and resolves labels.

use std::collections::HashMap;

use crate::Reason;
use crate::limits::MAX_INSTRUCTIONS;
use crate::program::instruction::{Address, ClassId, ENTRY, FAIL, Instruction, Register};
use crate::program::{Class, StringSet};
use crate::unicode::CharSet;

/// Stands for an address in an instruction until the code is finished.
pub type Label = Address;

/// The label of [`FAIL`].
pub const FAILURE: Label = 0;

#[derive(Default)]
pub struct Assembly {
    pub code: Vec<Instruction>,
    pub literals: Vec<u16>,
    pub classes: Vec<Class>,
    pub string_sets: Vec<StringSet>,
    pub register_count: u32,
}

pub struct Assembler {
    assembly: Assembly,
    unicode: bool,
    labels: Vec<Address>,
    /// The latest address that anything can jump to.
    latest_target: Address,
    class_ids: HashMap<CharSet, ClassId>,
}

impl Assembler {
    pub fn new(capture_count: u16, unicode: bool) -> Self {
        let assembly = Assembly {
            code: vec![Instruction::Fail, Instruction::Seek],
            register_count: 2 * u32::from(capture_count),
            ..Assembly::default()
        };
        Self {
            assembly,
            unicode,
            labels: vec![FAIL],
            latest_target: ENTRY,
            class_ids: HashMap::new(),
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(FAIL);
        self.labels.len() as Label - 1
    }

    pub fn bind(&mut self, label: Label) {
        self.latest_target = self.assembly.code.len() as Address;
        self.labels[label as usize] = self.latest_target;
    }

    pub fn register(&mut self) -> Register {
        self.assembly.register_count += 1;
        self.assembly.register_count - 1
    }

    /// Equal sets share a class.
    pub fn class(&mut self, set: CharSet) -> (ClassId, &Class) {
        let classes = &mut self.assembly.classes;
        let id = *self.class_ids.entry(set).or_insert_with_key(|set| {
            classes.push(Class::new(set, self.unicode));
            classes.len() as ClassId - 1
        });
        (id, &classes[id as usize])
    }

    pub fn string_set(&mut self, set: StringSet) -> u32 {
        self.assembly.string_sets.push(set);
        self.assembly.string_sets.len() as u32 - 1
    }

    pub fn emit(&mut self, instruction: Instruction) -> Result<(), Reason> {
        if let Instruction::Unit(unit) = instruction
            && self.extend_literal(unit)
        {
            return Ok(());
        }
        if self.assembly.code.len() == MAX_INSTRUCTIONS {
            return Err(Reason::TooLarge);
        }
        self.assembly.code.push(instruction);
        Ok(())
    }

    /// Joins `unit` to a literal just before it, unless something jumps between the two.
    fn extend_literal(&mut self, unit: u16) -> bool {
        let Assembly { code, literals, .. } = &mut self.assembly;
        let Some(previous) = code[self.latest_target as usize..].last_mut() else {
            return false;
        };
        let start = match *previous {
            Instruction::Literal { start, .. } => start,
            Instruction::Unit(first) => {
                literals.push(first);
                literals.len() as u32 - 1
            }
            _ => return false,
        };
        literals.push(unit);
        *previous = Instruction::Literal { start, end: literals.len() as u32 };
        true
    }

    pub fn finish(mut self) -> Assembly {
        for target in self.assembly.code.iter_mut().filter_map(Instruction::target_mut) {
            *target = self.labels[*target as usize];
        }
        self.assembly
    }
}
