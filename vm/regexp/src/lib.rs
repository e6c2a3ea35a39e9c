//! Internal to Caroni: regular expressions.
//!
//! A backtracking engine for the patterns of ECMAScript 2026, with Annex B. It knows nothing of
//! the JavaScript heap, yet is made for one: a match can be paused while its subject moves, and
//! asks before it takes memory. Nothing here recurses, so no pattern can exhaust the native stack.
//!
//! ```
//! use caroni_regexp::{Flags, Input, Matcher, Program, Step};
//!
//! let pattern: Vec<u16> = r"(\w+)@".encode_utf16().collect();
//! let program = Program::compile(&pattern, Flags::default())?;
//! let mut matcher = Matcher::new();
//! matcher.start(&program, 0, program.flags().sticky());
//! let matched = loop {
//!     match matcher.run(&program, Input::Latin1(b"to: ada@example.org")) {
//!         Step::Matched => break true,
//!         Step::Failed => break false,
//!         Step::Paused => { /* serve interrupts */ }
//!         Step::NeedsStack => matcher.grow_stack()?, // after charging `stack_request()`
//!     }
//! };
//! assert!(matched);
//! assert_eq!(matcher.capture(1), Some(4..7));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod compile;
mod error;
mod flags;
mod input;
pub mod limits;
pub mod machine;
mod matcher;
mod program;
mod syntax;
mod unicode;
mod utf16;

pub use error::{Error, Reason};
pub use flags::Flags;
pub use input::Input;
pub use matcher::{Matcher, Step};
pub use program::Program;
pub use syntax::tree::GroupName;

/// Finds the early errors of a literal, without building any set of characters.
///
/// [`Program::compile`] can refuse a pattern that passes only as [`Reason::TooLarge`].
pub fn validate(pattern: &[u16], flags: &[u16]) -> Result<(), Error> {
    let flags = Flags::parse(flags)?;
    syntax::parse(pattern, flags)
        .map(drop)
        .map_err(|reason| Error::in_pattern(pattern, flags, reason))
}
