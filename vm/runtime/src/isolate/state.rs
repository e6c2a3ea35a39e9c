//! What the built-ins and the host keep in an isolate between calls.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;

use crate::*;

/// A root that every isolate has one of. Declare it as a `static`; snapshots show its name.
pub struct Variable<T> {
    name: &'static str,
    /// Keeps it from being promoted or merged with its like, since its address is its identity.
    _unique: AtomicBool,
    _type: PhantomData<fn() -> T>,
}

/// A root that lasts until it is released, or the isolate is dropped.
#[must_use = "a persistent handle keeps its value alive until it is released"]
pub struct Persistent {
    slot: caroni_heap::Persistent,
    /// The serial number of its isolate.
    owner: u64,
}

#[derive(Default)]
pub(super) struct States {
    /// Each is known by the address of its name field.
    variables: Vec<(&'static &'static str, Cell<u64>)>,
    /// Never removed, so references to them last as long as the isolate.
    values: Vec<(TypeId, Box<dyn Any + Send>)>,
}

impl States {
    pub(super) fn for_each_variable(&self, mut visitor: impl FnMut(&'static str, &Cell<u64>)) {
        self.variables.iter().for_each(|(name, cell)| visitor(name, cell));
    }

    fn variable(&mut self, name: &'static &'static str) -> &Cell<u64> {
        let known = self.variables.iter().position(|&(other, _)| std::ptr::eq(other, name));
        let index = known.unwrap_or_else(|| {
            self.variables.push((name, Cell::new(Word::HOLE.0)));
            self.variables.len() - 1
        });
        &self.variables[index].1
    }
}

impl<T> Variable<T> {
    pub const fn new(name: &'static str) -> Self {
        Self { name, _unique: AtomicBool::new(false), _type: PhantomData }
    }

    pub fn get<'s>(&'static self, cx: &Cx<'s>) -> Option<Local<'s, T>> {
        let word = Word(cx.isolate.state.borrow_mut().variable(&self.name).get());
        // SAFETY: only `set` fills the root.
        (word != Word::HOLE).then(|| unsafe { cx.root_word(word) })
    }

    pub fn set(&'static self, cx: &Cx<'_>, value: impl Is<T>) {
        cx.isolate.state.borrow_mut().variable(&self.name).set(value.word_for(cx.isolate).0);
    }

    pub fn clear(&'static self, cx: &Cx<'_>) {
        cx.isolate.state.borrow_mut().variable(&self.name).set(Word::HOLE.0);
    }

    /// The value, made by `make` if there is none.
    pub fn get_or_init<'s>(
        &'static self,
        cx: &mut Cx<'s>,
        make: impl FnOnce(&mut Cx<'s>) -> Result<Local<'s, T>>,
    ) -> Result<Local<'s, T>> {
        match self.get(cx) {
            Some(value) => Ok(value),
            None => make(cx).inspect(|&value| self.set(cx, value)),
        }
    }
}

impl Persistent {
    pub fn new(cx: &Cx<'_>, value: impl Is<Value>) -> Self {
        let slot = cx.isolate.persistents().insert(value.word_for(cx.isolate).0);
        Self { slot, owner: cx.isolate.serial }
    }

    /// A handle that snapshots show under `name`.
    pub fn named(cx: &Cx<'_>, name: &'static str, value: impl Is<Value>) -> Self {
        let handle = Self::new(cx, value);
        handle.table(cx).set_name(&handle.slot, name);
        handle
    }

    /// The value. It panics unless `cx` is of the isolate in which the handle was made.
    pub fn get<'s>(&self, cx: &Cx<'s>) -> Local<'s> {
        // SAFETY: the slot is this handle's own, and so a root that holds a value.
        unsafe { cx.root_word(Word(self.table(cx).get(&self.slot))) }
    }

    pub fn release(self, cx: &Cx<'_>) {
        self.table(cx).release(self.slot);
    }

    fn table<'s>(&self, cx: &Cx<'s>) -> &'s caroni_heap::Persistents {
        assert!(self.owner == cx.isolate.serial, "the handle is of another isolate");
        cx.isolate.persistents()
    }
}

impl<'s> Cx<'s> {
    /// This isolate's one `T`, made on first use. It changes through its own cells.
    pub fn state<T: Any + Default + Send>(&self) -> &'s T {
        let states = &self.isolate.state;
        let find = || {
            let values = &mut states.borrow_mut().values;
            let index = values.iter().position(|it| it.0 == TypeId::of::<T>())?;
            // What is asked for often comes to the front.
            if index > 0 {
                values.swap(index - 1, index);
            }
            values[index.saturating_sub(1)].1.downcast_ref().map(std::ptr::from_ref)
        };
        let value: *const T = find().unwrap_or_else(|| {
            let fresh = Box::new(T::default());
            states.borrow_mut().values.push((TypeId::of::<T>(), fresh));
            find().expect("it was just added")
        });
        // SAFETY: the box's contents are neither dropped nor written before the isolate is dropped.
        unsafe { &*value }
    }
}
