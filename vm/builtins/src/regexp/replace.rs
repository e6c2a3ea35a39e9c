//! `Symbol.replace`

use std::ops::Range;

use caroni_runtime::*;

use super::exec::{builtin_search, groups_object, per_capture, regexp_exec};
use super::search::{Search, capture_value};
use super::stepping::{Stepping, get_flags};
use super::{as_pristine, flags_of, object_and_subject};
use crate::string::substitution::{Match, Replacement, finish_with_rest, push_call, substitute};

/// The result so far, which stands for the subject up to `copied`.
struct Output<'s> {
    subject: Local<'s, FlatString>,
    text: StringBuilder,
    copied: usize,
}

impl Output<'_> {
    /// Copies what comes before a match, and skips the match.
    fn skip(&mut self, cx: &mut Cx<'_>, found: Range<usize>) -> Result<()> {
        let before = self.copied.min(found.start)..found.start;
        self.copied = found.end;
        self.text.push_slice(cx, self.subject, before)
    }
}

pub fn replace<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (object, subject) = object_and_subject(cx, args, "@@replace")?;
    let replacement = Replacement::new(cx, args.get(1))?;
    let mut output = Output { subject, text: StringBuilder::new(), copied: 0 };
    match (as_pristine(cx, object)?, replacement) {
        (None, _) => replace_by_exec(cx, object, replacement, &mut output)?,
        (Some(regexp), Replacement::Function(function)) => {
            replace_by_calls(cx, regexp, function, &mut output)?
        }
        (Some(regexp), Replacement::Template(template)) => {
            for_each_match(cx, regexp, subject, |cx, found| {
                output.skip(cx, found.range())?;
                substitute(cx, &mut output.text, template, subject, found)
            })?
        }
    }
    finish_with_rest(cx, output.text, subject, output.copied)
}

/// Shows `body`, which runs no script, each match that a pristine regular expression replaces.
fn for_each_match<'s>(
    cx: &mut Cx<'s>,
    regexp: Local<'_, JsRegExp>,
    subject: Local<'s, FlatString>,
    mut body: impl FnMut(&mut Cx<'_>, &Search<'s>) -> Result<()>,
) -> Result<()> {
    let pattern = regexp.pattern(cx);
    if !flags_of(pattern).global() {
        return builtin_search(cx, regexp, subject, |cx, found| body(cx, found)).map(drop);
    }
    cx.set(regexp, Name::LastIndex, 0)?;
    Search::new(cx, pattern, subject)?.for_each(cx, body)
}

/// All matches are found before the first call, and wait as the two ends of each capture.
fn replace_by_calls<'s>(
    cx: &mut Cx<'s>,
    regexp: Local<'_, JsRegExp>,
    function: Local<'_>,
    output: &mut Output<'s>,
) -> Result<()> {
    let (subject, ends, mut program) = (output.subject, cx.new_list()?, None);
    for_each_match(cx, regexp, subject, |cx, found| {
        program = Some(found.program);
        (0..found.capture_count()).try_for_each(|index| {
            let (start, end) =
                found.capture(index).map_or((-1, -1), |it| (it.start as i32, it.end as i32));
            ends.push(cx, start)?;
            ends.push(cx, end)
        })
    })?;
    let Some(program) = program else { return Ok(()) };
    for first in (0..ends.len()).step_by(2 * program.capture_count()) {
        let capture = |cx: &Cx<'_>, index: usize| {
            let end = |at| usize::try_from(cx.raw(ends).get(first + 2 * index + at).as_smi()?).ok();
            Some(end(0)?..end(1)?)
        };
        cx.scope(|cx, _| {
            let found = capture(cx, 0).expect("a match has capture 0");
            let mut arguments = per_capture(cx, program, |cx, index| {
                capture_value(cx, subject, capture(cx, index))
            })?;
            let groups = groups_object(cx, program, &arguments)?;
            arguments.extend([cx.value(found.start), subject.upcast()]);
            arguments.extend((!groups.is_undefined()).then_some(groups));
            output.skip(cx, found)?;
            push_call(cx, &mut output.text, function, &arguments[..])
        })?;
    }
    Ok(())
}

fn replace_by_exec(
    cx: &mut Cx<'_>,
    object: Local<'_, JsObject>,
    replacement: Replacement<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    let (subject, flags, results) =
        (cx.root(output.subject), get_flags(cx, object)?, cx.new_list()?);
    let stepping = Stepping::of(cx, flags);
    if stepping.global {
        stepping.for_each(cx, object, subject, |cx, result, _| results.push(cx, result))?;
    } else if let Some(result) = regexp_exec(cx, object, subject)? {
        results.push(cx, result)?;
    }
    (0..results.len()).try_for_each(|index| {
        cx.scope(|cx, _| {
            cx.poll()?;
            let found = ExecResult::read(cx, results.get(cx, index).expect(), subject)?;
            // A match that lies before an earlier one has its replacement made, and dropped.
            if found.range.start < output.copied {
                return found.push_replacement(cx, &mut StringBuilder::new(), replacement, subject);
            }
            output.skip(cx, found.range())?;
            found.push_replacement(cx, &mut output.text, replacement, subject)
        })
    })
}

/// What an arbitrary `exec` has returned.
struct ExecResult<'s> {
    range: Range<usize>,
    /// Strings and `undefined`, from the whole match on.
    captures: Local<'s, List>,
    groups: Option<Local<'s>>,
}

impl<'s> ExecResult<'s> {
    fn read(
        cx: &mut Cx<'s>,
        result: Local<'_, JsObject>,
        subject: Local<'_, FlatString>,
    ) -> Result<Self> {
        let (count, captures) = (cx.length_of_array_like(result)?, cx.new_list()?);
        let matched = cx.get(result, 0u32)?;
        let matched = cx.to_string(matched)?;
        captures.push(cx, matched)?;
        let index = cx.get(result, "index")?;
        let start = (cx.to_integer_or_infinity(index)? as usize).min(subject.len() as usize);
        for index in 1..count {
            cx.scope(|cx, _| {
                cx.poll()?;
                let capture = cx.get(result, index)?;
                let capture = string_unless_undefined(cx, capture)?;
                captures.push(cx, capture)
            })?;
        }
        let groups = Some(cx.get(result, "groups")?).filter(|groups| !groups.is_undefined());
        Ok(Self { range: start..start + matched.len() as usize, captures, groups })
    }

    fn push_replacement(
        mut self,
        cx: &mut Cx<'s>,
        text: &mut StringBuilder,
        replacement: Replacement<'_>,
        subject: Local<'_, FlatString>,
    ) -> Result<()> {
        match replacement {
            Replacement::Template(template) => {
                self.groups =
                    self.groups.map(|it| cx.to_object(it).map(Handle::upcast)).transpose()?;
                substitute(cx, text, template, subject, &self)
            }
            Replacement::Function(function) => {
                let rest = [cx.value(self.range.start), subject.upcast()];
                push_call(cx, text, function, (self.captures, (&rest[..], self.groups.as_slice())))
            }
        }
    }
}

fn string_unless_undefined<'s>(cx: &mut Cx<'s>, value: Local<'s>) -> Result<Local<'s>> {
    if value.is_undefined() { Ok(value) } else { cx.to_string(value).map(Handle::upcast) }
}

impl Match for ExecResult<'_> {
    fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    fn capture_count(&self) -> usize {
        self.captures.len()
    }

    fn push_capture(
        &self,
        cx: &mut Cx<'_>,
        result: &mut StringBuilder,
        index: usize,
    ) -> Result<()> {
        cx.scope(|cx, _| {
            self.captures.get(cx, index).cast::<JsString>().map_or(Ok(()), |it| result.push(cx, it))
        })
    }

    fn has_groups(&self) -> bool {
        self.groups.is_some()
    }

    fn push_group(
        &self,
        cx: &mut Cx<'_>,
        result: &mut StringBuilder,
        name: Local<'_, FlatString>,
    ) -> Result<()> {
        let capture = self.groups.map_or(Ok(cx.undefined()), |groups| cx.get_v(groups, name))?;
        let capture = string_unless_undefined(cx, capture)?;
        capture.cast::<JsString>().map_or(Ok(()), |capture| result.push(cx, capture))
    }
}
