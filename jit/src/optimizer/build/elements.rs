//! Access by a computed key.

use caroni_bytecode::{CacheSlot, Register};
use caroni_runtime::optimized::{ConstantId, Reason};
use caroni_runtime::{ElementType, ElementsKind, KeyedFeedback as Seen, Word};
use cranelift_codegen::ir::condcodes::IntCC;

use super::named::Expectation;
use super::{Builder, Built};
use crate::optimizer::ir::*;

pub(super) const FAST: Condition = Condition::Elements(ElementsKind::PackedSmi);
const MAX_SORTS: usize = 3;

/// What has elements.
#[derive(Clone, Copy)]
enum Sort {
    Fast,
    Typed(ElementType),
    String,
}

fn is_inlined(element: ElementType) -> bool {
    !element.is_bigint() && element != ElementType::Float16
}

impl Builder<'_, '_> {
    fn keyed_feedback(&mut self, cache: CacheSlot) -> Built<Seen> {
        if self.function.listing.view.is_stand_in {
            return Ok(Seen::ELEMENT | Seen::RESHAPED);
        }
        let seen = self.broker.keyed(self.function.code, cache);
        if seen.is_empty() {
            self.skip_if_never_ran(Reason::NeverRan)?;
        }
        Ok(seen)
    }

    /// Builds an access for each sort of receiver that the site has met.
    fn by_sort(
        &mut self,
        [object, key]: [NodeId; 2],
        seen: Seen,
        mut build: impl FnMut(&mut Self, NodeId, NodeId, Sort) -> Built<NodeId>,
    ) -> Built<NodeId> {
        let fixed = self.known_object(object).and_then(|it| self.broker.fixed_typed_array(it));
        let fixed = fixed.map(|array| array.element_type).filter(|&it| is_inlined(it));
        let typed = ElementType::ALL.into_iter().filter(|&it| seen.contains(Seen::typed(it)));
        let mut is_trusted = !seen.intersects(Seen::NAME | Seen::OTHER) && self.misjudgements() < 3;
        let mut cases = Vec::new();
        if seen.intersects(Seen::ELEMENT | Seen::ABSENT) {
            cases.push((FAST, Sort::Fast));
        }
        if seen.contains(Seen::STRING) {
            cases.push((Condition::Type(Type::STRING), Sort::String));
        }
        for element in typed {
            let is_covered = is_inlined(element) && cases.len() < MAX_SORTS;
            is_trusted &= is_covered;
            cases.extend(
                is_covered.then_some((Condition::TypedArray(Some(element)), Sort::Typed(element))),
            );
        }
        if cases.is_empty() && fixed.is_none() {
            return self.generic();
        }
        self.speculate(is_trusted, |builder| {
            let index = builder.index(key)?;
            let mut build = |builder: &mut Self, object, sort| build(builder, object, index, sort);
            match fixed {
                Some(element) => build(builder, object, Sort::Typed(element)),
                None => builder.select(object, cases, Reason::WrongElements, build),
            }
        })
    }

    /// Builds an access by name, if the site has met only one.
    fn by_name(
        &mut self,
        key: NodeId,
        cache: CacheSlot,
        build: impl FnOnce(&mut Self, ConstantId, Expectation) -> Built<NodeId>,
    ) -> Option<Built<NodeId>> {
        let met = self.broker.keyed_name(self.function.code, cache);
        let (receivers, name) = met.filter(|_| !self.has_failed(Reason::WrongKey))?;
        let expectation =
            Expectation { is_complete: self.misjudgements() <= receivers.len(), receivers };
        let checked = self.require_same(key, name, Reason::WrongKey);
        Some(checked.and_then(|_| build(self, name, expectation)))
    }

    pub(super) fn get_keyed(&mut self, object: Register, cache: CacheSlot) -> Built<NodeId> {
        let (object, key, seen) = (self.get(object), self.acc(), self.keyed_feedback(cache)?);
        if let Some(argument) = self.argument(object, key, seen) {
            return argument;
        }
        let load = |builder: &mut Self, name, met| builder.load_property(object, name, met);
        if let Some(value) = self.by_name(key, cache, load) {
            return value;
        }
        self.by_sort([object, key], seen, |builder, object, index, sort| match sort {
            Sort::Fast if seen.contains(Seen::ABSENT) => {
                builder.element_or_undefined(object, index)
            }
            Sort::Fast => builder.present_element(object, index).map(|(_, _, element)| element),
            Sort::Typed(element) => builder.load_typed(object, index, element, seen),
            Sort::String => {
                let unit = builder.code_unit(object, index)?;
                Ok(builder.add(Op::Helper(Helper::Character), &[unit]))
            }
        })
    }

    /// The store, the checked index, and an element that is required to be there.
    fn present_element(
        &mut self,
        object: NodeId,
        index: NodeId,
    ) -> Built<(NodeId, NodeId, NodeId)> {
        let store = self.load(Field::Storage, object);
        let capacity = self.load(Field::Size, store);
        let index = self.require_below(index, capacity)?;
        Ok((store, index, self.require_element(store, index)?))
    }

    pub(super) fn require_element(&mut self, store: NodeId, index: NodeId) -> Built<NodeId> {
        let element = self.add(Op::LoadElement, &[store, index]);
        self.require(Condition::Type(Type::VALUE), &[element], Reason::Hole)
    }

    fn element_or_undefined(&mut self, object: NodeId, index: NodeId) -> Built<NodeId> {
        if !self.prototypes_lack_elements() {
            return self.present_element(object, index).map(|(_, _, element)| element);
        }
        self.require(Condition::Ordinary, &[object], Reason::WrongElements)?;
        let index = self.require_natural(index, Reason::OutOfBounds)?;
        self.or_else(
            |builder| builder.present_element(object, index).map(|(_, _, element)| element),
            |builder| Ok(builder.undefined()),
        )
    }

    pub(super) fn prototypes_lack_elements(&mut self) -> bool {
        self.rely();
        self.broker.prototypes_lack_elements()
    }

    /// `key in object`. Only a stand-in is known to ask about elements that are there.
    pub(super) fn has_element(&mut self, key: NodeId, object: NodeId) -> Built<NodeId> {
        if !self.function.listing.view.is_stand_in {
            return self.generic_test();
        }
        self.speculate(self.misjudgements() == 0, |builder| {
            let index = builder.index(key)?;
            let object = builder.require(FAST, &[object], Reason::WrongElements)?;
            builder.present_element(object, index).map(|_| builder.graph.immediate(Word::TRUE))
        })
    }

    pub(super) fn code_unit(&mut self, string: NodeId, index: NodeId) -> Built<NodeId> {
        let flat = self.add(Op::Helper(Helper::Flatten), &[string]);
        let length = self.load(Field::Size, string);
        let index = self.require_below(index, length)?;
        Ok(self.add(Op::CodeUnit, &[flat, index]))
    }

    /// The data and the length of a typed array.
    pub(super) fn typed_view(&mut self, array: NodeId) -> [NodeId; 2] {
        self.rely();
        if let Some(fixed) =
            self.known_object(array).and_then(|it| self.broker.fixed_typed_array(it))
        {
            return [self.graph.constant(Op::Address(fixed.data)), self.graph.int32(fixed.length)];
        }
        let is_fixed = self.broker.buffers_are_fixed();
        [Field::TypedData { is_fixed }, Field::TypedLength { is_fixed }]
            .map(|it| self.load(it, array))
    }

    /// Builds `access` with the data and the checked index. Past the end it gives `undefined`, if
    /// the site has been there.
    fn within_typed(
        &mut self,
        [array, index]: [NodeId; 2],
        seen: Seen,
        access: impl FnOnce(&mut Self, NodeId, NodeId) -> NodeId,
    ) -> Built<NodeId> {
        let [data, length] = self.typed_view(array);
        let access = |builder: &mut Self, index| Ok(access(builder, data, index));
        if !seen.contains(Seen::PAST_END) {
            return self.require_below(index, length).and_then(|index| access(self, index));
        }
        // A longer array is described as one of the greatest length that an index can reach.
        let is_within = Condition::Int(IntCC::UnsignedLessThan);
        let most = self.graph.int32(i32::MAX);
        self.require_below(length, most)?;
        self.choose(is_within, &[index, length], access, |builder| Ok(builder.undefined()))
    }

    fn load_typed(
        &mut self,
        array: NodeId,
        index: NodeId,
        element: ElementType,
        seen: Seen,
    ) -> Built<NodeId> {
        self.within_typed([array, index], seen, |builder, data, index| {
            let value = builder.add(Op::LoadTyped(element), &[data, index, array]);
            if element == ElementType::Uint32 {
                builder.add(Op::UintToFloat, &[value])
            } else {
                value
            }
        })
    }

    pub(super) fn set_keyed(
        &mut self,
        object: Register,
        key: Register,
        cache: CacheSlot,
        is_definition: bool,
    ) -> Built {
        let (object, key, seen) = (self.get(object), self.get(key), self.keyed_feedback(cache)?);
        let store = |builder: &mut Self, name, met| {
            builder.store_property(object, name, met, is_definition)
        };
        if let Some(stored) = self.by_name(key, cache, store) {
            return stored.map(drop);
        }
        let is_unfit = is_definition && seen.intersects(Seen::TYPED);
        if is_unfit || self.has_failed(Reason::NeedsRuntime) {
            return self.generic().map(drop);
        }
        let stored =
            self.by_sort([object, key], seen - Seen::STRING, |builder, object, index, sort| {
                match sort {
                    Sort::Typed(element) => builder.store_typed(object, index, element, seen)?,
                    _ => builder.store_element(object, index, seen)?,
                }
                Ok(builder.undefined())
            });
        stored.map(drop)
    }

    fn store_element(&mut self, object: NodeId, index: NodeId, seen: Seen) -> Built {
        let value = self.acc();
        let is_plain = !seen.intersects(Seen::ABSENT | Seen::RESHAPED) && self.misjudgements() == 0;
        let (least, ty) = match seen {
            _ if self.has_type(value, Type::SMI) => (ElementsKind::PackedSmi, Type::SMI),
            _ if !seen.contains(Seen::NUMERIC_KIND) => (ElementsKind::Packed, Type::all()),
            _ if seen.contains(Seen::OTHER_VALUE) => (ElementsKind::Packed, Type::empty()),
            _ if seen.contains(Seen::DOUBLE_VALUE) => (ElementsKind::PackedDouble, Type::NUMBER),
            _ => (ElementsKind::PackedSmi, Type::SMI),
        };
        if (!is_plain || ty.is_empty()) && self.prototypes_lack_elements() {
            let object = self.require(Condition::Ordinary, &[object], Reason::WrongElements)?;
            self.add(Op::Helper(Helper::PutElement), &[object, index, value]);
            return Ok(());
        }
        let value = if ty.is_empty() { value } else { self.require_type(value, ty)? };
        let object = self.require(Condition::Elements(least), &[object], Reason::WrongElements)?;
        let (store, index, _) = self.present_element(object, index)?;
        self.add(Op::StoreElement, &[store, index, value]);
        Ok(())
    }

    fn store_typed(
        &mut self,
        array: NodeId,
        index: NodeId,
        element: ElementType,
        seen: Seen,
    ) -> Built {
        let (value, numeric) = (self.acc(), Type::NUMBER | Type::ODDBALL);
        let is_smi = !seen.contains(Seen::DOUBLE_VALUE) && self.misjudgements() == 0;
        let stored = match element {
            ElementType::Float32 | ElementType::Float64 => self.float(value, numeric)?,
            ElementType::Uint8Clamped => {
                let (integer, [least, most]) =
                    (self.smi(value)?, [0, 255].map(|it| self.graph.int32(it)));
                let above = self.add(Op::Int(IntOp::Max), &[integer, least]);
                self.add(Op::Int(IntOp::Min), &[above, most])
            }
            _ => self.truncated(value, if is_smi { Type::SMI } else { numeric })?,
        };
        let done = self.within_typed([array, index], seen, |builder, data, index| {
            builder.add(Op::StoreTyped(element), &[data, index, array, stored]);
            builder.undefined()
        });
        done.map(drop)
    }
}
