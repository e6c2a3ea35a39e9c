//! The grammar of patterns (ECMA-262, 22.2.1 and B.1.2) with its early errors.

mod class;
mod class_set;
mod cursor;
mod escape;
mod group;
mod parser;
pub mod tree;

pub use parser::parse;
