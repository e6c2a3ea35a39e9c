//! Concatenation, and flattening its result.

use caroni_heap::Space;

use super::chars::Unit;
use super::create::Blank;
use crate::*;

/// A shorter concatenation is copied at once. A rope takes as much room as 12 characters.
pub const MIN_ROPE_LENGTH: usize = 21;

const _: () = assert!(Latin1Rope::SECOND_OFFSET == Utf16Rope::SECOND_OFFSET);

impl<'a, P: Place> Handle<'a, P, Rope> {
    /// The two kinds of rope have the same fields.
    #[inline(always)]
    fn fields(self) -> Handle<'a, P, Latin1Rope> {
        // SAFETY: they are declared alike, and only the accessors are used.
        unsafe { self.cast_unchecked() }
    }
}

impl<'h> Raw<'h, Rope> {
    #[inline(always)]
    pub fn halves(self) -> (Raw<'h, JsString>, Option<Raw<'h, JsString>>) {
        (self.fields().first(), self.fields().second())
    }
}

impl Raw<'_, JsString> {
    /// Copies the whole string. It recurses into the shorter half only, so at most 29 deep.
    pub(super) fn write_to<U: Unit>(self, mut target: &mut [U]) {
        let mut string = self;
        while let Some(rope) = string.cast::<Rope>() {
            string = match rope.halves() {
                (flattened, None) => flattened,
                (first, Some(second)) => {
                    let (front, back) = target.split_at_mut(first.len() as usize);
                    if first.len() < second.len() {
                        first.write_to(front);
                        target = back;
                        second
                    } else {
                        second.write_to(back);
                        target = front;
                        first
                    }
                }
            };
        }
        U::copy(target, string.expect::<FlatString>().chars());
    }
}

impl<'s> Cx<'s> {
    pub fn concat(
        &mut self,
        first: impl Is<JsString>,
        second: impl Is<JsString>,
    ) -> Result<Local<'s, JsString>> {
        self.concat_strings(self.hold(first), self.hold(second))
    }

    fn concat_strings(
        &mut self,
        first: Local<'s, JsString>,
        second: Local<'s, JsString>,
    ) -> Result<Local<'s, JsString>> {
        if first.is_empty() || second.is_empty() {
            return Ok(if first.is_empty() { second } else { first });
        }
        let split = first.len() as usize;
        let length = split + second.len() as usize;
        let latin1 = first.is_latin1() && second.is_latin1();
        if length < MIN_ROPE_LENGTH {
            fn fill<U: Unit>(target: &mut [U], split: usize, halves: [Raw<'_, JsString>; 2]) {
                halves[0].write_to(&mut target[..split]);
                halves[1].write_to(&mut target[split..]);
            }
            let flat =
                self.new_string_with(length, latin1, Space::Young, |cx, blank| match blank {
                    Blank::Latin1(bytes) => fill(bytes, split, [cx.raw(first), cx.raw(second)]),
                    Blank::Utf16(units) => fill(units, split, [cx.raw(first), cx.raw(second)]),
                })?;
            return Ok(flat.upcast());
        }
        self.check_string_length(length)?;
        let rope: Local<'s, Rope> = if latin1 {
            self.allocate_in::<Latin1Rope>(length, Space::Young)?.upcast()
        } else {
            self.allocate_in::<Utf16Rope>(length, Space::Young)?.upcast()
        };
        rope.fields().set_first(first);
        rope.fields().set_second(second);
        Ok(rope.upcast())
    }

    /// The same text with contiguous characters. A rope remembers the result.
    #[inline]
    pub fn flatten(&mut self, string: impl Is<JsString>) -> Result<Local<'s, FlatString>> {
        let string = self.hold(string);
        string.cast().map_or_else(|| self.flatten_rope(string.expect()), Ok)
    }

    fn flatten_rope(&mut self, rope: Local<'_, Rope>) -> Result<Local<'s, FlatString>> {
        if let Some(flat) = self.raw(rope).as_flat() {
            return Ok(self.root(flat));
        }
        let flat = self.new_string_with(
            rope.len() as usize,
            rope.is_latin1(),
            Space::Young,
            |cx, blank| match blank {
                Blank::Latin1(bytes) => cx.raw(rope).write_to(bytes),
                Blank::Utf16(units) => cx.raw(rope).write_to(units),
            },
        )?;
        rope.fields().set_first(flat);
        rope.fields().clear_second();
        Ok(flat)
    }
}
