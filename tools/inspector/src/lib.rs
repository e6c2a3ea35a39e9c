//! Internal to Caroni: the protocol of Chrome's DevTools, over a WebSocket or within the process.
//!
//! Each client has a *session*, which lives in the isolate and runs on its thread. A client of the
//! [`server`] gets there through posted tasks, and so also while a script is busy.
#![forbid(unsafe_code)]

mod domains;
pub mod local;
mod mirror;
mod protocol;
pub mod server;
mod session;
mod spool;

pub use domains::console::{report_call, report_exception};
pub use domains::shorthands::provide_require;
