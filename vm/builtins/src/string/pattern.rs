//! The methods that take a pattern: a string, or an object to which they hand over.

use std::ops::Range;

use caroni_runtime::*;

use super::find::index_of;
use super::pieces::Pieces;
use super::substitution::{Match, Replacement, finish_with_rest, push_call, substitute};
use super::{coercible_this, method_name, this_string};
use crate::regexp::{is_regexp, regexp_create};

pub static METHODS: &[Property] = &[
    Property::method("match", 1, |cx, args| with_regexp(cx, args, WellKnown::Match, "")),
    Property::method("matchAll", 1, match_all),
    Property::method("replace", 2, replace::<false>),
    Property::method("replaceAll", 2, replace::<true>),
    Property::method("search", 1, |cx, args| with_regexp(cx, args, WellKnown::Search, "")),
    Property::method("split", 2, split),
];

/// If the pattern has a method under `symbol`, what that gives for the receiver and `more`.
fn hand_over<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    symbol: WellKnown,
    more: Option<Local<'s>>,
) -> Result<Option<Local<'s>>> {
    let this = coercible_this(cx, args)?;
    let Some(pattern) = args.get(0).cast::<JsObject>() else { return Ok(None) };
    let Some(method) = cx.get_method(pattern, symbol)? else { return Ok(None) };
    let arguments: &[_] = if let Some(more) = more { &[this, more] } else { &[this] };
    cx.call(method, pattern, arguments).map(Some)
}

/// Hands over to the pattern, or else to a regular expression made from it.
fn with_regexp<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    symbol: WellKnown,
    flags: &str,
) -> Result<Local<'s>> {
    if let Some(result) = hand_over(cx, args, symbol, None)? {
        return Ok(result);
    }
    let (string, flags) = (this_string(cx, args)?, cx.new_string(flags)?);
    let regexp = regexp_create(cx, args.get(0), flags.upcast())?;
    cx.invoke(regexp, symbol, &[string.upcast()])
}

/// Refuses a regular expression that lacks the `g` flag.
fn require_global<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<()> {
    coercible_this(cx, args)?;
    if !is_regexp(cx, args.get(0))? {
        return Ok(());
    }
    let flags = cx.get_v(args.get(0), "flags")?;
    if !flags.is_nullish() && cx.to_flat_string(flags)?.chars(cx).iter().any(|it| it == b'g'.into())
    {
        return Ok(());
    }
    let method = method_name(cx, args);
    Err(cx.type_error(format_args!("{method} called with a non-global RegExp argument")))
}

fn match_all<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    require_global(cx, args)?;
    with_regexp(cx, args, WellKnown::MatchAll, "g")
}

/// Where a string was found.
struct Occurrence<'s> {
    needle: Local<'s, FlatString>,
    position: usize,
}

impl Match for Occurrence<'_> {
    fn range(&self) -> Range<usize> {
        self.position..self.position + self.needle.len() as usize
    }

    fn capture_count(&self) -> usize {
        1
    }

    fn push_capture(&self, cx: &mut Cx<'_>, result: &mut StringBuilder, _: usize) -> Result<()> {
        result.push(cx, self.needle)
    }
}

fn replace<'s, const ALL: bool>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if ALL {
        require_global(cx, args)?;
    }
    if let Some(result) = hand_over(cx, args, WellKnown::Replace, Some(args.get(1)))? {
        return Ok(result);
    }
    let (string, needle) = (this_string(cx, args)?, cx.to_flat_string(args.get(0))?);
    let replacement = Replacement::new(cx, args.get(1))?;
    let (mut result, mut copied, mut from) = (StringBuilder::new(), 0, 0);
    while let Some(position) = index_of(string.chars(cx), needle.chars(cx), from) {
        let found = Occurrence { needle, position };
        cx.poll()?;
        result.push_slice(cx, string, copied..position)?;
        cx.scope(|cx, _| match replacement {
            Replacement::Template(template) => {
                substitute(cx, &mut result, template, string, &found)
            }
            Replacement::Function(function) => {
                let arguments = [needle.upcast(), cx.value(position), string.upcast()];
                push_call(cx, &mut result, function, &arguments[..])
            }
        })?;
        copied = found.range().end;
        from = copied.max(position + 1);
        if !ALL {
            break;
        }
    }
    finish_with_rest(cx, result, string, copied)
}

fn split<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if let Some(result) = hand_over(cx, args, WellKnown::Split, Some(args.get(1)))? {
        return Ok(result);
    }
    let string = this_string(cx, args)?;
    let mut pieces = Pieces::new(cx, string, args.get(1))?;
    let separator = cx.to_flat_string(args.get(0))?;
    let length = string.len() as usize;
    if args.get(0).is_undefined() {
        pieces.push_slice(cx, 0..length)?;
    } else if separator.is_empty() {
        let count = length.min(pieces.room as usize);
        pieces.array.reserve(cx, count)?;
        (0..count).try_for_each(|index| pieces.push_slice(cx, index..index + 1))?;
    } else {
        let mut start = 0;
        while !pieces.is_full()
            && let Some(end) = index_of(string.chars(cx), separator.chars(cx), start)
        {
            pieces.push_slice(cx, start..end)?;
            start = end + separator.len() as usize;
        }
        pieces.push_slice(cx, start..length)?;
    }
    Ok(pieces.array.upcast())
}
