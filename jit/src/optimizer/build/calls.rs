//! Calls and constructions.

use caroni_bytecode::{CacheSlot, FunctionKind};
use caroni_runtime::Word;
use caroni_runtime::optimized::{Callee, ConstantId, Reason, Target};

use super::paths::Arms;
use super::{Builder, Built};
use crate::optimizer::ir::*;

/// A call is split for at most this many known targets.
const MAX_TARGETS: usize = 4;

#[derive(Clone)]
pub(super) struct CallSite {
    pub(super) callee: NodeId,
    pub(super) this: NodeId,
    pub(super) new_target: Option<NodeId>,
    pub(super) arguments: Vec<NodeId>,
    /// How often it runs for each call of the function that it is in.
    pub(super) frequency: f32,
    /// The instruction drops the result, as an assignment does its setter's.
    pub(super) keeps_accumulator: bool,
}

impl CallSite {
    pub(super) fn new(callee: NodeId, this: NodeId, arguments: Vec<NodeId>) -> Self {
        Self { callee, this, new_target: None, arguments, frequency: 1.0, keeps_accumulator: false }
    }
}

impl Builder<'_, '_> {
    /// Notes how often a site has run, and gives what it has called.
    fn consult_feedback(&mut self, site: &mut CallSite, cache: CacheSlot) -> Built<Option<Target>> {
        let (code, invocations) = (self.function.code, self.function.listing.view.invocations);
        match self.broker.call_count(code, cache) {
            0 => self.skip_if_never_ran(Reason::CallNeverRan)?,
            count => site.frequency = count as f32 / invocations.max(1) as f32,
        }
        let is_open = self.info_of(site.new_target.unwrap_or(site.callee)).is_none();
        let may_speculate = is_open && self.misjudgements() < 2;
        Ok(may_speculate.then(|| self.broker.call_target(code, cache)).flatten())
    }

    pub(super) fn call_with_feedback(
        &mut self,
        mut site: CallSite,
        cache: CacheSlot,
    ) -> Built<NodeId> {
        if let Some(target) = self.consult_feedback(&mut site, cache)?
            && let info = self.broker.info_of_target(target)
            && let callee = self.broker.callee(info)
            && (callee.inlined.is_some() || self.should_inline(&callee, &site))
        {
            site.callee = match target {
                Target::Closure(function) => {
                    self.require_same(site.callee, function, Reason::WrongTarget)?
                }
                Target::Info(info) => self.require_closure_of(site.callee, info)?,
            };
        }
        self.call(site)
    }

    fn require_closure_of(&mut self, callee: NodeId, info: ConstantId) -> Built<NodeId> {
        let (function, expected) = (self.require_type(callee, Type::FUNCTION)?, self.object(info));
        let closure = self.require(Condition::Runs, &[function, expected], Reason::WrongTarget)?;
        let context = self.load(Field::FunctionContext, closure);
        self.closures.insert(closure, (info, context));
        Ok(closure)
    }

    fn made_closure(&self, function: NodeId) -> Option<(ConstantId, NodeId)> {
        [function, self.graph.root(function)].iter().find_map(|it| self.closures.get(it)).copied()
    }

    pub(super) fn info_of(&mut self, function: NodeId) -> Option<ConstantId> {
        match self.known_function(function) {
            Some(function) => Some(self.broker.info_of(function)),
            None => self.made_closure(function).map(|(info, _)| info),
        }
    }

    /// The context of a function whose info is known.
    pub(super) fn context_of(&mut self, function: NodeId) -> NodeId {
        if let Some((_, context)) = self.made_closure(function) {
            return context;
        }
        let known = self.known_function(function).expect("the function is known");
        let context = self.broker.context_of(known);
        self.constant(context)
    }

    pub(super) fn call(&mut self, site: CallSite) -> Built<NodeId> {
        let Some(info) = self.info_of(site.callee) else { return self.call_unknown(site) };
        let callee = self.broker.callee(info);
        if let Some(result) = callee.inlined.and_then(|native| self.inline_native(native, &site)) {
            return result;
        }
        match callee.code {
            Some(code) if self.should_inline(&callee, &site) => self.inline(code, site),
            _ => Ok(self.call_plainly(CallKind::Call, &site)),
        }
    }

    /// A polymorphic load of a method gives one of a few known functions, and each is worth a look.
    fn call_unknown(&mut self, site: CallSite) -> Built<NodeId> {
        let phi = &self.graph[site.callee];
        let inputs = if matches!(phi.op, Op::Phi(_)) { &phi.inputs[..] } else { &[] };
        // The alternative to the known shapes, if there is one, joins them in a phi of its own.
        let inputs = inputs.iter().flat_map(|input| match &self.graph[*input] {
            Node { op: Op::Phi(_), ty: Type::FUNCTION, inputs, .. } => &inputs[..],
            _ => std::slice::from_ref(input),
        });
        // The phi of a loop that is still being built may get any input yet.
        let is_complete = phi.ty == Type::FUNCTION;
        let (mut targets, mut has_others) = (Vec::new(), !is_complete);
        for &input in inputs {
            match self.known_function(input) {
                Some(target) if targets.contains(&target) => {}
                Some(target) if targets.len() < MAX_TARGETS => targets.push(target),
                _ => has_others = true,
            }
        }
        let site = CallSite { frequency: site.frequency / targets.len().max(1) as f32, ..site };
        let (mut arms, count) = (Arms::new(), targets.len());
        for (index, target) in targets.into_iter().enumerate() {
            let (function, mut others) = (self.object(target), Vec::new());
            self.arm(&mut arms, |builder| {
                if has_others || index + 1 < count {
                    builder.assume(Condition::Identical, &[site.callee, function], &mut others)?;
                }
                builder.call(CallSite { callee: function, ..site.clone() })
            });
            if self.follow(others.pop()).is_err() {
                return self.join(arms);
            }
        }
        self.arm(&mut arms, |builder| Ok(builder.call_plainly(CallKind::Call, &site)));
        self.join(arms)
    }

    pub(super) fn call_plainly(&mut self, kind: CallKind, site: &CallSite) -> NodeId {
        let is_fit =
            if kind == CallKind::Construct { Condition::Constructor } else { Condition::Callable };
        let callee = self.add(Op::Check(is_fit, true, Reason::Throws), &[site.callee]);
        let mut inputs =
            vec![callee, site.this, site.new_target.unwrap_or_else(|| self.undefined())];
        inputs.extend(&site.arguments);
        self.add_call(Op::Call(kind), &inputs)
    }

    pub(super) fn construct(
        &mut self,
        mut site: CallSite,
        new_target: NodeId,
        cache: CacheSlot,
    ) -> Built<NodeId> {
        site.new_target = Some(new_target);
        if let Some(Target::Closure(function)) = self.consult_feedback(&mut site, cache)? {
            let function = self.require_same(new_target, function, Reason::WrongTarget)?;
            site.new_target = Some(function);
            if self.graph.root(site.callee) == self.graph.root(new_target) {
                site.callee = function;
            }
        }
        let constructor =
            self.known_function(site.callee).filter(|&it| self.broker.is_constructor(it));
        let Some(info) = constructor.map(|constructor| self.broker.info_of(constructor)) else {
            return Ok(self.call_plainly(CallKind::Construct, &site));
        };
        let Callee { kind, is_native, .. } = self.broker.callee(info);
        if is_native || kind == FunctionKind::DerivedConstructor {
            site.this = self.graph.immediate(if is_native { Word::UNDEFINED } else { Word::HOLE });
            let result = self.call(site)?;
            return Ok(self.known_to_be_object(result));
        }
        let Some(this) = self.allocate_receiver(&site, cache)? else {
            return Ok(self.call_plainly(CallKind::Construct, &site));
        };
        let result = self.call(CallSite { this, ..site })?;
        self.choose(Condition::Type(Type::OBJECT), &[result], |_, object| Ok(object), |_| Ok(this))
    }

    fn known_to_be_object(&mut self, value: NodeId) -> NodeId {
        let is_known = self.has_type(value, Type::OBJECT);
        if is_known { value } else { self.add(Op::Assume(Condition::Type(Type::OBJECT)), &[value]) }
    }

    fn allocate_receiver(&mut self, site: &CallSite, cache: CacheSlot) -> Built<Option<NodeId>> {
        let target = site.new_target.filter(|_| self.misjudgements() < 3);
        let known = target.and_then(|target| Some((target, self.known_function(target)?)));
        let Some((target, (slot, shape))) =
            known.and_then(|(target, id)| Some((target, self.broker.initial_shape(id)?)))
        else {
            return Ok(None);
        };
        self.function_prototype(target, slot)?;
        Ok(Some(self.allocate_object(shape, Some(cache))))
    }
}
