//! The optimizer's intermediate form: blocks of nodes in static single assignment.

mod condition;
mod effect;
mod field;
mod graph;
mod op;
mod print;
mod structure;
mod types;
mod verify;

pub(crate) use condition::{Condition, ShapeSet};
pub(crate) use effect::{Effect, Regions};
pub(crate) use field::Field;
pub(crate) use graph::{
    BlockId, FrameLayout, Graph, Inputs, LoopEntry, Node, NodeId, Position, VirtualLayout, Window,
};
pub(crate) use op::{CallKind, CheckedOp, FloatOp, Generic, Helper, IntOp, Op};
pub(crate) use structure::{Dominators, Loop};
pub(crate) use types::{Repr, Type};
