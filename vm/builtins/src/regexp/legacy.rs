//! The legacy features: `compile`, and the static properties that describe the last match.
//!
//! A search records only its pattern, its subject and where the match starts. Reading one of the
//! properties repeats the match there.

use caroni_runtime::*;

use super::search::Search;
use super::{REGEXP, home, incompatible_receiver, pattern};
use crate::string::substitution::Match;

#[derive(Clone, Copy)]
enum Part {
    Capture(usize),
    LastParen,
    LeftContext,
    RightContext,
}

macro_rules! statics {
    ($($($name:literal)|+ => $part:expr,)*) => {&[
        Property::accessor("input", input, set_input),
        Property::accessor("$_", input, set_input),
        $($(Property::getter($name, |cx, args| last_match(cx, args, $part)),)+)*
    ]};
}

pub static STATICS: &[Property] = statics! {
    "lastMatch" | "$&" => Part::Capture(0),
    "lastParen" | "$+" => Part::LastParen,
    "leftContext" | "$`" => Part::LeftContext,
    "rightContext" | "$'" => Part::RightContext,
    "$1" => Part::Capture(1),
    "$2" => Part::Capture(2),
    "$3" => Part::Capture(3),
    "$4" => Part::Capture(4),
    "$5" => Part::Capture(5),
    "$6" => Part::Capture(6),
    "$7" => Part::Capture(7),
    "$8" => Part::Capture(8),
    "$9" => Part::Capture(9),
};

fn this_home<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, RegExpHome>> {
    if !cx.is_intrinsic(args.this(), &REGEXP) {
        return Err(cx.type_error("Only RegExp itself has the static properties of the last match"));
    }
    home(cx)
}

fn input<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let home = this_home(cx, args)?;
    Ok(home.assigned_input(cx).or(home.last_subject(cx)).unwrap_or(cx.name(Name::Empty)).upcast())
}

fn set_input<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_home(cx, args)?.set_assigned_input(cx.to_flat_string(args.get(0))?);
    Ok(cx.undefined())
}

fn last_match<'s>(cx: &mut Cx<'s>, args: Args<'s>, part: Part) -> Result<Local<'s>> {
    let home = this_home(cx, args)?;
    let (Some(pattern), Some(subject)) = (home.last_pattern(cx), home.last_subject(cx)) else {
        return Ok(cx.name(Name::Empty).upcast());
    };
    let mut search = Search::new(cx, pattern, subject)?;
    let count = search.capture_count();
    let found = search.find_unrecorded(cx, home.last_start() as usize, true)?;
    let range = found.and_then(|found| match part {
        Part::Capture(index) if index < count => search.capture(index),
        Part::LastParen if count > 1 => search.capture(count - 1),
        Part::LeftContext => Some(0..found.start),
        Part::RightContext => Some(found.end..subject.len() as usize),
        _ => None,
    });
    cx.substring(subject, range.unwrap_or_default()).map(Handle::upcast)
}

pub fn compile<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let ([source, flags], this, home) = (args.take(), args.this(), home(cx)?);
    let regexp = this.cast::<JsRegExp>().filter(|regexp| regexp.home(cx) == Some(home));
    let regexp = regexp.ok_or_else(|| incompatible_receiver(cx, "compile", this))?;
    regexp.set_pattern(match source.cast::<JsRegExp>() {
        None => pattern::of_values(cx, source, flags)?,
        Some(other) if flags.is_undefined() => other.pattern(cx),
        Some(_) => {
            return Err(
                cx.type_error("Cannot supply flags when constructing one RegExp from another")
            );
        }
    });
    cx.set(regexp, Name::LastIndex, 0).map(|()| this)
}
