//! A table of values under a named root, for what Rust knows only by a number.

use std::cell::RefCell;
use std::collections::BTreeSet;

use caroni_runtime::*;

/// The lowest free slot is taken first, so that the table shrinks again after a burst.
pub(super) struct Slots {
    root: &'static Variable<List>,
    free: RefCell<BTreeSet<usize>>,
}

impl Slots {
    pub(super) fn new(root: &'static Variable<List>) -> Self {
        Self { root, free: RefCell::default() }
    }

    pub(super) fn insert(&self, cx: &mut Cx<'_>, value: Local<'_>) -> Result<usize> {
        let list = self.root.get_or_init(cx, Cx::new_list)?;
        let free = self.free.borrow_mut().pop_first();
        match free {
            Some(index) => list.set(index, value),
            None => list.push(cx, value)?,
        }
        Ok(free.unwrap_or(list.len() - 1))
    }

    /// The value of a slot that is in use.
    pub(super) fn get<'s>(&self, cx: &Cx<'s>, index: usize) -> Local<'s> {
        self.list(cx).get(cx, index)
    }

    pub(super) fn remove(&self, cx: &mut Cx<'_>, index: usize) -> Result<()> {
        let (list, mut free) = (self.list(cx), self.free.borrow_mut());
        list.set(index, Undefined);
        free.insert(index);
        let before = list.len();
        while list.len().checked_sub(1).is_some_and(|last| free.remove(&last)) {
            list.truncate(list.len() - 1);
        }
        drop(free);
        if has_crossed_a_size_class(before, list.len()) { self.fit(cx, list) } else { Ok(()) }
    }

    fn list<'s>(&self, cx: &Cx<'s>) -> Local<'s, List> {
        self.root.get(cx).expect("a slot is in use")
    }

    fn fit(&self, cx: &mut Cx<'_>, list: Local<'_, List>) -> Result<()> {
        let fitted = cx.new_list_with_capacity(2 * list.len())?;
        for index in 0..list.len() {
            cx.scope(|cx, _| fitted.push(cx, list.get(cx, index)))?;
        }
        self.root.set(cx, fitted);
        Ok(())
    }
}

/// The classes are the powers of two. A small table is not worth copying.
fn has_crossed_a_size_class(before: usize, after: usize) -> bool {
    const SMALL: usize = 64;
    before.max(SMALL).ilog2() > after.max(SMALL).ilog2()
}
