//! Stacks that outlast the functions in them.

mod functions;
mod tree;

pub(crate) use functions::{CallFrame, Function, Functions};
pub(crate) use tree::{CallTree, ROOT};
