//! Skipping the positions at which no match can begin.

use memchr::memmem;

use super::filter::{FewBytes, Filter};
use super::instruction::ClassId;
use crate::input::{Input, Unit};

/// More of a landmark would rarely reject more.
const MAX_LANDMARK_LENGTH: usize = 32;
/// The code units of UTF-16 that are tested at once.
const BLOCK: usize = 16;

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
    strategy: Strategy,
}

/// Text that every match contains, beginning at most `max_offset` code units into it.
#[derive(Default)]
pub struct Landmark {
    pub units: Vec<u16>,
    pub max_offset: usize,
}

#[derive(Debug)]
enum Strategy {
    /// Test each code unit with the filter.
    Filter,
    /// The filter admits few bytes, and perhaps no other code units.
    Few { bytes: FewBytes, units: Option<[u16; 3]> },
    /// Look for a landmark, which has no finder if Latin-1 cannot hold it.
    Landmark { units: Box<[u16]>, finder: Option<Box<memmem::Finder<'static>>>, max_offset: usize },
}

impl Search {
    /// For matches whose beginning `first` admits.
    pub fn new(first: Filter, landmark: Option<Landmark>) -> Self {
        let strategy = match (landmark, first.few_bytes()) {
            (Some(Landmark { mut units, max_offset }), _) => {
                units.truncate(MAX_LANDMARK_LENGTH);
                let bytes: Option<Vec<u8>> =
                    units.iter().map(|&unit| unit.try_into().ok()).collect();
                let finder = bytes.map(|bytes| Box::new(memmem::Finder::new(&bytes).into_owned()));
                Strategy::Landmark { units: units.into(), finder, max_offset }
            }
            (None, Some(bytes)) => {
                Strategy::Few { bytes, units: bytes.widen().filter(|_| !first.admits_wide()) }
            }
            (None, None) => Strategy::Filter,
        };
        Self { anchored: false, min_length: 0, leading_run: None, first, strategy }
    }

    /// A position from `start` to `limit` before which no match begins, or `None` if none begins
    /// before `limit`. Reads little beyond `limit`.
    #[inline]
    pub fn find<U: Unit>(&self, input: &[U], start: usize, limit: usize) -> Option<usize> {
        let window = &input[start..limit];
        let offset = match (&self.strategy, U::classify(window)) {
            (Strategy::Landmark { units, finder, max_offset }, _) => {
                let end = input.len().min(limit + max_offset + units.len() - 1);
                let found = match U::classify(&input[start..end]) {
                    Input::Latin1(text) => finder.as_ref()?.find(text),
                    Input::Utf16(text) => find_text(text, units),
                };
                found.map(|offset| offset.saturating_sub(*max_offset))
            }
            (Strategy::Few { bytes, .. }, Input::Latin1(text)) => bytes.find(text),
            (Strategy::Few { units: Some(units), .. }, Input::Utf16(text)) => {
                find_units(text, *units)
            }
            _ => window.iter().position(|&unit| self.first.admits(unit.into())),
        };
        offset.map(|offset| start + offset)
    }

    /// The filter for the first code unit, if [`find`](Self::find) does no more than apply it.
    pub fn only_filter(&self) -> Option<Filter> {
        matches!(self.strategy, Strategy::Filter).then_some(self.first)
    }

    pub fn heap_size(&self) -> usize {
        let Strategy::Landmark { units, finder, .. } = &self.strategy else {
            return 0;
        };
        size_of_val(&**units)
            + finder.as_deref().map_or(0, |finder| size_of_val(finder) + units.len())
    }
}

/// `memmem` for UTF-16 and a short `needle` that is not empty. A block of places is first tested
/// for both ends of the needle, without branches, so that this is vectorised.
fn find_text(text: &[u16], needle: &[u16]) -> Option<usize> {
    let (first, last, tail) = (needle[0], needle[needle.len() - 1], text.get(needle.len() - 1..)?);
    let ((heads, _), (tails, _)) = (text.as_chunks::<BLOCK>(), tail.as_chunks::<BLOCK>());
    let is_likely = |block: usize| {
        let Some(ends) = tails.get(block) else { return true };
        heads[block].iter().zip(ends).fold(false, |any, (&a, &b)| any | (a == first) & (b == last))
    };
    (0..=tails.len()).filter(|&block| is_likely(block)).find_map(|block| {
        let mut places = block * BLOCK..tail.len().min((block + 1) * BLOCK);
        places.find(|&at| text[at] == first && text[at..].starts_with(needle))
    })
}

/// `memchr3` for UTF-16. The test of a whole block has no branches, so it is vectorised.
fn find_units(text: &[u16], [a, b, c]: [u16; 3]) -> Option<usize> {
    let wanted = |&unit: &u16| (unit == a) | (unit == b) | (unit == c);
    let (blocks, _) = text.as_chunks::<BLOCK>();
    let misses =
        blocks.iter().take_while(|block| !block.iter().fold(false, |any, unit| any | wanted(unit)));
    let skipped = misses.count() * BLOCK;
    text[skipped..].iter().position(wanted).map(|offset| skipped + offset)
}
