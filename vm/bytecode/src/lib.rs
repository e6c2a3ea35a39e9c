//! Internal to Caroni: the bytecode format, and the generator that makes it from source text.
#![forbid(unsafe_code)]

mod format;

pub use format::*;
