//! Statements.

use super::{Printer, Span, TokenKind};
use crate::ast::{
    Block, Case, Catch, ExpressionKind, For, ForEach, If, Iteration, Statement, StatementKind,
};

impl Printer<'_> {
    /// The statements of a script or a function, which may start with directives.
    pub(super) fn body(&mut self, statements: &[Statement<'_>]) {
        let mut in_prologue = true;
        self.list(statements, |printer, statement| {
            printer.statement_or_directive(statement, &mut in_prologue)
        });
    }

    pub(super) fn statement_or_directive(
        &mut self,
        statement: &Statement<'_>,
        in_prologue: &mut bool,
    ) {
        match statement.kind {
            StatementKind::Expression(value)
                if *in_prologue
                    && matches!(value.kind, ExpressionKind::String(_))
                    && value.span.start == statement.span.start =>
            {
                self.at = value.span.start;
                self.open_here("ExpressionStatement");
                self.key("expression").expression(value);
                self.key("directive")
                    .source_text(Span::new(value.span.start + 1, value.span.end - 1));
                self.close_at(statement.span.end);
            }
            _ => {
                *in_prologue = false;
                self.statement(statement);
            }
        }
    }

    pub(super) fn statement(&mut self, statement: &Statement<'_>) {
        use StatementKind::*;
        if !self.has_stack() {
            return;
        }
        let Span { start, end } = statement.span;
        self.at = start;
        match statement.kind {
            // The tree leaves out the labels of a function, and puts one in a branch in a block.
            Function(function) if function.span.start > start => {
                self.label();
                let span = Span::new(self.peek().span.start, end);
                self.key("body").statement(&Statement { span, ..*statement });
            }
            Block(block) if self.peek().kind != TokenKind::LeftBrace => {
                return self.statement(&block.statements[0]);
            }
            Function(function) => return self.function(function),
            Class(class) => return self.class("ClassDeclaration", class),
            Block(block) => return self.block(block),
            If(statement) => return self.if_statement(statement),
            ExportDefault(value) => {
                self.expression(value);
                self.at = end;
                return;
            }
            Empty => self.open("EmptyStatement", start),
            Debugger => self.open("DebuggerStatement", start),
            Expression(value) => {
                self.open("ExpressionStatement", start);
                self.key("expression").expression(value);
            }
            Variables(variables) => self.variables(variables.kind, variables.declarators),
            For(statement) => self.for_statement(statement),
            ForEach(statement) => self.for_each(statement),
            DoWhile { body, test } => {
                self.open("DoWhileStatement", start);
                self.key("body").statement(body);
                self.key("test").expression(test);
            }
            Switch(switch) => {
                self.open("SwitchStatement", start);
                self.key("discriminant").expression(switch.discriminant);
                self.pass(TokenKind::LeftBrace);
                self.key("cases").list(switch.cases, Self::case);
            }
            Labelled { body, .. } => {
                self.label();
                self.key("body").statement(body);
            }
            Break(label) | Continue(label) => {
                let is_break = self.next().kind == TokenKind::Break;
                self.open(if is_break { "BreakStatement" } else { "ContinueStatement" }, start);
                self.key("label").optional(label, |printer, _| printer.word_or_literal());
            }
            Return(value) => {
                self.open("ReturnStatement", start);
                self.key("argument").optional_expression(value);
            }
            Throw(value) => {
                self.open("ThrowStatement", start);
                self.key("argument").expression(value);
            }
            Try(statement) => {
                self.open("TryStatement", start);
                self.key("block").block(&statement.block);
                self.key("handler").optional(statement.catch.as_ref(), Self::catch_clause);
                self.key("finalizer").optional(statement.finally.as_ref(), Self::block);
            }
            With { object, body, .. } => {
                self.open("WithStatement", start);
                self.key("object").expression(object);
                self.key("body").statement(body);
            }
        }
        self.close_at(end);
    }

    fn label(&mut self) {
        self.open_here("LabeledStatement");
        self.key("label").word_or_literal();
        self.next();
    }

    fn block(&mut self, block: &Block<'_>) {
        self.open("BlockStatement", block.span.start);
        self.key("body").list(block.statements, Self::statement);
        self.close_at(block.span.end);
    }

    fn if_statement(&mut self, statement: &If<'_>) {
        for (test, consequent) in statement.branches {
            self.eat(TokenKind::Else);
            self.open_here("IfStatement");
            self.key("test").expression(test);
            self.key("consequent").statement(consequent);
            self.key("alternate");
        }
        self.optional(statement.otherwise.as_ref(), Self::statement);
        statement.branches.iter().for_each(|_| self.close());
    }

    fn for_statement(&mut self, statement: &For<'_>) {
        let is_while = self.peek().kind == TokenKind::While;
        self.open_here(if is_while { "WhileStatement" } else { "ForStatement" });
        if !is_while {
            self.key("init").optional(statement.init, |printer, init| match init.kind {
                StatementKind::Expression(value) => printer.expression(value),
                _ => printer.statement(&init),
            });
        }
        self.key("test").optional_expression(statement.test);
        if !is_while {
            self.key("update").optional_expression(statement.update);
        }
        self.key("body").statement(&statement.body);
    }

    fn for_each(&mut self, statement: &ForEach<'_>) {
        if statement.iteration == Iteration::In {
            self.open_here("ForInStatement");
        } else {
            self.open_here("ForOfStatement");
            self.flag("await", statement.iteration == Iteration::AwaitOf);
        }
        self.pass(TokenKind::LeftParen);
        self.key("left");
        match statement.declaration {
            Some(kind) => {
                self.variables(kind, &[statement.element]);
                self.close();
            }
            None => self.pattern(&statement.element.target),
        }
        self.key("right").expression(statement.subject);
        self.key("body").statement(&statement.body);
    }

    fn case(&mut self, case: &Case<'_>) {
        self.open_here("SwitchCase");
        self.key("test").optional_expression(case.test);
        self.pass(TokenKind::Colon);
        self.key("consequent").list(case.statements, Self::statement);
        self.close();
    }

    fn catch_clause(&mut self, clause: &Catch<'_>) {
        self.open_here("CatchClause");
        self.key("param").optional(clause.parameter.as_ref(), Self::pattern);
        self.key("body").block(&clause.body);
        self.close();
    }
}
