//! Root slots that the heap owns and traces: a stack for scoped handles, a slab for lasting ones.

use std::cell::{Cell, RefCell};
use std::io;
use std::ptr::NonNull;

use crate::Address;
use crate::address::WORD;
use crate::os::Mapping;

/// Address space for 2^28 handles. Only what is used is ever touched.
const STACK_BYTES: usize = 2 << 30;

/// A stack of root slots with stable addresses. It is one mapping, so that a scope is one pointer.
pub struct HandleStack {
    top: Cell<usize>,
    end: usize,
    memory: Mapping,
}

/// A height of the [`HandleStack`] to return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandleMark(usize);

impl HandleStack {
    pub(crate) fn new() -> io::Result<Self> {
        let memory = Mapping::reserve(STACK_BYTES)?;
        let start = memory.start().get();
        Ok(Self { top: Cell::new(start), end: start + STACK_BYTES, memory })
    }

    /// Roots `value` until a mark taken earlier is released. Never collects.
    #[inline(always)]
    pub fn push(&self, value: u64) -> NonNull<Cell<u64>> {
        let top = self.top.get();
        if top == self.end {
            overflow();
        }
        self.top.set(top + WORD);
        // SAFETY: `top` is an unused, aligned word of the mapping, which is not at address 0.
        unsafe {
            let slot = NonNull::new_unchecked(Address::new(top).as_ptr());
            slot.write(Cell::new(value));
            slot
        }
    }

    /// The present height.
    #[inline(always)]
    pub fn mark(&self) -> HandleMark {
        HandleMark(self.top.get())
    }

    /// Drops every handle pushed since `mark` was taken.
    ///
    /// # Safety
    /// `mark` is from this stack, no earlier mark was released since, and the dropped handles are
    /// not used again.
    #[inline(always)]
    pub unsafe fn release(&self, mark: HandleMark) {
        debug_assert!(mark.0 <= self.top.get(), "handle scopes must nest");
        self.top.set(mark.0);
    }

    /// Shows each handle to `visitor`, oldest first.
    pub fn for_each(&self, mut visitor: impl FnMut(&Cell<u64>)) {
        for slot in (self.memory.start().get()..self.top.get()).step_by(WORD) {
            // SAFETY: `push` initialised every word below `top`.
            visitor(unsafe { &*Address::new(slot).as_ptr() });
        }
    }
}

#[cold]
fn overflow() -> ! {
    panic!("the handle stack overflowed: a loop is missing an inner scope");
}

/// A strong handle that lasts until it is given to [`Persistents::release`].
#[derive(Debug, PartialEq, Eq)]
#[must_use = "a persistent handle keeps its value alive until it is released"]
pub struct Persistent(usize);

/// The table of a heap's [`Persistent`] handles.
#[derive(Default)]
pub struct Persistents {
    slots: RefCell<Vec<Cell<u64>>>,
    names: RefCell<Vec<Option<&'static str>>>,
    free: RefCell<Vec<usize>>,
}

impl Persistents {
    /// Roots `value` until the handle is released.
    pub fn insert(&self, value: u64) -> Persistent {
        let mut slots = self.slots.borrow_mut();
        let index = self.free.borrow_mut().pop().unwrap_or_else(|| {
            slots.push(Cell::new(0));
            self.names.borrow_mut().push(None);
            slots.len() - 1
        });
        slots[index].set(value);
        Persistent(index)
    }

    /// The value that `handle` holds now.
    pub fn get(&self, handle: &Persistent) -> u64 {
        self.slots.borrow()[handle.0].get()
    }

    /// Makes `handle` hold `value`.
    pub fn set(&self, handle: &Persistent, value: u64) {
        self.slots.borrow()[handle.0].set(value);
    }

    /// Gives `handle` a name, for profilers to show.
    pub fn set_name(&self, handle: &Persistent, name: &'static str) {
        self.names.borrow_mut()[handle.0] = Some(name);
    }

    /// Ends `handle`.
    pub fn release(&self, handle: Persistent) {
        self.set(&handle, 0);
        self.names.borrow_mut()[handle.0] = None;
        self.free.borrow_mut().push(handle.0);
    }

    /// Shows each slot to `visitor`. A released one holds 0.
    pub fn for_each(&self, visitor: impl FnMut(&Cell<u64>)) {
        self.slots.borrow().iter().for_each(visitor);
    }

    /// As [`for_each`](Self::for_each), with the name of each.
    pub fn for_each_named(&self, mut visitor: impl FnMut(Option<&'static str>, &Cell<u64>)) {
        let (names, slots) = (self.names.borrow(), self.slots.borrow());
        names.iter().zip(&*slots).for_each(|(&name, slot)| visitor(name, slot));
    }
}
