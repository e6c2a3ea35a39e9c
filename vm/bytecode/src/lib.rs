//! Internal to Caroni: the bytecode format, and the generator that makes it from source text.
//!
//! `docs/front-end.md` gives the design.
#![forbid(unsafe_code)]

mod any_operand;
pub mod cache;
mod compile;
mod disassemble;
mod effects;
mod encoding;
mod format;
mod generator;
mod locals;
mod module_description;
mod positions;
mod scope_description;
mod verify;

pub use caroni_syntax::{Error as CompileError, Meter, Source, Unmetered};
pub use compile::{Goal, Options, Unit, compile, compile_lazy, compile_module, compile_unit};
pub use disassemble::disassemble;
pub use effects::JUMP_SIZE;
pub use effects::RegisterEffects;
pub use encoding::{decode, instructions};
pub use format::*;
pub use locals::declaration_of;
pub use module_description::*;
pub use positions::{Position, position_at};
pub use scope_description::ScopeDescription;
pub use verify::{Untrusted, VerifyError, verify};
