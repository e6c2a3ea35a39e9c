//! Statements other than loops and declarations.

use super::declaration::Naming;
use super::{Context, Name, Parser, Result, Span, TokenKind, fail};
use crate::ast::{
    Block, Case, Catch, DeclarationKind, Expr, If, Statement, StatementKind, Switch, Try,
};
use crate::scope::{ScopeKind, VariableKind};

pub(super) struct Label {
    name: Name,
    is_loop: bool,
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Place {
    /// In a list of statements, perhaps behind labels, so that it may be a sloppy function.
    in_list: bool,
    /// How many labels stand right before it.
    labels: usize,
}

impl<'a> Parser<'a> {
    /// StatementListItem
    pub(super) fn statement_list_item(&mut self) -> Result<Statement<'a>> {
        if let Some(kind) = self.declaration_kind() {
            self.variable_statement(kind)
        } else if self.at(TokenKind::Function) || self.is_at_async_function() {
            self.function_declaration(Naming::Required)
        } else if self.at(TokenKind::Class) {
            self.class_declaration(Naming::Required)
        } else {
            self.statement_at(Place { in_list: true, labels: 0 })
        }
    }

    /// A statement that is the body of another.
    pub(super) fn statement(&mut self) -> Result<Statement<'a>> {
        self.statement_at(Place { in_list: false, labels: 0 })
    }

    fn statement_at(&mut self, place: Place) -> Result<Statement<'a>> {
        self.check_stack()?;
        let start = self.start();
        let kind = match self.token.kind {
            TokenKind::LeftBrace => {
                let block = self.block()?;
                return Ok(
                    self.statement_node(start, |arena| StatementKind::Block(arena.alloc(block)))
                );
            }
            TokenKind::Var => return self.variable_statement(DeclarationKind::Var),
            TokenKind::If => return self.if_statement(),
            TokenKind::For | TokenKind::While | TokenKind::Do => {
                let first = self.labels.len() - place.labels;
                self.labels[first..].iter_mut().for_each(|label| label.is_loop = true);
                return self.loop_statement();
            }
            TokenKind::Switch => return self.switch_statement(),
            TokenKind::Try => return self.try_statement(),
            TokenKind::With => return self.with_statement(),
            TokenKind::Function => return self.labelled_function(place),
            TokenKind::Class => return self.unexpected(),
            TokenKind::Semicolon => StatementKind::Empty,
            TokenKind::Debugger => {
                self.advance();
                StatementKind::Debugger
            }
            TokenKind::Break => StatementKind::Break(self.jump_label(Context::BREAK)?),
            TokenKind::Continue => StatementKind::Continue(self.jump_label(Context::CONTINUE)?),
            TokenKind::Return => StatementKind::Return(self.return_value()?),
            TokenKind::Throw => StatementKind::Throw(self.thrown_value()?),
            _ => {
                self.reject_declaration()?;
                let expression = self.expression()?;
                if self.at(TokenKind::Colon)
                    && let Some(label) = expression.bare_identifier()
                {
                    return self.labelled_statement(label, self.span_from(start), place);
                }
                StatementKind::Expression(expression.node)
            }
        };
        self.semicolon()?;
        Ok(self.statement_node(start, |_| kind))
    }

    /// The lookahead restrictions of an expression statement.
    #[inline(always)]
    fn reject_declaration(&mut self) -> Result<()> {
        if self.token.is_word(Name::LET) {
            let next = self.peek();
            let declares = matches!(next.kind, TokenKind::Identifier | TokenKind::LeftBrace)
                && !next.is_after_newline();
            if declares || next.kind == TokenKind::LeftBracket {
                return fail(
                    self.token.span,
                    "Lexical declaration cannot appear in a single-statement context",
                );
            }
        } else if self.is_at_async_function() {
            return fail(
                self.token.span,
                "Async functions can only be declared at the top level or inside a block.",
            );
        }
        Ok(())
    }

    fn block(&mut self) -> Result<Block<'a>> {
        self.scoped_block(ScopeKind::Block)
    }

    pub(super) fn scoped_block(&mut self, kind: ScopeKind) -> Result<Block<'a>> {
        let start = self.start();
        self.expect(TokenKind::LeftBrace)?;
        self.scopes.open(kind, start);
        let mut statements = self.list();
        while !self.eat(TokenKind::RightBrace) {
            let statement = self.statement_list_item()?;
            self.push(&mut statements, statement);
        }
        Ok(Block {
            scope: self.close_scope()?,
            statements: statements.into_bump_slice(),
            span: self.span_from(start),
        })
    }

    /// Consumes a keyword and the expression in parentheses after it.
    pub(super) fn keyword_and_condition(&mut self) -> Result<Expr<'a>> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        let condition = self.expression()?.node;
        self.expect(TokenKind::RightParen)?;
        Ok(condition)
    }

    #[inline(never)]
    fn if_statement(&mut self) -> Result<Statement<'a>> {
        let start = self.start();
        let mut branches = self.list();
        let otherwise = loop {
            let branch = (self.keyword_and_condition()?, self.branch()?);
            self.push(&mut branches, branch);
            if !self.eat(TokenKind::Else) {
                break None;
            }
            if !self.at(TokenKind::If) {
                break Some(self.branch()?);
            }
        };
        let branches = branches.into_bump_slice();
        Ok(self.statement_node(start, |arena| {
            StatementKind::If(arena.alloc(If { branches, otherwise }))
        }))
    }

    /// Annex B lets a branch be a function, as if in a block.
    fn branch(&mut self) -> Result<Statement<'a>> {
        if !self.at(TokenKind::Function) {
            return self.statement();
        }
        let start = self.start();
        self.scopes.open(ScopeKind::Block, start);
        let function = self.labelled_function(Place { in_list: true, labels: 0 })?;
        let scope = self.close_scope()?;
        Ok(self.statement_node(start, |arena| {
            let statements = std::slice::from_ref(arena.alloc(function));
            StatementKind::Block(arena.alloc(Block { scope, statements, span: function.span }))
        }))
    }

    fn labelled_function(&mut self, place: Place) -> Result<Statement<'a>> {
        let message = if self.is_strict() {
            "In strict mode code, functions can only be declared at top level or inside a block."
        } else if !place.in_list {
            "In non-strict mode code, functions can only be declared at top level, inside a block, \
             or as the body of an if statement."
        } else if self.peek().kind == TokenKind::STAR {
            "Generators can only be declared at the top level or inside a block."
        } else {
            return self.function_declaration(Naming::Required);
        };
        fail(self.token.span, message)
    }

    fn find_label(&self, name: Name) -> Option<&Label> {
        self.labels[self.function.first_label..].iter().find(|label| label.name == name)
    }

    #[inline(never)]
    fn labelled_statement(
        &mut self,
        label: Name,
        span: Span,
        place: Place,
    ) -> Result<Statement<'a>> {
        self.scopes.retract_reference();
        if self.find_label(label).is_some() {
            return fail(
                span,
                format!("Label '{}' has already been declared", self.display(label)),
            );
        }
        self.advance();
        self.labels.push(Label { name: label, is_loop: false });
        let body = self.statement_at(Place { labels: place.labels + 1, ..place })?;
        self.labels.pop();
        Ok(self.statement_node(span.start, |arena| match body.kind {
            // Nothing can jump to the label of a function.
            function @ StatementKind::Function(_) => function,
            _ => StatementKind::Labelled { label, body: arena.alloc(body) },
        }))
    }

    /// Consumes `break` or `continue`, and its label if it has one.
    fn jump_label(&mut self, jump: Context) -> Result<Option<Name>> {
        let keyword = self.token.span;
        self.advance();
        if self.at_statement_end() {
            return match jump {
                _ if self.context.contains(jump) => Ok(None),
                Context::BREAK => fail(keyword, "Illegal break statement"),
                _ => {
                    fail(keyword, "Illegal continue statement: no surrounding iteration statement")
                }
            };
        }
        let label = self.identifier()?;
        let message = match self.find_label(label.name) {
            Some(target) if target.is_loop || jump == Context::BREAK => {
                return Ok(Some(label.name));
            }
            Some(_) => format!(
                "Illegal continue statement: '{}' does not denote an iteration statement",
                self.display(label.name)
            ),
            None => format!("Undefined label '{}'", self.display(label.name)),
        };
        fail(label.span, message)
    }

    fn return_value(&mut self) -> Result<Option<Expr<'a>>> {
        if !self.context.contains(Context::RETURN) {
            return fail(self.token.span, "Illegal return statement");
        }
        self.advance();
        Ok(if self.at_statement_end() { None } else { Some(self.expression()?.node) })
    }

    fn thrown_value(&mut self) -> Result<Expr<'a>> {
        let keyword = self.token.span;
        self.advance();
        if self.token.is_after_newline() {
            return fail(keyword, "Illegal newline after throw");
        }
        Ok(self.expression()?.node)
    }

    #[inline(never)]
    fn switch_statement(&mut self) -> Result<Statement<'a>> {
        let start = self.start();
        let discriminant = self.keyword_and_condition()?;
        self.scopes.open(ScopeKind::Switch, self.start());
        self.expect(TokenKind::LeftBrace)?;
        let cases = self.in_context(self.context | Context::BREAK, Self::cases)?;
        let scope = self.close_scope()?;
        Ok(self.statement_node(start, |arena| {
            StatementKind::Switch(arena.alloc(Switch { discriminant, scope, cases }))
        }))
    }

    fn cases(&mut self) -> Result<&'a [Case<'a>]> {
        use TokenKind::{Case as CaseKeyword, Colon, Default, RightBrace};
        let (mut cases, mut has_default) = (self.list(), false);
        while !self.eat(RightBrace) {
            let test = if self.at(Default) {
                if std::mem::replace(&mut has_default, true) {
                    return fail(
                        self.token.span,
                        "More than one default clause in switch statement",
                    );
                }
                self.advance();
                None
            } else {
                self.expect(CaseKeyword)?;
                Some(self.expression()?.node)
            };
            self.expect(Colon)?;
            let mut statements = self.list();
            while !matches!(self.token.kind, CaseKeyword | Default | RightBrace) {
                let statement = self.statement_list_item()?;
                self.push(&mut statements, statement);
            }
            self.push(&mut cases, Case { test, statements: statements.into_bump_slice() });
        }
        Ok(cases.into_bump_slice())
    }

    #[inline(never)]
    fn try_statement(&mut self) -> Result<Statement<'a>> {
        let start = self.start();
        self.advance();
        let block = self.block()?;
        let catch = if self.at(TokenKind::Catch) { Some(self.catch_clause()?) } else { None };
        let finally = if self.eat(TokenKind::Finally) { Some(self.block()?) } else { None };
        if catch.is_none() && finally.is_none() {
            return fail(self.token.span, "Missing catch or finally after try");
        }
        Ok(self.statement_node(start, |arena| {
            StatementKind::Try(arena.alloc(Try { block, catch, finally }))
        }))
    }

    fn catch_clause(&mut self) -> Result<Catch<'a>> {
        self.scopes.open(ScopeKind::Catch, self.start());
        self.advance();
        let mut parameter = None;
        if self.eat(TokenKind::LeftParen) {
            let kind =
                if self.is_at_pattern() { VariableKind::Let } else { VariableKind::CatchParameter };
            parameter = Some(self.binding_target(kind)?);
            self.scopes.initialize_pending(self.previous_end);
            self.expect(TokenKind::RightParen)?;
        }
        let body = self.block()?;
        Ok(Catch { scope: self.close_scope()?, parameter, body })
    }

    #[inline(never)]
    fn with_statement(&mut self) -> Result<Statement<'a>> {
        let start = self.start();
        if self.is_strict() {
            return fail(self.token.span, "Strict mode code may not include a with statement");
        }
        let object = self.keyword_and_condition()?;
        self.scopes.open(ScopeKind::With, self.start());
        self.scopes.add_captured(Name::WITH_OBJECT, VariableKind::Internal, start);
        let body = self.statement()?;
        let scope = self.close_scope()?;
        Ok(self.statement_node(start, |arena| StatementKind::With {
            scope,
            object,
            body: arena.alloc(body),
        }))
    }
}
