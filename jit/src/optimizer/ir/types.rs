//! What is known of a value, and how the machine holds it.

use caroni_runtime::{Kind, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Repr {
    /// The node has no value at run time.
    None,
    Tagged,
    Int32,
    Float64,
    Boolean,
    /// An address outside the heap.
    Address,
}

bitflags::bitflags! {
    /// The sorts of value that a node can have. An unboxed double has `SMI` if it is often an
    /// integer, and is then boxed as a Smi where it can be.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub(crate) struct Type: u16 {
        const ANY = Self::VALUE.bits() | Self::HOLE.bits();
        /// Whatever a script can see.
        const VALUE = Self::NUMBER.bits() | Self::ODDBALL.bits() | Self::HEAP_VALUE.bits();
        const HEAP_VALUE =
            Self::STRING.bits() | Self::SYMBOL.bits() | Self::BIGINT.bits() | Self::OBJECT.bits();
        const OBJECT = Self::ARRAY.bits() | Self::FUNCTION.bits() | Self::OTHER_OBJECT.bits();
        const NUMBER = Self::SMI.bits() | Self::DOUBLE.bits();
        const ODDBALL = Self::NULLISH.bits() | Self::BOOLEAN.bits();
        const NULLISH = Self::UNDEFINED.bits() | Self::NULL.bits();

        const SMI = 1;
        const DOUBLE = 1 << 1;
        const UNDEFINED = 1 << 2;
        const NULL = 1 << 3;
        const BOOLEAN = 1 << 4;
        const HOLE = 1 << 5;
        const STRING = 1 << 6;
        const SYMBOL = 1 << 7;
        const BIGINT = 1 << 8;
        const ARRAY = 1 << 9;
        /// A `JsFunction`. Some other objects are callable too.
        const FUNCTION = 1 << 10;
        const OTHER_OBJECT = 1 << 11;
        /// A context, a store, or another object of the engine's own. Nothing tests for it.
        const INTERNAL = 1 << 12;
    }
}

impl Type {
    pub(crate) const POINTER: Self = Self::HEAP_VALUE.union(Self::INTERNAL);
    /// Such a value is strictly equal to nothing but the same word.
    pub(crate) const UNIQUE: Self =
        Self::ODDBALL.union(Self::SYMBOL).union(Self::OBJECT).union(Self::HOLE);

    pub(crate) fn is(self, wider: Self) -> bool {
        wider.contains(self)
    }

    pub(crate) fn of_immediate(word: Word) -> Self {
        match word {
            Word::UNDEFINED => Self::UNDEFINED,
            Word::NULL => Self::NULL,
            Word::HOLE => Self::HOLE,
            Word::TRUE | Word::FALSE => Self::BOOLEAN,
            _ if word.is_smi() => Self::SMI,
            _ => Self::DOUBLE,
        }
    }

    pub(crate) fn of_kind(kind: Kind) -> Self {
        match kind {
            _ if kind < Kind::Symbol => Self::STRING,
            Kind::Symbol => Self::SYMBOL,
            Kind::BigInt => Self::BIGINT,
            Kind::JsArray => Self::ARRAY,
            Kind::JsFunction => Self::FUNCTION,
            _ if kind.is_object() => Self::OTHER_OBJECT,
            _ => Self::INTERNAL,
        }
    }
}
