//! The scopes around the code being generated, and the resolution of names in them.
//!
//! A *level* numbers a scope from the outermost. The lowest levels are the contexts that already
//! exist when a lazy function or eval code is compiled; the others are entered from the tree.

use caroni_syntax::scope::VariableKind;
use caroni_syntax::{Name, Names};

use crate::{Register, ScopeDescription};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Register(Register),
    /// A slot of its scope's context.
    Slot(u32),
    /// The cell in such a slot.
    Cell(u32),
}

/// What is known of a variable at a point in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Initialized,
    /// Its register may hold anything.
    Uninitialized,
    /// It holds the hole if it is not initialised.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub name: Name,
    pub kind: VariableKind,
    pub storage: Storage,
    pub level: usize,
    /// At the instruction being generated in its own function.
    pub status: Status,
    /// The source offset after which it is surely initialised; zero if it always is.
    pub initialized_at: u32,
    pub copied_to_var: bool,
}

/// A scope whose object may gain and lose variables at run time.
#[derive(Clone, Copy)]
pub(super) struct ObjectScope {
    pub level: usize,
    pub slot: u32,
    /// Otherwise it holds the variables of sloppy eval code.
    pub is_with: bool,
}

struct Level {
    /// How many contexts are in the chain here.
    contexts: u32,
    /// Bit `d` tells whether control reached this point in source order within the scope of the
    /// context `d` steps up. It has not if the way here leads through a hoisted function.
    ordered_contexts: u32,
    first_binding: usize,
}

pub(super) struct Environment<'a> {
    names: &'a Names,
    outer: Vec<ScopeDescription<'a>>,
    levels: Vec<Level>,
    /// Each binding with the one that it hides.
    bindings: Vec<(Binding, Option<u32>)>,
    /// Indexed by name.
    innermost: Vec<Option<u32>>,
    object_scopes: Vec<ObjectScope>,
}

impl<'a> Environment<'a> {
    pub(super) fn new(names: &'a Names, outer: &[&'a [u8]], ordered_contexts: u32) -> Self {
        let outer: Vec<_> = outer.iter().rev().map(|bytes| ScopeDescription::new(bytes)).collect();
        let levels = (1..=outer.len() as u32).map(|contexts| Level {
            contexts,
            ordered_contexts,
            first_binding: 0,
        });
        let mut object_scopes = Vec::new();
        for (level, scope) in outer.iter().enumerate() {
            for name in [Name::WITH_OBJECT, Name::EVAL_VARIABLES] {
                let is_with = name == Name::WITH_OBJECT;
                object_scopes.extend(scope.find(names, name).map(|(slot, _)| ObjectScope {
                    level,
                    slot,
                    is_with,
                }));
            }
        }
        Self {
            names,
            levels: levels.collect(),
            outer,
            bindings: Vec::new(),
            innermost: Vec::new(),
            object_scopes,
        }
    }

    pub(super) fn level_count(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn context_count(&self) -> u32 {
        self.levels.last().map_or(0, |level| level.contexts)
    }

    /// How many steps up the context of a level is.
    pub(super) fn depth_of(&self, level: usize) -> u32 {
        self.context_count() - self.levels[level].contexts
    }

    pub(super) fn ordered_contexts(&self) -> u32 {
        self.levels.last().map_or(0, |level| level.ordered_contexts)
    }

    fn innermost_has_context(&self) -> bool {
        self.context_count() > self.levels.iter().nth_back(1).map_or(0, |level| level.contexts)
    }

    /// Notes whether the innermost scope is creating its hoisted functions.
    pub(super) fn set_hoisting(&mut self, hoisting: bool) {
        if self.innermost_has_context()
            && let Some(level) = self.levels.last_mut()
        {
            level.ordered_contexts = level.ordered_contexts & !1 | u32::from(!hoisting);
        }
    }

    pub(super) fn enter(&mut self, has_context: bool, bindings: impl IntoIterator<Item = Binding>) {
        let ordered = self.ordered_contexts();
        self.levels.push(Level {
            contexts: self.context_count() + u32::from(has_context),
            ordered_contexts: if has_context { ordered << 1 | 1 } else { ordered },
            first_binding: self.bindings.len(),
        });
        for binding in bindings {
            let name = binding.name;
            if let (Name::WITH_OBJECT | Name::EVAL_VARIABLES, Storage::Slot(slot)) =
                (name, binding.storage)
            {
                self.object_scopes.push(ObjectScope {
                    level: binding.level,
                    slot,
                    is_with: name == Name::WITH_OBJECT,
                });
            }
            if name.index() >= self.innermost.len() {
                self.innermost.resize(name.index() + 1, None);
            }
            let hidden = self.innermost[name.index()].replace(self.bindings.len() as u32);
            self.bindings.push((binding, hidden));
        }
    }

    /// Leaves the innermost scope and tells whether it had a context.
    pub(super) fn leave(&mut self) -> bool {
        let had_context = self.innermost_has_context();
        let level = self.levels.pop().expect("a scope was entered");
        for (binding, hidden) in self.bindings.drain(level.first_binding..) {
            self.innermost[binding.name.index()] = hidden;
        }
        self.object_scopes.pop_if(|scope| scope.level == self.levels.len());
        had_context
    }

    pub(super) fn innermost_bindings(&mut self) -> impl Iterator<Item = &mut Binding> {
        let first = self.levels.last().map_or(0, |level| level.first_binding);
        self.bindings[first..].iter_mut().map(|(binding, _)| binding)
    }

    pub(super) fn mark_initialized(&mut self, name: Name) {
        if let Some(&Some(index)) = self.innermost.get(name.index()) {
            self.bindings[index as usize].0.status = Status::Initialized;
        }
    }

    /// The innermost binding of a name; none if it is global.
    pub(super) fn find(&self, name: Name) -> Option<Binding> {
        self.find_below(name, self.levels.len())
    }

    /// The same among the levels below `limit`.
    pub(super) fn find_below(&self, name: Name, limit: usize) -> Option<Binding> {
        let mut next = self.innermost.get(name.index()).copied().flatten();
        while let Some(index) = next {
            let (binding, hidden) = self.bindings[index as usize];
            if binding.level < limit {
                return Some(binding);
            }
            next = hidden;
        }
        (0..limit.min(self.outer.len())).rev().find_map(|level| self.find_in_outer(name, level))
    }

    pub(super) fn outer_scopes(&self) -> &[ScopeDescription<'a>] {
        &self.outer
    }

    pub(super) fn find_in_outer(&self, name: Name, level: usize) -> Option<Binding> {
        let (index, slot) = self.outer[level].find(self.names, name)?;
        Some(Binding {
            name,
            kind: slot.kind,
            storage: if slot.holds_cell { Storage::Cell(index) } else { Storage::Slot(index) },
            level,
            status: Status::Unknown,
            initialized_at: slot.initialized_at,
            copied_to_var: false,
        })
    }

    /// The object scopes that may hide `binding`, outermost first.
    pub(super) fn object_scopes_inside(&self, binding: Option<Binding>) -> &[ObjectScope] {
        // A function's own name lies outside the variables that eval code gives it.
        let first_level = binding.map_or(0, |binding| {
            binding.level + usize::from(binding.kind != VariableKind::FunctionName)
        });
        &self.object_scopes[self.object_scopes.partition_point(|scope| scope.level < first_level)..]
    }
}
