//! Internal to Caroni: the part of Node's host that its command line provides.
#![forbid(unsafe_code)]

mod arguments;
mod attachment;
mod binary;
mod bindings;
mod console;
pub mod diagnostics;
mod entry;
mod event_loop;
mod files;
mod globals;
mod inspect;
pub mod inspector;
mod library;
mod os;
mod process;
mod program;
pub mod recordings;
mod rejections;
mod source_maps;
mod stdio;
mod system_error;
mod uncaught;
mod web_globals;

pub use entry::{Entry, Format};
pub use event_loop::run_between_turns;
pub use program::Program;

/// Names a file to which each server adds a line, its address or its path, when it starts to listen.
pub const LISTENING_FILE_VARIABLE: &str = "CARONI_LISTENING_FILE";
