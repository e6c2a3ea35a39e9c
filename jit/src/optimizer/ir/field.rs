//! The places in heap objects that code loads and stores.

use caroni_runtime::optimized::{ConstantId, FieldPlace};
use caroni_runtime::{Context, Elements, HasTail, JsArray, JsArrayIterator, JsFunction, ValueCell};

use super::{Regions, Repr, Type};

/// Two accesses touch the same memory only if their fields are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    /// The value of a named property, in an object, a property array or a table.
    Property {
        key: ConstantId,
        offset: u32,
    },
    ContextSlot(u32),
    ContextParent,
    CellValue,
    Element(u32),
    /// The first store of an object that has elements or out-of-line properties.
    Storage,
    /// The property array that hangs from fast elements.
    Link,
    /// The length of a string, or the capacity of a store.
    Size,
    /// Negative from 2^31 on.
    ArrayLength,
    FunctionInfo,
    FunctionContext,
    /// A function's `prototype`, or the shape of its instances.
    InitialShape,
    /// The prototype in the object's shape, or the hole.
    Prototype,
    IteratorIndex,
    /// An array iterator's two flags.
    IteratorMode,
    Iterated,
    /// At most `i32::MAX`. While `is_fixed`, no buffer has been detached or resized.
    TypedLength {
        is_fixed: bool,
    },
    TypedData {
        is_fixed: bool,
    },
}

impl Field {
    /// How the field is stored, unless reading it takes more than one load.
    pub(crate) fn place(self) -> Option<FieldPlace> {
        let slot = |offset: usize| Some(FieldPlace::Slot(offset as u32));
        let integer = |offset: usize| Some(FieldPlace::Int32(offset as u32));
        match self {
            Self::Property { offset, .. } => Some(FieldPlace::Slot(offset)),
            Self::ContextSlot(index) => slot(Context::TAIL_OFFSET + index as usize * 8),
            Self::ContextParent => slot(Context::PREVIOUS_OFFSET),
            Self::CellValue => slot(ValueCell::VALUE_OFFSET),
            Self::Element(index) => slot(Elements::TAIL_OFFSET + index as usize * 8),
            Self::Storage => Some(FieldPlace::Storage),
            Self::Link => slot(Elements::LINK_OFFSET),
            Self::Size => integer(4),
            Self::ArrayLength => integer(JsArray::LENGTH_OFFSET),
            Self::FunctionInfo => slot(JsFunction::SHARED_OFFSET),
            Self::FunctionContext => slot(JsFunction::CONTEXT_OFFSET),
            Self::InitialShape => slot(JsFunction::PROTOTYPE_OR_SHAPE_OFFSET),
            Self::IteratorIndex => integer(JsArrayIterator::NEXT_INDEX_OFFSET),
            Self::IteratorMode => integer(JsArrayIterator::YIELDS_KEYS_OFFSET),
            Self::Iterated => slot(JsArrayIterator::ITERATED_OFFSET),
            Self::Prototype | Self::TypedLength { .. } | Self::TypedData { .. } => None,
        }
    }

    pub(crate) fn repr(self) -> Repr {
        match (self, self.place()) {
            (Self::TypedLength { .. }, _) | (_, Some(FieldPlace::Int32(_))) => Repr::Int32,
            (Self::TypedData { .. }, _) => Repr::Address,
            _ => Repr::Tagged,
        }
    }

    pub(crate) fn value_type(self) -> Type {
        match self {
            Self::Property { .. } => Type::VALUE,
            Self::ContextSlot(_) | Self::CellValue | Self::Element(_) => Type::ANY,
            Self::InitialShape => Type::ANY | Type::INTERNAL,
            Self::Prototype | Self::Iterated => Type::OBJECT | Type::HOLE,
            Self::ContextParent | Self::FunctionContext => Type::INTERNAL | Type::UNDEFINED,
            Self::Storage | Self::Link | Self::FunctionInfo => Type::INTERNAL,
            _ => Type::SMI,
        }
    }

    /// Empty for a field that never changes once its object is complete.
    pub(crate) fn region(self) -> Regions {
        match self {
            Self::Element(_) => Regions::ELEMENT,
            Self::Storage | Self::Link => Regions::STORAGE,
            Self::ArrayLength => Regions::ARRAY_LENGTH,
            Self::ContextParent
            | Self::Size
            | Self::FunctionInfo
            | Self::FunctionContext
            | Self::IteratorMode
            | Self::TypedLength { is_fixed: true }
            | Self::TypedData { is_fixed: true } => Regions::empty(),
            _ => Regions::OTHER,
        }
    }
}
