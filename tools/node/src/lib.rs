//! Internal to Caroni: the part of Node's host that its command line provides.
#![forbid(unsafe_code)]

mod commonjs;
mod console;
mod files;
mod globals;
mod inspect;
mod modules;
mod os;
mod process;
mod program;
mod rejections;

pub use program::{Entry, Program};
