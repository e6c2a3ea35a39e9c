//! What a call site has called, and how often.
//!
//! The weak slot holds the one function, or the `FunctionInfo` of which all were closures, or `true`.
//! The strong slot holds the count, as a Smi that wraps. A construction records its `new.target`.

use crate::*;

/// How many different things a site has called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallFeedback {
    AtMostOneFunction,
    Closures,
    Many,
}

impl CacheEntry<'_> {
    pub(crate) fn call_feedback(self) -> CallFeedback {
        match self.weak() {
            Some(target) if target.is::<FunctionInfo>() => CallFeedback::Closures,
            Some(target) if target.word() == Word::TRUE => CallFeedback::Many,
            _ => CallFeedback::AtMostOneFunction,
        }
    }

    #[inline(always)]
    pub(crate) fn call_count(self) -> u32 {
        self.strong().map_or(0, |count| count.word().0 as u32)
    }
}

fn info_of(value: Raw<'_>) -> Option<Raw<'_>> {
    value.cast::<JsFunction>().map(|function| function.shared().as_value())
}

impl Site<'_> {
    #[inline(always)]
    pub(crate) fn note_call(self, target: Raw<'_>) {
        if self.entry.weak().is_none_or(|known| known != target && known.word() != Word::TRUE) {
            self.note_target(target);
        }
        self.entry.set_call_count(self.entry.call_count().wrapping_add(1));
    }

    /// Covers a target that is not the site's one function. It leaves a count in place.
    #[inline(never)]
    pub(crate) fn note_target(self, target: Raw<'_>) {
        let (known, count) = (self.entry.weak(), self.entry.call_count());
        let covering = match (known, info_of(target)) {
            (None, Some(_)) if count == 0 => target,
            // The earlier target has died, as closures do.
            (None, Some(info)) => info,
            (Some(known), Some(info)) if known == info || info_of(known) == Some(info) => info,
            _ => target.beside(true),
        };
        if known != Some(covering) {
            self.entry.set_slots(Some(covering), Some(target.beside(count as i32)));
            if count != 0 {
                self.note_change();
            }
        }
    }
}
