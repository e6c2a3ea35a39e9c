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

/// The most bytes that [`validate`](crate::validate) takes for a pattern of `length`.
pub fn scratch_to_validate(length: usize) -> usize {
    length.min(MAX_PATTERN_LENGTH) * 48 + length * size_of::<u16>()
}

/// The most bytes that compiling takes for a pattern of `length`, with `class_work` allowed.
pub fn scratch_to_compile(length: usize, class_work: usize) -> usize {
    length.min(MAX_PATTERN_LENGTH) * 128 + class_work * 16
}
