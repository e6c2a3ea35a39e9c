//! Scopes: the shapes of contexts, and what they record for the optimizer.
//!
//! While a scope has had only one context, that is a constant, and so is each of its slots that has
//! kept its first value. The shape's `owner` is the number of slots or, once a slot of an only context
//! has changed, an array of `u32`: that number, and then a bit for each slot.

use caroni_bytecode::ScopeDescription;

use crate::*;

const REPEATED: u8 = 2;

impl<'h> Raw<'h, Shape> {
    /// The number of slots in a context of this shape.
    #[inline]
    pub(crate) fn context_slot_count(self) -> u32 {
        let owner = self.owner().expect("it is the shape of a context");
        owner.as_smi().map_or_else(|| owner.expect::<U32Array>().u32_at(0), |count| count as u32)
    }

    /// Whether more than one context has been made for this scope.
    #[inline]
    pub(crate) fn is_repeated(self) -> bool {
        self.constructions_left() == REPEATED
    }

    pub(crate) fn slot_changes(self, index: u32) -> bool {
        let has_bit =
            |bits: Raw<'_, U32Array>| bits.u32_at(1 + index as usize / 32) >> (index % 32) & 1 != 0;
        self.is_repeated() || self.changing_slots().is_some_and(has_bit)
    }

    fn changing_slots(self) -> Option<Raw<'h, U32Array>> {
        self.owner()?.cast()
    }

    /// Counts a context that `code` has made. Compiled code makes only those of repeated scopes.
    #[inline]
    pub(crate) fn count_context(self, code: Raw<'_, Code>) {
        if !self.is_repeated() {
            self.set_constructions_left(self.constructions_left() + 1);
            if self.is_repeated() {
                code.set_is_stale(true);
                self.isolate.recheck(self.id());
            }
        }
    }
}

impl<'h> Raw<'h, Context> {
    pub(crate) fn scope_shape(self) -> Raw<'h, Shape> {
        self.as_value().try_shape().expect("a context has a shape")
    }

    pub(super) fn scope_bytes(self) -> &'h [u8] {
        let scope = self.scope_shape().descriptors();
        scope.expect("the shape of a context has its scope").expect::<ByteArray>().bytes()
    }

    /// The names of the slots.
    pub fn scope(self) -> ScopeDescription<'h> {
        ScopeDescription::new(self.scope_bytes())
    }
}

impl Cx<'_> {
    /// Whoever has called this may store to the slot, in any context of the scope, without ado.
    pub(crate) fn note_changing_slot(
        &mut self,
        context: Local<'_, Context>,
        index: u32,
    ) -> Result<()> {
        let scope = self.raw(context).scope_shape();
        if scope.slot_changes(index) {
            return Ok(());
        }
        let (count, bits) = (scope.context_slot_count(), scope.changing_slots());
        let (scope, bits) = (self.root(scope), bits.map(|bits| self.root(bits)));
        let bits =
            bits.map_or_else(|| self.allocate_array(4 * (1 + count.div_ceil(32) as usize)), Ok)?;
        let word = 1 + index as usize / 32;
        bits.set_u32_at(0, count);
        bits.set_u32_at(word, bits.u32_at(word) | 1 << (index % 32));
        scope.set_owner(bits);
        self.isolate.recheck(scope.id());
        Ok(())
    }
}
