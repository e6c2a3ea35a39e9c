//! Literals and closures.

use caroni_bytecode::{CacheSlot, ConstantIndex, Register};
use caroni_heap::Header;
use caroni_runtime::optimized::{Allocation, AllocationSite, Reason};
use caroni_runtime::{Concrete, Elements, ElementsKind, Kind, ShapeView};

use super::{Builder, Built};
use crate::optimizer::ir::*;

/// A longer array literal is left to the runtime.
pub(super) const MAX_ELEMENTS: usize = 32;

impl Builder<'_, '_> {
    pub(super) fn allocate(
        &mut self,
        shape: ShapeView,
        aux: u32,
        size: usize,
        site: Option<AllocationSite>,
    ) -> NodeId {
        let header = Header::new(self.shape_id(shape), aux);
        self.graph.allocations.push(Allocation { header, size, site });
        self.add(Op::Allocate(self.graph.allocations.len() as u32 - 1), &[])
    }

    pub(super) fn allocate_object(&mut self, shape: ShapeView, site: Option<CacheSlot>) -> NodeId {
        let site = site.and_then(|slot| self.broker.allocation_site(self.function.code, slot));
        let object = self.allocate(shape, 0, shape.instance_size, site);
        self.note_shape(object, shape.id);
        object
    }

    pub(super) fn create_closure(&mut self, function: ConstantIndex) -> Built<NodeId> {
        let info = self.broker.name(self.function.code, function);
        let Some(shape) = self.broker.closure_shape(info) else {
            self.skip_if_never_ran(Reason::NeverRan)?;
            return self.harmless_generic(Type::FUNCTION);
        };
        let (closure, context) = (self.allocate_object(shape, None), self.get(Register::CONTEXT));
        let shared = self.object(info);
        self.store(Field::FunctionInfo, closure, shared);
        self.store(Field::FunctionContext, closure, context);
        self.closures.insert(closure, (info, context));
        Ok(closure)
    }

    fn literal_shape(&mut self, site: CacheSlot) -> Built<Option<ShapeView>> {
        let shape = self.broker.literal_shape(self.function.code, site);
        if shape.is_none() {
            self.skip_if_never_ran(Reason::NeverRan)?;
        }
        Ok(shape)
    }

    pub(super) fn create_object(&mut self, values: Vec<NodeId>, site: CacheSlot) -> Built<NodeId> {
        let Some(shape) = self.literal_shape(site)? else {
            return self.harmless_generic(Type::OTHER_OBJECT);
        };
        let object = self.allocate_object(shape, Some(site));
        for ((key, offset), value) in
            self.broker.in_object_properties(shape).into_iter().zip(values)
        {
            self.store(Field::Property { key, offset }, object, value);
        }
        Ok(object)
    }

    pub(super) fn create_constant_array(
        &mut self,
        elements: ConstantIndex,
        site: CacheSlot,
    ) -> Built<NodeId> {
        match self.broker.constant_elements(self.function.code, elements, MAX_ELEMENTS) {
            Some(constants) => {
                let values =
                    constants.into_iter().map(|constant| self.constant(constant)).collect();
                self.create_array(values, site)
            }
            None => self.literal_shape(site).and_then(|_| self.harmless_generic(Type::ARRAY)),
        }
    }

    /// A literal has its holes at every evaluation, so the site's kind allows for them already.
    pub(super) fn create_array(
        &mut self,
        mut values: Vec<NodeId>,
        site: CacheSlot,
    ) -> Built<NodeId> {
        let is_inlined = values.len() <= MAX_ELEMENTS && self.misjudgements() < 3;
        let Some(shape) = self.literal_shape(site)?.filter(|_| is_inlined) else {
            return self.harmless_generic(Type::ARRAY);
        };
        let ty = match shape.elements_kind {
            kind if kind < ElementsKind::PackedDouble => Type::SMI,
            kind if kind < ElementsKind::Packed => Type::NUMBER,
            _ => Type::all(),
        };
        for value in &mut values {
            if !self.has_type(*value, Type::HOLE) {
                *value = self.require_type(*value, ty)?;
            }
        }
        Ok(self.allocate_array(shape, &values, Some(site)))
    }

    pub(super) fn allocate_array(
        &mut self,
        shape: ShapeView,
        values: &[NodeId],
        site: Option<CacheSlot>,
    ) -> NodeId {
        let (array, length) = (self.allocate_object(shape, site), values.len() as u32);
        if length > 0 {
            let site = self.graph.allocations.last().and_then(|allocation| allocation.site);
            let shape = self.broker.kind_shape(Kind::Elements);
            let store = self.allocate(shape, length, Elements::LAYOUT.size(length), site);
            (0..).zip(values).for_each(|(index, &it)| self.store(Field::Element(index), store, it));
            self.store(Field::Storage, array, store);
        }
        let length = self.graph.int32(length as i32);
        self.store(Field::ArrayLength, array, length);
        array
    }
}
