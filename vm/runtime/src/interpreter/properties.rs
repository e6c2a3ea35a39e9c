//! The fast paths of property accesses. The commonest hits are inline. Any other that a cache knows
//! is a call with words for arguments, so that the main loop's state stays in registers.

use caroni_bytecode::{CacheSlot, ConstantIndex, Register};

use super::machine::{Flow, Machine, done};
use crate::*;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn load_global(&mut self, cache: CacheSlot) -> Flow {
        let Some(site) = self.site(cache) else { return Flow::Slow };
        let Some(value) = site.entry.table_value() else { return Flow::Slow };
        self.load(value.word())
    }

    #[inline(always)]
    pub(super) fn get_named(
        &mut self,
        object: Register,
        name: ConstantIndex,
        cache: CacheSlot,
    ) -> Flow {
        let receiver = self.get(object);
        if let Some(site) = self.site(cache)
            && let Some(value) = receiver.load_commonly(site)
        {
            return self.load(value.word());
        }
        // SAFETY: the receiver is current, and the operands are those of a named access.
        self.load_unless_hole(unsafe { get_named(self.code, receiver.word(), name, cache) })
    }

    #[inline(always)]
    pub(super) fn set_named<const IS_DEFINITION: bool>(
        &mut self,
        object: Register,
        name: ConstantIndex,
        cache: CacheSlot,
    ) -> Flow {
        let receiver = self.get(object);
        if let Some(site) = self.site(cache)
            && receiver.store_commonly(site, self.acc()).is_some()
        {
            return Flow::Next;
        }
        let (receiver, value) = (receiver.word(), self.accumulator);
        // SAFETY: the values are current, and the operands are those of a named access.
        done(unsafe { set_named::<IS_DEFINITION>(self.code, receiver, value, name, cache) })
    }

    #[inline(always)]
    pub(super) fn get_keyed(&mut self, object: Register, cache: CacheSlot) -> Flow {
        let (receiver, key) = (self.get(object), self.accumulator);
        if let Some(site) = self.site(cache)
            && let Some(value) = receiver.load_element_commonly(site, key)
        {
            return self.load(value.word());
        }
        // SAFETY: the values are current.
        self.load_unless_hole(unsafe { get_keyed(self.code, receiver.word(), key, cache) })
    }

    #[inline(always)]
    pub(super) fn set_keyed<const IS_DEFINITION: bool>(
        &mut self,
        object: Register,
        key: Register,
        cache: CacheSlot,
    ) -> Flow {
        let (receiver, key) = (self.get(object), self.get(key).word());
        if let Some(site) = self.site(cache)
            && receiver.store_element_commonly(site, key, self.acc()).is_some()
        {
            return Flow::Next;
        }
        let (receiver, value) = (receiver.word(), self.accumulator);
        // SAFETY: the values are current.
        done(unsafe { set_keyed::<IS_DEFINITION>(self.code, receiver, key, value, cache) })
    }

    #[inline(always)]
    pub(super) fn instance_of(&mut self, lhs: Register, cache: CacheSlot) -> Flow {
        // SAFETY: the values are current.
        match unsafe { instance_of(self.code, self.get(lhs).word(), self.accumulator, cache) } {
            Some(answer) => self.decide(answer),
            None => Flow::Slow,
        }
    }

    #[inline(always)]
    fn load_unless_hole(&mut self, value: Word) -> Flow {
        if value == Word::HOLE { Flow::Slow } else { self.load(value) }
    }
}

/// Declares accesses that are out of line. Their words must be current values, and their names
/// those of the running code.
macro_rules! out_of_line {
    ($(fn $function:ident $(<const $flag:ident>)? ($code:ident, $($value:ident),+; $($name:ident,)? @ $site:ident)
        -> $result:ty $body:block)*) => {$(
        #[inline(never)]
        unsafe fn $function $(<const $flag: bool>)? (
            $code: Raw<'_, Code>, $($value: Word,)+ $($name: ConstantIndex,)? cache: CacheSlot,
        ) -> $result {
            // SAFETY: the macro's contract.
            let ($($value,)+ $($name,)?) = unsafe {(
                $(Raw::<Value>::from_word($code.isolate, $value),)+
                $($code.constant($name).cast_unchecked::<PropertyKey>(),)?
            )};
            let $site = $code.site(cache);
            $body
        }
    )*};
}

// A load gives the hole if no cache knows the property.
out_of_line! {
    fn get_named(code, receiver; name, @ site) -> Word {
        receiver.load_cached(site, name).map_or(Word::HOLE, Handle::word)
    }

    fn set_named<const IS_DEFINITION>(code, receiver, value; name, @ site) -> Option<()> {
        receiver.store_cached(site, name, value, IS_DEFINITION)
    }

    fn get_keyed(code, receiver, key; @ site) -> Word {
        receiver.load_keyed_quickly(site, key).map_or(Word::HOLE, Handle::word)
    }

    fn set_keyed<const IS_DEFINITION>(code, receiver, key, value; @ site) -> Option<()> {
        receiver.store_keyed_quickly(site, key, value, IS_DEFINITION)
    }

    fn instance_of(code, value, function; @ site) -> Option<bool> {
        value.instance_of_cached(function, site)
    }
}
