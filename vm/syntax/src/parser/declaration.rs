//! Declarations of variables, functions and classes.

use super::{Context, Name, Parser, Result, Token, TokenKind, fail};
use crate::ast::{
    DeclarationKind, Element, FunctionForm, Identifier, Statement, StatementKind, Variables,
};
use crate::scope::{ScopeKind, VariableKind};

/// Whether a declaration may go without a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    DefaultExport,
}

impl<'a> Parser<'a> {
    /// The kind of the variable declaration that starts here, if one does.
    #[inline]
    pub(super) fn declaration_kind(&mut self) -> Option<DeclarationKind> {
        match self.token.kind {
            TokenKind::Var => Some(DeclarationKind::Var),
            TokenKind::Const => Some(DeclarationKind::Const),
            _ if matches!(self.token.name, Name::LET | Name::USING | Name::AWAIT) => {
                self.contextual_declaration_kind()
            }
            _ => None,
        }
    }

    fn contextual_declaration_kind(&mut self) -> Option<DeclarationKind> {
        use TokenKind::*;
        let next = self.peek();
        let is_name_on_same_line =
            |token: Token| token.kind == Identifier && !token.is_after_newline();
        if self.token.is_word(Name::LET) {
            matches!(next.kind, Identifier | LeftBracket | LeftBrace)
                .then_some(DeclarationKind::Let)
        } else if self.token.is_word(Name::USING) {
            is_name_on_same_line(next).then_some(DeclarationKind::Using)
        } else {
            let declares = self.is_at_await()
                && next.is_word(Name::USING)
                && is_name_on_same_line(next)
                && is_name_on_same_line(self.token_after(next));
            declares.then_some(DeclarationKind::AwaitUsing)
        }
    }

    pub(super) fn variable_statement(&mut self, kind: DeclarationKind) -> Result<Statement<'a>> {
        let start = self.start();
        if kind.is_using()
            && matches!(
                self.scopes.current().kind,
                ScopeKind::Script | ScopeKind::Eval | ScopeKind::Switch
            )
        {
            return fail(
                self.token.span,
                "Using declarations are not allowed at the top level of a script or a case",
            );
        }
        self.declaration_keywords(kind)?;
        let first = self.declarator(kind)?;
        let variables = self.declarators_after(kind, first)?;
        self.semicolon()?;
        Ok(self.statement_node(start, |_| StatementKind::Variables(variables)))
    }

    pub(super) fn declaration_keywords(&mut self, kind: DeclarationKind) -> Result<()> {
        if kind == DeclarationKind::AwaitUsing {
            self.note_await()?;
            self.advance();
        }
        self.advance();
        Ok(())
    }

    /// Parses one declarator. The initialiser may be missing only before `in` or `of`.
    pub(super) fn declarator(&mut self, kind: DeclarationKind) -> Result<Declarator<'a>> {
        let (start, is_pattern) = (self.start(), self.is_at_pattern());
        if is_pattern && kind.is_using() {
            return self.unexpected();
        }
        let target = self.binding_target(match kind {
            DeclarationKind::Var => VariableKind::Var,
            DeclarationKind::Let => VariableKind::Let,
            _ => VariableKind::Const,
        })?;
        let initializer =
            if self.eat(TokenKind::Assign) { Some(self.assignment()?.node) } else { None };
        Ok(Declarator { element: Element { target, initializer }, is_pattern, start })
    }

    /// Finishes `first`, and parses the declarators that follow it.
    pub(super) fn declarators_after(
        &mut self,
        kind: DeclarationKind,
        first: Declarator<'a>,
    ) -> Result<Variables<'a>> {
        let (mut declarators, mut current) = (self.list(), first);
        loop {
            if current.element.initializer.is_none() {
                let missing_in = match kind {
                    _ if current.is_pattern => Some("destructuring"),
                    DeclarationKind::Var | DeclarationKind::Let => None,
                    DeclarationKind::Const => Some("const"),
                    DeclarationKind::Using => Some("using"),
                    DeclarationKind::AwaitUsing => Some("await using"),
                };
                if let Some(what) = missing_in {
                    return fail(
                        self.span_from(current.start),
                        format!("Missing initializer in {what} declaration"),
                    );
                }
            }
            if kind != DeclarationKind::Var {
                self.scopes.initialize_pending(self.previous_end);
            }
            self.push(&mut declarators, current.element);
            if !self.eat(TokenKind::Comma) {
                return Ok(Variables { kind, declarators: declarators.into_bump_slice() });
            }
            current = self.declarator(kind)?;
        }
    }

    #[inline(never)]
    pub(super) fn function_declaration(&mut self, naming: Naming) -> Result<Statement<'a>> {
        let start = self.start();
        let mut head = self.function_keywords(FunctionForm::Declaration)?;
        if !self.at(TokenKind::LeftParen) {
            head.name = Some(self.binding_identifier()?);
        } else if naming == Naming::Required {
            return fail(self.token.span, "Function statements require a function name");
        }
        let kind = match self.scopes.current().kind {
            ScopeKind::Module => VariableKind::LexicalFunction,
            scope if scope.holds_vars() => VariableKind::Function,
            _ if head.is_async || head.is_generator || self.context.contains(Context::STRICT) => {
                VariableKind::LexicalFunction
            }
            _ => VariableKind::SloppyBlockFunction,
        };
        self.declare(head.name.unwrap_or(self.default_export(start)), kind)?;
        let function = self.function(head, start, false)?;
        Ok(self.statement_node(start, |_| StatementKind::Function(function)))
    }

    #[inline(never)]
    pub(super) fn class_declaration(&mut self, naming: Naming) -> Result<Statement<'a>> {
        let start = self.start();
        if naming == Naming::Required && self.peek().kind != TokenKind::Identifier {
            self.advance();
            return self.unexpected();
        }
        let class = self.class()?;
        self.declare(class.name.unwrap_or(self.default_export(start)), VariableKind::Let)?;
        self.scopes.initialize_pending(self.previous_end);
        Ok(self.statement_node(start, |arena| StatementKind::Class(arena.alloc(class))))
    }

    pub(super) fn default_export(&self, start: u32) -> Identifier {
        Identifier { name: Name::DEFAULT_EXPORT, span: self.span_from(start) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Declarator<'a> {
    pub element: Element<'a>,
    pub is_pattern: bool,
    pub start: u32,
}
