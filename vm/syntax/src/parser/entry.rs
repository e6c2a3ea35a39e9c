//! The parser's entry points.

use super::function::Parameters;
use super::laziness::Skipped;
use super::node::MAX_SOURCE_LENGTH;
use super::{Context, FunctionState, Parser, Token, TokenKind, fail};
use crate::ast::{
    Block, Element, ExpressionKind, Function, FunctionBody, FunctionForm, FunctionHead, Identifier,
    Pattern, Program, StatementKind,
};
use crate::error::Result;
use crate::scanner::Scanner;
use crate::scope::{ScopeBuilder, ScopeId, ScopeKind, Scopes, VariableKind};
use crate::summary::SummaryWriter;
use crate::{Arena, Error, Meter, Name, Names, Source, Span, StackLimit};

#[derive(Clone, Copy, Debug)]
pub struct Options<'m> {
    /// Whether to pre-parse the functions that are not likely to be called at once.
    pub lazy: bool,
    /// Whether `%Name` before `(` is an identifier.
    pub natives: bool,
    pub stack_limit: StackLimit,
    pub meter: &'m dyn Meter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Script,
    /// With the context of the call, which is empty for an indirect eval.
    Eval(Context),
    Module,
    /// The body of a function of `exports`, `require`, `module`, `__filename` and `__dirname`.
    CommonJs,
    /// A script that is exactly one function, which does not bind its name and whose parameters
    /// close at the given offset.
    DynamicFunction {
        parameters_end: u32,
    },
}

pub struct Tree<'a> {
    pub program: Program<'a>,
    /// About how many bytes it takes, with its arena.
    pub memory: usize,
    pub names: Names,
    pub scopes: Scopes,
    /// The function, the name and the offset of each assignment expression in the tree; sorted.
    pub assignments: Vec<((ScopeId, Name), u32)>,
    /// Uses of private names that the classes around a direct eval must declare.
    pub outer_private_names: Vec<Identifier>,
}

pub fn parse<'a>(
    arena: &'a Arena,
    source: Source<'a>,
    goal: Goal,
    options: Options<'a>,
) -> std::result::Result<Tree<'a>, Error> {
    let context = Context::TOP_LEVEL
        | match goal {
            Goal::Module => Context::MODULE | Context::STRICT | Context::AWAIT,
            Goal::Eval(context) => context & Context::INHERITED_BY_EVAL,
            _ => Context::empty(),
        };
    Parser::new(arena, source, context, options).run(|parser| {
        let program = match goal {
            Goal::Script => parser.script(ScopeKind::Script)?,
            Goal::Eval(_) => parser.script(ScopeKind::Eval)?,
            Goal::Module => Program::Module(arena.alloc(parser.module()?)),
            Goal::CommonJs => Program::Function(parser.common_js()?),
            Goal::DynamicFunction { parameters_end } => parser.dynamic_function(parameters_end)?,
        };
        match parser.private_references.first() {
            Some(private) if !matches!(goal, Goal::Eval(_)) => Err(Box::new(
                Error::undeclared_private_name(private.span, &parser.display(private.name)),
            )),
            _ => Ok(program),
        }
    })
}

/// Builds the tree of a function of `source` from its [`FunctionBody::Skipped`].
pub fn parse_skipped<'a>(
    arena: &'a Arena,
    source: Source<'a>,
    skipped: &'a [u8],
    options: Options<'a>,
) -> std::result::Result<Tree<'a>, Error> {
    let skipped = Skipped::decode(skipped);
    Parser::new(arena, source, skipped.context, options).run(|parser| {
        parser.scopes.open(ScopeKind::Script, 0);
        parser.resume_skipped(&skipped).map(Program::Function)
    })
}

impl<'a> Parser<'a> {
    fn new(arena: &'a Arena, source: Source<'a>, context: Context, options: Options<'a>) -> Self {
        Self {
            arena,
            options,
            scanner: Scanner::new(source, !context.contains(Context::MODULE)),
            token: Token::NONE,
            previous_end: 0,
            context,
            building: true,
            scopes: ScopeBuilder::default(),
            function: FunctionState::default(),
            labels: Vec::new(),
            private_references: Vec::new(),
            assigned_properties: Vec::new(),
            assignments: Vec::new(),
            has_top_level_await: false,
            cover_error: None,
            rewound_at: Default::default(),
            eager_at: None,
            applied_arguments_at: None,
            required_parameters_end: None,
            next_audit: 0,
            refused: None,
            summaries: SummaryWriter::default(),
            known: None,
        }
    }

    fn run(
        mut self,
        parse: impl FnOnce(&mut Self) -> Result<Program<'a>>,
    ) -> std::result::Result<Tree<'a>, Error> {
        if self.scanner.source.len() > MAX_SOURCE_LENGTH {
            return Err(Error::syntax(Span::default(), "Source text is too long"));
        }
        let program = parse(&mut self);
        if let Some(bytes) = self.refused {
            return Err(Error::TooLarge { bytes });
        }
        let (program, memory) = (program.map_err(|error| *error)?, self.memory());
        if let Some((span, message)) = self.cover_error {
            return Err(Error::syntax(span, message));
        }
        self.assignments.sort_unstable();
        Ok(Tree {
            program,
            memory,
            names: self.scanner.names,
            scopes: self.scopes.finish(),
            assignments: self.assignments,
            outer_private_names: self.private_references,
        })
    }

    fn whole_text(&self) -> Span {
        Span::new(0, self.scanner.source.len() as u32)
    }

    fn script(&mut self, kind: ScopeKind) -> Result<Program<'a>> {
        self.seek(0);
        self.scopes.open(kind, 0);
        let statements = self.body(TokenKind::End, true)?;
        let body = Block { scope: self.close_scope()?, statements, span: self.whole_text() };
        Ok(Program::Script { body, strict: self.is_strict() })
    }

    fn common_js(&mut self) -> Result<&'a Function<'a>> {
        self.scopes.open(ScopeKind::Script, 0);
        let head = FunctionHead {
            form: FunctionForm::Declaration,
            is_async: false,
            is_generator: false,
            name: None,
        };
        let parameters = |parser: &mut Self| {
            let names = [Name::EXPORTS, Name::REQUIRE, Name::MODULE, Name::FILENAME, Name::DIRNAME];
            let elements = parser.arena.alloc(names.map(|name| {
                parser.scopes.add(name, VariableKind::Parameter, 0);
                Element {
                    target: Pattern::Identifier(Identifier { name, span: Span::default() }),
                    initializer: None,
                }
            }));
            parser.seek(0);
            Ok(Parameters { elements, rest: None, is_simple: true, length: names.len() as u32 })
        };
        let context = Context::NEW_TARGET | Context::RETURN;
        let parts = self.function_with(head, context, parameters, |parser, _| {
            parser.body(TokenKind::End, true)
        })?;
        let body = FunctionBody::Parsed(self.arena.alloc(parts.definition));
        Ok(self.arena.alloc(Function { head, facts: parts.facts, span: self.whole_text(), body }))
    }

    fn dynamic_function(&mut self, parameters_end: u32) -> Result<Program<'a>> {
        self.seek(0);
        self.scopes.open(ScopeKind::Script, 0);
        let mut head = self.function_keywords(FunctionForm::Declaration)?;
        head.name = Some(self.binding_identifier()?);
        self.required_parameters_end = Some(parameters_end);
        let function = self.function(head, 0, true)?;
        if !self.at(TokenKind::End) {
            return fail(
                Span::new(self.previous_end - 1, self.previous_end),
                "Unexpected token '}'",
            );
        }
        let value = self.plain_node(0, ExpressionKind::Function(function)).node;
        let statements =
            self.arena.alloc([self.statement_node(0, |_| StatementKind::Expression(value))]);
        let body = Block { scope: self.close_scope()?, statements, span: self.whole_text() };
        Ok(Program::Script { body, strict: false })
    }
}
