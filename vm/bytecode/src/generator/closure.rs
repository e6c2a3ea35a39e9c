//! Function templates and the creation of closures.

use caroni_syntax::ast::{
    self, Expr, ExpressionKind, Function, FunctionForm, FunctionHead, LinkKind,
};
use caroni_syntax::{Context, Name, varint};

use super::Generator;
use super::emit::{Value, text_of};
use crate::{
    Constant, FunctionBody, FunctionKind, FunctionTemplate, Instruction, Intrinsic, Register, Text,
};

/// What a lazy function's code depends on, besides its text and the outer scopes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inherited {
    pub class_has_fields: bool,
    /// See `Environment::ordered_contexts`.
    pub ordered_contexts: u32,
}

impl Inherited {
    fn write(self, bytes: &mut Vec<u8>) {
        varint::write(bytes, self.class_has_fields.into());
        varint::write(bytes, self.ordered_contexts);
    }

    pub(crate) fn read(bytes: &mut &[u8]) -> Self {
        Self { class_has_fields: varint::read(bytes) != 0, ordered_contexts: varint::read(bytes) }
    }
}

/// What a call tells the code of a direct eval.
#[derive(Clone, Copy)]
pub(crate) struct EvalFlags {
    pub context: Context,
    pub class_has_fields: bool,
}

impl EvalFlags {
    pub(super) fn encode(self) -> i32 {
        i32::from(self.context.bits()) << 1 | i32::from(self.class_has_fields)
    }

    pub(crate) fn decode(flags: u32) -> Self {
        Self {
            context: Context::from_bits_truncate((flags >> 1) as u16),
            class_has_fields: flags & 1 != 0,
        }
    }
}

/// The name that a function or class gets from its place if it has none of its own.
#[derive(Clone, Copy)]
pub(super) enum Naming<'a> {
    Anonymous,
    Name(Name),
    DefaultExport,
    /// The property key in a register.
    Key(Register),
    /// No name, but it is assigned to this member.
    Member(Expr<'a>),
}

impl<'a> Generator<'a> {
    /// NamedEvaluation for a function or class; plain evaluation for anything else.
    pub(super) fn named_value(&mut self, expression: Expr<'a>, naming: Naming<'a>) {
        match expression.kind {
            ExpressionKind::Function(function) => self.closure(function, naming),
            ExpressionKind::Class(class) => self.class(class, naming),
            _ => self.value(expression),
        }
    }

    pub(super) fn closure(&mut self, function: &'a Function<'a>, naming: Naming<'a>) {
        if !self.frame.code.is_reachable() || self.is_spoilt() {
            return;
        }
        let naming = function.head.name.map_or(naming, |name| Naming::Name(name.name));
        let template = self.template(function);
        let prefix = match function.head.form {
            FunctionForm::Getter => Some("get"),
            FunctionForm::Setter => Some("set"),
            _ => None,
        };
        self.create_closure(template, naming, prefix);
    }

    /// Creates the closure of a method of the object in `home`.
    pub(super) fn method_closure(
        &mut self,
        function: &'a Function<'a>,
        naming: Naming<'a>,
        home: Register,
    ) {
        self.with_home_object(function.facts.needs_home_object, home, |g| {
            g.closure(function, naming)
        });
    }

    pub(super) fn with_home_object(
        &mut self,
        needed: bool,
        home: Register,
        create: impl FnOnce(&mut Self),
    ) {
        self.in_home_scope(needed, |g| {
            if needed {
                g.load(home);
                g.initialize_variable(Name::HOME_OBJECT);
            }
            create(g);
        });
    }

    pub(super) fn create_closure(
        &mut self,
        mut template: Box<FunctionTemplate>,
        naming: Naming<'a>,
        prefix: Option<&'static str>,
    ) {
        match naming {
            Naming::Name(name) => {
                let prefix = prefix
                    .into_iter()
                    .flat_map(|word| word.encode_utf16().chain([u16::from(b' ')]));
                template.name = prefix.chain(self.names.text(name).iter().copied()).collect();
            }
            Naming::DefaultExport => template.name = text_of("default"),
            Naming::Member(member) => template.inferred_name = self.inferred_name(member),
            Naming::Anonymous | Naming::Key(_) => {}
        }
        let start = template.source.start;
        let function = self.frame.constant(Constant::Function(template));
        self.emit_at(start, Instruction::CreateClosure { function });
        if let Naming::Key(key) = naming {
            self.scoped(|g| {
                let function = g.spill();
                let prefix = prefix.map_or(Value::Undefined, Value::Literal);
                g.intrinsic(
                    Intrinsic::SetFunctionName,
                    &[Value::In(function), Value::In(key), prefix],
                );
                g.load(function);
            });
        }
    }

    /// `Queue.push` for `Queue.prototype.push`, and `push` for `this.push`.
    fn inferred_name(&self, member: Expr<'a>) -> Text {
        let ExpressionKind::Chain { base, links } = member.kind else { return Text::default() };
        let mut parts = Vec::new();
        if let ExpressionKind::Identifier(name) = base.kind {
            parts.push(self.names.text(name));
        }
        let computed = text_of("<computed>");
        for link in links {
            match link.kind {
                LinkKind::Named(Name::PROTOTYPE) => {}
                LinkKind::Named(name) | LinkKind::Private(name) => {
                    parts.push(self.names.text(name))
                }
                LinkKind::Keyed(key) if let ExpressionKind::String(name) = key.kind => {
                    parts.push(self.names.text(name))
                }
                LinkKind::Keyed(_) => parts.push(&computed),
                _ => parts.clear(),
            }
        }
        parts.join(&u16::from(b'.')).into()
    }

    /// The template of a function, without its names.
    pub(super) fn template(&mut self, function: &'a Function<'a>) -> Box<FunctionTemplate> {
        let body = match function.body {
            ast::FunctionBody::Parsed(definition) => {
                FunctionBody::Compiled(Box::new(self.function_code(function, definition)))
            }
            ast::FunctionBody::Skipped(skipped) => {
                let mut bytes = Vec::with_capacity(skipped.len() + 2);
                let ordered_contexts = self.environment.ordered_contexts();
                Inherited { class_has_fields: self.frame.class_has_fields, ordered_contexts }
                    .write(&mut bytes);
                bytes.extend_from_slice(skipped);
                FunctionBody::Lazy(bytes.into())
            }
        };
        let mut template =
            bare_template(function_kind(function.head), function.facts.strict, function.span, body);
        template.length = function.facts.length;
        template.expected_properties = function.facts.assigned_properties;
        template
    }
}

/// A template without names or parameters.
pub(super) fn bare_template(
    kind: FunctionKind,
    strict: bool,
    source: caroni_syntax::Span,
    body: FunctionBody,
) -> Box<FunctionTemplate> {
    Box::new(FunctionTemplate {
        name: Text::default(),
        inferred_name: Text::default(),
        kind,
        strict,
        length: 0,
        source: source.into(),
        expected_properties: 0,
        body,
    })
}

pub(super) fn function_kind(head: FunctionHead) -> FunctionKind {
    match (head.is_async, head.is_generator, head.form) {
        (true, true, _) => FunctionKind::AsyncGenerator,
        (true, false, _) => FunctionKind::Async,
        (false, true, _) => FunctionKind::Generator,
        (.., FunctionForm::Declaration | FunctionForm::Expression) => FunctionKind::Normal,
        (.., FunctionForm::Arrow) => FunctionKind::Arrow,
        (.., FunctionForm::Method | FunctionForm::Getter | FunctionForm::Setter) => {
            FunctionKind::Method
        }
        (.., FunctionForm::BaseConstructor) => FunctionKind::BaseConstructor,
        (.., FunctionForm::DerivedConstructor) => FunctionKind::DerivedConstructor,
    }
}
