//! Modules.
//!
//! A host gives the isolate a [`Loader`], and then calls [`import`], or takes a module through its
//! stages with [`fetch`], [`link`] and [`evaluate`]. A binding is a cell, which linking shares
//! between the module that exports it and those that import it.

mod dynamic;
mod evaluation;
mod interface;
mod linking;
mod loader;
mod namespace;
mod record;
mod resolution;

pub use dynamic::import;
pub(crate) use dynamic::{import_call, import_meta};
pub use evaluation::{evaluate, would_await};
pub use linking::link;
pub(crate) use linking::module_cell;
pub use loader::{Loader, Request, fetch, set_loader};
pub(crate) use namespace::NamespaceMethods;
pub use namespace::namespace;
pub use record::{parse_json_module, parse_module, set_export, synthetic_module};
