//! Loops, and the iterator protocol.

use caroni_syntax::Span;
use caroni_syntax::ast::{
    DeclarationKind, Expr, For, ForEach, Iteration, Statement, StatementKind,
};
use caroni_syntax::scope::ScopeFlags;

use super::Generator;
use super::assembler::{Is, Label};
use super::control::Target;
use super::disposal::resources;
use super::emit::{NO_ARGUMENTS, Value};
use super::pattern::Binds;
use crate::Instruction::*;
use crate::{Intrinsic, Register};

/// An iterator in a register, and its `next` method in the one after.
#[derive(Clone, Copy)]
pub(super) struct IteratorRecord {
    pub iterator: Register,
    pub is_async: bool,
}

impl IteratorRecord {
    pub(super) fn next(self) -> Register {
        self.iterator.plus(1)
    }
}

impl<'a> Generator<'a> {
    /// `turn` is given the label of the loop's end.
    fn repeat(&mut self, position: u32, turn: impl FnOnce(&mut Self, Label)) {
        self.with_target(Target::Break, |g, end| {
            let header = g.frame.code.loop_header();
            turn(g, end);
            g.at(position);
            g.frame.code.loop_back(header);
        });
    }

    fn loop_body(&mut self, body: &'a Statement<'a>) {
        self.with_target(Target::Continue, |g, _| g.statement(body));
    }

    pub(super) fn do_while_statement(&mut self, body: &'a Statement<'a>, test: Expr<'a>) {
        self.repeat(test.span.start, |g, end| {
            g.loop_body(body);
            g.branch(test, false, end);
        });
    }

    pub(super) fn for_statement(&mut self, statement: &'a For<'a>, span: Span) {
        let init = statement.init.map(|init| init.kind);
        let variables = if let Some(StatementKind::Variables(variables)) = init {
            Some(variables)
        } else {
            None
        };
        // Only a closure can tell the variables of one turn from those of the next.
        let copies_context = variables
            .is_some_and(|variables| variables.kind == DeclarationKind::Let)
            && statement
                .scope
                .is_some_and(|scope| self.scopes[scope].flags.contains(ScopeFlags::HAS_CAPTURED));
        self.in_optional_scope(statement.scope, |g| {
            let copied = copies_context.then(|| g.frame.last_scope()).flatten();
            let next_context = |g: &mut Self| {
                copied.into_iter().for_each(|scope| g.emit(CloneContext { scope }));
            };
            g.disposing(&resources(variables), span, |g| {
                match init {
                    Some(StatementKind::Variables(variables)) => g.variables(variables),
                    Some(StatementKind::Expression(expression)) => g.effect(expression),
                    _ => {}
                }
                next_context(g);
                g.repeat(span.start, |g, end| {
                    if let Some(test) = statement.test {
                        g.branch(test, false, end);
                    }
                    g.loop_body(&statement.body);
                    next_context(g);
                    if let Some(update) = statement.update {
                        g.effect(update);
                    }
                });
            });
        });
    }

    pub(super) fn for_each_statement(&mut self, statement: &'a ForEach<'a>) {
        let subject = statement.subject;
        if statement.element.initializer.is_some() {
            self.scoped(|g| g.declarator(DeclarationKind::Var, &statement.element));
        }
        // The subject sees the loop's variables, uninitialised.
        self.in_optional_scope(statement.scope, |g| g.value(subject));
        if statement.iteration != Iteration::In {
            let record = self.get_iterator(subject.span, statement.iteration == Iteration::AwaitOf);
            return self.for_of(statement, record);
        }
        self.intrinsic(Intrinsic::ForInPrepare, &[Value::Accumulator]);
        let enumerator = self.spill();
        self.repeat(subject.span.start, |g, end| {
            g.emit(ForInNext { enumerator });
            g.jump_if(Is::Hole, end);
            g.for_each_turn(statement);
        });
    }

    fn for_of(&mut self, statement: &'a ForEach<'a>, record: IteratorRecord) {
        let target = statement.element.target.span();
        self.with_target(Target::Break, |g, end| {
            let header = g.frame.code.loop_header();
            g.at(target.start);
            if record.is_async {
                g.scoped(|g| {
                    let result = g.iterator_result(record);
                    g.jump_if(Is::Truthy, end);
                    g.get_literal(result, "value");
                });
            } else {
                g.emit(IteratorStep { hint: crate::Hint::default(), record: record.iterator });
                g.jump_if(Is::Hole, end);
            }
            // The handler only throws again, so it needs no context.
            let region = g.protect(None, |g| g.for_each_turn(statement));
            g.at(target.start);
            g.frame.code.loop_back(header);
            g.handle(&region);
            g.close_iterator_and_rethrow(record);
            g.complete_exits(&region, |g| g.close_iterator(record));
        });
    }

    /// Binds the accumulator and runs the body.
    fn for_each_turn(&mut self, statement: &'a ForEach<'a>) {
        let target = &statement.element.target;
        self.in_optional_scope(statement.scope, |g| match statement.declaration {
            Some(kind) if kind.is_using() => {
                let value = g.spill();
                g.disposing(&[kind], statement.body.span, |g| {
                    g.load(value);
                    g.add_resource(kind);
                    g.assign_accumulator(target, Binds::Lexical);
                    g.loop_body(&statement.body);
                });
            }
            _ => {
                g.assign_accumulator(
                    target,
                    if statement.scope.is_some() { Binds::Lexical } else { Binds::Existing },
                );
                g.loop_body(&statement.body);
            }
        });
    }

    /// GetIterator of the accumulator, whose source is `subject`.
    pub(super) fn get_iterator(&mut self, subject: Span, is_async: bool) -> IteratorRecord {
        let record = IteratorRecord { iterator: self.frame.registers(2).first, is_async };
        self.at_subject(subject.start, subject);
        if is_async {
            self.intrinsic(Intrinsic::GetAsyncIterator, &[Value::Accumulator]);
            self.store(record.iterator);
            self.get_literal(record.iterator, "next");
            self.store(record.next());
        } else {
            self.emit(GetIterator { hint: crate::Hint::default(), record: record.iterator });
        }
        record
    }

    /// Calls `next`, and gives the result's register with its `done` in the accumulator.
    pub(super) fn iterator_result(&mut self, record: IteratorRecord) -> Register {
        self.call_method(record.next(), record.iterator, NO_ARGUMENTS);
        self.check_iterator_result(record)
    }

    /// The same for a result that is in the accumulator.
    pub(super) fn check_iterator_result(&mut self, record: IteratorRecord) -> Register {
        if record.is_async {
            self.await_value();
        }
        let result = self.spill();
        self.intrinsic(Intrinsic::RequireIteratorResult, &[Value::In(result)]);
        self.get_literal(result, "done");
        result
    }

    /// IteratorClose or AsyncIteratorClose after a normal completion.
    pub(super) fn close_iterator(&mut self, record: IteratorRecord) {
        if record.is_async {
            self.await_return(record, |g| {
                g.intrinsic(Intrinsic::RequireIteratorResult, &[Value::Accumulator])
            });
        } else {
            self.intrinsic(Intrinsic::IteratorClose, &[Value::In(record.iterator)]);
        }
    }

    /// The same after the exception in the accumulator, which wins over any other.
    pub(super) fn close_iterator_and_rethrow(&mut self, record: IteratorRecord) {
        self.scoped(|g| {
            let exception = g.spill();
            if record.is_async {
                g.catching(None, |g| g.await_return(record, |_| {}), |_| {});
            } else {
                g.intrinsic(Intrinsic::IteratorCloseQuietly, &[Value::In(record.iterator)]);
            }
            g.load(exception);
            g.emit(Rethrow {});
        });
    }

    fn await_return(&mut self, record: IteratorRecord, check_result: impl FnOnce(&mut Self)) {
        self.get_literal(record.iterator, "return");
        self.unless(Is::Nullish, |g| {
            g.call_on(record.iterator, NO_ARGUMENTS);
            g.await_value();
            check_result(g);
        });
    }
}
