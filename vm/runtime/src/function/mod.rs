//! Functions, and the stack on which they run.

mod args;
mod call;
mod closure;
mod construct;
mod coroutine;
mod frame;
mod native;
mod trace;

pub use args::Args;
pub use call::Arguments;
pub use closure::Tier;
pub use coroutine::CoroutineState;
pub use frame::{Entry, Frame, FrameHeader};
pub(crate) use frame::{Occupant, Stack};
pub use native::{Builtin, Native, Step};
pub use trace::FrameView;
