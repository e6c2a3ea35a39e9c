//! Going through the matches of any object, by its `flags`, `lastIndex` and `exec`.

use caroni_regexp::Flags;
use caroni_runtime::*;

use super::exec::{last_index, regexp_exec};
use super::search::advance_string_index;
use crate::string::find::find_unit;

/// What the `flags` property says about stepping through a string.
#[derive(Clone, Copy)]
pub struct Stepping {
    pub global: bool,
    pub unicode: bool,
}

impl From<Flags> for Stepping {
    fn from(flags: Flags) -> Self {
        Self { global: flags.global(), unicode: flags.either_unicode() }
    }
}

impl Stepping {
    pub fn of(cx: &Cx<'_>, flags: Local<'_, FlatString>) -> Self {
        let has = |letter| has_flag(cx, flags, letter);
        Self { global: has(b'g'), unicode: has(b'u') || has(b'v') }
    }

    /// Gives the text of a match in a global search, and moves `lastIndex` on if that is empty.
    pub fn step_past<'s>(
        self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
        subject: Local<'_, FlatString>,
        result: Local<'_, JsObject>,
    ) -> Result<Local<'s, JsString>> {
        let matched = cx.get(result, 0u32)?;
        let matched = cx.to_string(matched)?;
        if matched.is_empty() {
            let index = last_index(cx, object)?;
            let next = advance_string_index(subject.chars(cx), index, self.unicode);
            cx.set(object, Name::LastIndex, next)?;
        }
        Ok(matched)
    }

    /// Calls `exec` from the start until it fails, and shows `body` each result and its text.
    pub fn for_each(
        self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        subject: Local<'_, FlatString>,
        mut body: impl FnMut(&mut Cx<'_>, Local<'_, JsObject>, Local<'_, JsString>) -> Result<()>,
    ) -> Result<()> {
        cx.set(object, Name::LastIndex, 0)?;
        while cx.scope(|cx, _| {
            let Some(result) = regexp_exec(cx, object, cx.root(subject))? else { return Ok(false) };
            let matched = self.step_past(cx, object, subject, result)?;
            body(cx, result, matched).map(|()| true)
        })? {}
        Ok(())
    }
}

/// The `flags` property, as a string.
pub fn get_flags<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
) -> Result<Local<'s, FlatString>> {
    let flags = cx.get(object, "flags")?;
    cx.to_flat_string(flags)
}

pub fn has_flag(cx: &Cx<'_>, flags: Local<'_, FlatString>, letter: u8) -> bool {
    find_unit(flags.chars(cx), letter.into(), 0).is_some()
}
