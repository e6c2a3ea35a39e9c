//! A recursive-descent parser that is also the pre-parser.
//!
//! While `building` is off the same code runs, reports the same errors and records the same
//! scopes, but allocates no node. So no decision may depend on a node: what the grammar needs to
//! know of an expression is its [`Shape`].
//!
//! Arrow parameters and assignment patterns look like expressions until `=>` or `=` follows. The
//! parser reads them as expressions, then rewinds and reads them as what they are.

mod assignment;
mod chain;
mod class;
mod context;
mod declaration;
mod entry;
mod function;
mod identifier;
mod laziness;
mod literal;
mod loops;
mod memory;
mod module;
mod node;
mod operator;
mod pattern;
mod primary;
mod statement;
mod tokens;

pub use context::Context;
pub use entry::{Goal, Options, Tree, parse, parse_skipped};
use function::FunctionState;
use node::{Parsed, Shape};
use rustc_hash::FxHashSet;
use statement::Label;

use crate::ast::Identifier;
use crate::error::{Error, Result, fail};
use crate::scanner::Scanner;
use crate::scope::{Mark, ScopeBuilder, ScopeId};
use crate::summary::{Inside, SummaryWriter};
use crate::token::{Token, TokenKind};
use crate::{Arena, Name, Span};

struct Parser<'a> {
    arena: &'a Arena,
    options: Options<'a>,
    scanner: Scanner<'a>,
    /// The next token, not yet consumed.
    token: Token,
    previous_end: u32,
    context: Context,
    building: bool,

    scopes: ScopeBuilder,
    function: FunctionState,
    labels: Vec<Label>,
    /// Uses of private names that no closed class declares.
    private_references: Vec<Identifier>,
    /// The targets of assignments to `this.name` in the open functions.
    assigned_properties: Vec<Name>,
    /// See [`Tree::assignments`].
    assignments: Vec<((ScopeId, Name), u32)>,
    has_top_level_await: bool,

    /// What is wrong with an object literal unless it is read again as a pattern. Rewinding clears
    /// it, so one that is still here at the end is an error.
    cover_error: Option<(Span, &'static str)>,
    /// Where the parser has rewound to before. It does not guess there again, which keeps nested
    /// patterns from taking exponential time.
    rewound_at: FxHashSet<u32>,
    /// A function that starts here is likely to be called at once.
    eager_at: Option<u32>,
    /// Where `arguments` is being passed to `apply`.
    applied_arguments_at: Option<u32>,
    /// Where the next parameter list must close, in the text that `Function` puts together.
    required_parameters_end: Option<u32>,

    /// The source offset at which the meter is next told of the memory in use.
    next_audit: u32,
    /// What it did not allow.
    refused: Option<usize>,

    summaries: SummaryWriter,
    /// What the pre-parser learned of the function whose tree is being built.
    known: Option<Inside<'a>>,
}

/// The state before an expression that may have to be read again.
struct Checkpoint {
    token: Token,
    scopes: Mark,
    summaries: usize,
    private_references: usize,
    assignments: usize,
    cover_error: Option<(Span, &'static str)>,
}

impl Parser<'_> {
    #[inline]
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            token: self.token,
            scopes: self.scopes.mark(),
            summaries: self.summaries.mark(),
            private_references: self.private_references.len(),
            assignments: self.assignments.len(),
            cover_error: self.cover_error,
        }
    }

    fn rewind(&mut self, checkpoint: Checkpoint) {
        self.token = checkpoint.token;
        self.scopes.rewind(checkpoint.scopes);
        self.summaries.truncate(checkpoint.summaries);
        self.private_references.truncate(checkpoint.private_references);
        self.assignments.truncate(checkpoint.assignments);
        self.cover_error = checkpoint.cover_error;
        self.rewound_at.insert(self.token.span.start);
    }

    fn has_rewound_here(&self) -> bool {
        self.rewound_at.contains(&self.token.span.start)
    }

    #[inline(always)]
    fn check_stack(&self) -> Result<()> {
        if self.options.stack_limit.is_reached() { Err(Box::new(Error::TooDeep)) } else { Ok(()) }
    }

    #[inline(always)]
    fn is_strict(&self) -> bool {
        self.context.contains(Context::STRICT)
    }

    #[inline(always)]
    fn in_context<T>(
        &mut self,
        context: Context,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let result = parse(self);
        self.context = outer;
        result
    }

    /// Parses between brackets, where `in` is an operator even in the head of a `for`.
    #[inline(always)]
    fn allowing_in<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.in_context(self.context - Context::NO_IN, parse)
    }

    fn display(&self, name: Name) -> String {
        self.scanner.names.display(name)
    }

    #[cold]
    fn redeclaration(&self, identifier: Identifier) -> Box<Error> {
        Box::new(Error::redeclaration(identifier.span, &self.display(identifier.name)))
    }

    fn close_scope(&mut self) -> Result<ScopeId> {
        self.scopes.close().map_err(|var| self.redeclaration(var))
    }
}
