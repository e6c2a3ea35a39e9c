//! Skipping the positions at which no match can begin.

use memchr::memmem;

use super::filter::{FewBytes, Filter};
use super::instruction::ClassId;
use crate::input::{Input, Unit};

/// More of a prefix would rarely reject more.
const MAX_PREFIX_LENGTH: usize = 32;

/// What is known of every match.
#[derive(Debug)]
pub struct Search {
    /// It begins at the start of the input.
    pub anchored: bool,
    /// A lower bound on its code units.
    pub min_length: usize,
    /// It begins with an unbounded run of this class, and the rest of the pattern does not depend
    /// on where the run began. An attempt that fails has then also ruled out the rest of its run,
    /// which keeps patterns like `\w+@` linear.
    pub leading_run: Option<ClassId>,
    first: Filter,
    first_bytes: Option<FewBytes>,
    first_units: Option<[u16; 3]>,
    latin1_prefix: Option<Box<memmem::Finder<'static>>>,
}

impl Search {
    /// For matches that `first` admits and that begin with `prefix`.
    pub fn new(first: Filter, prefix: &[u16]) -> Self {
        let first_bytes = first.few_bytes();
        let first_units = match prefix.first() {
            Some(&unit) => Some([unit; 3]),
            None => first_bytes.filter(|_| !first.admits_wide()).and_then(FewBytes::widen),
        };
        let bytes: Vec<u8> =
            prefix.iter().take(MAX_PREFIX_LENGTH).map_while(|&unit| unit.try_into().ok()).collect();
        let latin1_prefix =
            (bytes.len() > 1).then(|| Box::new(memmem::Finder::new(&bytes).into_owned()));
        Self {
            anchored: false,
            min_length: 0,
            leading_run: None,
            first,
            first_bytes,
            first_units,
            latin1_prefix,
        }
    }

    /// The first position in `start..limit` at which a match could begin.
    #[inline]
    pub fn find<U: Unit>(&self, input: &[U], start: usize, limit: usize) -> Option<usize> {
        let offset = match (U::classify(input), self) {
            (Input::Latin1(bytes), Self { latin1_prefix: Some(finder), .. }) => {
                finder.find(&bytes[start..bytes.len().min(limit + finder.needle().len() - 1)])
            }
            (Input::Latin1(bytes), Self { first_bytes: Some(few), .. }) => {
                few.find(&bytes[start..limit])
            }
            (Input::Utf16(units), Self { first_units: Some(few), .. }) => {
                find_units(&units[start..limit], *few)
            }
            _ => input[start..limit].iter().position(|&unit| self.first.admits(unit.into())),
        };
        offset.map(|offset| start + offset)
    }

    pub fn heap_size(&self) -> usize {
        self.latin1_prefix
            .as_deref()
            .map_or(0, |finder| size_of_val(finder) + finder.needle().len())
    }
}

/// `memchr3` for UTF-16. The test of a whole block has no branches, so it is vectorised.
fn find_units(text: &[u16], [a, b, c]: [u16; 3]) -> Option<usize> {
    const BLOCK: usize = 16;
    let wanted = |&unit: &u16| (unit == a) | (unit == b) | (unit == c);
    let (blocks, _) = text.as_chunks::<BLOCK>();
    let misses =
        blocks.iter().take_while(|block| !block.iter().fold(false, |any, unit| any | wanted(unit)));
    let skipped = misses.count() * BLOCK;
    text[skipped..].iter().position(wanted).map(|offset| skipped + offset)
}
