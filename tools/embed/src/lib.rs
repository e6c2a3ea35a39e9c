//! Caroni, a JavaScript engine built around its heap.
//!
//! An [`Isolate`] is one heap and one thread of JavaScript. It has the standard built-ins and
//! nothing else: no console, no files and no timers.
//!
//! ```
//! let mut isolate = caroni::Isolate::builder().max_old_space(64 << 20).build()?;
//! isolate.evaluate::<()>("setup.js", "function square(x) { return x * x; }")?;
//! assert_eq!(isolate.evaluate::<Vec<u32>>("main.js", "[3, 12].map(square)")?, [9, 144]);
//! # Ok::<(), caroni::Error>(())
//! ```
//!
//! | to | see |
//! |---|---|
//! | set limits, and hear of collections | [`IsolateBuilder`] |
//! | hold values and call functions | [`Scope`], [`Value`], [`Persistent`] |
//! | copy values through `serde` | [`Scope::value`], [`Scope::read`] |
//! | give scripts Rust functions and objects | [`Scope::function`], [`Class`], [`Traced`] |
//! | run ES modules | [`ModuleLoader`], [`Scope::import`] |
//! | finish work later | [`Scope::promise`], [`Scope::wait`] |
//! | stop a script from another thread | [`InterruptHandle`] |
//! | grant more memory, or learn why it ran out | [`NearHeapLimit`], [`OutOfMemoryReport`] |
//! | look at the heap | [`Isolate::heap_statistics`], [`Isolate::write_heap_snapshot`] |
//!
//! The feature `jit`, which is on by default, compiles hot functions to machine code. What
//! these pages do not show is not part of the interface.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod boundary;
mod builder;
mod class;
mod convert;
mod error;
mod exception;
mod function;
#[doc(hidden)]
pub mod internal;
mod interrupt;
mod isolate;
mod limit;
mod members;
mod module;
mod owned;
mod persistent;
mod profiles;
mod promise;
mod scope;
mod shared;
mod site;
mod traced;
mod value;

pub use builder::IsolateBuilder;
pub use caroni_heap::{
    Cause as GcCause, EventKind as GcKind, GcEvent, Phases as GcPhases, SpaceSize,
    Statistics as HeapStatistics,
};
pub use caroni_record::{ClassUsage, OutOfMemoryReport, RetainerStep};
pub use class::Class;
pub use error::{Error, Result};
pub use exception::Exception;
pub use function::Call;
pub use interrupt::InterruptHandle;
pub use isolate::Isolate;
pub use limit::NearHeapLimit;
pub use members::Members;
pub use module::ModuleLoader;
pub use persistent::Persistent;
pub use profiles::{Allocations, CpuProfile, HeapProfile};
pub use promise::Resolver;
pub use scope::Scope;
pub use site::Site;
pub use traced::Traced;
pub use value::{Arguments, IntoValue, Value};

/// The manual's examples in Rust run as doctests.
#[cfg(doctest)]
#[doc = concat!(include_str!("../../../README.md"), include_str!("../../../docs/profiles.md"))]
struct Manual;
