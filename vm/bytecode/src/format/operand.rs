//! Operand types and their encoding.
//!
//! An instruction is an optional width prefix, an opcode byte and its operands, little-endian.
//! Operands take one byte each, two after `Wide` and four after `ExtraWide`. A [`Hint`] always
//! takes one byte and a [`JumpOffset`] four.

/// A cursor over encoded operands.
pub trait OperandReader {
    /// Reads an unsigned operand of the instruction's width.
    fn unsigned(&mut self) -> u32;
    /// Reads a signed operand of the instruction's width.
    fn signed(&mut self) -> i32;
    fn byte(&mut self) -> u8;
    fn int32(&mut self) -> i32;
}

/// The inverse of [`OperandReader`].
pub trait OperandWriter {
    fn unsigned(&mut self, value: u32);
    fn signed(&mut self, value: i32);
    fn byte(&mut self, value: u8);
    fn int32(&mut self, value: i32);
}

pub trait Operand: Copy {
    fn read(reader: &mut impl OperandReader) -> Self;
    fn write(self, writer: &mut impl OperandWriter);
}

/// A slot of the frame. A call fills the first four and the parameters; the rest start undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u32);

impl Register {
    /// The running function. Never written.
    pub const CALLEE: Self = Self(0);
    /// The receiver as passed; the hole in a derived constructor.
    pub const THIS: Self = Self(1);
    /// Undefined unless the function was constructed. Never written.
    pub const NEW_TARGET: Self = Self(2);
    /// The innermost context. It starts as the one that the callee closed over.
    pub const CONTEXT: Self = Self(3);
    /// Parameters are copied here, so assigning to one does not change the actual arguments.
    pub const FIRST_PARAMETER: Self = Self(4);

    #[inline]
    pub const fn plus(self, distance: u32) -> Self {
        Self(self.0 + distance)
    }
}

/// Consecutive registers. A callee reads its arguments in place and never writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterList {
    pub first: Register,
    pub count: u32,
}

impl RegisterList {
    pub fn iter(self) -> impl ExactSizeIterator<Item = Register> {
        (self.first.0..self.first.0 + self.count).map(Register)
    }
}

/// An index into the function's constant pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConstantIndex(pub u32);

/// An index into the function's feedback vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheSlot(pub u32);

/// The operands that an instruction has met. It is
/// emitted empty, always as the first operand, and the tiers add to it in place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hint(pub u8);

impl Hint {
    /// An operand was a double, or the result was no small integer.
    pub const DOUBLE: Self = Self(1);
    pub const STRING: Self = Self(2);
    /// An object, symbol, BigInt, boolean, `null` or `undefined`.
    pub const OTHER: Self = Self(4);
    /// An arithmetic operator made a small integer of small integers.
    pub const SMI: Self = Self(8);
    /// With `DOUBLE`: it was an operand.
    pub const DOUBLE_OPERAND: Self = Self(16);
    /// With `OTHER`: it was an object, a symbol or a BigInt.
    pub const HEAP: Self = Self(32);
    /// An iteration was over the values of a fast array, or a context slot is known to change.
    pub const PLAIN: Self = Self(64);

    #[inline]
    pub const fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    #[inline]
    pub const fn has(self, kind: Self) -> bool {
        self.0 & kind.0 != 0
    }
}

/// The distance in bytes from the end of the jump instruction to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JumpOffset(pub i32);

macro_rules! newtype_operands {
    ($($name:ident as $method:ident),*) => {$(
        impl Operand for $name {
            #[inline(always)]
            fn read(reader: &mut impl OperandReader) -> Self {
                Self(reader.$method())
            }
            fn write(self, writer: &mut impl OperandWriter) {
                writer.$method(self.0);
            }
        }
    )*};
}
newtype_operands!(
    Register as unsigned,
    ConstantIndex as unsigned,
    CacheSlot as unsigned,
    Hint as byte,
    JumpOffset as int32
);

impl Operand for u32 {
    #[inline(always)]
    fn read(reader: &mut impl OperandReader) -> Self {
        reader.unsigned()
    }
    fn write(self, writer: &mut impl OperandWriter) {
        writer.unsigned(self);
    }
}

impl Operand for i32 {
    #[inline(always)]
    fn read(reader: &mut impl OperandReader) -> Self {
        reader.signed()
    }
    fn write(self, writer: &mut impl OperandWriter) {
        writer.signed(self);
    }
}

impl Operand for RegisterList {
    #[inline(always)]
    fn read(reader: &mut impl OperandReader) -> Self {
        Self { first: Register::read(reader), count: reader.unsigned() }
    }
    fn write(self, writer: &mut impl OperandWriter) {
        self.first.write(writer);
        writer.unsigned(self.count);
    }
}

/// Declares a fieldless enum that is encoded as one byte.
macro_rules! byte_operand {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl $crate::Operand for $name {
            #[inline(always)]
            fn read(reader: &mut impl $crate::OperandReader) -> Self {
                Self::ALL[usize::from(reader.byte())]
            }
            fn write(self, writer: &mut impl $crate::OperandWriter) {
                writer.byte(self as u8);
            }
        }
    };
}
pub(crate) use byte_operand;

byte_operand! {
    /// A result of `typeof`.
    pub enum TypeName { Undefined, Object, Boolean, Number, String, Symbol, BigInt, Function, }
}

byte_operand! {
    /// The constructor of an error that bytecode throws.
    pub enum ErrorKind { Type, Reference, Syntax, }
}
