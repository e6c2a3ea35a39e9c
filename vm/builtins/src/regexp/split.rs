//! `Symbol.split`

use caroni_runtime::*;

use super::exec::{last_index, regexp_exec};
use super::search::{Search, advance_string_index};
use super::stepping::{Stepping, get_flags, has_flag};
use super::{REGEXP, as_copyable, object_and_subject};
use crate::string::pieces::Pieces;

pub fn split<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let ((object, subject), limit) = (object_and_subject(cx, args, "@@split")?, args.get(1));
    if let Some(regexp) = as_copyable(cx, object)?.filter(|_| !limit.is::<JsObject>()) {
        let mut pieces = Pieces::new(cx, subject, limit)?;
        let search = Search::new(cx, regexp.pattern(cx), subject)?;
        return split_by_search(cx, search, &mut pieces).map(|()| pieces.array.upcast());
    }
    let (species, flags) = (cx.species_constructor(object, &REGEXP)?, get_flags(cx, object)?);
    let addition = cx.new_string(if has_flag(cx, flags, b'y') { "" } else { "y" })?;
    let sticky_flags = cx.concat(flags, addition)?;
    let splitter = cx.construct(species, &[object.upcast(), sticky_flags.upcast()], None)?;
    let mut pieces = Pieces::new(cx, subject, limit)?;
    split_by_exec(cx, splitter, subject, Stepping::of(cx, flags).unicode, &mut pieces)?;
    Ok(pieces.array.upcast())
}

/// One search finds what a sticky attempt at each index would.
fn split_by_search(cx: &mut Cx<'_>, mut search: Search<'_>, pieces: &mut Pieces<'_>) -> Result<()> {
    let length = search.subject.len() as usize;
    if pieces.is_full() || (length == 0 && search.find(cx, 0, true)?.is_some()) {
        return Ok(());
    }
    let (mut start, mut index) = (0, 0);
    while index < length
        && !pieces.is_full()
        && let Some(found) = search.find(cx, index, false)?.filter(|found| found.start < length)
    {
        if found.end == start {
            index = search.advance(cx, index);
            continue;
        }
        pieces.push_slice(cx, start..found.start)?;
        for capture in 1..search.program.capture_count() {
            match search.capture(capture) {
                Some(range) => pieces.push_slice(cx, range)?,
                None => pieces.push(cx, cx.undefined())?,
            }
        }
        (start, index) = (found.end, found.end);
    }
    pieces.push_slice(cx, start..length)
}

fn split_by_exec(
    cx: &mut Cx<'_>,
    splitter: Local<'_, JsObject>,
    subject: Local<'_, FlatString>,
    unicode: bool,
    pieces: &mut Pieces<'_>,
) -> Result<()> {
    let length = subject.len() as usize;
    if pieces.is_full() || (length == 0 && regexp_exec(cx, splitter, cx.root(subject))?.is_some()) {
        return Ok(());
    }
    let (mut start, mut index) = (0, 0);
    while index < length && !pieces.is_full() {
        index = cx.scope(|cx, _| {
            cx.set(splitter, Name::LastIndex, index)?;
            if let Some(result) = regexp_exec(cx, splitter, cx.root(subject))? {
                let end = last_index(cx, splitter)?.min(length);
                if end != start {
                    pieces.push_slice(cx, std::mem::replace(&mut start, end)..index)?;
                    return push_captures(cx, result, pieces).map(|()| end);
                }
            }
            Ok(advance_string_index(subject.chars(cx), index, unicode))
        })?;
    }
    pieces.push_slice(cx, start..length)
}

fn push_captures(
    cx: &mut Cx<'_>,
    result: Local<'_, JsObject>,
    pieces: &mut Pieces<'_>,
) -> Result<()> {
    let room = u64::from(pieces.room);
    if room == 0 {
        return Ok(());
    }
    (1..cx.length_of_array_like(result)?.min(room + 1)).try_for_each(|index| {
        cx.scope(|cx, _| {
            let capture = cx.get(result, index)?;
            pieces.push(cx, capture)
        })
    })
}
