//! Contexts, and the variables in them.

use caroni_bytecode::{ConstantIndex, Hint, Register};
use caroni_heap::MAX_INLINE_SIZE;
use caroni_runtime::optimized::Reason;
use caroni_runtime::{Concrete, Context, ShapeView};

use super::{Builder, Built};
use crate::optimizer::ir::*;

/// What is known of the contexts around one.
#[derive(Clone, Copy, Default)]
pub(super) struct Lineage {
    depth: Option<Depth>,
    /// The scope, its number of slots, and the parent, of a context that the graph makes.
    made: Option<(ShapeView, u32, NodeId)>,
}

/// Where a context is, from the one in which the compiled code starts: first so many scopes
/// outwards, and then inwards through contexts that the code has pushed.
#[derive(Clone, Copy)]
struct Depth {
    outwards: u32,
    inwards: u32,
}

impl Depth {
    fn ancestor(self, steps: u32) -> Self {
        let beyond = steps.saturating_sub(self.inwards);
        Self { outwards: self.outwards + beyond, inwards: self.inwards.saturating_sub(steps) }
    }

    fn child(self) -> Self {
        Self { inwards: self.inwards + 1, ..self }
    }
}

impl Lineage {
    pub(super) const OUTERMOST: Self =
        Self { depth: Some(Depth { outwards: 0, inwards: 0 }), made: None };
}

impl Builder<'_, '_> {
    fn lineage(&self, context: NodeId) -> Lineage {
        self.lineages.get(&context).copied().unwrap_or_default()
    }

    /// The contexts that meet in a phi are of one scope.
    pub(super) fn share_lineage(&mut self, input: NodeId, phi: NodeId) {
        if input != phi
            && let depth @ Some(_) = self.lineage(input).depth
        {
            self.lineages.insert(phi, Lineage { depth, made: None });
        }
    }

    fn parent_of(&mut self, context: NodeId) -> NodeId {
        let lineage = self.lineage(context);
        if let Some((_, _, parent)) = lineage.made {
            return parent;
        }
        if let Some(known) = self.known_object(context) {
            let parent = self.broker.parent_context(known);
            return self.constant(parent);
        }
        let parent = self.load(Field::ContextParent, context);
        self.lineages
            .insert(parent, Lineage { depth: lineage.depth.map(|it| it.ancestor(1)), made: None });
        parent
    }

    fn context_at(&mut self, depth: u32) -> NodeId {
        let mut context = self.get(Register::CONTEXT);
        for remaining in (0..=depth).rev() {
            let wanted = self.lineage(context).depth.map(|it| it.ancestor(remaining));
            let outside = wanted.filter(|it| it.inwards == 0).map(|it| it.outwards);
            if let Some(only) = outside.and_then(|outside| self.broker.only_context(outside)) {
                self.rely();
                return self.object(only);
            }
            if remaining > 0 {
                context = self.parent_of(context);
            }
        }
        context
    }

    pub(super) fn load_slot(&mut self, depth: u32, index: u32) -> NodeId {
        let context = self.context_at(depth);
        let known = self.known_object(context);
        match known.and_then(|context| self.broker.context_slot(context, index)) {
            Some(constant) => {
                self.rely();
                self.constant(constant)
            }
            None => self.load(Field::ContextSlot(index), context),
        }
    }

    pub(super) fn store_slot(&mut self, hint: Hint, depth: u32, index: u32) -> Built {
        let context = self.context_at(depth);
        if hint.has(Hint::PLAIN) || self.lineage(context).made.is_some() {
            self.store(Field::ContextSlot(index), context, self.acc());
            return Ok(());
        }
        self.skip_if_never_ran(Reason::NeverRan)?;
        self.generic().map(drop)
    }

    fn make_context(&mut self, scope: ShapeView, slots: u32, parent: NodeId) -> NodeId {
        let context = self.allocate(scope, slots, Context::LAYOUT.size(slots), None);
        self.store(Field::ContextParent, context, parent);
        let depth = self.lineage(parent).depth.map(Depth::child);
        self.lineages.insert(context, Lineage { depth, made: Some((scope, slots, parent)) });
        context
    }

    pub(super) fn push_context(&mut self, scope: ConstantIndex) -> Built {
        let parent = self.get(Register::CONTEXT);
        match self.broker.repeated_scope(self.function.code, scope) {
            Some((scope, slots)) if Context::LAYOUT.size(slots) <= MAX_INLINE_SIZE => {
                let context = self.make_context(scope, slots, parent);
                self.set(Register::CONTEXT, context);
                Ok(())
            }
            _ => {
                self.generic()?;
                let depth = self.lineage(parent).depth.map(Depth::child);
                self.lineages.insert(self.get(Register::CONTEXT), Lineage { depth, made: None });
                Ok(())
            }
        }
    }

    pub(super) fn pop_context(&mut self) {
        let parent = self.parent_of(self.get(Register::CONTEXT));
        self.set(Register::CONTEXT, parent);
    }

    pub(super) fn clone_context(&mut self, scope: ConstantIndex) -> Built {
        const MAX_COPIED_SLOTS: u32 = 16;
        let original = self.get(Register::CONTEXT);
        let scope = self.broker.repeated_scope(self.function.code, scope);
        let Some((scope, slots)) = scope.filter(|&(_, slots)| slots <= MAX_COPIED_SLOTS) else {
            return self.generic().map(drop);
        };
        let parent = self.parent_of(original);
        let copy = self.make_context(scope, slots, parent);
        for field in (0..slots).map(Field::ContextSlot) {
            let value = self.load(field, original);
            self.store(field, copy, value);
        }
        self.set(Register::CONTEXT, copy);
        Ok(())
    }
}
