//! Which calls are inlined, and building a callee within its caller.

use std::rc::Rc;

use caroni_bytecode::Register;
use caroni_runtime::optimized::{Callee, ConstantId, Inlining};

use super::allocation::MAX_ELEMENTS;
use super::calls::CallSite;
use super::listing::Listing;
use super::{Builder, Built, Function};
use crate::optimizer::ir::*;

/// Sizes are of bytecode. A function this small takes less code inlined than called.
const TINY: usize = 40;
const MAX_SIZE: usize = 700;
/// What may be inlined in all: at any site, at sites within loops, and of tiny functions.
const BUDGETS: [usize; 3] = [1500, 2500, 6000];
const MAX_DEPTH: usize = 7;
const MIN_FREQUENCY: f32 = 0.1;

impl Builder<'_, '_> {
    fn listing(&mut self, code: ConstantId) -> Rc<Listing> {
        let list = || Rc::new(Listing::of(self.broker.function(code)));
        self.listings.entry(code).or_insert_with(list).clone()
    }

    pub(super) fn should_inline(&mut self, callee: &Callee, site: &CallSite) -> bool {
        let Some(code) = callee.code else { return false };
        let frequency = self.function.frequency * site.frequency;
        let budget = match callee.size {
            ..=TINY => BUDGETS[2],
            _ if frequency < MIN_FREQUENCY => 0,
            _ => BUDGETS[usize::from(frequency > 2.0)],
        };
        callee.size <= MAX_SIZE
            && self.inlined_bytes + callee.size <= budget
            && self.callers.len() < MAX_DEPTH
            && site.arguments.len() <= MAX_ELEMENTS
            && !self.is_recursion(code, site)
            && !self.needs_arguments.contains(&code)
            && self.listing(code).can_be_inlined
    }

    /// Different closures of one function, such as the constructors that a class library makes,
    /// are no recursion.
    fn is_recursion(&self, code: ConstantId, site: &CallSite) -> bool {
        let known = self.known_object(site.callee);
        let is_same = |function: &&Function| {
            let theirs = self.known_object(function.fixed[Register::CALLEE.0 as usize]);
            function.code == code && (known.is_none() || theirs.is_none() || known == theirs)
        };
        let running = self.callers.iter().chain([&self.function]).filter(is_same).count();
        let allowed = usize::from(
            self.listings.get(&code).is_some_and(|it| it.view.bytecode.len() <= 3 * TINY),
        );
        running > allowed
    }

    pub(super) fn inline(&mut self, code: ConstantId, site: CallSite) -> Built<NodeId> {
        let (listing, undefined, caller) =
            (self.listing(code), self.undefined(), self.function.origin());
        self.inlined_bytes += listing.view.bytecode.len();
        let is_construction = site.new_target.is_some();
        self.graph.inlinings.push(Inlining { code, caller: Some(caller), is_construction });

        let context = self.context_of(site.callee);
        let fixed = [site.callee, site.this, site.new_target.unwrap_or(undefined), context];
        let mut callee = Function::new(code, listing.clone(), fixed, undefined);
        let parameters = &mut callee.values[fixed.len()..][..listing.view.parameter_count as usize];
        parameters.iter_mut().zip(&site.arguments).for_each(|(slot, &argument)| *slot = argument);
        let shown: Inputs =
            [site.callee, site.this].into_iter().chain(self.function.activation).collect();
        let callee = Function {
            inlining: self.graph.inlinings.len() as u32 - 1,
            arguments: Some(site.arguments),
            outer_frame: Some(self.function.describe_call(&mut self.graph, site.keeps_accumulator)),
            activation: Some(self.graph.new_node(Op::Activation, &shown, caller)),
            frequency: self.function.frequency * site.frequency,
            ..callee
        };

        self.callers.push(std::mem::replace(&mut self.function, callee));
        let stack = self.callers.iter().chain([&self.function]).map(Function::stack_size).sum();
        self.graph.interpreter_stack = self.graph.interpreter_stack.max(stack);
        self.build_from(0);
        let caller = self.callers.pop().expect("it was pushed");
        let returns = std::mem::replace(&mut self.function, caller).returns;
        self.join(returns)
    }
}
