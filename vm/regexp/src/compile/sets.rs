//! Evaluates classes to sets.
//!
//! Where case is ignored, the specification compares canonical forms. Here every set is closed
//! under equivalence instead, before it is complemented or combined, which comes to the same and
//! leaves nothing to do while matching.

use std::collections::{BTreeSet, HashMap};
use std::mem;

use crate::syntax::tree::{ClassEscape, ClassStep, NamedSet, SetOperation};
use crate::unicode::{self, CaseFolding, CharSet, Property};
use crate::{Flags, Reason};

/// What a string costs beyond its characters, in units of [`MAX_CLASS_WORK`](crate::limits::MAX_CLASS_WORK).
const WORK_PER_STRING: usize = 16;

#[derive(Default)]
pub struct Members {
    pub characters: CharSet,
    /// None is one character long. They are in canonical form if case is ignored.
    pub strings: BTreeSet<Box<[u32]>>,
    /// Ranges that are yet to be closed and merged into `characters`.
    pending: Vec<(u32, u32)>,
}

/// A property's single code points, and its longer strings.
type PropertyMembers = (CharSet, Vec<Box<[u32]>>);

pub struct SetBuilder {
    flags: Flags,
    work_left: usize,
    /// Finding a property's members can take a walk over all of Unicode.
    properties: HashMap<Property, PropertyMembers>,
}

impl SetBuilder {
    pub fn new(flags: Flags, work_left: usize) -> Self {
        Self { flags, work_left, properties: HashMap::new() }
    }

    pub fn character(&mut self, value: u32, ignore_case: bool) -> Result<CharSet, Reason> {
        self.close(CharSet::new([(value, value)]), ignore_case)
    }

    pub fn dot(dot_all: bool) -> CharSet {
        CharSet::new(if dot_all { &[] } else { unicode::LINE_TERMINATORS }).complement()
    }

    pub fn class(&mut self, steps: &[ClassStep], ignore_case: bool) -> Result<Members, Reason> {
        let mut below = Vec::new();
        let mut top = Members::default();
        for step in steps {
            match step {
                &ClassStep::Range(low, high) => top.pending.push((low, high)),
                ClassStep::String(string) => {
                    self.add_string(&mut top, string.clone(), ignore_case)?
                }
                ClassStep::Escape(escape) => self.add_escape(&mut top, escape, ignore_case)?,
                ClassStep::Open => below.push(mem::take(&mut top)),
                ClassStep::Combine(operation) => {
                    let left = below.pop().expect("each `Combine` has its `Open`");
                    let mut right = mem::replace(&mut top, left);
                    self.settle(&mut top, ignore_case)?;
                    self.settle(&mut right, ignore_case)?;
                    top.combine(*operation, right);
                }
                ClassStep::Complement => {
                    self.settle(&mut top, ignore_case)?;
                    top.characters = top.characters.complement();
                }
            }
        }
        self.settle(&mut top, ignore_case)?;
        Ok(top)
    }

    fn add_string(
        &mut self,
        members: &mut Members,
        mut string: Box<[u32]>,
        ignore_case: bool,
    ) -> Result<(), Reason> {
        if let [character] = *string {
            members.pending.push((character, character));
            return Ok(());
        }
        self.charge(string.len() + WORK_PER_STRING)?;
        if ignore_case {
            for character in &mut string {
                *character = CaseFolding::Unicode.canonicalize(*character);
            }
        }
        members.strings.insert(string);
        Ok(())
    }

    fn add_escape(
        &mut self,
        members: &mut Members,
        escape: &ClassEscape,
        ignore_case: bool,
    ) -> Result<(), Reason> {
        let mut negated = escape.negated;
        let set = match &escape.set {
            NamedSet::Digit => CharSet::new(unicode::DIGITS),
            NamedSet::Space => CharSet::new(unicode::SPACES),
            NamedSet::Word => self.close(CharSet::new(unicode::WORD_CHARACTERS), ignore_case)?,
            NamedSet::Property(property) => {
                let (mut set, strings) = self.property(property);
                for string in strings {
                    self.add_string(members, string, ignore_case)?;
                }
                // With `u`, `\P` complements before it folds case. With `v`, it does so after.
                if !self.flags.unicode_sets() && mem::take(&mut negated) {
                    set = set.complement();
                }
                self.close(set, ignore_case)?
            }
        };
        let set = if negated { set.complement() } else { set };
        self.charge(members.characters.ranges().len() + set.ranges().len())?;
        members.characters = members.characters.union(&set);
        Ok(())
    }

    fn property(&mut self, property: &Property) -> PropertyMembers {
        if let Some(members) = self.properties.get(property) {
            return members.clone();
        }
        let members = (property.code_points(), property.strings());
        self.properties.insert(property.clone(), members.clone());
        members
    }

    /// Merges the pending ranges, and pays for one pass over the members.
    fn settle(&mut self, members: &mut Members, ignore_case: bool) -> Result<(), Reason> {
        if !members.pending.is_empty() {
            let pending = self.close(CharSet::new(mem::take(&mut members.pending)), ignore_case)?;
            members.characters = members.characters.union(&pending);
        }
        self.charge(members.characters.ranges().len() + members.strings.len())
    }

    fn close(&mut self, set: CharSet, ignore_case: bool) -> Result<CharSet, Reason> {
        if !ignore_case {
            return Ok(set);
        }
        let (closed, work) = CaseFolding::of(self.flags).close(&set);
        self.charge(work).map(|()| closed)
    }

    fn charge(&mut self, work: usize) -> Result<(), Reason> {
        self.work_left = self.work_left.checked_sub(work).ok_or(Reason::TooLarge)?;
        Ok(())
    }
}

impl Members {
    fn combine(&mut self, operation: SetOperation, other: Self) {
        self.characters = match operation {
            SetOperation::Union => {
                self.strings.extend(other.strings);
                self.characters.union(&other.characters)
            }
            SetOperation::Intersection => {
                self.strings.retain(|string| other.strings.contains(string));
                self.characters.intersection(&other.characters)
            }
            SetOperation::Subtraction => {
                self.strings.retain(|string| !other.strings.contains(string));
                self.characters.difference(&other.characters)
            }
        };
    }
}
