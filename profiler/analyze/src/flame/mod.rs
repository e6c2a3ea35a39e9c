//! Flame graphs, and the other forms of a profile that go with them.

mod dominators;
mod folded;
mod pprof;
mod profile;
mod read;
mod stacks;
mod svg;
mod top;

pub use folded::write_folded;
pub use pprof::write_pprof;
pub use stacks::Stacks;
pub use svg::write_svg;
pub use top::top;

/// What the widths stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Microseconds.
    Cpu,
    /// Bytes by the stack that allocated them, whether or not they are still alive.
    Allocated,
    Live,
    /// Bytes by the objects that alone keep them alive.
    Retained,
}

impl View {
    fn title(self) -> &'static str {
        match self {
            Self::Cpu => "CPU time",
            Self::Allocated => "Allocated bytes",
            Self::Live => "Live bytes",
            Self::Retained => "Retained bytes",
        }
    }
}
