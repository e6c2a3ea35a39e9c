//! `Symbol.matchAll`, and RegExp String Iterator objects.

use caroni_runtime::*;

use super::exec::{last_index, regexp_exec};
use super::stepping::{Stepping, get_flags};
use super::{REGEXP, as_copyable, flags_of, home, instantiate, object_and_subject};

static PROTOTYPE: Template = Template::object(
    &crate::iterator::ITERATOR_PROTOTYPE,
    &[Property::next_method(next, step), Property::to_string_tag("RegExp String Iterator")],
);

pub fn match_all<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (object, subject) = object_and_subject(cx, args, "@@matchAll")?;
    let (matcher, stepping) = if let Some(regexp) = as_copyable(cx, object)? {
        let (home, pattern) = (home(cx)?, regexp.pattern(cx));
        (instantiate(cx, home, pattern)?, flags_of(pattern).into())
    } else {
        let (species, flags) = (cx.species_constructor(object, &REGEXP)?, get_flags(cx, object)?);
        (cx.construct(species, &[object.upcast(), flags.upcast()], None)?, Stepping::of(cx, flags))
    };
    let start = last_index(cx, object)?;
    cx.set(matcher, Name::LastIndex, start)?;
    let iterator = cx.create::<JsRegExpStringIterator>(&PROTOTYPE)?;
    iterator.set_matcher(matcher);
    iterator.set_subject(subject);
    iterator.set_is_global(stepping.global);
    iterator.set_is_unicode(stepping.unicode);
    Ok(iterator.upcast())
}

fn next<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    crate::iterator::result_of_step(cx, args, step)
}

fn step<'s>(cx: &mut Cx<'s>, this: Local<'s>) -> Result<Option<Local<'s>>> {
    let iterator = this.cast::<JsRegExpStringIterator>().ok_or_else(|| {
        cx.type_error(format_args!(
            "Method %RegExpStringIterator%.prototype.next called on incompatible receiver {this}"
        ))
    })?;
    let (Some(matcher), Some(subject)) = (iterator.matcher(cx), iterator.subject(cx)) else {
        return Ok(None);
    };
    let stepping = Stepping { global: iterator.is_global(), unicode: iterator.is_unicode() };
    let result = regexp_exec(cx, matcher, subject)?;
    if let Some(result) = result.filter(|_| stepping.global) {
        stepping.step_past(cx, matcher, subject, result)?;
    } else {
        iterator.clear_matcher();
        iterator.clear_subject();
    }
    Ok(result.map(Handle::upcast))
}
