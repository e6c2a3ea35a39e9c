//! Internal to Caroni: values, the object model, inline caches and the interpreter.
//!
//! Built-ins see a safe interface. A [`Cx`] is a handle scope with the specification's abstract
//! operations as its methods; a [`Local`] is a rooted value, and a [`Raw`] one that the borrow
//! checker keeps from crossing an allocation.

mod buffer;
mod cache;
mod code;
mod debug;
mod function;
pub mod inspect;
mod interpreter;
mod isolate;
mod kind;
mod object;
mod ops;
pub mod optimized;
pub mod probe;
mod realm;
mod string;
mod value;

pub use buffer::*;
pub use cache::*;
pub use code::*;
pub use debug::*;
pub use function::*;
pub(crate) use interpreter::{continue_frame, enter_interpreter};
pub use isolate::*;
pub use kind::*;
pub use object::*;
pub use ops::*;
pub use realm::*;
pub use string::intern::INTERNED;
pub use string::{Chars, MAX_STRING_LENGTH, MIN_ROPE_LENGTH, StringBuilder};
pub use value::*;
