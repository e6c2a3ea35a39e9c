//! Patterns, and the cache through which equal ones are checked and compiled once.
//!
//! The cache has a fixed size. Each entry is an ephemeron whose key is the interned source, so a
//! literal's program dies with the code that it stands in, and any other with its string.

use caroni_regexp::limits::{self, MAX_CLASS_WORK, MAX_PATTERN_LENGTH};
use caroni_regexp::{Error, Flags, Program, Reason};
use caroni_runtime::*;

/// A hash picks one of the sets, each of which has room for `WAYS` patterns.
const SETS: usize = 128;
const WAYS: usize = 8;
/// More flags than this cannot all be different.
const MAX_FLAGS: usize = 8;
/// The work on classes that is allowed at first. Few patterns need more.
const FIRST_CLASS_WORK: usize = 1 << 13;

pub fn new_cache<'s>(cx: &mut Cx<'s>) -> Result<Local<'s, EphemeronArray>> {
    cx.allocate_array(SETS * WAYS)
}

/// The slots of the keys of the set for `source`. Each value is in the slot after its key.
fn key_slots(source: Local<'_, FlatString>) -> impl Iterator<Item = usize> + use<> {
    let first = source.hash() as usize % SETS * WAYS;
    (first..first + WAYS).map(|entry| 2 * entry)
}

fn find<'s>(
    cx: &Cx<'s>,
    home: Local<'_, RegExpHome>,
    source: Local<'_, FlatString>,
    flags: Flags,
) -> Option<Local<'s, RegExpPattern>> {
    let cache = cx.raw(home).patterns();
    key_slots(source)
        .filter(|&slot| cache.at(slot) == source)
        .map(|slot| cache.at(slot + 1).expect::<RegExpPattern>())
        .find(|pattern| pattern.flag_bits() == flags.bits())
        .map(|pattern| cx.root(pattern))
}

fn add<'s>(
    cx: &mut Cx<'s>,
    home: Local<'_, RegExpHome>,
    source: Local<'_, FlatString>,
    flags: Flags,
) -> Result<Local<'s, RegExpPattern>> {
    let pattern = cx.allocate::<RegExpPattern>()?;
    pattern.set_source(source);
    pattern.set_flag_bits(flags.bits());
    let cache = cx.raw(home).patterns();
    home.set_additions(home.additions().wrapping_add(1));
    let victim = || key_slots(source).nth(usize::from(home.additions()) % WAYS);
    if let Some(slot) = key_slots(source).find(|&slot| cache.try_at(slot).is_none()).or_else(victim)
    {
        cache.set_at(slot, source);
        cache.set_at(slot + 1, pattern);
    }
    Ok(pattern)
}

/// The pattern of a literal, whose source is interned and has been checked by the parser.
pub fn of_literal<'s>(
    cx: &mut Cx<'s>,
    home: Local<'_, RegExpHome>,
    source: Local<'_, FlatString>,
    flags: Local<'_, FlatString>,
) -> Result<Local<'s, RegExpPattern>> {
    let flags = parse_flags(cx, flags)?;
    find(cx, home, source, flags).map_or_else(|| add(cx, home, source, flags), Ok)
}

/// The conversions and checks of RegExpInitialize.
pub fn of_values<'s>(
    cx: &mut Cx<'s>,
    source: Local<'_>,
    flags: Local<'_>,
) -> Result<Local<'s, RegExpPattern>> {
    let mut to_string = |value: Local<'_>| match value.is_undefined() {
        true => Ok(cx.name(Name::Empty)),
        false => cx.to_flat_string(value),
    };
    let (source, letters) = (to_string(source)?, to_string(flags)?);
    let (flags, source, home) = (parse_flags(cx, letters)?, cx.intern(source)?, super::home(cx)?);
    if let Some(known) = find(cx, home, source, flags) {
        return Ok(known);
    }
    let _scratch = cx.charge_scratch(limits::scratch_to_validate(checked_length(source)))?;
    caroni_regexp::validate(&source_units(cx, source), &letters.to_utf16())
        .map_err(|error| cx.syntax_error(error))?;
    add(cx, home, source, flags)
}

/// A pattern that is too long is refused unread.
fn checked_length(source: Local<'_, FlatString>) -> usize {
    Some(source.len() as usize).filter(|&length| length <= MAX_PATTERN_LENGTH).unwrap_or(0)
}

/// As much of the source as it takes to tell that it is too long.
fn source_units(cx: &Cx<'_>, source: Local<'_, FlatString>) -> Vec<u16> {
    source.chars(cx).iter().take(MAX_PATTERN_LENGTH + 1).collect()
}

fn parse_flags(cx: &mut Cx<'_>, letters: Local<'_, FlatString>) -> Result<Flags> {
    let mut buffer = [0; MAX_FLAGS];
    let flags = buffer.get_mut(..letters.len() as usize).and_then(|units| {
        units.iter_mut().zip(letters.chars(cx).iter()).for_each(|(to, from)| *to = from);
        Flags::parse(units).ok()
    });
    flags.ok_or_else(|| {
        let letters = letters.as_value();
        cx.syntax_error(format_args!("Invalid flags supplied to RegExp constructor '{letters}'"))
    })
}

#[inline]
pub fn flags_of<P: Place>(pattern: Handle<'_, P, RegExpPattern>) -> Flags {
    Flags::from_bits(pattern.flag_bits()).expect("the bits are those of valid flags")
}

pub fn flags_string<'s>(
    cx: &mut Cx<'s>,
    pattern: Local<'_, RegExpPattern>,
) -> Result<Local<'s, FlatString>> {
    cx.new_string(&flags_of(pattern).to_string())
}

/// The owner of a [`CompiledPattern`].
#[inline]
pub fn compiled<'s>(
    cx: &mut Cx<'s>,
    pattern: Local<'_, RegExpPattern>,
) -> Result<Local<'s, Foreign>> {
    pattern.program(cx).map_or_else(|| compile(cx, pattern), Ok)
}

#[cold]
fn compile<'s>(cx: &mut Cx<'s>, pattern: Local<'_, RegExpPattern>) -> Result<Local<'s, Foreign>> {
    let (source, mut class_work) = (pattern.source(cx), FIRST_CLASS_WORK);
    let program = loop {
        let _scratch =
            cx.charge_scratch(limits::scratch_to_compile(source.len() as usize, class_work))?;
        match Program::compile_within(&source_units(cx, source), flags_of(pattern), class_work) {
            Err(Error::InvalidPattern { reason: Reason::TooLarge, .. })
                if class_work < MAX_CLASS_WORK =>
            {
                class_work = MAX_CLASS_WORK.min(4 * class_work);
            }
            compiled => break compiled.map_err(|error| cx.syntax_error(error))?,
        }
    };
    let compiled = CompiledPattern::new(cx, program);
    let charge = cx.charge(compiled.size())?;
    cx.new_foreign(compiled, charge).inspect(|&owner| pattern.set_program(owner))
}
