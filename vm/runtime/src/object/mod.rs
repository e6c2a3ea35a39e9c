//! The object model: keys, shapes, storage, and the specification's internal methods.

mod arguments;
mod array;
mod create;
mod define;
mod dense;
mod descriptor;
mod elements;
mod enumerable;
mod exotic;
mod key;
mod lookup;
mod methods;
mod named;
mod names;
mod operations;
mod ordinary;
mod own_keys;
mod prototype;
mod queue;
mod shape;
mod storage;
mod table;
mod transition;

pub(crate) use create::DEFAULT_IN_OBJECT;
pub use create::Record;
pub use descriptor::{Attributes, PropertyDescriptor};
pub(crate) use descriptor::{Derived, Details};
pub use elements::ElementsKind;
pub use exotic::Exotic;
pub use key::{Key, PropertyKey, ToKey};
pub(crate) use lookup::{Found, Location, Lookup};
pub(crate) use named::Addition;
pub use names::{Name, WellKnown};
pub use operations::IntegrityLevel;
pub use shape::ShapeFlags;
