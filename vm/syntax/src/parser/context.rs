//! The grammar's parameters.

use bitflags::bitflags;

bitflags! {
    /// What is allowed at a point in the text.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Context: u16 {
        const STRICT = 1;
        const NEW_TARGET = 1 << 1;
        const SUPER_PROPERTY = 1 << 2;
        const SUPER_CALL = 1 << 3;
        /// In a field initialiser or static block.
        const NO_ARGUMENTS = 1 << 4;
        const MODULE = 1 << 5;
        /// `yield` is an operator.
        const YIELD = 1 << 6;
        /// `await` is an operator.
        const AWAIT = 1 << 7;
        /// `await` is neither an operator nor an identifier.
        const STATIC_BLOCK = 1 << 8;
        /// Outside every function.
        const TOP_LEVEL = 1 << 9;
        const PARAMETERS = 1 << 10;
        /// `in` is no operator.
        const NO_IN = 1 << 11;
        const RETURN = 1 << 12;
        const BREAK = 1 << 13;
        const CONTINUE = 1 << 14;
    }
}

impl Context {
    /// What direct eval code takes from its caller.
    pub const INHERITED_BY_EVAL: Self = Self::STRICT
        .union(Self::NEW_TARGET)
        .union(Self::SUPER_PROPERTY)
        .union(Self::SUPER_CALL)
        .union(Self::NO_ARGUMENTS);
    pub(super) const INHERITED_BY_ARROW: Self = Self::INHERITED_BY_EVAL.union(Self::MODULE);
    pub(super) const INHERITED_BY_FUNCTION: Self = Self::STRICT.union(Self::MODULE);
}
