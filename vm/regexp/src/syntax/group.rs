//! How groups open, and the names they bear.

use std::collections::HashMap;

use super::cursor::Cursor;
use super::tree::{Direction, GroupName};
use crate::{Flags, Reason};

/// The flags that `(?ims-ims:…)` can change.
#[derive(Clone, Copy)]
pub struct Modifiers {
    pub ignore_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
}

impl From<Flags> for Modifiers {
    fn from(flags: Flags) -> Self {
        Self {
            ignore_case: flags.ignore_case(),
            multiline: flags.multiline(),
            dot_all: flags.dot_all(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GroupKind {
    Plain,
    Capture,
    Look { direction: Direction, negated: bool },
}

impl GroupKind {
    /// Parses what follows a `(`, up to the group's name or body.
    pub fn parse(cursor: &mut Cursor, modifiers: &mut Modifiers) -> Result<Self, Reason> {
        const LOOKS: [(&str, Direction, bool); 4] = [
            ("?=", Direction::Forward, false),
            ("?!", Direction::Forward, true),
            ("?<=", Direction::Backward, false),
            ("?<!", Direction::Backward, true),
        ];
        if let Some(&(_, direction, negated)) = LOOKS.iter().find(|look| cursor.eat(look.0)) {
            Ok(Self::Look { direction, negated })
        } else if cursor.looking_at("?<") || !cursor.eat("?") {
            Ok(Self::Capture)
        } else {
            parse_modifiers(cursor, modifiers).map(|()| Self::Plain)
        }
    }
}

fn parse_modifiers(cursor: &mut Cursor, modifiers: &mut Modifiers) -> Result<(), Reason> {
    let mut enable = true;
    let mut seen = 0;
    while !cursor.eat(":") {
        if cursor.eat("-") {
            if !std::mem::take(&mut enable) {
                return Err(Reason::MultipleFlagDashes);
            }
            continue;
        }
        let (bit, modifier) = match cursor.peek() {
            Some('i') => (1, &mut modifiers.ignore_case),
            Some('m') => (2, &mut modifiers.multiline),
            Some('s') => (4, &mut modifiers.dot_all),
            _ => return Err(Reason::InvalidGroup),
        };
        if seen & bit != 0 {
            return Err(Reason::RepeatedFlag);
        }
        seen |= bit;
        *modifier = enable;
        cursor.advance(1);
    }
    if !enable && seen == 0 { Err(Reason::InvalidFlagGroup) } else { Ok(()) }
}

/// What must be known of the whole pattern before its escapes can be read.
#[derive(Default)]
pub struct Census {
    pub capturing_groups: u64,
    pub has_names: bool,
}

impl Census {
    /// Exact for a valid pattern.
    pub fn of(pattern: &[u16], flags: Flags) -> Self {
        let mut census = Self::default();
        let mut cursor = Cursor::new(pattern, flags, false);
        let mut class_depth = 0usize;
        while let Some(next) = cursor.peek() {
            cursor.advance(1);
            match next {
                '\\' => _ = cursor.character(),
                '[' if class_depth == 0 || flags.unicode_sets() => class_depth += 1,
                ']' if class_depth > 0 => class_depth -= 1,
                '(' if class_depth == 0 => {
                    let named =
                        cursor.looking_at("?<") && !matches!(cursor.peek_at(2), Some('=' | '!'));
                    census.has_names |= named;
                    census.capturing_groups += u64::from(named || !cursor.looking_at("?"));
                }
                _ => {}
            }
        }
        census
    }
}

/// The names declared so far, in order of first appearance.
#[derive(Default)]
pub struct Names {
    pub groups: Vec<GroupName>,
    indices: HashMap<Box<[u16]>, usize>,
}

impl Names {
    /// Returns the latest earlier group of the same name.
    pub fn declare(&mut self, name: Box<[u16]>, capture: u16) -> Option<u16> {
        let index = *self.indices.entry(name).or_insert_with_key(|name| {
            self.groups.push(GroupName { name: name.clone(), captures: Vec::new() });
            self.groups.len() - 1
        });
        let captures = &mut self.groups[index].captures;
        let previous = captures.last().copied();
        captures.push(capture);
        previous
    }

    pub fn contains(&self, name: &[u16]) -> bool {
        self.indices.contains_key(name)
    }
}
