//! Character classes with the `v` flag: nesting, set operations and strings.

use super::class::{range, single};
use super::cursor::Cursor;
use super::escape::Context;
use super::tree::{ClassStep, SetOperation};
use crate::Reason;

const SYNTAX_CHARACTERS: &str = "()[]{}/-|";
const RESERVED_PUNCTUATORS: &str = "&-!#%,:;<=>@`~";
const RESERVED_WHEN_DOUBLED: &str = "&!#$%*+,.:;<=>?@^`~";

/// A class whose `]` is still to come.
struct OpenClass {
    negated: bool,
    has_operand: bool,
    /// Settled by what follows the first operand, or by a range.
    operation: Option<SetOperation>,
    may_contain_strings: bool,
}

/// Parses what follows a `[`. Also returns the specification's *MayContainStrings*.
pub fn parse(cursor: &mut Cursor) -> Result<(Vec<ClassStep>, bool), Reason> {
    let mut steps = Vec::new();
    let mut enclosing = Vec::new();
    let mut class = OpenClass::new(cursor);
    loop {
        if cursor.eat("]") {
            let may_contain_strings = class.may_contain_strings;
            if class.negated && may_contain_strings {
                return Err(Reason::NegatedClassWithStrings);
            }
            steps.extend(class.negated.then_some(ClassStep::Complement));
            let Some(parent) = enclosing.pop() else {
                return Ok((steps, may_contain_strings));
            };
            class = parent;
            steps.push(ClassStep::Combine(class.count_operand(may_contain_strings)));
            continue;
        }
        class.parse_operator(cursor)?;
        if cursor.eat("[") {
            steps.push(ClassStep::Open);
            enclosing.push(std::mem::replace(&mut class, OpenClass::new(cursor)));
        } else {
            class.parse_operand(cursor, &mut steps)?;
        }
    }
}

impl OpenClass {
    fn new(cursor: &mut Cursor) -> Self {
        Self {
            negated: cursor.eat("^"),
            has_operand: false,
            operation: None,
            may_contain_strings: false,
        }
    }

    /// Parses what stands between two operands. One class cannot mix operations.
    fn parse_operator(&mut self, cursor: &mut Cursor) -> Result<(), Reason> {
        if cursor.peek().is_none() {
            return Err(Reason::UnterminatedClass);
        }
        if !self.has_operand {
            return Ok(());
        }
        let operation = if cursor.eat("--") {
            SetOperation::Subtraction
        } else if cursor.eat("&&") {
            SetOperation::Intersection
        } else {
            SetOperation::Union
        };
        if *self.operation.get_or_insert(operation) != operation {
            return Err(Reason::InvalidSetOperation);
        }
        if operation == SetOperation::Intersection && cursor.looking_at("&") {
            return Err(Reason::InvalidClassCharacter);
        }
        if operation == SetOperation::Union && cursor.looking_at("-") {
            return Err(Reason::InvalidCharacterClass);
        }
        Ok(())
    }

    /// Parses a range, or an operand other than a nested class.
    fn parse_operand(
        &mut self,
        cursor: &mut Cursor,
        steps: &mut Vec<ClassStep>,
    ) -> Result<(), Reason> {
        // The members of a union go straight into the class's own set.
        let in_union = matches!(self.operation, None | Some(SetOperation::Union));
        steps.extend((!in_union).then_some(ClassStep::Open));

        let mut escaped = *cursor;
        let may_contain_strings = if cursor.eat(r"\q") {
            strings(cursor, steps)?
        } else if escaped.eat("\\")
            && let Some(escape) = escaped.class_escape(Context::Class)?
        {
            *cursor = escaped;
            let has_strings = escape.may_contain_strings();
            steps.push(ClassStep::Escape(escape));
            has_strings
        } else {
            let low = character(cursor)?;
            steps.push(if in_union && !cursor.looking_at("--") && cursor.eat("-") {
                self.operation = Some(SetOperation::Union);
                range(low, character(cursor)?)?
            } else {
                single(low)
            });
            false
        };

        let operation = self.count_operand(may_contain_strings);
        steps.extend((!in_union).then_some(ClassStep::Combine(operation)));
        Ok(())
    }

    /// Notes an operand, and returns how it combines with those before it.
    fn count_operand(&mut self, may_contain_strings: bool) -> SetOperation {
        let operation = self.operation.unwrap_or(SetOperation::Union);
        self.has_operand = true;
        match operation {
            SetOperation::Union => self.may_contain_strings |= may_contain_strings,
            SetOperation::Intersection => self.may_contain_strings &= may_contain_strings,
            SetOperation::Subtraction => {}
        }
        operation
    }
}

/// Parses what follows a `\q`. Returns whether any alternative is not a single character.
fn strings(cursor: &mut Cursor, steps: &mut Vec<ClassStep>) -> Result<bool, Reason> {
    if !cursor.eat("{") {
        return Err(Reason::InvalidEscape);
    }
    let mut has_strings = false;
    loop {
        let mut string = Vec::new();
        while !matches!(cursor.peek(), Some('|' | '}')) {
            string.push(character(cursor)?);
        }
        has_strings |= string.len() != 1;
        steps.push(ClassStep::String(string.into()));
        if cursor.eat("}") {
            return Ok(has_strings);
        }
        cursor.advance(1);
    }
}

/// *ClassSetCharacter*.
fn character(cursor: &mut Cursor) -> Result<u32, Reason> {
    if cursor.eat("\\") {
        if !cursor.peek().is_some_and(|c| RESERVED_PUNCTUATORS.contains(c)) {
            return cursor.character_escape(Context::Class);
        }
    } else if let Some(next) = cursor.peek() {
        if SYNTAX_CHARACTERS.contains(next) {
            return Err(Reason::InvalidClassCharacter);
        }
        if RESERVED_WHEN_DOUBLED.contains(next) && cursor.peek_at(1) == Some(next) {
            return Err(Reason::InvalidSetOperation);
        }
    }
    cursor.character().ok_or(Reason::UnterminatedClass)
}
