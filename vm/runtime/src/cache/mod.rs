//! Inline caches.
//!
//! A cache is data, which the interpreter and compiled code both read: an entry in its function's
//! feedback vector. A site holds one entry, then an array of four, and from its fifth shape on uses
//! the isolate's megamorphic cache, as do functions that have no feedback vector yet.

mod call;
mod common;
mod entry;
mod global;
mod keyed;
mod keyed_name;
mod load;
mod megamorphic;
mod site;
mod store;

pub use call::CallFeedback;
pub use entry::{Access, Handler};
pub(crate) use entry::{CacheEntry, Plan};
pub use keyed::KeyedFeedback;
pub use megamorphic::{Direction as CacheDirection, SharedCache};
pub(crate) use site::Site;
pub(crate) use store::StoreKind;
