//! Caroni, a JavaScript engine built around its heap.
//!
//! An [`Isolate`] is one heap and one thread of JavaScript. It has the standard built-ins and
//! nothing else: no console, no files and no timers.
//!
//! ```
//! let mut isolate = caroni::Isolate::builder().max_old_space(64 << 20).build()?;
//! isolate.evaluate::<()>("setup.js", "function square(x) { return x * x; }")?;
//! assert_eq!(isolate.evaluate::<f64>("main.js", "square(12)")?, 144.0);
//! # Ok::<(), caroni::Error>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod builder;
mod convert;
mod error;
#[doc(hidden)]
pub mod internal;
mod isolate;
mod site;

pub use builder::IsolateBuilder;
pub use caroni_heap::{
    Cause as GcCause, EventKind as GcKind, GcEvent, Phases as GcPhases, SpaceSize,
    Statistics as HeapStatistics,
};
pub use convert::FromValue;
pub use error::{Error, Exception};
pub use isolate::Isolate;
pub use site::Site;
