//! Questions about the objects that code makes, and about elements.

use caroni_bytecode::{CacheSlot, ConstantIndex};

use super::{Broker, Constant, ConstantId, Receiver};
use crate::optimized::AllocationSite;
use crate::optimized::facts::{BUFFERS_ARE_FIXED, PROTOTYPES_LACK_ELEMENTS};
use crate::realm::RealmShape;
use crate::*;

/// A typed array whose contents stay where they are.
#[derive(Clone, Copy)]
pub struct FixedTypedArray {
    pub element_type: ElementType,
    pub data: usize,
    pub length: i32,
}

/// How an array is iterated, while no script has changed that.
#[derive(Clone, Copy)]
pub struct ArrayIteration {
    /// The shape of which ordinary arrays have variants.
    pub array: ShapeView,
    pub iterator: ShapeView,
    pub next: ConstantId,
}

impl<'h> Broker<'h> {
    pub(super) fn realm_shape(&self, which: RealmShape) -> Raw<'h, Shape> {
        self.cx.raw_realm().known_shape(which).expect("it was made before the broker")
    }

    /// The one shape of an internal kind.
    pub fn kind_shape(&self, kind: Kind) -> ShapeView {
        ShapeView::of(self.cx.isolate.roots.kind_shapes[kind as usize].get(self.cx))
    }

    /// For `PackedSmi` or `Packed`.
    pub fn array_shape(&self, kind: ElementsKind) -> ShapeView {
        self.add_shape(self.realm_shape(RealmShape::Array(kind)))
    }

    pub fn allocation_site(&self, code: ConstantId, slot: CacheSlot) -> Option<AllocationSite> {
        let cell = self.site(code, slot)?.entry.address().plus(size_of::<u32>()).get();
        Some(AllocationSite { code, slot, cell })
    }

    pub fn literal_shape(&self, code: ConstantId, slot: CacheSlot) -> Option<ShapeView> {
        self.site(code, slot)?.entry.shape().map(|shape| self.add_shape(shape))
    }

    /// The keys of a literal's shape, each with its offset in the object.
    pub fn in_object_properties(&self, shape: ShapeView) -> Vec<(ConstantId, u32)> {
        let properties = self.shape(shape).properties();
        properties
            .zip(1..)
            .map(|((key, _), word)| (self.add(key), word * size_of::<Word>() as u32))
            .collect()
    }

    /// The elements of a constant array literal, unless they are more than `limit`.
    pub fn constant_elements(
        &self,
        code: ConstantId,
        index: ConstantIndex,
        limit: usize,
    ) -> Option<Vec<Constant>> {
        let elements = self.code(code).constant(index).expect::<FixedArray>();
        let count = Some(elements.slot_count()).filter(|&count| count <= limit)?;
        Some((0..count).map(|index| self.add_value(elements.at(index))).collect())
    }

    pub fn keyed(&self, code: ConstantId, slot: CacheSlot) -> KeyedFeedback {
        self.site(code, slot).map_or(KeyedFeedback::empty(), Site::keyed_feedback)
    }

    /// The one key that a keyed site has met, if that is a name, and the receivers that went with it.
    pub fn keyed_name(
        &self,
        code: ConstantId,
        slot: CacheSlot,
    ) -> Option<(Vec<Receiver>, ConstantId)> {
        let site =
            self.site(code, slot).filter(|site| site.keyed_feedback() == KeyedFeedback::NAME)?;
        Some((self.receivers_of(site.named_site()?), self.add(site.entry.weak()?)))
    }

    /// Whether a missing element is `undefined`.
    pub fn prototypes_lack_elements(&self) -> bool {
        self.rely_on_flag(PROTOTYPES_LACK_ELEMENTS, self.cx.isolate.prototypes_lack_elements.get())
    }

    /// Whether the data and the length of a typed array that does not track its buffer never change.
    pub fn buffers_are_fixed(&self) -> bool {
        self.rely_on_flag(BUFFERS_ARE_FIXED, self.cx.isolate.optimizer.buffers_are_fixed.get())
    }

    pub fn fixed_typed_array(&self, object: ConstantId) -> Option<FixedTypedArray> {
        let array =
            self.object(object).cast::<JsTypedArray>().filter(|array| !array.tracks_length())?;
        let length = i32::try_from(array.len()).ok().filter(|_| self.buffers_are_fixed())?;
        Some(FixedTypedArray {
            element_type: array.element_type(),
            data: array.buffer().data() + array.byte_offset(),
            length,
        })
    }

    pub fn array_iteration(&self) -> Option<ArrayIteration> {
        let (cx, library) = (self.cx, self.cx.isolate.library);
        let array = self.realm_shape(RealmShape::Array(ElementsKind::Packed)).base();
        let iterator = self.realm_shape(RealmShape::ArrayIterator);
        let values =
            self.inherits_constant(array, cx.raw(cx.symbol(WellKnown::Iterator).as_key()))?;
        let next = self
            .inherits_constant(iterator, cx.raw(cx.name_key(Name::Next)))?
            .cast::<JsFunction>()?;
        let is_own_next = |property: &Property| match (&property.recipe, next.shared().native()) {
            (Recipe::Method(native), Some(actual)) => std::ptr::eq(native, actual),
            _ => false,
        };
        let is_original = cx.is_intrinsic(values, library.array_values)
            && library.array_iterator_prototype.properties.iter().any(is_own_next);
        is_original.then(|| ArrayIteration {
            array: self.add_shape(array),
            iterator: self.add_shape(iterator),
            next: self.add(next),
        })
    }

    /// Whether closing an iterator of this shape does nothing.
    pub fn lacks_return_method(&self, shape: ShapeView) -> bool {
        matches!(
            self.search(self.shape(shape), self.cx.raw(self.cx.name_key(Name::Return))),
            Some(None)
        )
    }
}
