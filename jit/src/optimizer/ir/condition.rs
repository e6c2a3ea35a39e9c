//! The questions that checks, tests and branches ask.

use caroni_runtime::{ElementType, ElementsKind};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};

use super::{Regions, Type};

/// The ids of up to four shapes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ShapeSet([u32; 4]);

impl ShapeSet {
    pub(crate) fn new(ids: impl IntoIterator<Item = u32>) -> Self {
        let mut set = [0; 4];
        ids.into_iter().enumerate().for_each(|(index, id)| set[index] = id);
        set.sort_unstable();
        Self(set)
    }

    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = u32> + Clone {
        self.0.into_iter().filter(|&id| id != 0)
    }

    pub(crate) fn contains(self, id: u32) -> bool {
        self.0.contains(&id)
    }
}

impl std::fmt::Debug for ShapeSet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}

/// A question about a node's inputs. Those about a shape are false of what has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    /// ToBoolean, of a value in any representation.
    Truthy,
    Type(Type),
    Callable,
    Constructor,
    Proxy,
    /// `(function, info)`: it is a closure of that.
    Runs,
    /// The two are the same word.
    Identical,
    Int(IntCC),
    Float(FloatCC),
    Shapes(ShapeSet),
    /// The shape differs from this one only in its elements kind or extensibility.
    VariantOf(u32),
    /// The elements are fast, and at least of this kind.
    Elements(ElementsKind),
    /// It is a typed array of fixed length, and of this type if one is given.
    TypedArray(Option<ElementType>),
    /// It is an object whose missing elements are looked for only in its prototypes.
    Ordinary,
    /// Nothing that the code depends on has changed. It takes no input.
    Valid,
}

impl Condition {
    /// The shape of whatever it holds for, if that can be only one.
    pub(crate) fn only_shape(self) -> Option<u32> {
        match self {
            Self::Shapes(ShapeSet([0, 0, 0, id])) => Some(id),
            _ => None,
        }
    }

    /// What has to change for the answer to change.
    pub(crate) fn reads(self) -> Regions {
        match self {
            Self::Shapes(_) | Self::VariantOf(_) => Regions::SHAPE,
            Self::Elements(_) => Regions::ELEMENTS_KIND,
            Self::Valid => Regions::OTHER,
            _ => Regions::empty(),
        }
    }
}
