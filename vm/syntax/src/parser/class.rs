//! Classes.

use rustc_hash::FxHashMap;

use super::function::FunctionState;
use super::literal::{PLAIN_METHOD, starts_key};
use super::node::List;
use super::{Context, Name, Parsed, Parser, Result, Shape, Span, TokenKind, fail};
use crate::ast::{
    Class, ClassMember, ClassMemberKind, ExpressionKind, FieldKey, Function, FunctionForm,
    FunctionHead, Identifier, PropertyKey,
};
use crate::scope::{ScopeId, ScopeKind, VariableKind};

/// A class body in the making.
struct Body<'a> {
    is_derived: bool,
    constructor: Option<&'a Function<'a>>,
    members: List<'a, ClassMember<'a>>,
    instance_scope: Option<ScopeId>,
    static_scope: Option<ScopeId>,
    initializes_instances: bool,
    computed_fields: u32,
    /// Whether each private name is static.
    private_names: FxHashMap<Name, bool>,
}

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn class_expression(&mut self) -> Result<Parsed<'a>> {
        let class = self.class()?;
        Ok(self.node(class.span.start, Shape::Other, |parser| {
            ExpressionKind::Class(parser.arena.alloc(class))
        }))
    }

    pub(super) fn class(&mut self) -> Result<Class<'a>> {
        self.check_stack()?;
        self.in_context((self.context | Context::STRICT) - Context::NO_IN, Self::strict_class)
    }

    fn strict_class(&mut self) -> Result<Class<'a>> {
        let start = self.start();
        self.advance();
        let is_anonymous = matches!(self.token.kind, TokenKind::Extends | TokenKind::LeftBrace);
        let name = if is_anonymous { None } else { Some(self.binding_identifier()?) };
        let name_scope = self.scopes.open(ScopeKind::Class, start);
        if let Some(name) = name {
            self.declare(name, VariableKind::Const)?;
        }
        let heritage =
            if self.eat(TokenKind::Extends) { Some(self.left_hand_side()?.node) } else { None };

        let body_scope = self.scopes.open(ScopeKind::Class, self.start());
        let first_private_reference = self.private_references.len();
        let mut body = Body {
            is_derived: heritage.is_some(),
            constructor: None,
            members: self.list(),
            instance_scope: None,
            static_scope: None,
            initializes_instances: false,
            computed_fields: 0,
            private_names: FxHashMap::default(),
        };
        self.expect(TokenKind::LeftBrace)?;
        while !self.eat(TokenKind::RightBrace) {
            if !self.eat(TokenKind::Semicolon) {
                self.class_member(&mut body)?;
            }
        }
        if body.initializes_instances {
            self.scopes.add_captured(Name::FIELD_INITIALIZER, VariableKind::Internal, start);
        }
        self.private_references
            .extract_if(first_private_reference.., |reference| {
                body.private_names.contains_key(&reference.name)
            })
            .for_each(drop);
        self.close_scope()?;
        self.scopes.initialize_pending(self.previous_end);
        self.close_scope()?;

        let Body { constructor, members, instance_scope, static_scope, .. } = body;
        let (members, span) = (members.into_bump_slice(), self.span_from(start));
        Ok(Class {
            name,
            name_scope,
            body_scope,
            heritage,
            constructor,
            members,
            instance_scope,
            static_scope,
            span,
        })
    }

    fn class_member(&mut self, body: &mut Body<'a>) -> Result<()> {
        let is_static = self.token.is_word(Name::STATIC) && {
            let next = self.peek();
            starts_key(next) || matches!(next.kind, TokenKind::STAR | TokenKind::LeftBrace)
        };
        if is_static {
            self.advance();
        }
        let position = self.start();
        let kind = if is_static && self.at(TokenKind::LeftBrace) {
            self.static_block(body)?
        } else {
            let modified = self.method_modifiers();
            let span = self.token.span;
            let key = self.class_key(is_static)?;
            if modified.is_none() && !self.at(TokenKind::LeftParen) {
                self.field(body, key, span, is_static)?
            } else if !is_static && matches!(key, PropertyKey::Name(Name::CONSTRUCTOR)) {
                return self.constructor(body, modified, span);
            } else {
                let head = modified.unwrap_or(PLAIN_METHOD);
                if let PropertyKey::Private(name) = key {
                    let kind = match head.form {
                        FunctionForm::Getter => VariableKind::PrivateGetter,
                        FunctionForm::Setter => VariableKind::PrivateSetter,
                        _ => VariableKind::PrivateMethod,
                    };
                    self.declare_private(body, Identifier { name, span }, kind, is_static)?;
                }
                ClassMemberKind::Method(key, self.method(head, position)?)
            }
        };
        self.push(&mut body.members, ClassMember { kind, is_static, position });
        Ok(())
    }

    /// ClassElementName
    fn class_key(&mut self, is_static: bool) -> Result<PropertyKey<'a>> {
        let token = self.token;
        let key = if self.eat(TokenKind::PrivateName) {
            PropertyKey::Private(token.name)
        } else {
            self.property_key()?
        };
        match key {
            PropertyKey::Private(Name::PRIVATE_CONSTRUCTOR) => {
                fail(token.span, "Classes may not have a field named '#constructor'")
            }
            PropertyKey::Name(Name::PROTOTYPE) if is_static => {
                fail(token.span, "Classes may not have a static property named 'prototype'")
            }
            _ => Ok(key),
        }
    }

    fn constructor(
        &mut self,
        body: &mut Body<'a>,
        modified: Option<FunctionHead>,
        span: Span,
    ) -> Result<()> {
        match modified {
            Some(head) if head.is_generator => {
                return fail(span, "Class constructor may not be a generator");
            }
            Some(head) if head.is_async => {
                return fail(span, "Class constructor may not be an async method");
            }
            Some(_) => return fail(span, "Class constructor may not be an accessor"),
            None if body.constructor.is_some() => {
                return fail(span, "A class may only have one constructor");
            }
            None => {}
        }
        let form = if body.is_derived {
            FunctionForm::DerivedConstructor
        } else {
            FunctionForm::BaseConstructor
        };
        body.constructor = Some(self.method(FunctionHead { form, ..PLAIN_METHOD }, span.start)?);
        Ok(())
    }

    fn declare_private(
        &mut self,
        body: &mut Body<'a>,
        private: Identifier,
        kind: VariableKind,
        is_static: bool,
    ) -> Result<()> {
        use VariableKind::{PrivateGetter, PrivateGetterAndSetter, PrivateSetter};
        body.initializes_instances |= !is_static;
        let same_placement = body.private_names.insert(private.name, is_static) == Some(is_static);
        match self.scopes.find(private.name) {
            None => self.scopes.add_captured(private.name, kind, private.span.start),
            Some(other) => match (other.kind, kind) {
                (PrivateGetter, PrivateSetter) | (PrivateSetter, PrivateGetter)
                    if same_placement =>
                {
                    other.kind = PrivateGetterAndSetter;
                }
                _ => return Err(self.redeclaration(private)),
            },
        }
        Ok(())
    }

    fn field(
        &mut self,
        body: &mut Body<'a>,
        key: PropertyKey<'a>,
        span: Span,
        is_static: bool,
    ) -> Result<ClassMemberKind<'a>> {
        let key = match key {
            PropertyKey::Name(Name::CONSTRUCTOR) => {
                return fail(span, "Classes may not have a field named 'constructor'");
            }
            PropertyKey::Name(name) => FieldKey::Name(name),
            PropertyKey::Private(name) => {
                self.declare_private(
                    body,
                    Identifier { name, span },
                    VariableKind::PrivateField,
                    is_static,
                )?;
                FieldKey::Private(name)
            }
            PropertyKey::Computed(key) => {
                let variable = self
                    .scanner
                    .names
                    .intern_ascii(&format!("<field key {}>", body.computed_fields));
                body.computed_fields += 1;
                self.scopes.add_captured(variable, VariableKind::Internal, span.start);
                FieldKey::Computed { key, variable }
            }
        };
        body.initializes_instances |= !is_static;
        let scope = if is_static { &mut body.static_scope } else { &mut body.instance_scope };
        let value = self.in_initializer(scope, Context::empty(), |parser| {
            Ok(if parser.eat(TokenKind::Assign) { Some(parser.assignment()?.node) } else { None })
        })?;
        self.semicolon()?;
        Ok(ClassMemberKind::Field(key, value))
    }

    fn static_block(&mut self, body: &mut Body<'a>) -> Result<ClassMemberKind<'a>> {
        self.in_initializer(&mut body.static_scope, Context::STATIC_BLOCK, |parser| {
            parser.scoped_block(ScopeKind::Body).map(ClassMemberKind::StaticBlock)
        })
    }

    /// Parses a piece of the function that initialises instances, or of the static one.
    fn in_initializer<T>(
        &mut self,
        scope: &mut Option<ScopeId>,
        extra: Context,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        match *scope {
            Some(scope) => self.scopes.reopen(scope),
            None => *scope = Some(self.scopes.open(ScopeKind::Initializer, self.start())),
        }
        let state = FunctionState { first_label: self.labels.len(), ..FunctionState::default() };
        let outer_state = std::mem::replace(&mut self.function, state);
        let first_property = self.assigned_properties.len();
        let own = Context::NEW_TARGET | Context::SUPER_PROPERTY | Context::NO_ARGUMENTS | extra;
        let parsed =
            self.in_context((self.context & Context::INHERITED_BY_FUNCTION) | own, parse)?;
        self.assigned_properties.truncate(first_property);
        self.function = outer_state;
        self.scopes.close_initializer();
        Ok(parsed)
    }
}
