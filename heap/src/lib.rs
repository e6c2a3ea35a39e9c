//! Caroni's garbage-collected heap. This crate is internal.

#![warn(missing_docs)]

mod address;
mod config;
mod event;
mod handles;
mod header;
mod heap;
mod layout;
mod os;
mod roots;

pub use address::{Address, CLEARED};
pub use config::Config;
pub use event::{Cause, EventKind, GcEvent, Phases, SpaceSize, Statistics};
pub use handles::{HandleMark, HandleStack, Persistent, Persistents};
pub use header::Header;
pub use heap::*;
pub use layout::{Layout, SHAPE_SIZE, Tail};
pub use roots::Roots;
