//! Internal to Caroni: the scanner, the parser and pre-parser, and scope analysis.
//!
//! One grammar serves both parsers. It resolves scopes as it goes, so that a function can be
//! checked and summarised without a tree; `docs/front-end.md` gives the design.
#![forbid(unsafe_code)]

pub mod ast;
mod error;
mod estree;
mod meter;
mod names;
mod parser;
mod scanner;
pub mod scope;
mod source;
mod stack;
mod summary;
mod token;
pub mod varint;

pub use bumpalo::Bump as Arena;
pub use error::Error;
pub use estree::write_estree;
pub use meter::{Meter, Unmetered};
pub use names::{Name, Names};
pub use parser::{Context, Goal, Options, Tree, parse, parse_skipped};
pub use source::{Source, Span};
pub use stack::StackLimit;
