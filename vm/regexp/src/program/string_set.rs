//! A `v`-mode class that holds strings.

use std::collections::BTreeSet;

use super::{Class, Filter};
use crate::input::{Unit, read};
use crate::syntax::tree::Direction;
use crate::unicode::{CaseFolding, CharSet};

#[derive(Debug)]
pub struct StringSet {
    singles: Class,
    /// The members that are not one character long, case-folded if `ignore_case`, and spelt in the
    /// order of reading. They are sorted, so those that share a prefix are adjacent, as in a trie.
    strings: Box<[Box<[u32]>]>,
    direction: Direction,
    ignore_case: bool,
}

impl StringSet {
    pub fn new(
        singles: &CharSet,
        strings: BTreeSet<Box<[u32]>>,
        direction: Direction,
        ignore_case: bool,
    ) -> Self {
        let mut strings: Box<[_]> = strings.into_iter().collect();
        if direction == Direction::Backward {
            strings.iter_mut().for_each(|string| string.reverse());
            strings.sort_unstable();
        }
        Self { singles: Class::new(singles, true), strings, direction, ignore_case }
    }

    /// What the input can continue with where a member matches.
    pub fn filter(&self) -> Filter {
        let initials: Option<Vec<_>> =
            self.strings.iter().map(|string| string.first().map(|&c| (c, c))).collect();
        let Some(initials) = initials.filter(|_| self.direction == Direction::Forward) else {
            return Filter::ANYTHING;
        };
        let mut initials = CharSet::new(initials);
        if self.ignore_case {
            (initials, _) = CaseFolding::Unicode.close(&initials);
        }
        self.singles.filter | Filter::of_ranges(initials.ranges())
    }

    /// Reports the far end of each member that matches at `position`, shortest first. Returns the
    /// number of characters that were read.
    pub fn for_each_match<U: Unit, E>(
        &self,
        input: &[U],
        mut position: usize,
        mut report: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<usize, E> {
        // These agree with the input in their first `length` characters.
        let mut candidates = &self.strings[..];
        let mut length = 0;
        loop {
            if let [shortest, longer @ ..] = candidates
                && shortest.len() == length
            {
                report(position)?;
                candidates = longer;
            }
            let next = read(input, position, self.direction, true);
            let Some((mut character, next)) =
                next.filter(|_| length == 0 || !candidates.is_empty())
            else {
                return Ok(length);
            };
            if length == 0 && self.singles.contains(character) {
                report(next)?;
            }
            if self.ignore_case {
                character = CaseFolding::Unicode.canonicalize(character);
            }
            candidates = &candidates[candidates.partition_point(|s| s[length] < character)..];
            candidates = &candidates[..candidates.partition_point(|s| s[length] == character)];
            position = next;
            length += 1;
        }
    }

    pub fn heap_size(&self) -> usize {
        self.singles.heap_size() + super::table_size(&self.strings, |string| size_of_val(&**string))
    }
}
