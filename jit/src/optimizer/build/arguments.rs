//! `arguments`, and rest parameters.
//!
//! An `arguments` object is first assumed to be only read or passed on by `apply`, and is not made.
//! If the finished graph does anything else with it, the graph is built again.

use caroni_bytecode::Register;
use caroni_runtime::optimized::ConstantId;
use caroni_runtime::{ElementsKind, KeyedFeedback};

use super::{Builder, Built};
use crate::optimizer::ir::*;

/// The values of an `arguments` object that was not made.
pub(super) enum Actual {
    OfOutermost,
    Known(Vec<NodeId>),
}

impl Builder<'_, '_> {
    pub(super) fn create_arguments(&mut self, sloppy: bool) -> Built<NodeId> {
        let code = self.function.code;
        if self.needs_arguments.contains(&code) {
            return self.harmless_generic(Type::OTHER_OBJECT);
        }
        let callee = self.get(Register::CALLEE);
        let known = self.function.arguments.iter();
        let inputs: Vec<_> =
            known.flat_map(|values| [&callee].into_iter().chain(values)).copied().collect();
        let arguments =
            self.graph.new_node(Op::Arguments { sloppy }, &inputs, self.function.origin());
        self.unmade_arguments.insert(arguments, code);
        Ok(arguments)
    }

    pub(super) fn create_rest(&mut self, first: usize) -> Built<NodeId> {
        let Some(values) = self.function.arguments.clone() else {
            return self.harmless_generic(Type::ARRAY);
        };
        let shape = self.broker.array_shape(ElementsKind::Packed);
        Ok(self.allocate_array(shape, values.get(first..).unwrap_or_default(), None))
    }

    pub(super) fn actual_arguments(&self, object: NodeId) -> Option<Actual> {
        let node = &self.graph[object];
        matches!(node.op, Op::Arguments { .. }).then(|| match node.inputs.split_first() {
            Some((_, values)) => Actual::Known(values.to_vec()),
            None => Actual::OfOutermost,
        })
    }

    /// `object[key]`, if that is `arguments.length`.
    pub(super) fn argument_count(&mut self, object: NodeId, key: ConstantId) -> Option<NodeId> {
        Some(match self.actual_arguments(object).filter(|_| self.broker.is_length(key))? {
            Actual::Known(values) => self.graph.int32(values.len() as i32),
            Actual::OfOutermost => self.add(Op::ArgumentCount, &[]),
        })
    }

    /// `object[key]`, if that is an element of `arguments`.
    pub(super) fn argument(
        &mut self,
        object: NodeId,
        key: NodeId,
        seen: KeyedFeedback,
    ) -> Option<Built<NodeId>> {
        let is_element = (KeyedFeedback::ELEMENT | KeyedFeedback::ABSENT).contains(seen);
        let actual =
            self.actual_arguments(object).filter(|_| is_element && self.misjudgements() < 2)?;
        let may_be_absent = seen.contains(KeyedFeedback::ABSENT) && self.prototypes_lack_elements();
        let Actual::Known(values) = actual else {
            return Some(self.outermost_argument(key, may_be_absent));
        };
        let Op::Immediate(word) = self.graph.source(key) else { return None };
        let value = values.get(usize::try_from(word.as_smi()?).ok()?).copied();
        value.or_else(|| may_be_absent.then(|| self.undefined())).map(Ok)
    }

    fn outermost_argument(&mut self, key: NodeId, may_be_absent: bool) -> Built<NodeId> {
        let (index, count) = (self.index(key)?, self.add(Op::ArgumentCount, &[]));
        let read = |builder: &mut Self| {
            builder.require_below(index, count).map(|index| builder.add(Op::Argument, &[index]))
        };
        if !may_be_absent {
            return read(self);
        }
        self.require_natural(index, caroni_runtime::optimized::Reason::OutOfBounds)?;
        self.or_else(read, |builder| Ok(builder.undefined()))
    }

    /// The functions whose unmade `arguments` something needs as a value.
    pub(super) fn misused_arguments(&self) -> Vec<ConstantId> {
        if self.unmade_arguments.is_empty() {
            return Vec::new();
        }
        let users =
            self.graph.nodes.values().filter(|it| !it.op.is_state() || it.op == Op::Activation);
        let used = users.flat_map(|user| &user.inputs);
        used.filter_map(|input| self.unmade_arguments.get(input)).copied().collect()
    }
}
