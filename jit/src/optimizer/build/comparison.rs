//! Comparisons and type tests.

use caroni_bytecode::{CacheSlot, Hint, Register, TypeName};
use caroni_runtime::optimized::Reason;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};

use super::{Builder, Built};
use crate::optimizer::ir::*;

impl Builder<'_, '_> {
    fn compare_numbers(
        &mut self,
        operands: [NodeId; 2],
        expected: Type,
        integers: IntCC,
        floats: FloatCC,
    ) -> Built<NodeId> {
        // Two doubles that are known to be integers are compared as such.
        let is_float = |&it: &NodeId| self.graph[self.graph.unboxed(it)].repr == Repr::Float64;
        let (condition, inputs) = if expected.is(Type::SMI) && !operands.iter().any(is_float) {
            (Condition::Int(integers), [self.smi(operands[0])?, self.smi(operands[1])?])
        } else {
            (Condition::Float(floats), self.floats(operands, expected)?)
        };
        Ok(self.add(Op::Test(condition, true), &inputs))
    }

    pub(super) fn order(
        &mut self,
        hint: Hint,
        lhs: Register,
        integers: IntCC,
        floats: FloatCC,
    ) -> Built<NodeId> {
        let operands = [self.get(lhs), self.acc()];
        let expected = self.expected_type(hint, &operands);
        if !expected.intersects(Type::HEAP_VALUE) {
            return self.compare_numbers(operands, expected, integers, floats);
        }
        if !expected.intersects(Type::HEAP_VALUE - Type::STRING) && self.misjudgements() == 0 {
            for operand in operands {
                self.require_type(operand, expected)?;
            }
            return self.harmless_generic(Type::BOOLEAN);
        }
        self.or_else(
            |builder| builder.compare_numbers(operands, Type::NUMBER, integers, floats),
            Self::generic_test,
        )
    }

    pub(super) fn generic_test(&mut self) -> Built<NodeId> {
        self.generic().inspect(|&result| self.graph[result].ty = Type::BOOLEAN)
    }

    pub(super) fn equality(&mut self, hint: Hint, lhs: NodeId, is_strict: bool) -> Built<NodeId> {
        let mut operands = [lhs, self.acc()];
        let expected = self.expected_type(hint, &operands);
        let is_by_identity = operands.iter().any(|&it| self.has_type(it, Type::UNIQUE));
        if expected.is(Type::NUMBER) && !is_by_identity {
            return self.compare_numbers(operands, expected, IntCC::Equal, FloatCC::Equal);
        }
        let has_only =
            |sort| hint.has(sort) && !hint.has(Hint::DOUBLE) && self.misjudgements() == 0;
        let likely = match (has_only(Hint::STRING), has_only(Hint::OTHER)) {
            (true, false) if !is_strict => Some(Type::STRING),
            (false, true) if !is_strict && hint.has(Hint::HEAP) => Some(Type::OBJECT | Type::NULL),
            (false, true) if is_strict && !is_by_identity => Some(Type::UNIQUE),
            _ => None,
        };
        if let Some(ty) =
            likely.filter(|&ty| operands.iter().all(|&it| self.graph[it].ty.intersects(ty)))
        {
            for operand in &mut operands[usize::from(is_strict)..] {
                *operand = self.require_type(*operand, ty)?;
            }
        }
        if !is_strict && self.has_failed(Reason::NeedsRuntime) {
            return self.generic_test();
        }
        let helper = if is_strict { Helper::StrictEqual } else { Helper::LooseEqual };
        Ok(self.add(Op::Helper(helper), &operands))
    }

    pub(super) fn test_typeof(&mut self, name: TypeName) -> Built<NodeId> {
        let value = self.acc();
        let ty = match name {
            TypeName::Undefined => Type::UNDEFINED,
            TypeName::Boolean => Type::BOOLEAN,
            TypeName::Number => Type::NUMBER,
            TypeName::String => Type::STRING,
            TypeName::Symbol => Type::SYMBOL,
            TypeName::BigInt => Type::BIGINT,
            TypeName::Function => {
                return Ok(self.add(Op::Test(Condition::Callable, true), &[value]));
            }
            TypeName::Object => {
                return self.choose(
                    Condition::Type(Type::OBJECT | Type::NULL),
                    &[value],
                    |builder, it| Ok(builder.add(Op::Test(Condition::Callable, false), &[it])),
                    |builder| Ok(builder.graph.constant(Op::Boolean(false))),
                );
            }
        };
        Ok(self.add(Op::Test(Condition::Type(ty), true), &[value]))
    }

    pub(super) fn instance_of(&mut self, value: NodeId, cache: CacheSlot) -> Built<NodeId> {
        if !self.broker.has_run(self.function.code, cache) {
            self.skip_if_never_ran(Reason::NeverRan)?;
        }
        let target = self.acc();
        let function = self.known_function(target).filter(|_| self.misjudgements() < 2);
        let Some((function, slot)) = function
            .filter(|&function| self.broker.has_default_has_instance(function))
            .and_then(|function| Some((function, self.broker.prototype_slot(function)?)))
        else {
            return self.generic_test();
        };
        self.rely();
        let checked = self.require_present_shape(function)?;
        let prototype = self.function_prototype(checked, slot)?;
        Ok(self.add(Op::Inherits, &[value, prototype]))
    }
}
