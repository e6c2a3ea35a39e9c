//! The runtime's side of the optimizing tier.
//!
//! ```text
//!            hot                  finished                a check fails, a fact ends,
//! baseline ───────▶ compiling ───────────────▶ valid ──── or a constant dies ────────▶ invalid
//!    ▲                                                                                   │
//!    └───────────────────────────────────────────────────────────────────────────────────┘
//! ```
//!
//! The compiler sees the heap only through a [`Broker`], which gathers the constants of the code and
//! the facts that it relies on. Invalid code is not entered again. A frame that is running it notices
//! before it next relies on a fact, and deoptimizes: it is rebuilt for the interpreter.

pub mod abi;
mod broker;
mod code;
mod deoptimize;
mod facts;
mod failures;
mod frame;
mod inlined;
mod natives;
mod policy;
mod tables;

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;

pub use broker::*;
pub use code::Placement;
pub use failures::Reason;
pub(crate) use frame::OptimizedFrame;
pub use inlined::{Inlined, StandIn};
pub(crate) use natives::NATIVES;
pub use tables::*;

/// When functions are optimized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    Never,
    #[default]
    WhenHot,
    /// At the first call or loop, on the isolate's own thread.
    Always,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub timing: Timing,
    /// Optimized code deoptimizes at one in this many of the places where it could.
    pub stress: Option<NonZeroU32>,
}

pub(crate) struct Optimizer {
    settings: Settings,
    /// What a helper of [`abi`] is given, and gives back.
    operands: [Cell<u64>; abi::MAX_OPERANDS],
    stress_countdown: Cell<u32>,
    /// No buffer has been detached or resized.
    buffers_are_fixed: Cell<bool>,
    watches: RefCell<facts::Watches>,
    /// Some function may still list a version that is invalid.
    has_invalid_code: Cell<bool>,
}

impl Optimizer {
    pub(crate) fn new(settings: Settings, has_compiler: bool) -> Self {
        Self {
            settings: if has_compiler {
                settings
            } else {
                Settings { timing: Timing::Never, stress: None }
            },
            operands: Default::default(),
            stress_countdown: Cell::new(settings.stress.map_or(0, NonZeroU32::get)),
            buffers_are_fixed: Cell::new(true),
            watches: RefCell::default(),
            has_invalid_code: Cell::new(false),
        }
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.settings.timing != Timing::Never
    }

    pub(crate) fn is_forced(&self) -> bool {
        self.settings.timing == Timing::Always
    }
}
