//! Which nodes each instruction gets.

use caroni_bytecode::{Instruction, Intrinsic, Register, RegisterList};
use caroni_runtime::Word;
use caroni_runtime::optimized::Reason;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};

use super::arithmetic::Operator;
use super::calls::CallSite;
use super::{Builder, Built, Unreachable};
use crate::optimizer::ir::*;

impl Builder<'_, '_> {
    pub(super) fn instruction(&mut self, instruction: Instruction) -> Built {
        use Instruction::*;
        let (acc, is) = (self.acc(), Condition::Type);
        match instruction {
            Wide {} | ExtraWide {} | Debugger {} => {}
            Store { target } => self.set(target, acc),
            Move { source, target } => self.set(target, self.get(source)),

            PushContext { scope } => self.push_context(scope)?,
            PopContext {} => self.pop_context(),
            CloneContext { scope } => self.clone_context(scope)?,
            StoreContextSlot { hint, depth, index } => self.store_slot(hint, depth, index)?,
            StoreCellSlot { depth, index } => {
                let cell = self.load_slot(depth, index);
                self.store(Field::CellValue, cell, acc);
            }
            StoreGlobal { name, cache } => self.store_global(name, cache)?,
            SetNamed { object, name, cache } => self.set_named(object, name, cache, false)?,
            DefineNamed { object, name, cache } => self.set_named(object, name, cache, true)?,
            SetKeyed { object, key, cache } => self.set_keyed(object, key, cache, false)?,
            DefineKeyed { object, key, cache } => self.set_keyed(object, key, cache, true)?,
            AppendElement { .. } => _ = self.generic()?,
            CoerceThis {} => self.coerce_this()?,
            RequireNewTarget {} => {
                _ = self.throw_unless(self.get(Register::NEW_TARGET), Type::OBJECT)
            }

            Jump { target } => self.jump_to(self.target(target))?,
            Loop { target } => self.loop_back(self.target(target))?,
            JumpIfTrue { target } => self.jump_if(Condition::Truthy, true, target)?,
            JumpIfFalse { target } => self.jump_if(Condition::Truthy, false, target)?,
            JumpIfUndefined { target } => self.jump_if(is(Type::UNDEFINED), true, target)?,
            JumpIfNotUndefined { target } => self.jump_if(is(Type::UNDEFINED), false, target)?,
            JumpIfNull { target } => self.jump_if(is(Type::NULL), true, target)?,
            JumpIfNotNull { target } => self.jump_if(is(Type::NULL), false, target)?,
            JumpIfNullish { target } => self.jump_if(is(Type::NULLISH), true, target)?,
            JumpIfNotNullish { target } => self.jump_if(is(Type::NULLISH), false, target)?,
            JumpIfHole { target } => self.jump_if(is(Type::HOLE), true, target)?,
            JumpIfNotHole { target } => self.jump_if(is(Type::HOLE), false, target)?,
            JumpIfObject { target } => self.jump_if(is(Type::OBJECT), true, target)?,
            Switch { first, count } => self.switch(first, count)?,
            Return {} => {
                match self.callers[..] {
                    [] => _ = self.add(Op::Return, &[acc]),
                    _ => self.function.returns.push((self.path.clone(), acc)),
                }
                return Err(Unreachable);
            }
            Throw {} | Rethrow {} | ThrowError { .. } => self.exit(Reason::Throws)?,
            Suspend { .. } => self.exit(Reason::Suspends)?,
            _ => {
                let result = self.expression(instruction)?;
                self.set_acc(result);
            }
        }
        Ok(())
    }

    /// The new accumulator, for an instruction that computes one.
    fn expression(&mut self, instruction: Instruction) -> Built<NodeId> {
        use Instruction::*;
        let acc = self.acc();
        let test =
            |builder: &mut Self, ty| builder.add(Op::Test(Condition::Type(ty), true), &[acc]);
        Ok(match instruction {
            LoadUndefined {} => self.undefined(),
            LoadNull {} => self.graph.immediate(Word::NULL),
            LoadTrue {} => self.graph.immediate(Word::TRUE),
            LoadFalse {} => self.graph.immediate(Word::FALSE),
            LoadHole {} => self.graph.immediate(Word::HOLE),
            LoadSmi { value } => self.graph.immediate(Word::smi(value)),
            LoadConstant { constant } => {
                let constant = self.broker.constant(self.function.code, constant);
                self.constant(constant)
            }
            Load { source } => self.get(source),
            LoadContextSlot { depth, index } => self.load_slot(depth, index),
            LoadCellSlot { depth, index } => {
                let cell = self.load_slot(depth, index);
                self.load(Field::CellValue, cell)
            }
            LoadGlobal { name, cache } | LoadGlobalForTypeof { name, cache } => {
                self.load_global(name, cache)?
            }
            ThrowIfHole { .. } => self.throw_unless(acc, !Type::HOLE),
            GetNamed { object, name, cache } => self.get_named(object, name, cache)?,
            GetKeyed { object, cache } => self.get_keyed(object, cache)?,
            In { key } => self.has_element(self.get(key), acc)?,
            Delete { .. } | ForInNext { .. } => self.generic()?,

            ToNumber { hint } | ToNumeric { hint } => self.convert_to_number(hint)?,
            ToString {} => self.convert_to_string()?,
            ToPropertyKey {} => self.speculate(self.misjudgements() == 0, |builder| {
                builder.require_type(acc, Type::NUMBER | Type::STRING | Type::SYMBOL)
            })?,
            Not {} => self.add(Op::Test(Condition::Truthy, false), &[acc]),
            Typeof {} => self.harmless_generic(Type::STRING)?,

            Equal { hint, lhs } => self.equality(hint, self.get(lhs), false)?,
            StrictEqual { hint, lhs } => self.equality(hint, self.get(lhs), true)?,
            Less { hint, lhs } => {
                self.order(hint, lhs, IntCC::SignedLessThan, FloatCC::LessThan)?
            }
            LessOrEqual { hint, lhs } => {
                self.order(hint, lhs, IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual)?
            }
            Greater { hint, lhs } => {
                self.order(hint, lhs, IntCC::SignedGreaterThan, FloatCC::GreaterThan)?
            }
            GreaterOrEqual { hint, lhs } => {
                self.order(hint, lhs, IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual)?
            }
            InstanceOf { lhs, cache } => self.instance_of(self.get(lhs), cache)?,
            TestTypeof { name } => self.test_typeof(name)?,
            TestUndefined {} => test(self, Type::UNDEFINED),
            TestNull {} => test(self, Type::NULL),
            TestNullish {} => test(self, Type::NULLISH),

            CallMethod { callee, receiver, arguments, cache } => {
                let site = self.call_site(callee, self.get(receiver), arguments);
                self.call_with_feedback(site, cache)?
            }
            Call { callee, arguments, cache } => {
                let this = self.undefined();
                let site = self.call_site(callee, this, arguments);
                self.call_with_feedback(site, cache)?
            }
            Construct { callee, new_target, arguments, cache } => {
                let this = self.undefined();
                let site = self.call_site(callee, this, arguments);
                self.construct(site, self.get(new_target), cache)?
            }
            CallIntrinsic { intrinsic, arguments } => self.intrinsic(intrinsic, arguments)?,

            CreateClosure { function } => self.create_closure(function)?,
            CreateObject { values, site, .. } => self.create_object(self.list(values), site)?,
            CreateArray { values, site } => self.create_array(self.list(values), site)?,
            CreateArrayFromConstant { elements, site } => {
                self.create_constant_array(elements, site)?
            }
            CreateRegExp { .. } => self.harmless_generic(Type::OTHER_OBJECT)?,
            GetTemplateObject { .. } => self.harmless_generic(Type::ARRAY)?,
            CreateArguments { sloppy } => self.create_arguments(sloppy != 0)?,
            CreateRest { first } => self.create_rest(first as usize)?,
            GetIterator { hint, record } => self.get_iterator(hint, record)?,
            IteratorStep { hint, record } => self.iterator_step(hint, record)?,
            _ => self.operator(instruction)?,
        })
    }

    fn operator(&mut self, instruction: Instruction) -> Built<NodeId> {
        use Instruction::*;
        let acc = self.acc();
        let mut with_smi = |rhs| [acc, self.graph.immediate(Word::smi(rhs))];
        let with = |lhs: Register| [self.function.values[lhs.0 as usize], acc];
        let (operator, hint, operands) = match instruction {
            Add { hint, lhs } => (Operator::Add, hint, with(lhs)),
            Subtract { hint, lhs } => (Operator::Subtract, hint, with(lhs)),
            Multiply { hint, lhs } => (Operator::Multiply, hint, with(lhs)),
            Divide { hint, lhs } => (Operator::Divide, hint, with(lhs)),
            Remainder { hint, lhs } => (Operator::Remainder, hint, with(lhs)),
            Exponentiate { hint, lhs } => (Operator::Exponentiate, hint, with(lhs)),
            BitAnd { hint, lhs } => (Operator::Bitwise(IntOp::And), hint, with(lhs)),
            BitOr { hint, lhs } => (Operator::Bitwise(IntOp::Or), hint, with(lhs)),
            BitXor { hint, lhs } => (Operator::Bitwise(IntOp::Xor), hint, with(lhs)),
            ShiftLeft { hint, lhs } => (Operator::Bitwise(IntOp::ShiftLeft), hint, with(lhs)),
            ShiftRight { hint, lhs } => (Operator::Bitwise(IntOp::ShiftRight), hint, with(lhs)),
            ShiftRightUnsigned { hint, lhs } => (Operator::UNSIGNED_SHIFT, hint, with(lhs)),
            AddSmi { hint, rhs } => (Operator::Add, hint, with_smi(rhs)),
            SubtractSmi { hint, rhs } => (Operator::Subtract, hint, with_smi(rhs)),
            MultiplySmi { hint, rhs } => (Operator::Multiply, hint, with_smi(rhs)),
            BitAndSmi { hint, rhs } => (Operator::Bitwise(IntOp::And), hint, with_smi(rhs)),
            BitOrSmi { hint, rhs } => (Operator::Bitwise(IntOp::Or), hint, with_smi(rhs)),
            ShiftLeftSmi { hint, rhs } => {
                (Operator::Bitwise(IntOp::ShiftLeft), hint, with_smi(rhs))
            }
            ShiftRightSmi { hint, rhs } => {
                (Operator::Bitwise(IntOp::ShiftRight), hint, with_smi(rhs))
            }
            ShiftRightUnsignedSmi { hint, rhs } => (Operator::UNSIGNED_SHIFT, hint, with_smi(rhs)),
            Increment { hint } => (Operator::Increment, hint, with_smi(1)),
            Decrement { hint } => (Operator::Subtract, hint, with_smi(1)),
            Negate { hint } => (Operator::Multiply, hint, with_smi(-1)),
            BitNot { hint } => (Operator::Bitwise(IntOp::Xor), hint, with_smi(-1)),
            other => unreachable!("`{other}` computes no value"),
        };
        self.binary(operator, hint, operands)
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: RegisterList) -> Built<NodeId> {
        let is_trusted = self.misjudgements() == 0;
        match (intrinsic, &self.list(arguments)[..]) {
            (Intrinsic::RequireDestructurable, _) => self.exit(Reason::Throws),
            (Intrinsic::RequireIteratorResult, &[result]) => {
                self.throw_unless(result, Type::OBJECT);
                Ok(self.undefined())
            }
            (Intrinsic::ToObject, &[value]) => {
                self.speculate(is_trusted, |builder| builder.require_type(value, Type::OBJECT))
            }
            (Intrinsic::GetPrototypeOf, &[object]) if is_trusted => self.prototype_of(object),
            (Intrinsic::GetSuperProperty, &[base, key, this]) => self.get_super(base, key, this),
            (Intrinsic::IteratorClose, &[iterator]) => self.close_iterator(iterator),
            _ => self.generic(),
        }
    }

    /// The interpreter does the throwing.
    fn throw_unless(&mut self, value: NodeId, ty: Type) -> NodeId {
        self.add(Op::Check(Condition::Type(ty), true, Reason::Throws), &[value])
    }

    fn coerce_this(&mut self) -> Built {
        let this = self.get(Register::THIS);
        let convert = |builder: &mut Self| {
            builder.harmless_generic(Type::empty())?;
            let object = builder.get(Register::THIS);
            builder.graph[object].ty = Type::OBJECT;
            Ok(object)
        };
        let keep = |builder: &mut Self| builder.require_type(this, Type::OBJECT);
        let object = if self.has_type(this, Type::NULLISH) {
            let global = self.broker.global_object();
            self.object(global)
        } else if self.misjudgements() == 0 {
            keep(self)?
        } else {
            self.or_else(keep, convert)?
        };
        self.set(Register::THIS, object);
        Ok(())
    }

    pub(super) fn list(&self, registers: RegisterList) -> Vec<NodeId> {
        registers.iter().map(|register| self.get(register)).collect()
    }

    fn call_site(&self, callee: Register, this: NodeId, arguments: RegisterList) -> CallSite {
        CallSite::new(self.get(callee), this, self.list(arguments))
    }
}
