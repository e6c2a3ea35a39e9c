//! The limits that bound the time and memory of compilation. There is none on nesting, because
//! nothing in this crate recurses.

/// In code units.
pub const MAX_PATTERN_LENGTH: usize = 1 << 20;

/// Capturing groups, not counting the whole match. The same as V8's.
pub const MAX_CAPTURES: u16 = 32_767;

/// Instructions in one program.
pub const MAX_INSTRUCTIONS: usize = 1 << 19;

/// Ranges and characters handled while building the classes of one pattern. A few units of pattern
/// (`\p{L}`) can stand for hundreds of ranges, so its length alone is too loose a bound.
pub const MAX_CLASS_WORK: usize = 1 << 22;
