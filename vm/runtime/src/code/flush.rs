//! Dropping the bytecode of functions that have gone cold.
//!
//! After each full collection, a function whose budget has not moved grows older. An old one goes
//! back to being lazy, and compiles to the same bytecode if it is called again. It keeps its inner
//! functions and their scopes, so that a place in the source never has two of either.

use caroni_bytecode::FunctionKind;

use crate::*;

/// The full collections that a function must sit out. Each time that it is flushed, this doubles.
const OLD_AGE: u8 = 6;
const MAX_DOUBLINGS: u8 = 5;

impl<'h> Raw<'h, Code> {
    pub(super) fn inner_functions(self) -> impl Iterator<Item = Raw<'h, FunctionInfo>> {
        (0..self.slot_count()).filter_map(move |index| self.try_at(index)?.cast())
    }

    fn lasting_constants(self) -> impl Iterator<Item = Raw<'h>> {
        let constants = (0..self.slot_count()).filter_map(move |index| self.try_at(index));
        constants.filter(|it| it.is::<FunctionInfo>() || it.is::<Shape>())
    }

    /// Whether it is still its function's code, and nothing depends on that.
    fn can_be_flushed(self) -> bool {
        !self.is_kept()
            && !self.is_queued()
            && self.info().tier() == Tier::Interpreted
            && self.info().code().is_some_and(|current| current == self)
    }

    /// Counts a collection, and tells whether the code is now old.
    fn grow_older(self) -> bool {
        let is_idle = self.budget() == self.budget_when_aged();
        self.set_age(if is_idle { self.age().saturating_add(1) } else { 0 });
        self.set_budget_when_aged(self.budget());
        self.age() >= OLD_AGE << self.info().flushes()
    }
}

impl Cx<'_> {
    /// Lets fresh code be flushed, if it can be generated again and no suspended frame needs it.
    pub(super) fn watch_for_disuse(&mut self, code: Local<'_, Code>) -> Result<()> {
        use FunctionKind::*;
        let info = code.info(self);
        if matches!(info.function_kind(), Generator | Async | AsyncGenerator) {
            info.clear_preparse_data();
        }
        if self.raw(info).preparse_data().is_none() {
            return Ok(());
        }
        let has_inner = self.raw(code).inner_functions().next().is_some();
        if has_inner && self.raw(info).lasting_constants().is_none() {
            let kept =
                self.allocate_array::<FixedArray>(self.raw(code).lasting_constants().count())?;
            self.raw(code).lasting_constants().enumerate().for_each(|(at, it)| kept.set_at(at, it));
            info.set_lasting_constants(kept);
        }
        let root = &self.isolate.roots.flushable_code;
        let list = root.try_get(self).map(|list| self.root(list));
        root.set(
            self.weak_list_push(list, code.upcast(), |it| it.expect::<Code>().can_be_flushed())?,
        );
        Ok(())
    }

    /// Counts a full collection.
    pub(crate) fn flush_old_code(&mut self) {
        self.flush_code(Raw::grow_older);
    }

    /// At the heap limit: flushes all that is not running.
    pub(crate) fn flush_idle_code(&mut self) {
        let Some(list) = self.isolate.roots.flushable_code.try_get(self) else { return };
        list.entries().for_each(|code| code.expect::<Code>().set_age(u8::MAX));
        self.flush_code(|code| code.age() == u8::MAX);
    }

    fn flush_code<'h>(&'h self, is_old: fn(Raw<'h, Code>) -> bool) {
        let Some(list) = self.isolate.roots.flushable_code.try_get(self) else { return };
        for running in self.frames().filter_map(|frame| frame.function.shared().code()) {
            running.set_age(0);
        }
        let candidates = list.entries().map(Handle::expect::<Code>);
        for code in candidates.filter(|code| code.can_be_flushed() && is_old(*code)) {
            let info = code.info();
            info.clear_code();
            info.set_tier(Tier::Lazy);
            info.set_flushes((info.flushes() + 1).min(MAX_DOUBLINGS));
        }
    }
}
