//! The bytecode generator: one pass over the tree, in source order.
//!
//! Conventions of the methods here:
//! - An expression leaves its value in the accumulator and frees the registers that it took. A
//!   method that returns a register leaves it allocated, for the caller's `scoped` to free.
//! - Nothing fails. At a limit of the stack or of memory, subtrees are left out and `failure` spoils
//!   the result.

mod assembler;
mod assignment;
mod call;
mod chain;
mod class;
mod closure;
mod condition;
mod control;
mod coroutine;
mod disposal;
mod emit;
mod environment;
mod expression;
mod folding;
mod frame;
mod function;
mod iteration;
mod literal;
mod liveness;
mod memory;
mod object_scope;
mod operator;
mod pattern;
mod private;
mod scope;
mod script;
mod statement;
mod switch;
mod variable;

use caroni_syntax::scope::{ScopeFlags, ScopeId, ScopeKind, Scopes};
use caroni_syntax::{Meter, Name, Names, Span, StackLimit, Tree};
pub(crate) use closure::{EvalFlags, Inherited};
use environment::Environment;
use frame::Frame;

use crate::{CompileError, FunctionCode, FunctionKind, Options, disassemble, verify};

pub(crate) struct Generator<'a> {
    tree: &'a Tree<'a>,
    names: &'a Names,
    scopes: &'a Scopes,
    /// The start of each scope that may push a context, by function; sorted.
    context_starts: Vec<(ScopeId, u32)>,
    environment: Environment<'a>,
    /// The innermost function's.
    frame: Frame,
    stack_limit: StackLimit,
    meter: &'a dyn Meter,
    /// The bytes of the tree, of the frames around the innermost, and of the finished functions.
    memory_elsewhere: usize,
    subtrees: u32,
    failure: Option<CompileError>,
}

impl<'a> Generator<'a> {
    pub(crate) fn new(
        tree: &'a Tree<'a>,
        outer: &[&'a [u8]],
        inherited: Inherited,
        options: Options<'a>,
    ) -> Self {
        // A class may also push a context for its constructor's home object.
        let pushing = tree.scopes.iter().filter(|scope| {
            scope.flags.contains(ScopeFlags::HAS_CAPTURED) || scope.kind == ScopeKind::Class
        });
        let mut context_starts: Vec<_> =
            pushing.map(|scope| (scope.closure, scope.start)).collect();
        context_starts.sort_unstable();
        let mut frame = Frame::new(FunctionKind::Script, false, None, 0);
        frame.class_has_fields = inherited.class_has_fields;
        Self {
            tree,
            names: &tree.names,
            scopes: &tree.scopes,
            context_starts,
            environment: Environment::new(&tree.names, outer, inherited.ordered_contexts),
            frame,
            stack_limit: StackLimit::new(options.stack_limit),
            meter: options.meter,
            memory_elsewhere: tree.memory
                + tree.scopes.variable_count() * memory::BYTES_PER_VARIABLE,
            subtrees: 0,
            failure: None,
        }
    }

    /// Generates a function. `body` must not let control run off the end.
    fn in_frame(&mut self, mut frame: Frame, body: impl FnOnce(&mut Self)) -> FunctionCode {
        frame.first_level = self.environment.level_count();
        frame.class_has_fields = self.frame.class_has_fields;
        // Boxed, so that nested functions take little native stack.
        let outer = Box::new(std::mem::replace(&mut self.frame, frame));
        self.memory_elsewhere += outer.memory();
        body(self);
        self.leave_frame(outer)
    }

    #[inline(never)]
    fn leave_frame(&mut self, outer: Box<Frame>) -> FunctionCode {
        self.memory_elsewhere -= outer.memory();
        let frame = std::mem::replace(&mut self.frame, *outer);
        while self.environment.level_count() > frame.first_level {
            self.environment.leave();
        }
        let suspends = frame.coroutine.is_some();
        let mut code = frame.finish();
        self.memory_elsewhere += code.own_memory();
        if self.failure.is_some() {
            return code;
        }
        if suspends {
            let (saved, scratch) = liveness::memory_needed(&code);
            self.memory_elsewhere += saved;
            if !self.has_room_for(scratch) {
                return code;
            }
            liveness::record_live_registers(&mut code);
        }
        debug_assert_eq!(verify(&code), Ok(()), "{}", disassemble(&code));
        code
    }

    fn finish<T>(self, result: T) -> Result<T, CompileError> {
        self.failure.map_or(Ok(result), Err)
    }

    /// Whether to leave out the subtree at hand.
    fn is_spoilt(&mut self) -> bool {
        if self.stack_limit.is_reached() {
            self.failure.get_or_insert(CompileError::TooDeep);
        }
        self.audit_if_due();
        self.failure.is_some()
    }

    /// Whether the code being generated is strict.
    fn is_strict(&self) -> bool {
        self.frame.strict || self.frame.in_class
    }

    /// Whether this function's own code in `span` assigns to any variable of this name.
    fn is_assigned_within(&self, name: Name, span: Span) -> bool {
        self.frame.scope.is_some_and(|function| {
            has_entry_within(&self.tree.assignments, (function, name), span)
        })
    }

    /// Whether an exception from the text in `span` may find another context current.
    fn pushes_context_within(&self, span: Span) -> bool {
        self.frame
            .scope
            .is_some_and(|function| has_entry_within(&self.context_starts, function, span))
    }
}

fn has_entry_within<K: Ord + Copy>(sorted: &[(K, u32)], key: K, span: Span) -> bool {
    let first = sorted.partition_point(|&entry| entry < (key, span.start));
    sorted.get(first).is_some_and(|&entry| entry < (key, span.end))
}
