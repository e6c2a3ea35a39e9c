//! Comparing the input with text that it has already matched.

use crate::Program;
use crate::input::{Unit, read};
use crate::syntax::tree::Direction;

/// How far a comparison came.
pub struct Compared {
    /// Where the input stands, or `None` if it differed.
    pub position: Option<usize>,
    /// The code units of the captured text that were equal. Case folding may change a character's
    /// width, so the input can have moved by a different number.
    pub length: usize,
}

pub struct BackReference<'a, U> {
    pub captured: &'a [U],
    pub direction: Direction,
    pub ignore_case: bool,
}

impl<U: Unit> BackReference<'_, U> {
    /// Compares the input at `position` with the captured text, of which `done` code units have
    /// been compared before. Stops after about `budget` more.
    pub fn compare(
        &self,
        program: &Program,
        input: &[U],
        mut position: usize,
        done: usize,
        budget: usize,
    ) -> Compared {
        let (decode, folding) = (program.flags.either_unicode(), program.case_folding());
        let equal = |a, b| {
            a == b || (self.ignore_case && folding.canonicalize(a) == folding.canonicalize(b))
        };
        let origin = match self.direction {
            Direction::Forward => done,
            Direction::Backward => self.captured.len() - done,
        };
        let mut offset = origin;
        while offset.abs_diff(origin) < budget
            && let Some((expected, next_offset)) =
                read(self.captured, offset, self.direction, decode)
        {
            match read(input, position, self.direction, decode) {
                Some((found, next)) if equal(expected, found) => {
                    (position, offset) = (next, next_offset)
                }
                _ => {
                    return Compared { position: None, length: offset.abs_diff(origin) };
                }
            }
        }
        Compared { position: Some(position), length: offset.abs_diff(origin) }
    }
}
