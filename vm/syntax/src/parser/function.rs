//! Functions of every form.

use super::identifier::check_strict_binding;
use super::{Context, Name, Parsed, Parser, Result, Shape, Span, TokenKind, fail};
use crate::ast::{
    Block, Definition, Element, ExpressionKind, Function, FunctionFacts, FunctionForm,
    FunctionHead, Identifier, Pattern, Statement, StatementKind,
};
use crate::scope::{Implicit, ScopeFlags, ScopeKind, VariableKind};
use crate::token::TokenFlags;

pub(super) const REST_NOT_LAST: &str = "Rest parameter must be last formal parameter";

/// What the parser tracks for the innermost function.
#[derive(Default)]
pub(super) struct FunctionState {
    /// The labels below this index belong to outer functions.
    pub first_label: usize,
    pub has_parameter_expressions: bool,
    /// Errors that wait for a `"use strict"` in the body.
    pub duplicate_parameter: Option<Span>,
    pub sloppy_only_parameter: Option<Identifier>,
}

#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    pub elements: &'a [Element<'a>],
    pub rest: Option<Pattern<'a>>,
    pub is_simple: bool,
    pub length: u32,
}

/// A function from its parameters on.
pub(super) struct FunctionParts<'a> {
    pub definition: Definition<'a>,
    pub facts: FunctionFacts,
    pub implicit: Implicit,
}

impl<'a> Parser<'a> {
    pub(super) fn is_at_async_function(&mut self) -> bool {
        self.token.is_word(Name::ASYNC) && {
            let next = self.peek();
            next.kind == TokenKind::Function && !next.is_after_newline()
        }
    }

    /// Consumes `async function *`, as far as it is there.
    pub(super) fn function_keywords(&mut self, form: FunctionForm) -> Result<FunctionHead> {
        let is_async = self.eat_word(Name::ASYNC);
        self.expect(TokenKind::Function)?;
        Ok(FunctionHead { form, is_async, is_generator: self.eat(TokenKind::STAR), name: None })
    }

    #[inline(never)]
    pub(super) fn function_expression(&mut self) -> Result<Parsed<'a>> {
        let (start, eager) = (self.start(), self.is_at_eager_function());
        let mut head = self.function_keywords(FunctionForm::Expression)?;
        if !self.at(TokenKind::LeftParen) {
            head.name = Some(self.in_context(self.body_context(head), Self::binding_identifier)?);
        }
        let function = self.function(head, start, eager)?;
        Ok(self.node(start, Shape::Other, |_| ExpressionKind::Function(function)))
    }

    pub(super) fn arrow(&mut self, eager: bool) -> Result<Parsed<'a>> {
        let start = self.start();
        let is_async = self.token.is_word(Name::ASYNC) && {
            let next = self.peek();
            next.kind != TokenKind::Arrow && !next.is_after_newline()
        };
        let head =
            FunctionHead { form: FunctionForm::Arrow, is_async, is_generator: false, name: None };
        let function = self.function(head, start, eager)?;
        Ok(self.node(start, Shape::Other, |_| ExpressionKind::Function(function)))
    }

    pub(super) fn method(&mut self, head: FunctionHead, start: u32) -> Result<&'a Function<'a>> {
        self.function(head, start, false)
    }

    fn body_context(&self, head: FunctionHead) -> Context {
        let inherited = self.context & Context::INHERITED_BY_FUNCTION;
        let mut context = match head.form {
            FunctionForm::Arrow => self.context & Context::INHERITED_BY_ARROW,
            FunctionForm::Declaration | FunctionForm::Expression => inherited | Context::NEW_TARGET,
            _ => inherited | Context::NEW_TARGET | Context::SUPER_PROPERTY,
        };
        if head.form == FunctionForm::DerivedConstructor {
            context |= Context::SUPER_CALL;
        }
        context.set(Context::YIELD, head.is_generator);
        context.set(Context::AWAIT, head.is_async);
        context | Context::RETURN
    }

    /// Parses from the parameters, or from an arrow's first token, to the end of a function.
    pub(super) fn function_parts(&mut self, head: FunctionHead) -> Result<FunctionParts<'a>> {
        let outer = self.context;
        let body_context = self.body_context(head);
        let mut parameter_context = body_context | Context::PARAMETERS;
        if head.form == FunctionForm::Arrow {
            parameter_context |= outer & (Context::YIELD | Context::AWAIT | Context::STATIC_BLOCK);
        }
        self.function_with(
            head,
            body_context,
            |parser| parser.in_context(parameter_context, |parser| parser.parameters(head)),
            |parser, parameters| {
                if head.form == FunctionForm::Arrow && !parser.at(TokenKind::LeftBrace) {
                    parser.context |= outer & Context::NO_IN;
                    return parser.concise_body();
                }
                parser.expect(TokenKind::LeftBrace)?;
                let statements = parser.body(TokenKind::RightBrace, parameters.is_simple)?;
                parser.advance();
                Ok(statements)
            },
        )
    }

    /// Sets up the scopes and the state of a function around the parsers of its two parts.
    pub(super) fn function_with(
        &mut self,
        head: FunctionHead,
        context: Context,
        parameters: impl FnOnce(&mut Self) -> Result<Parameters<'a>>,
        body: impl FnOnce(&mut Self, Parameters<'a>) -> Result<&'a [Statement<'a>]>,
    ) -> Result<FunctionParts<'a>> {
        self.check_stack()?;
        let state = FunctionState { first_label: self.labels.len(), ..FunctionState::default() };
        let outer_state = std::mem::replace(&mut self.function, state);
        let outer_context = std::mem::replace(&mut self.context, context);
        let first_property = self.assigned_properties.len();
        let kind =
            if head.form == FunctionForm::Arrow { ScopeKind::Arrow } else { ScopeKind::Function };
        let scope = self.scopes.open(kind, self.start());

        let parameters = parameters(self)?;
        let body_start = self.start();
        let body_scope = if self.function.has_parameter_expressions {
            self.scopes.add_flags(ScopeFlags::HAS_PARAMETER_EXPRESSIONS);
            self.scopes.open(ScopeKind::Body, body_start)
        } else {
            self.scopes.clear_dead_zones();
            scope
        };
        let statements = body(self, parameters)?;
        if body_scope != scope {
            self.close_scope()?;
        }
        self.check_function(head, parameters)?;

        let strict = self.is_strict();
        let known = self.known.as_ref().map(|inside| inside.implicit).unwrap_or_default();
        let implicit = self.scopes.close_function(head, parameters.is_simple && !strict, known);
        let implicit = implicit.map_err(|var| self.redeclaration(var))?;
        self.function = outer_state;
        self.context = outer_context;
        Ok(FunctionParts {
            definition: Definition {
                scope,
                parameters: parameters.elements,
                rest: parameters.rest,
                has_simple_parameters: parameters.is_simple,
                body: Block { scope: body_scope, statements, span: self.span_from(body_start) },
            },
            facts: FunctionFacts {
                strict,
                needs_home_object: implicit.contains(Implicit::HOME_OBJECT),
                contains_eval: self.scopes.flags(scope).contains(ScopeFlags::CONTAINS_EVAL),
                length: parameters.length,
                assigned_properties: self.take_assigned_properties(first_property),
            },
            implicit,
        })
    }

    /// The checks that depend on whether the body has made the function strict.
    fn check_function(&self, head: FunctionHead, parameters: Parameters<'a>) -> Result<()> {
        let is_plain = matches!(head.form, FunctionForm::Declaration | FunctionForm::Expression);
        if let Some(span) = self.function.duplicate_parameter
            && (self.is_strict() || !parameters.is_simple || !is_plain)
        {
            return fail(span, "Duplicate parameter name not allowed in this context");
        }
        if self.is_strict() {
            head.name
                .into_iter()
                .chain(self.function.sloppy_only_parameter)
                .try_for_each(check_strict_binding)?;
        }
        Ok(())
    }

    fn take_assigned_properties(&mut self, first: usize) -> u32 {
        let names = &mut self.assigned_properties[first..];
        names.sort_unstable();
        let distinct = names.chunk_by(Name::eq).count();
        self.assigned_properties.truncate(first);
        distinct as u32
    }

    fn parameters(&mut self, head: FunctionHead) -> Result<Parameters<'a>> {
        if head.form != FunctionForm::Arrow {
            return self.parameter_list(head.form);
        }
        if head.is_async {
            self.advance();
        }
        let parameters = if self.at(TokenKind::LeftParen) {
            self.parameter_list(head.form)?
        } else {
            let mut elements = self.list();
            let target = self.binding_target(VariableKind::Parameter)?;
            self.push(&mut elements, Element { target, initializer: None });
            Parameters {
                elements: elements.into_bump_slice(),
                rest: None,
                is_simple: true,
                length: 1,
            }
        };
        if self.token.is_after_newline() {
            return self.unexpected();
        }
        if !self.eat(TokenKind::Arrow) {
            return fail(self.token.span, "Malformed arrow function parameter list");
        }
        Ok(parameters)
    }

    fn parameter_list(&mut self, form: FunctionForm) -> Result<Parameters<'a>> {
        let start = self.start();
        self.expect(TokenKind::LeftParen)?;
        let (mut elements, mut rest) = (self.list(), None);
        let required_end = self.required_parameters_end.take();
        let (mut count, mut first_default, mut is_simple) = (0, None, true);
        while !self.at(TokenKind::RightParen) {
            if self.eat(TokenKind::Ellipsis) {
                rest = Some(self.rest_parameter()?);
                break;
            }
            is_simple &= !self.is_at_pattern();
            let element = self.binding_element(VariableKind::Parameter)?;
            self.scopes.initialize_pending(self.previous_end);
            if element.initializer.is_some() {
                first_default.get_or_insert(count);
            }
            count += 1;
            self.push(&mut elements, element);
            self.comma_or(TokenKind::RightParen)?;
        }
        if required_end.is_some_and(|end| end != self.start()) {
            return fail(self.token.span, "Arg string terminates parameters early");
        }
        self.expect(TokenKind::RightParen)?;
        let complaint = match form {
            FunctionForm::Getter if count != 0 || rest.is_some() => {
                "Getter must not have any formal parameters."
            }
            FunctionForm::Setter if rest.is_some() => {
                "Setter function argument must not be a rest parameter"
            }
            FunctionForm::Setter if count != 1 => "Setter must have exactly one formal parameter.",
            _ => {
                return Ok(Parameters {
                    elements: elements.into_bump_slice(),
                    rest,
                    is_simple: is_simple && rest.is_none() && first_default.is_none(),
                    length: first_default.unwrap_or(count),
                });
            }
        };
        fail(self.span_from(start), complaint)
    }

    fn rest_parameter(&mut self) -> Result<Pattern<'a>> {
        let target = self.binding_target(VariableKind::Parameter)?;
        self.scopes.initialize_pending(self.previous_end);
        match self.token.kind {
            TokenKind::Comma => fail(self.token.span, REST_NOT_LAST),
            TokenKind::Assign => {
                fail(self.token.span, "Rest parameter may not have a default initializer")
            }
            _ => Ok(target),
        }
    }

    fn concise_body(&mut self) -> Result<&'a [Statement<'a>]> {
        let value = self.assignment()?;
        let mut statements = self.list();
        self.push(
            &mut statements,
            self.statement_node(value.start(), |_| StatementKind::Return(Some(value.node))),
        );
        Ok(statements.into_bump_slice())
    }

    /// The directives and statements of a function or script, up to `end`.
    pub(super) fn body(
        &mut self,
        end: TokenKind,
        has_simple_parameters: bool,
    ) -> Result<&'a [Statement<'a>]> {
        let mut statements = self.list();
        let mut sloppy_only_directive = None;
        while self.at(TokenKind::String) {
            let token = self.token;
            let value = self.expression()?.node;
            let is_directive = self.previous_end == token.span.end;
            self.semicolon()?;
            self.push(
                &mut statements,
                self.statement_node(token.span.start, |_| StatementKind::Expression(value)),
            );
            if !is_directive {
                break;
            }
            if token.flags.contains(TokenFlags::SLOPPY_ONLY) {
                sloppy_only_directive = Some(token);
            }
            if self
                .scanner
                .source
                .matches(Span::new(token.span.start + 1, token.span.end - 1), "use strict")
            {
                if !has_simple_parameters {
                    let message =
                        "Illegal 'use strict' directive in function with non-simple parameter list";
                    return fail(token.span, message);
                }
                self.context |= Context::STRICT;
                sloppy_only_directive.map_or(Ok(()), |token| self.check_strict_literal(token))?;
            }
        }
        while !self.at(end) {
            let statement = self.statement_list_item()?;
            self.push(&mut statements, statement);
        }
        Ok(statements.into_bump_slice())
    }
}
