//! GetSubstitution, which expands the `$` patterns of a replacement string.

use std::ops::Range;

use caroni_runtime::*;

use super::find::find_unit;

/// One match, as a replacement refers to it.
pub trait Match {
    /// Where it is in the subject. The end may lie beyond.
    fn range(&self) -> Range<usize>;

    /// The number of captures, counting the whole match as capture 0.
    fn capture_count(&self) -> usize;

    /// Appends a capture, unless it is `undefined`.
    fn push_capture(&self, cx: &mut Cx<'_>, result: &mut StringBuilder, index: usize)
    -> Result<()>;

    fn has_groups(&self) -> bool {
        false
    }

    /// Appends a named capture, unless it is `undefined`.
    fn push_group(
        &self,
        _cx: &mut Cx<'_>,
        _result: &mut StringBuilder,
        _name: Local<'_, FlatString>,
    ) -> Result<()> {
        Ok(())
    }
}

/// Appends `template`, with what its patterns stand for.
pub fn substitute(
    cx: &mut Cx<'_>,
    result: &mut StringBuilder,
    template: Local<'_, FlatString>,
    subject: Local<'_, FlatString>,
    found: &impl Match,
) -> Result<()> {
    let (mut copied, length) = (0, subject.len() as usize);
    let mut may_have_names = found.has_groups();
    while let Some(dollar) = find_unit(template.chars(cx), b'$'.into(), copied) {
        cx.poll()?;
        result.push_slice(cx, template, copied..dollar)?;
        let chars = template.chars(cx);
        let marker = chars.get(dollar + 1).and_then(|unit| u8::try_from(unit).ok());
        copied = dollar + 2;
        match marker {
            Some(b'$') => result.push_unit(cx, b'$'.into())?,
            Some(b'&') => found.push_capture(cx, result, 0)?,
            Some(b'`') => result.push_slice(cx, subject, 0..found.range().start)?,
            Some(b'\'') => result.push_slice(cx, subject, found.range().end.min(length)..length)?,
            _ if let Some((index, end)) = capture_at(chars, dollar + 1, found.capture_count()) => {
                copied = end;
                found.push_capture(cx, result, index)?;
            }
            Some(b'<')
                if may_have_names && let Some(end) = find_unit(chars, b'>'.into(), copied) =>
            {
                cx.scope(|cx, _| {
                    let name = cx.substring(template, copied..end)?;
                    found.push_group(cx, result, name)
                })?;
                copied = end + 1;
            }
            _ => {
                // If this name is unclosed, so is every later one.
                may_have_names &= marker != Some(b'<');
                copied = dollar + 1;
                result.push_unit(cx, b'$'.into())?;
            }
        }
    }
    result.push_slice(cx, template, copied..template.len() as usize)
}

/// The capture that one or two digits at `index` name, and the index after them.
fn capture_at(chars: Chars<'_>, index: usize, count: usize) -> Option<(usize, usize)> {
    let digit = |at| Some(char::from_u32(chars.get(at)?.into())?.to_digit(10)? as usize);
    let first = digit(index)?;
    let both = digit(index + 1).map(|second| first * 10 + second).filter(|&both| both < count);
    Some(both.map_or((first, index + 1), |both| (both, index + 2)))
        .filter(|(capture, _)| (1..count).contains(capture))
}

/// What `replace` puts in the place of a match.
#[derive(Clone, Copy)]
pub enum Replacement<'s> {
    Template(Local<'s, FlatString>),
    Function(Local<'s>),
}

impl<'s> Replacement<'s> {
    pub fn new(cx: &mut Cx<'s>, value: Local<'s>) -> Result<Self> {
        if value.is_callable() {
            return Ok(Self::Function(value));
        }
        cx.to_flat_string(value).map(Self::Template)
    }
}

/// Appends what a replacer function returns.
pub fn push_call(
    cx: &mut Cx<'_>,
    result: &mut StringBuilder,
    function: Local<'_>,
    arguments: impl Arguments,
) -> Result<()> {
    let replacement = cx.call_with(function, cx.undefined(), arguments)?;
    let replacement = cx.to_string(replacement)?;
    result.push(cx, replacement)
}

/// The result, followed by the subject from `copied` on.
pub fn finish_with_rest<'s>(
    cx: &mut Cx<'s>,
    mut result: StringBuilder,
    subject: Local<'_, FlatString>,
    copied: usize,
) -> Result<Local<'s>> {
    let length = subject.len() as usize;
    let rest = copied.min(length)..length;
    if result.is_empty() {
        return cx.substring(subject, rest).map(Handle::upcast);
    }
    result.push_slice(cx, subject, rest)?;
    result.finish(cx).map(Handle::upcast)
}
