//! The specification's abstract operations on values.

mod arithmetic;
mod bigint;
mod compare;
mod convert;
mod display;
mod iterator;
mod long_arithmetic;
mod number;

pub(crate) use arithmetic::{Binary, Unary};
pub use convert::PreferredType;
pub use iterator::IteratorRecord;
pub use number::{exponentiate, parse_number, to_int32};
