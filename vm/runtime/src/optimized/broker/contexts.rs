//! Questions about scopes and their contexts.

use caroni_bytecode::ConstantIndex;

use super::{Broker, Constant, ConstantId, Fact};
use crate::*;

impl Broker<'_> {
    /// The context `depth` scopes outside the one in which the code starts, if its scope has no other.
    pub fn only_context(&self, depth: u32) -> Option<ConstantId> {
        let mut chain =
            std::iter::successors(self.context.cast::<Context>(), |it| it.previous()?.cast());
        let context = chain.nth(depth as usize).filter(|it| !it.scope_shape().is_repeated())?;
        self.rely_on(context.scope_shape(), Fact::HasOneContext);
        Some(self.add(context))
    }

    pub fn parent_context(&self, context: ConstantId) -> Constant {
        let parent = self.object(context).expect::<Context>().previous();
        parent.map_or(Constant::Immediate(Word::UNDEFINED), |parent| self.add_value(parent))
    }

    /// The value of a slot, if that is a constant.
    pub fn context_slot(&self, context: ConstantId, index: u32) -> Option<Constant> {
        let context = self.object(context).expect::<Context>();
        let value = context.try_at(index as usize).filter(|value| !value.is_undefined())?;
        (!context.scope_shape().slot_changes(index)).then(|| {
            self.rely_on(context.scope_shape(), Fact::SlotIsConstant(index));
            self.add_value(value)
        })
    }

    /// The shape of a scope and its number of slots, once the runtime no longer counts its contexts.
    pub fn repeated_scope(
        &self,
        code: ConstantId,
        scope: ConstantIndex,
    ) -> Option<(ShapeView, u32)> {
        let shape = self.code(code).constant(scope).expect::<Shape>();
        shape.is_repeated().then(|| (self.add_shape(shape), shape.context_slot_count()))
    }
}
