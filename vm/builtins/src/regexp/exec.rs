//! `exec`, and the ways in which the other methods reach it.

use caroni_regexp::Program;
use caroni_runtime::*;
use smallvec::SmallVec;

use super::search::Search;
use crate::string::substitution::Match;

pub static EXEC: Template =
    Template::function(Native::new("exec", 1, exec), &crate::function::FUNCTION_PROTOTYPE, &[]);

static RESULT: Record = Record { keys: &["index", "input", "groups"] };
static RESULT_WITH_INDICES: Record = Record { keys: &["index", "input", "groups", "indices"] };
static INDICES: Record = Record { keys: &["groups"] };

fn exec<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let this = args.this();
    let regexp = this.cast().ok_or_else(|| super::incompatible_receiver(cx, "exec", this))?;
    let subject = cx.to_flat_string(args.get(0))?;
    let array = builtin_search(cx, regexp, subject, result_array)?;
    Ok(array.map_or_else(|| cx.null(), Handle::upcast))
}

/// RegExpBuiltinExec, with what `report` makes of the match in place of the array.
#[inline]
pub fn builtin_search<'s, T>(
    cx: &mut Cx<'s>,
    regexp: Local<'_, JsRegExp>,
    subject: Local<'s, FlatString>,
    report: impl FnOnce(&mut Cx<'s>, &Search<'s>) -> Result<T>,
) -> Result<Option<T>> {
    let last_index = last_index(cx, regexp.upcast())?;
    let mut search = Search::new(cx, regexp.pattern(cx), subject)?;
    let flags = search.program.flags();
    let is_stateful = flags.global() || flags.sticky();
    let found = search.find(cx, if is_stateful { last_index } else { 0 }, flags.sticky())?;
    if is_stateful {
        cx.set(regexp, Name::LastIndex, found.as_ref().map_or(0, |range| range.end))?;
    }
    found.map(|_| report(cx, &search)).transpose()
}

/// `lastIndex`, as a length.
#[inline]
pub fn last_index(cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<usize> {
    let value = cx.get(object, Name::LastIndex)?;
    match value.as_smi() {
        Some(index @ 0..) => Ok(index as usize),
        _ => cx.to_length(value).map(|length| length as usize),
    }
}

fn result_array<'s>(cx: &mut Cx<'s>, found: &Search<'s>) -> Result<Local<'s, JsObject>> {
    let program = found.program;
    let captures = per_capture(cx, program, |cx, index| found.capture_value(cx, index))?;
    let groups = groups_object(cx, program, &captures)?;
    let (index, input) = (cx.value(found.range().start), found.subject.upcast());
    let array = if program.flags().has_indices() {
        let indices = indices_array(cx, found)?.upcast();
        cx.new_array_record(&RESULT_WITH_INDICES, &captures, &[index, input, groups, indices])
    } else {
        cx.new_array_record(&RESULT, &captures, &[index, input, groups])
    };
    array.map(Handle::upcast)
}

/// MakeMatchIndicesIndexPairArray
fn indices_array<'s>(cx: &mut Cx<'s>, found: &Search<'_>) -> Result<Local<'s, JsArray>> {
    let pairs = per_capture(cx, found.program, |cx, index| match found.capture(index) {
        Some(range) => {
            cx.new_array(&[cx.value(range.start), cx.value(range.end)]).map(Handle::upcast)
        }
        None => Ok(cx.undefined()),
    })?;
    let groups = groups_object(cx, found.program, &pairs)?;
    cx.new_array_record(&INDICES, &pairs, &[groups])
}

/// A value for each capture. There are at most `limits::MAX_CAPTURES` besides the whole match.
pub type PerCapture<'s> = SmallVec<[Local<'s>; 8]>;

pub fn per_capture<'s>(
    cx: &mut Cx<'s>,
    program: &Program,
    mut make: impl FnMut(&mut Cx<'s>, usize) -> Result<Local<'s>>,
) -> Result<PerCapture<'s>> {
    let mut values = PerCapture::new();
    for index in 0..program.capture_count() {
        values.push(make(cx, index)?);
    }
    Ok(values)
}

/// The values of the named captures, or `undefined` if the pattern has none.
pub fn groups_object<'s>(
    cx: &mut Cx<'s>,
    program: &Program,
    values: &[Local<'_>],
) -> Result<Local<'s>> {
    if program.group_names().is_empty() {
        return Ok(cx.undefined());
    }
    let groups = cx.object_create(None)?;
    for group in program.group_names() {
        let name = cx.intern_chars(Chars::Utf16(&group.name))?;
        let mut candidates = group.captures.iter().map(|&index| values[usize::from(index)]);
        let value = candidates.find(|value| !value.is_undefined());
        cx.create_data_property_or_throw(groups, name, value.unwrap_or(cx.undefined()))?;
    }
    Ok(groups.upcast())
}

/// A successful RegExpExec.
pub enum Outcome<'s, T> {
    Builtin(T),
    Custom(Local<'s, JsObject>),
}

/// RegExpExec, where the built-in `exec` gives what `report` makes of the match.
pub fn lazy_exec<'s, T>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
    subject: Local<'s, FlatString>,
    report: impl FnOnce(&mut Cx<'s>, &Search<'s>) -> Result<T>,
) -> Result<Option<Outcome<'s, T>>> {
    let method = cx.get(object, Name::Exec)?;
    if cx.is_intrinsic(method, &EXEC) || !method.is_callable() {
        let this = object.as_value();
        let regexp = this.cast().ok_or_else(|| super::incompatible_receiver(cx, "exec", this))?;
        return Ok(builtin_search(cx, regexp, subject, report)?.map(Outcome::Builtin));
    }
    match cx.call(method, object, &[subject.upcast()])? {
        result if result.is_null() => Ok(None),
        result if result.is::<JsObject>() => Ok(Some(Outcome::Custom(result.expect()))),
        _ => {
            Err(cx.type_error("RegExp exec method returned something other than an Object or null"))
        }
    }
}

/// RegExpExec
pub fn regexp_exec<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
    subject: Local<'s, FlatString>,
) -> Result<Option<Local<'s, JsObject>>> {
    let outcome = lazy_exec(cx, object, subject, result_array)?;
    Ok(outcome.map(|(Outcome::Builtin(result) | Outcome::Custom(result))| result))
}
