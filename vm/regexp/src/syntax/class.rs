//! Character classes without the `v` flag.

use super::cursor::Cursor;
use super::escape::Context;
use super::tree::ClassStep;
use crate::Reason;

/// Parses what follows a `[`.
pub fn parse(cursor: &mut Cursor) -> Result<Vec<ClassStep>, Reason> {
    let negated = cursor.eat("^");
    let mut steps = Vec::new();
    while !cursor.eat("]") {
        let first = atom(cursor)?;
        if cursor.looking_at("-]") || !cursor.eat("-") {
            steps.push(first);
            continue;
        }
        match (first, atom(cursor)?) {
            (ClassStep::Range(low, _), ClassStep::Range(high, _)) => steps.push(range(low, high)?),
            _ if cursor.unicode() => return Err(Reason::InvalidCharacterClass),
            // Annex B: next to a class escape, a dash stands for itself.
            (first, last) => steps.extend([first, single('-'.into()), last]),
        }
    }
    steps.extend(negated.then_some(ClassStep::Complement));
    Ok(steps)
}

fn atom(cursor: &mut Cursor) -> Result<ClassStep, Reason> {
    if !cursor.eat("\\") {
        return cursor.character().map(single).ok_or(Reason::UnterminatedClass);
    }
    match cursor.class_escape(Context::Class)? {
        Some(escape) => Ok(ClassStep::Escape(escape)),
        None => cursor.character_escape(Context::Class).map(single),
    }
}

pub fn single(character: u32) -> ClassStep {
    ClassStep::Range(character, character)
}

pub fn range(low: u32, high: u32) -> Result<ClassStep, Reason> {
    (low <= high).then_some(ClassStep::Range(low, high)).ok_or(Reason::RangeOutOfOrder)
}
