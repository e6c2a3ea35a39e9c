//! Statements.

use caroni_syntax::Name;
use caroni_syntax::ast::{
    Block, DeclarationKind, Element, Expr, ExpressionKind, If, Pattern, Statement, StatementKind,
    Variables,
};

use super::Generator;
use super::assembler::Label;
use super::closure::Naming;
use super::control::{Exit, Target};
use super::disposal::resources;
use super::emit::Value;
use super::pattern::Binds;
use super::scope::declared_name;
use crate::Instruction::*;
use crate::{FunctionKind, Intrinsic};

impl<'a> Generator<'a> {
    /// The statements of a block whose scope has been set up.
    pub(super) fn statements(&mut self, block: &'a Block<'a>) {
        let declarations = block.statements.iter().filter_map(|statement| match statement.kind {
            StatementKind::Variables(variables) => Some(variables),
            _ => None,
        });
        let resources = resources(declarations);
        let is_body = self.frame.scope == Some(block.scope);
        self.disposing(&resources, block.span, |g| {
            for statement in block.statements {
                g.statement(statement);
                if is_body
                    && g.frame.kind == FunctionKind::DerivedConstructor
                    && is_super_call(statement)
                {
                    g.environment.mark_initialized(Name::THIS);
                }
            }
        });
    }

    pub(super) fn statement(&mut self, statement: &'a Statement<'a>) {
        if !self.frame.code.is_reachable() || self.is_spoilt() {
            return;
        }
        use StatementKind as Kind;
        if matches!(
            statement.kind,
            Kind::If(_)
                | Kind::For(_)
                | Kind::DoWhile { .. }
                | Kind::ForEach(_)
                | Kind::Switch(_)
                | Kind::Try(_)
                | Kind::With { .. }
        ) {
            self.reset_completion();
        }
        let (top, position) = (self.frame.top, statement.span.start);
        self.at(position);
        match statement.kind {
            Kind::Empty => {}
            Kind::Debugger => self.emit(Debugger {}),
            Kind::Expression(expression) => match self.frame.completion {
                Some(completion) => self.value_into(expression, completion),
                None => self.effect(expression),
            },
            Kind::Variables(variables) => self.variables(variables),
            Kind::Function(function) => self.copy_block_function(declared_name(function)),
            Kind::Class(class) => {
                self.class(class, Naming::DefaultExport);
                self.initialize_variable(class.name.map_or(Name::DEFAULT_EXPORT, |name| name.name));
            }
            Kind::ExportDefault(value) => {
                self.named_value(value, Naming::DefaultExport);
                self.initialize_variable(Name::DEFAULT_EXPORT);
            }
            Kind::Block(block) => self.block(block),
            Kind::If(statement) => self.if_statement(statement),
            Kind::For(for_loop) => self.for_statement(for_loop, statement.span),
            Kind::DoWhile { body, test } => self.do_while_statement(body, test),
            Kind::ForEach(for_each) => self.for_each_statement(for_each),
            Kind::Switch(switch) => self.switch_statement(switch),
            Kind::Labelled { label, body } => {
                self.with_target(Target::Labelled(label), |g, _| g.statement(body))
            }
            Kind::Break(label) => self.exit(self.exit_to(Target::Break, label)),
            Kind::Continue(label) => self.exit(self.exit_to(Target::Continue, label)),
            Kind::Return(value) => self.return_statement(value),
            Kind::Throw(value) => {
                self.value(value);
                self.at(position);
                self.emit(Throw {});
            }
            Kind::Try(statement) => self.try_statement(statement),
            Kind::With { scope, object, body } => {
                self.value(object);
                self.intrinsic(Intrinsic::ToObject, &[Value::Accumulator]);
                self.in_scope(scope, |g| {
                    g.initialize_variable(Name::WITH_OBJECT);
                    g.statement(body);
                });
            }
        }
        self.frame.top = top;
    }

    /// A compound statement whose parts give no value has the value undefined.
    pub(super) fn reset_completion(&mut self) {
        if let Some(completion) = self.frame.completion {
            self.set(completion, Value::Undefined);
        }
    }

    pub(super) fn variables(&mut self, variables: Variables<'a>) {
        for declarator in variables.declarators {
            self.scoped(|g| g.declarator(variables.kind, declarator));
        }
    }

    pub(super) fn declarator(&mut self, kind: DeclarationKind, declarator: &'a Element<'a>) {
        let target = &declarator.target;
        match (kind, declarator.initializer, target) {
            (DeclarationKind::Var, None, _) => {}
            (DeclarationKind::Var, Some(value), _) => {
                self.assign(target, value, target.span().start, false)
            }
            (_, value, Pattern::Identifier(identifier)) => {
                match value {
                    Some(value) => self.named_value(value, Naming::Name(identifier.name)),
                    None => self.emit(LoadUndefined {}),
                }
                if kind.is_using() {
                    self.add_resource(kind);
                }
                self.initialize_variable(identifier.name);
            }
            (_, Some(value), _) => self.destructure_value(target, value, Binds::Lexical, false),
            (_, None, _) => unreachable!("a pattern has an initialiser"),
        }
    }

    fn if_statement(&mut self, statement: &'a If<'a>) {
        let done = self.label();
        for (test, consequent) in statement.branches {
            if let Some(label) = self.plain_jump(consequent) {
                self.branch(test, true, label);
                continue;
            }
            let next = self.label();
            self.branch(test, false, next);
            self.statement(consequent);
            self.jump(done);
            self.bind(next);
        }
        if let Some(otherwise) = &statement.otherwise {
            self.statement(otherwise);
        }
        self.bind(done);
    }

    /// Where a statement goes, if it is a `break` or `continue` that needs nothing but a jump.
    fn plain_jump(&mut self, statement: &'a Statement<'a>) -> Option<Label> {
        let statement = match statement.kind {
            StatementKind::Block(Block { statements: [only], .. }) => only,
            _ => statement,
        };
        let exit = match statement.kind {
            StatementKind::Break(label) => self.exit_to(Target::Break, label),
            StatementKind::Continue(label) => self.exit_to(Target::Continue, label),
            _ => return None,
        };
        self.next_stop(exit).filter(|&(_, contexts)| contexts == 0).map(|(label, _)| label)
    }

    fn return_statement(&mut self, value: Option<Expr<'a>>) {
        match value {
            Some(value) => self.value(value),
            None => self.emit(LoadUndefined {}),
        }
        if value.is_some() && self.frame.kind == FunctionKind::AsyncGenerator {
            self.await_value();
        }
        self.exit(Exit::Return);
    }
}

fn is_super_call(statement: &Statement<'_>) -> bool {
    matches!(
        statement.kind,
        StatementKind::Expression(expression)
            if matches!(expression.kind, ExpressionKind::Chain { base, links }
                if matches!(base.kind, ExpressionKind::Super) && !links[0].kind.is_member())
    )
}
