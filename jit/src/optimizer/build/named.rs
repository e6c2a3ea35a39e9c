//! Named properties and globals.

use caroni_bytecode::{CacheSlot, ConstantIndex, Register};
use caroni_runtime::optimized::{
    ConstantId, Holder, Load, PropertyPlace, PrototypeSlot, Reason, Receiver, Store,
};
use caroni_runtime::{Kind, ShapeView};

use super::calls::CallSite;
use super::{Builder, Built};
use crate::optimizer::ir::*;

/// The receivers that an access is built for.
pub(super) struct Expectation {
    pub(super) receivers: Vec<Receiver>,
    /// No other is likely.
    pub(super) is_complete: bool,
}

impl Builder<'_, '_> {
    /// What the graph knows of the receiver, or else what the site has met.
    fn expect(&mut self, object: NodeId, cache: CacheSlot) -> Built<Expectation> {
        let (code, misjudgements) = (self.function.code, self.misjudgements());
        if !self.broker.has_run(code, cache) {
            self.skip_if_never_ran(Reason::NeverRan)?;
        }
        let known = match (self.known_object(object), self.known_shape(object)) {
            _ if self.has_type(object, Type::STRING) => Some(Receiver::String),
            _ if misjudgements > 1 => None,
            (Some(constant), _) => self.broker.receiver(constant),
            (_, Some(shape)) => Some(Receiver::Shape(self.graph.shapes[&shape])),
            _ if self.function.listing.view.is_stand_in => Some(Receiver::Array),
            _ => None,
        };
        let receivers = known.map_or_else(|| self.broker.receivers(code, cache), |it| vec![it]);
        // A site that has met several shapes and then one more is likely to meet others yet.
        let is_complete = misjudgements == 0 || misjudgements == 1 && receivers.len() <= 2;
        Ok(Expectation { is_complete, receivers })
    }

    /// One case for each different plan.
    fn cases<T: PartialEq>(
        &mut self,
        expectation: &mut Expectation,
        plan: impl Fn(&mut Self, Receiver) -> Option<T>,
        is_inherited: impl Fn(&T) -> bool,
    ) -> Vec<(Condition, T)> {
        let mut cases: Vec<(Condition, T)> = Vec::new();
        for &receiver in &expectation.receivers {
            let Some(plan) = plan(self, receiver) else {
                expectation.is_complete = false;
                continue;
            };
            let condition = match receiver {
                Receiver::Array => Condition::Type(Type::ARRAY),
                Receiver::String => Condition::Type(Type::STRING),
                Receiver::Shape(shape) if is_inherited(&plan) && is_fast_array(shape) => {
                    let base = self.broker.base_of(shape);
                    Condition::VariantOf(self.shape_id(base))
                }
                Receiver::Shape(shape) => self.has_shape(shape),
            };
            let merged = cases.iter_mut().filter(|case| case.1 == plan).any(|case| {
                if let (Condition::Shapes(known), Condition::Shapes(new)) = (case.0, condition) {
                    case.0 = Condition::Shapes(ShapeSet::new(known.iter().chain(new.iter())));
                    return true;
                }
                case.0 == condition
            });
            if !merged {
                cases.push((condition, plan));
            }
        }
        cases
    }

    fn dispatch<T>(
        &mut self,
        object: NodeId,
        (mut cases, is_complete): (Vec<(Condition, T)>, bool),
        fallback: impl FnOnce(&mut Self) -> Built<NodeId>,
        mut build: impl FnMut(&mut Self, NodeId, T) -> Built<NodeId>,
    ) -> Built<NodeId> {
        if cases.is_empty() {
            return fallback(self);
        }
        self.rely();
        let known = self.known_object(object);
        if cases.len() == 1
            && known.is_some_and(|it| self.broker.has_unique_shape(it, cases[0].0.only_shape()))
        {
            return build(self, object, cases.remove(0).1);
        }
        let speculation = |builder: &mut Self| {
            let is_polymorphic = cases.len() > 1;
            let object = if is_polymorphic { builder.require_pointer(object)? } else { object };
            let cases = cases.into_iter().map(|(condition, plan)| (condition, (condition, plan)));
            builder.select(object, cases.collect(), Reason::WrongShape, |builder, object, case| {
                case.0.only_shape().inspect(|&shape| builder.note_shape(object, shape));
                build(builder, object, case.1)
            })
        };
        if is_complete { speculation(self) } else { self.or_else(speculation, fallback) }
    }

    fn require_pointer(&mut self, value: NodeId) -> Built<NodeId> {
        self.require(Condition::Type(Type::HEAP_VALUE), &[value], Reason::WrongShape)
    }

    pub(super) fn get_named(
        &mut self,
        object: Register,
        name: ConstantIndex,
        cache: CacheSlot,
    ) -> Built<NodeId> {
        let (object, key) = (self.get(object), self.broker.name(self.function.code, name));
        if let Some(count) = self.argument_count(object, key) {
            return Ok(count);
        }
        let expectation = self.expect(object, cache)?;
        self.load_property(object, key, expectation)
    }

    pub(super) fn load_property(
        &mut self,
        object: NodeId,
        key: ConstantId,
        mut expectation: Expectation,
    ) -> Built<NodeId> {
        let known = self.known_object(object);
        let cases = self.cases(
            &mut expectation,
            |builder, receiver| builder.broker.load(receiver, known, key),
            |plan| !matches!(plan, Load::Own(_)),
        );
        let hash = self.broker.hash_of(key).filter(|_| !self.has_failed(Reason::NeedsRuntime));
        let fallback = |builder: &mut Self| {
            let (Some(hash), name) = (hash, builder.object(key)) else { return builder.generic() };
            Ok(builder.add(Op::Helper(Helper::LoadNamed(hash)), &[object, name]))
        };
        self.dispatch(
            object,
            (cases, expectation.is_complete),
            fallback,
            |builder, object, plan| builder.perform_load(plan, object, key),
        )
    }

    fn perform_load(&mut self, plan: Load, object: NodeId, key: ConstantId) -> Built<NodeId> {
        Ok(match plan {
            Load::Own(property) | Load::Shared(property) => {
                let (holder, field) = self.locate(property, object, key);
                self.load(field, holder)
            }
            Load::Constant(value) => self.constant(value),
            Load::Getter(getter) => {
                let getter = self.object(getter);
                self.call(CallSite::new(getter, object, Vec::new()))?
            }
            Load::ArrayLength => {
                let length = self.load(Field::ArrayLength, object);
                self.require_natural(length, Reason::Overflow)?
            }
            Load::StringLength => self.load(Field::Size, object),
            Load::Prototype(slot) => self.function_prototype(object, slot)?,
        })
    }

    fn locate(
        &mut self,
        property: PropertyPlace,
        object: NodeId,
        key: ConstantId,
    ) -> (NodeId, Field) {
        let holder = match property.holder {
            Holder::Object => object,
            Holder::Storage => self.load(Field::Storage, object),
            Holder::BehindElements => {
                let elements = self.load(Field::Storage, object);
                self.load(Field::Link, elements)
            }
            Holder::Table(table) => self.object(table),
        };
        (holder, Field::Property { key, offset: property.offset })
    }

    /// The `prototype` of a known function, which is required to be as it is now.
    pub(super) fn function_prototype(
        &mut self,
        function: NodeId,
        slot: PrototypeSlot,
    ) -> Built<NodeId> {
        if let Some(expected) = slot.held {
            let held = self.load(Field::InitialShape, function);
            self.require_same(held, expected, Reason::WrongPrototype)?;
        } else {
            self.rely();
        }
        Ok(self.object(slot.prototype))
    }

    /// A known object, which is required to have the shape that it has now.
    pub(super) fn require_present_shape(&mut self, constant: ConstantId) -> Built<NodeId> {
        let (object, shape) = (self.object(constant), self.broker.shape_of(constant));
        if self.broker.has_unique_shape(constant, Some(shape.id)) {
            return Ok(object);
        }
        let condition = self.has_shape(shape);
        self.require(condition, &[object], Reason::WrongShape)
    }

    pub(super) fn prototype_of(&mut self, object: NodeId) -> Built<NodeId> {
        let known = self.known_object(object);
        let Some((known, prototype)) =
            known.and_then(|it| Some((it, self.broker.prototype_of(it)?)))
        else {
            let prototype = self.load(Field::Prototype, object);
            return self.require_type(prototype, Type::OBJECT);
        };
        self.rely();
        self.require_present_shape(known)?;
        Ok(self.constant(prototype))
    }

    pub(super) fn get_super(&mut self, base: NodeId, key: NodeId, this: NodeId) -> Built<NodeId> {
        let known = self.known_object(base).zip(self.known_object(key));
        match known.and_then(|(base, key)| Some((self.broker.load_inherited(base, key)?, key))) {
            Some((plan, key)) => {
                self.rely();
                self.perform_load(plan, this, key)
            }
            None => self.generic(),
        }
    }

    pub(super) fn set_named(
        &mut self,
        object: Register,
        name: ConstantIndex,
        cache: CacheSlot,
        is_definition: bool,
    ) -> Built {
        let (object, key) = (self.get(object), self.broker.name(self.function.code, name));
        let expectation = self.expect(object, cache)?;
        self.store_property(object, key, expectation, is_definition).map(drop)
    }

    pub(super) fn store_property(
        &mut self,
        object: NodeId,
        key: ConstantId,
        mut expectation: Expectation,
        is_definition: bool,
    ) -> Built<NodeId> {
        let plan = |builder: &mut Self, receiver| match receiver {
            Receiver::Shape(shape) => builder.broker.store(shape, key, is_definition),
            _ => None,
        };
        let cases = self.cases(&mut expectation, plan, |_| false);
        self.dispatch(
            object,
            (cases, expectation.is_complete),
            Self::generic,
            |builder, object, plan| {
                builder.perform_store(plan, object, key).map(|()| builder.undefined())
            },
        )
    }

    fn perform_store(&mut self, plan: Store, object: NodeId, key: ConstantId) -> Built {
        let value = self.acc();
        match plan {
            Store::Assign(property) => {
                let (holder, field) = self.locate(property, object, key);
                self.store(field, holder, value);
            }
            Store::Add { property, from, to, slot } => {
                if let Some(slot) = slot {
                    self.add(Op::Helper(Helper::ReserveProperty(slot)), &[object]);
                }
                let (holder, field) = self.locate(property, object, key);
                self.store(field, holder, value);
                let to = self.shape_id(to);
                self.add(Op::Transition { from, to }, &[object]);
                self.forget_shape(from);
                self.note_shape(object, to);
            }
            Store::Setter(setter) => {
                let site = CallSite::new(self.object(setter), object, vec![value]);
                self.call(CallSite { keeps_accumulator: true, ..site })?;
            }
        }
        Ok(())
    }

    pub(super) fn load_global(&mut self, name: ConstantIndex, cache: CacheSlot) -> Built<NodeId> {
        let key = self.global_key(name, cache)?;
        let Some(plan) = self.broker.load_global(key) else { return self.generic() };
        self.rely();
        let global = self.broker.global_object();
        let global = self.object(global);
        self.perform_load(plan, global, key)
    }

    pub(super) fn store_global(&mut self, name: ConstantIndex, cache: CacheSlot) -> Built {
        let key = self.global_key(name, cache)?;
        let Some(property) = self.broker.store_global(key) else { return self.generic().map(drop) };
        self.rely();
        let unused = self.undefined();
        self.perform_store(Store::Assign(property), unused, key)
    }

    fn global_key(&mut self, name: ConstantIndex, cache: CacheSlot) -> Built<ConstantId> {
        if !self.broker.has_run(self.function.code, cache) {
            self.skip_if_never_ran(Reason::NeverRan)?;
        }
        Ok(self.broker.name(self.function.code, name))
    }
}

fn is_fast_array(shape: ShapeView) -> bool {
    shape.kind == Kind::JsArray && shape.elements_kind.is_fast()
}
