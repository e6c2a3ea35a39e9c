//! Escapes that mean the same inside and outside classes, and group names. Every `…_escape`
//! method expects the backslash to have been consumed.

use super::cursor::Cursor;
use super::tree::{ClassEscape, NamedSet};
use crate::unicode::{self, Property};
use crate::{Reason, utf16};

const SYNTAX_CHARACTERS: &str = r"^$\.*+?()[]{}|/";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Atom,
    Class,
}

impl Cursor<'_> {
    /// *CharacterClassEscape*, if one follows.
    pub fn class_escape(&mut self, context: Context) -> Result<Option<ClassEscape>, Reason> {
        let letter = self.peek().ok_or(Reason::EscapeAtEnd)?;
        let negated = letter.is_ascii_uppercase();
        let set = match letter.to_ascii_lowercase() {
            'd' => NamedSet::Digit,
            's' => NamedSet::Space,
            'w' => NamedSet::Word,
            'p' if self.unicode() => return self.property_escape(negated, context).map(Some),
            _ => return Ok(None),
        };
        self.advance(1);
        Ok(Some(ClassEscape { set, negated }))
    }

    fn property_escape(&mut self, negated: bool, context: Context) -> Result<ClassEscape, Reason> {
        self.advance(1);
        let strings_allowed = self.flags.unicode_sets() && !negated;
        self.property()
            .map(|property| ClassEscape { set: NamedSet::Property(property), negated })
            .filter(|escape| strings_allowed || !escape.may_contain_strings())
            .ok_or(match context {
                Context::Atom => Reason::InvalidPropertyName,
                Context::Class => Reason::InvalidClassPropertyName,
            })
    }

    fn property(&mut self) -> Option<Property> {
        self.eat("{").then_some(())?;
        let expression = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_' || c == '=');
        self.eat("}").then_some(())?;
        Property::parse(&String::from_utf16_lossy(expression))
    }

    /// *CharacterEscape*.
    pub fn character_escape(&mut self, context: Context) -> Result<u32, Reason> {
        let letter = self.peek().ok_or(Reason::EscapeAtEnd)?;
        match letter {
            'c' => return self.control_escape(context),
            '0'..='9' => return self.digit_escape(),
            _ => {}
        }
        let unicode = self.unicode();
        let identity = self.character().ok_or(Reason::EscapeAtEnd)?;
        let or_identity =
            |value: Option<u32>, reason| value.or((!unicode).then_some(identity)).ok_or(reason);
        match letter {
            'f' => Ok(0x0C),
            'n' => Ok(0x0A),
            'r' => Ok(0x0D),
            't' => Ok(0x09),
            'v' => Ok(0x0B),
            'b' if context == Context::Class => Ok(0x08),
            '-' if context == Context::Class => Ok(identity),
            'k' if self.named_groups => Err(Reason::InvalidEscape),
            'x' => or_identity(self.hex_digits(2), Reason::InvalidEscape),
            'u' if unicode => self.code_point_escape().ok_or(Reason::InvalidUnicodeEscape),
            'u' => Ok(self.hex_digits(4).unwrap_or(identity)),
            _ if SYNTAX_CHARACTERS.contains(letter) => Ok(identity),
            _ => or_identity(None, Reason::InvalidEscape),
        }
    }

    fn control_escape(&mut self, context: Context) -> Result<u32, Reason> {
        let lenient = context == Context::Class && !self.unicode();
        match self.peek_at(1) {
            Some(c) if c.is_ascii_alphabetic() || (lenient && matches!(c, '0'..='9' | '_')) => {
                self.advance(2);
                Ok(u32::from(c) % 32)
            }
            _ if self.unicode() => Err(Reason::InvalidUnicodeEscape),
            // Annex B: the backslash stands for itself, and the `c` is read afresh.
            _ => Ok('\\'.into()),
        }
    }

    /// A digit that does not begin a back-reference.
    fn digit_escape(&mut self) -> Result<u32, Reason> {
        if self.unicode() {
            return match self.digit(8) {
                Some(0) if self.digit(10).is_none() => Ok(0),
                Some(_) => Err(Reason::InvalidDecimalEscape),
                None => Err(Reason::InvalidEscape),
            };
        }
        let Some(first) = self.digit(8) else {
            return self.character().ok_or(Reason::EscapeAtEnd);
        };
        // An octal escape is at most \377.
        let further_digits = if first < 4 { 2 } else { 1 };
        let digits = (0..further_digits).map_while(|_| self.digit(8));
        Ok(digits.fold(first, |value, digit| value * 8 + digit))
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        self.attempt(|cursor| {
            (0..count).try_fold(0, |value, _| Some(value * 16 + cursor.digit(16)?))
        })
    }

    /// What follows the `u` of a *RegExpUnicodeEscapeSequence* in Unicode mode.
    fn code_point_escape(&mut self) -> Option<u32> {
        if self.eat("{") {
            let value = u32::try_from(self.number(16)?).ok()?;
            return (value <= utf16::MAX_CODE_POINT && self.eat("}")).then_some(value);
        }
        let first = self.hex_digits(4)?;
        let pair = self.attempt(|cursor| {
            cursor.eat(r"\u").then_some(())?;
            utf16::pair(first, cursor.hex_digits(4)?)
        });
        pair.or(Some(first))
    }

    /// What follows the `<` of a *GroupName*, which is read as code points in every mode.
    pub fn group_name(&mut self) -> Result<Box<[u16]>, Reason> {
        let mut name = Vec::new();
        while name.is_empty() || !self.eat(">") {
            let code_point = if self.eat(r"\u") {
                self.code_point_escape().ok_or(Reason::InvalidUnicodeEscape)?
            } else {
                self.code_point().ok_or(Reason::InvalidGroupName)?
            };
            let allowed = if name.is_empty() {
                unicode::is_identifier_start(code_point)
            } else {
                unicode::is_identifier_part(code_point)
            };
            if !allowed {
                return Err(Reason::InvalidGroupName);
            }
            utf16::encode(code_point, &mut name);
        }
        Ok(name.into())
    }
}
