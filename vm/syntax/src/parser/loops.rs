//! Iteration statements.

use super::declaration::Declarator;
use super::{Context, Name, Parser, Result, Shape, TokenKind, fail};
use crate::ast::{DeclarationKind, Element, For, ForEach, Iteration, Statement, StatementKind};
use crate::scope::ScopeKind;

/// What stands in a `for` before the first `;`, `in` or `of`.
enum Head<'a> {
    Init(Option<Statement<'a>>),
    Each(Element<'a>),
}

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn loop_statement(&mut self) -> Result<Statement<'a>> {
        let start = self.start();
        match self.token.kind {
            TokenKind::While => {
                let (test, body) = (Some(self.keyword_and_condition()?), self.loop_body()?);
                let statement = For { scope: None, init: None, test, update: None, body };
                Ok(self.statement_node(start, |arena| StatementKind::For(arena.alloc(statement))))
            }
            TokenKind::Do => {
                self.advance();
                let body = self.loop_body()?;
                if !self.at(TokenKind::While) {
                    return self.unexpected();
                }
                let test = self.keyword_and_condition()?;
                self.eat(TokenKind::Semicolon);
                Ok(self.statement_node(start, |arena| StatementKind::DoWhile {
                    body: arena.alloc(body),
                    test,
                }))
            }
            _ => self.for_statement(),
        }
    }

    fn loop_body(&mut self) -> Result<Statement<'a>> {
        self.in_context(self.context | Context::BREAK | Context::CONTINUE, Self::statement)
    }

    fn for_statement(&mut self) -> Result<Statement<'a>> {
        let start = self.start();
        self.advance();
        let awaits = self.is_at_await();
        if awaits {
            self.note_await()?;
            self.advance();
        }
        self.expect(TokenKind::LeftParen)?;
        let declaration = self.for_declaration_kind();
        let is_lexical = declaration.is_some_and(|kind| kind != DeclarationKind::Var);
        let scope = is_lexical.then(|| self.scopes.open(ScopeKind::Block, start));
        let head = self.in_context(self.context | Context::NO_IN, |parser| match declaration {
            Some(kind) => parser.declaring_head(kind),
            None => parser.expression_head(awaits),
        })?;
        if awaits && !self.token.is_word(Name::OF) {
            return self.unexpected();
        }

        let statement = match head {
            Head::Init(init) => {
                self.expect(TokenKind::Semicolon)?;
                let test = if self.at(TokenKind::Semicolon) {
                    None
                } else {
                    Some(self.expression()?.node)
                };
                self.expect(TokenKind::Semicolon)?;
                let update = if self.at(TokenKind::RightParen) {
                    None
                } else {
                    Some(self.expression()?.node)
                };
                self.expect(TokenKind::RightParen)?;
                let statement = For { scope, init, test, update, body: self.loop_body()? };
                self.statement_node(start, |arena| StatementKind::For(arena.alloc(statement)))
            }
            Head::Each(element) => {
                let iteration = match self.token.kind {
                    TokenKind::In => Iteration::In,
                    _ if awaits => Iteration::AwaitOf,
                    _ => Iteration::Of,
                };
                self.advance();
                let subject = if iteration == Iteration::In {
                    self.expression()?
                } else {
                    self.assignment()?
                }
                .node;
                if is_lexical {
                    self.scopes.initialize_pending(self.previous_end);
                }
                self.expect(TokenKind::RightParen)?;
                let statement = ForEach {
                    iteration,
                    scope,
                    declaration,
                    element,
                    subject,
                    body: self.loop_body()?,
                };
                self.statement_node(start, |arena| StatementKind::ForEach(arena.alloc(statement)))
            }
        };
        if is_lexical {
            self.close_scope()?;
        }
        Ok(statement)
    }

    /// In `for (using of x)`, `using` is a variable.
    fn for_declaration_kind(&mut self) -> Option<DeclarationKind> {
        self.declaration_kind().filter(|&kind| {
            kind != DeclarationKind::Using || {
                let name = self.peek();
                !name.is_word(Name::OF) || self.token_after(name).kind == TokenKind::Assign
            }
        })
    }

    fn is_at_in_or_of(&self) -> bool {
        self.at(TokenKind::In) || self.token.is_word(Name::OF)
    }

    fn declaring_head(&mut self, kind: DeclarationKind) -> Result<Head<'a>> {
        let start = self.start();
        self.declaration_keywords(kind)?;
        let first @ Declarator { element, is_pattern, .. } = self.declarator(kind)?;
        let word = |parser: &Self| if parser.at(TokenKind::In) { "for-in" } else { "for-of" };
        if !self.is_at_in_or_of() {
            let variables = self.declarators_after(kind, first)?;
            if self.is_at_in_or_of() {
                let message = format!(
                    "Invalid left-hand side in {} loop: Must have a single binding.",
                    word(self)
                );
                return fail(self.span_from(start), message);
            }
            return Ok(Head::Init(Some(
                self.statement_node(start, |_| StatementKind::Variables(variables)),
            )));
        }
        if kind.is_using() && self.at(TokenKind::In) {
            return fail(self.span_from(start), "Invalid 'using' in for-in loop");
        }
        let is_annex_b = kind == DeclarationKind::Var
            && self.at(TokenKind::In)
            && !is_pattern
            && !self.is_strict();
        if element.initializer.is_some() && !is_annex_b {
            let message =
                format!("{} loop variable declaration may not have an initializer.", word(self));
            return fail(self.span_from(first.start), message);
        }
        Ok(Head::Each(element))
    }

    fn expression_head(&mut self, awaits: bool) -> Result<Head<'a>> {
        if self.at(TokenKind::Semicolon) {
            return Ok(Head::Init(None));
        }
        let first = self.token;
        // A pattern is remembered by the parenthesis: its own offset would mean that `=` follows.
        let parenthesis = self.previous_end - 1;
        if self.is_at_pattern() && self.rewound_at.contains(&parenthesis) {
            return Ok(Head::Each(Element {
                target: self.assignment_pattern()?,
                initializer: None,
            }));
        }
        let checkpoint = self.checkpoint();
        let left = self.expression()?;
        if !self.is_at_in_or_of() {
            return Ok(Head::Init(Some(
                self.statement_node(left.start(), |_| StatementKind::Expression(left.node)),
            )));
        }
        if !self.at(TokenKind::In) {
            if first.is_word(Name::LET) {
                return fail(first.span, "The left-hand side of a for-of loop may not be 'let'.");
            }
            if !awaits && first.is_word(Name::ASYNC) && self.previous_end == first.span.end {
                return fail(first.span, "The left-hand side of a for-of loop may not be 'async'.");
            }
        }
        let target = if left.is_bare(Shape::Literal) {
            self.rewind(checkpoint);
            self.rewound_at.insert(parenthesis);
            self.assignment_pattern()?
        } else {
            self.simple_target(left, "Invalid left-hand side in for-loop")?
        };
        Ok(Head::Each(Element { target, initializer: None }))
    }
}
