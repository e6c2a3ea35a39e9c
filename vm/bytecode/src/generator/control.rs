//! Leaving statements early: `break`, `continue` and `return`, and `try`.
//!
//! Code that must run on the way out, such as a `finally` block or the closing of an iterator, is
//! emitted after its *region*, where the region's own handler does not cover it. A jump out of a
//! region goes there first, and is taken up again from outside the region.

use std::ops::Range;

use caroni_syntax::ast::{Catch, Try};
use caroni_syntax::{Name, Span};

use super::Generator;
use super::assembler::{Is, Label};
use super::emit::Value;
use super::pattern::Binds;
use crate::Instruction::*;
use crate::Register;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// To the target at this index of the control stack.
    To(usize),
    /// With the value in the accumulator.
    Return,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// The end of a loop or `switch`.
    Break,
    Continue,
    /// The end of a labelled statement.
    Labelled(Name),
}

pub(super) struct Control {
    /// How many contexts are in the chain at this statement.
    contexts: u32,
    kind: ControlKind,
}

impl Control {
    fn is(&self, target: Target) -> bool {
        matches!(self.kind, ControlKind::Target(own, _) if own == target)
    }
}

enum ControlKind {
    Target(Target, Label),
    Region(Vec<(Exit, Label)>),
}

pub(super) struct Region {
    range: Range<u32>,
    saved_context: Option<Register>,
    /// The jumps that leave it, each waiting at its label.
    pub exits: Vec<(Exit, Label)>,
}

/// How a `finally` block was entered.
#[derive(Clone, Copy)]
pub(super) struct Completion {
    /// Zero for normally, [`Self::THROW`], or a higher number for each exit.
    pub token: Register,
    /// What is being thrown or returned.
    pub value: Register,
}

impl Completion {
    pub(super) const THROW: i32 = 1;
}

impl<'a> Generator<'a> {
    fn with_control(
        &mut self,
        kind: ControlKind,
        body: impl FnOnce(&mut Self),
    ) -> Option<ControlKind> {
        self.frame.controls.push(Control { contexts: self.environment.context_count(), kind });
        body(self);
        self.frame.controls.pop().map(|control| control.kind)
    }

    /// Runs `body` with a target at its end, whose label it is given.
    pub(super) fn with_target(&mut self, target: Target, body: impl FnOnce(&mut Self, Label)) {
        let label = self.label();
        self.with_control(ControlKind::Target(target, label), |g| body(g, label));
        self.bind(label);
    }

    /// The exit of `break` or `continue`.
    pub(super) fn exit_to(&self, target: Target, label: Option<Name>) -> Exit {
        let controls = &self.frame.controls;
        let is = |target| move |control: &Control| control.is(target);
        let index = controls.iter().rposition(is(label.map_or(target, Target::Labelled))).and_then(
            |index| match target {
                Target::Continue => Some(index + controls[index..].iter().position(is(target))?),
                _ => Some(index),
            },
        );
        Exit::To(index.expect("the parser has checked the target"))
    }

    /// The label to which an exit goes next, and how many contexts it must leave first.
    pub(super) fn next_stop(&mut self, exit: Exit) -> Option<(Label, u32)> {
        let frame = &mut self.frame;
        frame.controls.iter_mut().enumerate().rev().find_map(|(index, control)| {
            let label = match &mut control.kind {
                ControlKind::Target(_, label) => (exit == Exit::To(index)).then_some(*label)?,
                ControlKind::Region(exits) => {
                    match exits.iter().find(|(known, _)| *known == exit) {
                        Some(&(_, label)) => label,
                        None => exits.push_mut((exit, frame.code.label())).1,
                    }
                }
            };
            Some((label, self.environment.context_count() - control.contexts))
        })
    }

    pub(super) fn exit(&mut self, exit: Exit) {
        if !self.frame.code.is_reachable() {
            return;
        }
        let Some((label, contexts)) = self.next_stop(exit) else { return self.emit(Return {}) };
        (0..contexts).for_each(|_| self.emit(PopContext {}));
        self.jump(label);
    }

    /// Runs `body` as a region. If its handler will need the context, `text` is its source.
    pub(super) fn protect(&mut self, text: Option<Span>, body: impl FnOnce(&mut Self)) -> Region {
        let mut exits = Vec::new();
        let region = self.cover(text, |g| {
            if let Some(ControlKind::Region(found)) =
                g.with_control(ControlKind::Region(Vec::new()), body)
            {
                exits = found;
            }
        });
        Region { exits, ..region }
    }

    /// The same for a region that jumps may leave freely.
    pub(super) fn cover(&mut self, text: Option<Span>, body: impl FnOnce(&mut Self)) -> Region {
        let must_save = text.is_some_and(|text| self.pushes_context_within(text));
        let saved_context = must_save.then(|| self.register_with(Value::In(Register::CONTEXT)));
        let start = self.frame.code.mark();
        self.scoped(body);
        Region { range: start..self.frame.code.range_end(), saved_context, exits: Vec::new() }
    }

    /// Starts the handler of a region, with the exception in the accumulator.
    pub(super) fn handle(&mut self, region: &Region) {
        self.frame.code.bind_handler(region.range.clone());
        if let Some(saved) = region.saved_context {
            self.set(Register::CONTEXT, Value::In(saved));
        }
    }

    /// Emits, for each jump that leaves a region, `clean_up` and the rest of the jump.
    pub(super) fn complete_exits(&mut self, region: &Region, clean_up: impl Fn(&mut Self)) {
        for &(exit, label) in &region.exits {
            self.bind(label);
            self.scoped(|g| {
                let value = (exit == Exit::Return).then(|| g.spill());
                clean_up(g);
                if let Some(value) = value {
                    g.load(value);
                }
                g.exit(exit);
            });
        }
    }

    /// Runs `body` and, if it throws, `handler` with the exception in the accumulator.
    pub(super) fn catching(
        &mut self,
        text: Option<Span>,
        body: impl FnOnce(&mut Self),
        handler: impl FnOnce(&mut Self),
    ) {
        let done = self.label();
        self.scoped(|g| {
            let region = g.cover(text, body);
            g.jump(done);
            g.handle(&region);
        });
        self.scoped(handler);
        self.bind(done);
    }

    /// Runs `body`, and then `finalizer` however that ended. `finalizer` may change the completion.
    pub(super) fn finally(
        &mut self,
        text: Span,
        body: impl FnOnce(&mut Self),
        finalizer: impl FnOnce(&mut Self, Completion),
    ) {
        let completion @ Completion { token, value } =
            Completion { token: self.register(), value: self.register() };
        let (entry, done) = (self.label(), self.label());
        let region = self.protect(Some(text), body);
        let ends_normally = self.frame.code.is_reachable();
        // The value is always written, or an old one would seem live and be kept by a coroutine.
        self.set(token, Value::Smi(0));
        self.store(value);
        self.jump(entry);
        for (&(exit, label), number) in region.exits.iter().zip(Completion::THROW + 1..) {
            self.bind(label);
            self.set(
                value,
                if exit == Exit::Return { Value::Accumulator } else { Value::Undefined },
            );
            self.set(token, Value::Smi(number));
            self.jump(entry);
        }
        self.handle(&region);
        self.store(value);
        self.set(token, Value::Smi(Completion::THROW));
        self.bind(entry);
        finalizer(self, completion);

        let exits: Vec<_> = region.exits.iter().map(|_| self.label()).collect();
        if !exits.is_empty() {
            self.load(token);
            self.frame.code.switch(Completion::THROW + 1, &exits);
        }
        if ends_normally {
            self.load(token);
            self.jump_unless(Is::Truthy, done);
        }
        self.load(value);
        self.emit(Rethrow {});
        for (&(exit, _), label) in region.exits.iter().zip(exits) {
            self.bind(label);
            if exit == Exit::Return {
                self.load(value);
            }
            self.exit(exit);
        }
        self.bind(done);
    }

    pub(super) fn try_statement(&mut self, statement: &'a Try<'a>) {
        let block = &statement.block;
        let guarded = |g: &mut Self| match &statement.catch {
            Some(catch) => {
                g.catching(Some(block.span), |g| g.block(block), |g| g.catch_clause(catch))
            }
            None => g.block(block),
        };
        let Some(finally) = &statement.finally else { return guarded(self) };
        self.finally(Span::new(block.span.start, finally.span.start), guarded, |g, _| {
            // A finalizer that ends normally does not give the statement its value.
            let saved = g
                .frame
                .completion
                .map(|completion| (completion, g.register_with(Value::In(completion))));
            g.reset_completion();
            g.block(finally);
            if let Some((completion, saved)) = saved {
                g.set(completion, Value::In(saved));
            }
        });
    }

    fn catch_clause(&mut self, catch: &'a Catch<'a>) {
        self.in_scope(catch.scope, |g| {
            if let Some(parameter) = &catch.parameter {
                g.assign_accumulator(parameter, Binds::Lexical);
            }
            g.reset_completion();
            g.block(&catch.body);
        });
    }
}
