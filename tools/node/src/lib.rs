//! Internal to Caroni: the part of Node's host that its command line provides.
#![forbid(unsafe_code)]

mod arguments;
mod bindings;
mod commonjs;
mod console;
mod files;
mod globals;
mod inspect;
mod library;
mod os;
mod process;
mod program;
mod rejections;

pub use program::{Entry, Program};
