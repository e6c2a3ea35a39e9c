//! A set of characters in the form that matching uses.

use super::filter::{FewBytes, Filter};
use crate::input::{Input, Unit, read};
use crate::syntax::tree::Direction;
use crate::unicode::CharSet;
use crate::utf16::{FIRST_SURROGATE, LAST_SURROGATE, MAX_CODE_POINT, MAX_UNIT};

const MAX_LATIN1: u32 = 0xFF;

/// Case is no longer a concern: a class that ignores it holds every variant of its members.
#[derive(Debug)]
pub struct Class {
    /// Decides membership for Latin-1.
    pub filter: Filter,
    /// The ranges that reach beyond Latin-1.
    pub wide: Box<[(u32, u32)]>,
    /// The bytes that are not members, for classes like `.` and `[^"]`.
    excluded: Option<FewBytes>,
    /// Whether surrogate pairs must be read as one character. Even in Unicode mode they need not
    /// be if the class rejects both a pair and its halves.
    pub decodes: bool,
}

impl Class {
    pub(crate) fn new(set: &CharSet, unicode: bool) -> Self {
        let ranges = set.ranges();
        let filter = Filter::of_ranges(ranges);
        Self {
            filter,
            wide: ranges[ranges.partition_point(|range| range.1 <= MAX_LATIN1)..].into(),
            excluded: (!filter).few_bytes(),
            decodes: unicode
                && (set.overlaps(FIRST_SURROGATE, LAST_SURROGATE)
                    || set.overlaps(MAX_UNIT + 1, MAX_CODE_POINT)),
        }
    }

    #[inline(always)]
    pub fn contains(&self, character: u32) -> bool {
        if character <= MAX_LATIN1 {
            return self.filter.admits(character);
        }
        let index = self.wide.partition_point(|range| range.1 < character);
        self.wide.get(index).is_some_and(|range| range.0 <= character)
    }

    /// The position beyond the next character, if that is a member.
    #[inline(always)]
    pub fn step<U: Unit>(
        &self,
        input: &[U],
        position: usize,
        direction: Direction,
    ) -> Option<usize> {
        let (character, next) = read(input, position, direction, self.decodes)?;
        self.contains(character).then_some(next)
    }

    /// The end of the run of members that begins at `start`, looking no further than `limit`.
    /// A surrogate pair that straddles `limit` is taken whole.
    #[inline(always)]
    pub fn span<U: Unit>(&self, input: &[U], start: usize, limit: usize) -> usize {
        let window = &input[start..limit];
        let length = match (U::classify(window), self.excluded) {
            (Input::Latin1(bytes), Some(excluded)) => excluded.find(bytes),
            (Input::Utf16(_), _) if self.decodes => {
                return self.span_code_points(input, start, limit);
            }
            _ => window.iter().position(|&unit| !self.contains(unit.into())),
        };
        length.map_or(limit, |length| start + length)
    }

    fn span_code_points<U: Unit>(&self, input: &[U], mut position: usize, limit: usize) -> usize {
        while position < limit
            && let Some(next) = self.step(input, position, Direction::Forward)
        {
            position = next;
        }
        position
    }

    pub fn heap_size(&self) -> usize {
        size_of_val(&*self.wide)
    }
}
