//! Values, and the handles through which safe code holds them.

mod handle;
mod scope;
mod word;

pub use handle::{Extends, Handle, Is, Local, Null, Place, Raw, Root, Type, Undefined, Value};
pub use scope::{Cx, Outer, Slot};
pub use word::Word;
