//! Showing the engine's work to the author of a script. Nothing here changes what a script does.

mod describe;
mod natives;
mod print;
mod sites;
mod tracer;

pub(crate) use describe::ShapeChange;
pub(crate) use sites::SiteTrace;
pub use tracer::{Topics, Tracer};
