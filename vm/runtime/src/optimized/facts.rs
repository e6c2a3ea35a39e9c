//! The facts that optimized code relies on without checking them.
//!
//! Each is about a *subject*: a shape, by its id, or a flag of the isolate. Whatever changes a subject
//! has its facts checked again, so that only the code whose facts have ended is lost.

use foldhash::{HashMap, HashSet};

use super::{Constant, ConstantId};
use crate::*;

/// No shape has these ids.
pub(super) const PROTOTYPES_LACK_ELEMENTS: u32 = 1;
pub(super) const BUFFERS_ARE_FIXED: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    // Of the object that has a unique shape.
    Lacks(ConstantId),
    Inherits(Constant),
    Keeps {
        key: ConstantId,
        details: Details,
        table: ConstantId,
        entry: u32,
    },
    Holds {
        key: ConstantId,
        details: Details,
        value: Constant,
    },
    /// Its property is still the one that is computed from its internal slots.
    Derives(ConstantId),

    /// Of the shape that owns the field with this index.
    FieldIsConstant(u16),

    /// It is the shape of the objects that this function constructs.
    IsInitialShapeOf(ConstantId),

    // Of a scope.
    HasOneContext,
    SlotIsConstant(u32),

    FlagIsSet,
}

impl Fact {
    fn ending(self, subject: u32) -> &'static str {
        match self {
            Self::Lacks(_) => "a property was added to a prototype or to the globals",
            Self::Inherits(_) => "a prototype was replaced",
            Self::Keeps { .. } | Self::Derives(_) => "a prototype or the globals were rearranged",
            Self::Holds { .. } => "a global or a property of a prototype changed",
            Self::FieldIsConstant(_) => "a constant field changed",
            Self::IsInitialShapeOf(_) => "the prototype of a constructor was replaced",
            Self::HasOneContext => "the enclosing function ran again",
            Self::SlotIsConstant(_) => "a captured variable changed",
            Self::FlagIsSet if subject == BUFFERS_ARE_FIXED => "a buffer was detached or resized",
            Self::FlagIsSet => "a prototype got elements",
        }
    }

    /// `code` is valid, so the subject and all its constants are alive.
    fn holds(self, subject: u32, code: Raw<'_, OptimizedCode>) -> bool {
        let isolate = code.isolate;
        // SAFETY: see above.
        let shape = || unsafe {
            Raw::<Shape>::from_word(isolate, Word::pointer(isolate.heap.decompress(subject)))
        };
        let word = |constant| match constant {
            Constant::Immediate(word) => word,
            Constant::Object(id) => code.constant(id).word(),
        };
        let find = |key: ConstantId| {
            let table = shape().prototype_info()?.object()?.property_table()?;
            Some((table, table.find(code.constant(key).as_key()?)?))
        };
        match self {
            Self::Lacks(key) => find(key).is_none(),
            Self::Inherits(prototype) => {
                shape().prototype().map_or(Word::NULL, Handle::word) == word(prototype)
            }
            Self::Keeps { key, details, table, entry } => find(key).is_some_and(|(actual, at)| {
                actual == code.constant(table) && at == entry && actual.details(at) == details
            }),
            Self::Holds { key, details, value } => find(key).is_some_and(|(table, at)| {
                !table.changes(at)
                    && table.details(at) == details
                    && table.value(at).word() == word(value)
            }),
            Self::Derives(key) => {
                find(key).is_some_and(|(table, at)| table.details(at).as_derived().is_some())
            }
            Self::FieldIsConstant(index) => !shape().field_changes(index),
            Self::IsInitialShapeOf(function) => {
                code.constant(function).expect::<JsObject>().settled_initial_shape()
                    == Some(shape())
            }
            Self::HasOneContext => !shape().is_repeated(),
            Self::SlotIsConstant(index) => !shape().slot_changes(index),
            Self::FlagIsSet if subject == BUFFERS_ARE_FIXED => {
                isolate.optimizer.buffers_are_fixed.get()
            }
            Self::FlagIsSet => isolate.prototypes_lack_elements.get(),
        }
    }
}

/// The facts of all optimized code. That is held weakly: its entries go before it is freed.
#[derive(Default)]
pub(super) struct Watches {
    by_subject: HashMap<u32, Vec<(Word, Fact)>>,
    /// How many versions may have entries.
    versions: usize,
}

impl Watches {
    pub(super) const BYTES_PER_FACT: usize = 2 * size_of::<(Word, Fact)>();
}

impl Raw<'_, OptimizedCode> {
    /// Makes the code invalid when one of the facts ends, or now if one has.
    pub(super) fn rely_on(self, facts: impl IntoIterator<Item = (u32, Fact)>) {
        let watches = &mut *self.isolate.optimizer.watches.borrow_mut();
        watches.versions += 1;
        for (subject, fact) in facts {
            if !self.is_invalid() && !fact.holds(subject, self) {
                self.invalidate(&fact.ending(subject));
            }
            watches.by_subject.entry(subject).or_default().push((self.word(), fact));
        }
    }
}

impl Isolate {
    /// Invalidates the code that relies on something that no longer holds of `subject`.
    pub(crate) fn recheck(&self, subject: u32) {
        let mut watches = self.optimizer.watches.borrow_mut();
        let Some(watching) = watches.by_subject.get_mut(&subject) else { return };
        watching.retain(|&(code, fact)| {
            // SAFETY: the code is pinned, and is not freed while it has entries.
            let code = unsafe { Raw::<OptimizedCode>::from_word(self, code) };
            if !code.is_invalid() && !fact.holds(subject, code) {
                code.invalidate(&fact.ending(subject));
            }
            !code.is_invalid()
        });
    }

    pub(crate) fn note_prototype_with_elements(&self) {
        if self.prototypes_lack_elements.replace(false) {
            self.recheck(PROTOTYPES_LACK_ELEMENTS);
        }
    }

    pub(crate) fn note_changing_buffer(&self) {
        if self.optimizer.buffers_are_fixed.replace(false) {
            self.recheck(BUFFERS_ARE_FIXED);
        }
    }

    /// All optimized code that is not known to be dead.
    ///
    /// # Safety
    /// Nothing moves while the results are in use.
    pub(super) unsafe fn all_optimized_code(&self) -> impl Iterator<Item = Raw<'_, OptimizedCode>> {
        // SAFETY: it is a root, and the caller vouches for the rest.
        let list = unsafe { Raw::<Value>::from_word(self, self.roots.optimized_code.word()) };
        list.cast::<WeakList>().into_iter().flat_map(Raw::entries).map(Handle::expect)
    }

    /// Within a collection: invalidates the code that has lost a constant, and forgets what is dead.
    pub(crate) fn invalidate_bereft_code(&self) {
        let mut valid = Vec::new();
        // SAFETY: the heap calls this before anything moves.
        for code in unsafe { self.all_optimized_code() }.filter(|code| !code.is_invalid()) {
            if (0..code.slot_count()).any(|slot| code.is_cleared_at(slot)) {
                code.invalidate(&"an object that it was made for has died");
            } else {
                valid.push(code.word());
            }
        }
        let watches = &mut *self.optimizer.watches.borrow_mut();
        if std::mem::replace(&mut watches.versions, valid.len()) != valid.len() {
            let valid = HashSet::from_iter(valid);
            watches.by_subject.retain(|_, watching| {
                watching.retain(|(code, _)| valid.contains(code));
                !watching.is_empty()
            });
        }
    }
}
