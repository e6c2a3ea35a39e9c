//! Caroni's garbage-collected heap. This crate is internal.
//!
//! It is precise, generational and moving, marks and sweeps beside the program, and knows nothing of
//! JavaScript. [`Heap`] is the interface, and `docs/heap.md` the map.

#![warn(missing_docs)]

mod address;
mod collector;
mod compact;
mod config;
mod event;
mod handles;
mod header;
mod heap;
mod helpers;
mod inspect;
mod layout;
mod mark;
mod memory;
mod os;
mod policy;
mod protocol;
mod published;
mod roots;
mod space;
mod sync;
mod system_memory;
mod young;

pub use address::{Address, CLEARED};
pub use config::Config;
pub use event::{Cause, EventKind, GcEvent, Phases, SpaceSize, Statistics};
pub use handles::{HandleMark, HandleStack, Persistent, Persistents};
pub use header::Header;
pub use heap::{
    Charge, Collection, FastPaths, Heap, MAX_INLINE_SIZE, OLD_BUFFER_SIZE, OutOfMemory, Space,
};
pub use inspect::{ObjectIndex, Tag};
pub use layout::{Layout, SHAPE_SIZE, Tail};
pub use policy::PRETENURE;
pub use roots::Roots;
pub use system_memory::SystemMemory;
