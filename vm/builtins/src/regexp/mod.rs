//! `RegExp`
//!
//! A regular expression is a `lastIndex` and a shared [`RegExpPattern`], which is compiled when it
//! first runs. The methods under well-known symbols each have the specification's steps, and a fast
//! path for an object that is [pristine](as_pristine), which reads the captures straight from the matcher.

mod escape;
mod exec;
mod iterator;
mod legacy;
mod matching;
mod pattern;
mod prototype;
mod replace;
mod search;
mod split;
mod stepping;

use caroni_runtime::*;
pub use escape::escape_pattern;
pub use pattern::flags_of;
pub use prototype::REGEXP_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[Property::object("RegExp", &REGEXP)];

pub static REGEXP: Template = Template::function(
    Native::constructor("RegExp", 2, construct),
    &crate::function::FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&REGEXP_PROTOTYPE),
        Property::method("escape", 1, escape::escape),
        Property::include(legacy::STATICS),
        Property::species(),
    ],
);

/// What the regular expressions of the current realm share.
#[inline]
fn home<'s>(cx: &mut Cx<'s>) -> Result<Local<'s, RegExpHome>> {
    cx.once_per_realm(&GLOBALS, |cx| {
        let prototype = cx.intrinsic(&REGEXP_PROTOTYPE)?;
        let (model, home) = (alloc(cx, prototype)?, cx.allocate::<RegExpHome>()?);
        home.set_initial_shape(model.shape(cx));
        home.set_patterns(pattern::new_cache(cx)?);
        cx.add_cache_dropper(drop_programs);
        Ok(home)
    })
}

/// A pattern that is still in use is compiled again when it next runs.
fn drop_programs(cx: &mut Cx<'_>) {
    if let Some(home) = cx.known_in_realm::<_, RegExpHome>(&GLOBALS) {
        let cache = cx.raw(home).patterns();
        let patterns =
            (0..cache.slot_count()).filter_map(|slot| cache.try_at(slot)?.cast::<RegExpPattern>());
        patterns.for_each(|pattern| pattern.clear_program());
    }
}

/// RegExpAlloc
fn alloc<'s>(cx: &mut Cx<'s>, prototype: Local<'_, JsObject>) -> Result<Local<'s, JsRegExp>> {
    let regexp = cx.create_with_prototype::<JsRegExp>(Some(prototype))?;
    cx.define(regexp, Name::LastIndex, 0, Attributes::WRITABLE).map(|()| regexp)
}

/// A direct instance of `RegExp`.
fn instantiate<'s>(
    cx: &mut Cx<'s>,
    home: Local<'_, RegExpHome>,
    pattern: Local<'_, RegExpPattern>,
) -> Result<Local<'s, JsObject>> {
    let regexp = cx.instantiate_with::<JsRegExp>(home.initial_shape(cx), &[cx.value(0)])?;
    regexp.set_pattern(pattern);
    regexp.set_home(home);
    Ok(regexp.upcast())
}

pub(crate) fn create_literal<'s>(
    cx: &mut Cx<'s>,
    source: Local<'s, FlatString>,
    flags: Local<'s, FlatString>,
) -> Result<Local<'s, JsObject>> {
    let home = home(cx)?;
    let pattern = pattern::of_literal(cx, home, source, flags)?;
    instantiate(cx, home, pattern)
}

/// RegExpCreate
pub fn regexp_create<'s>(
    cx: &mut Cx<'s>,
    source: Local<'s>,
    flags: Local<'s>,
) -> Result<Local<'s, JsObject>> {
    let (home, pattern) = (home(cx)?, pattern::of_values(cx, source, flags)?);
    instantiate(cx, home, pattern)
}

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [mut source, mut flags] = args.take();
    let source_is_regexp = is_regexp(cx, source)?;
    if args.new_target().is_none()
        && source_is_regexp
        && flags.is_undefined()
        && cx.get_v(source, Name::Constructor)? == args.callee()
    {
        return Ok(source);
    }
    if let Some(original) = source.cast::<JsRegExp>().map(|regexp| regexp.pattern(cx)) {
        source = original.source(cx).upcast();
        if flags.is_undefined() {
            flags = pattern::flags_string(cx, original)?.upcast();
        }
    } else if source_is_regexp {
        source = cx.get_v(args.get(0), "source")?;
        if flags.is_undefined() {
            flags = cx.get_v(args.get(0), "flags")?;
        }
    }
    let Some(subclass) = args.new_target().filter(|&target| target != args.callee()) else {
        return regexp_create(cx, source, flags).map(Handle::upcast);
    };
    let prototype = cx.prototype_from_constructor(subclass, &REGEXP_PROTOTYPE)?;
    let pattern = pattern::of_values(cx, source, flags)?;
    let regexp = alloc(cx, prototype)?;
    regexp.set_pattern(pattern);
    Ok(regexp.upcast())
}

/// IsRegExp
#[inline]
pub fn is_regexp(cx: &mut Cx<'_>, value: Local<'_>) -> Result<bool> {
    let Some(object) = value.cast::<JsObject>() else { return Ok(false) };
    let matcher = cx.get(object, WellKnown::Match)?;
    Ok(if matcher.is_undefined() { object.is::<JsRegExp>() } else { matcher.to_boolean() })
}

/// The object, if no script can tell whether its `exec` and flags are looked up: it has no property
/// but a writable `lastIndex`, and this realm's prototype has the originals.
fn as_pristine<'a>(
    cx: &mut Cx<'_>,
    object: Local<'a, JsObject>,
) -> Result<Option<Local<'a, JsRegExp>>> {
    let home = home(cx)?;
    let raw = cx.raw(object);
    let is_pristine = raw.shape() == cx.raw(home).initial_shape()
        && raw.direct_prototype().is_some_and(|it| cx.has_originals(it, prototype::PROTOCOL));
    Ok(object.cast().filter(|_| is_pristine))
}

/// As [`as_pristine`], and its species is `RegExp`, so that a copy would be pristine too.
fn as_copyable<'a>(
    cx: &mut Cx<'_>,
    object: Local<'a, JsObject>,
) -> Result<Option<Local<'a, JsRegExp>>> {
    Ok(as_pristine(cx, object)?.filter(|_| cx.has_default_species(object, &REGEXP)))
}

#[cold]
fn incompatible_receiver(cx: &mut Cx<'_>, method: &str, this: Local<'_>) -> Throw {
    cx.type_error(format_args!(
        "Method RegExp.prototype.{method} called on incompatible receiver {this}"
    ))
}

/// The receiver, which is any object, and the first argument as a string.
#[inline]
fn object_and_subject<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: &str,
) -> Result<(Local<'s, JsObject>, Local<'s, FlatString>)> {
    let object =
        args.this().cast().ok_or_else(|| incompatible_receiver(cx, method, args.this()))?;
    Ok((object, cx.to_flat_string(args.get(0))?))
}
