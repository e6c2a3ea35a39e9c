//! The text being matched, in either of a string's representations.

use crate::syntax::tree::Direction;
use crate::utf16;

/// The code units of a string, of which there must be fewer than `u32::MAX`.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// A code unit. Code that is generic over it is specialised for each width, and loses all its
/// handling of surrogates for Latin-1.
pub trait Unit: Copy + Into<u32> {
    const WIDE: bool;

    fn classify(units: &[Self]) -> Input<'_>;
}

impl Unit for u8 {
    const WIDE: bool = false;

    #[inline]
    fn classify(units: &[u8]) -> Input<'_> {
        Input::Latin1(units)
    }
}

impl Unit for u16 {
    const WIDE: bool = true;

    #[inline]
    fn classify(units: &[u16]) -> Input<'_> {
        Input::Utf16(units)
    }
}

#[inline(always)]
pub fn unit_at<U: Unit>(input: &[U], position: usize) -> Option<u32> {
    input.get(position).map(|&unit| unit.into())
}

#[inline(always)]
pub fn unit_before<U: Unit>(input: &[U], position: usize) -> Option<u32> {
    unit_at(input, position.wrapping_sub(1))
}

/// The code point of the surrogate pair whose halves lie on either side of `position`.
#[inline(always)]
fn pair_around<U: Unit>(input: &[U], position: usize) -> Option<u32> {
    if !U::WIDE {
        return None;
    }
    utf16::pair(unit_before(input, position)?, unit_at(input, position)?)
}

#[inline(always)]
pub fn splits_pair<U: Unit>(input: &[U], position: usize) -> bool {
    pair_around(input, position).is_some()
}

/// The next character in `direction` and the position beyond it. The character is a code point if
/// `decode`, and otherwise a code unit.
#[inline(always)]
pub fn read<U: Unit>(
    input: &[U],
    position: usize,
    direction: Direction,
    decode: bool,
) -> Option<(u32, usize)> {
    let (unit, step) = match direction {
        Direction::Forward => (unit_at(input, position)?, 1),
        Direction::Backward => (unit_before(input, position)?, -1),
    };
    let next = position.wrapping_add_signed(step);
    if decode && let Some(code_point) = pair_around(input, next) {
        return Some((code_point, next.wrapping_add_signed(step)));
    }
    Some((unit, next))
}
