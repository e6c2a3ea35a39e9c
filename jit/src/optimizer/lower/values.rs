//! Defining and using values, wherever they are kept, and boxing them.

use caroni_bytecode::Register;
use caroni_runtime::{Frame, Word};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::SmallVec;

use super::Lowering;
use super::homes::Place;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

/// Older copies are read again, which spares Cranelift from spilling them.
const MAX_COPIES: usize = 8;

/// The pointers that are in machine registers, until the next safepoint.
#[derive(Clone, Default)]
pub(super) struct Registers {
    /// Those that are nowhere else.
    pub(super) saved: Vec<(NodeId, Value)>,
    /// Copies of homes and of constants.
    pub(super) copies: SmallVec<[(NodeId, Value); MAX_COPIES]>,
}

impl Registers {
    pub(super) fn without_saved(&self) -> Self {
        Self { saved: Vec::new(), copies: self.copies.clone() }
    }

    pub(super) fn keep_common(&mut self, other: &Self) {
        self.copies.retain(|copy| other.copies.contains(copy));
    }

    fn find(&self, node: NodeId) -> Option<Value> {
        self.saved.iter().chain(&self.copies).rfind(|held| held.0 == node).map(|held| held.1)
    }

    fn add_copy(&mut self, node: NodeId, value: Value) {
        self.copies.truncate(MAX_COPIES - 1);
        self.copies.insert(0, (node, value));
    }
}

/// An input of the node being lowered.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub(super) value: Value,
    pub(super) ty: Type,
    pub(super) repr: Repr,
}

pub(super) fn slot_offset(slot: u32) -> usize {
    Frame::offset_of(Register(slot))
}

impl Lowering<'_, '_> {
    pub(super) fn define(&mut self, node: NodeId, value: Value) {
        match self.homes.places[node] {
            Place::Stable => self.stable[node] = Some(value),
            Place::Saved => self.registers.saved.push((node, value)),
            Place::Home(slot) => {
                self.store(value, self.frame, slot_offset(slot));
                self.registers.add_copy(node, value);
            }
        }
    }

    /// A node's value in its own representation. A node asks for all its inputs before it branches.
    pub(super) fn value(&mut self, node: NodeId) -> Value {
        let root = self.graph.root(node);
        let address = match (self.graph[root].op, self.homes.places[root]) {
            (Op::Immediate(word), _) => return self.word(word),
            (Op::Int32(integer), _) => return self.integer(I32, integer.into()),
            (Op::Float64(bits), _) => return self.ins().f64const(f64::from_bits(bits)),
            (Op::Boolean(truth), _) => return self.integer(I8, truth.into()),
            (Op::Address(address), _) => return self.address(address),
            (Op::Box, _) => return self.boxed(root),
            _ if let Some(value) = self.stable[root].or(self.registers.find(root)) => return value,
            (Op::Object(id), _) => (self.address(self.placement.constant_address(id)), 0),
            (_, Place::Home(slot)) => (self.frame, slot_offset(slot)),
            _ => unreachable!("{root} is used where it is not defined"),
        };
        let value = self.load(I64, address.0, address.1);
        self.registers.add_copy(root, value);
        value
    }

    pub(super) fn input(&mut self, index: usize) -> Value {
        self.value(self.current().inputs[index])
    }

    pub(super) fn operand(&mut self, index: usize) -> Operand {
        let Node { ty, repr, .. } = self.graph[self.current().inputs[index]];
        Operand { value: self.input(index), ty, repr }
    }

    pub(super) fn operands(&mut self) -> SmallVec<[Operand; 2]> {
        (0..self.current().inputs.len()).map(|index| self.operand(index)).collect()
    }

    pub(super) fn constant_input(&self, index: usize) -> Option<i32> {
        match self.graph.source(self.current().inputs[index]) {
            Op::Int32(constant) => Some(constant),
            _ => None,
        }
    }

    fn boxed(&mut self, node: NodeId) -> Value {
        let input = self.graph[node].inputs[0];
        let value = self.value(input);
        match self.graph[input].repr {
            Repr::Int32 => self.box_integer(value),
            Repr::Boolean => self.box_boolean(value),
            _ => self.box_float(value, self.graph[node].ty.contains(Type::SMI)),
        }
    }

    /// Whether a boxed value is a double that is no Smi.
    pub(super) fn is_double(&mut self, value: Value) -> Value {
        let shifted = self.add(value, -(Word::DOUBLE_OFFSET as i64));
        self.compare(
            IntCC::UnsignedLessThan,
            shifted,
            (Word::NUMBER_TAG - Word::DOUBLE_OFFSET) as i64,
        )
    }
}
