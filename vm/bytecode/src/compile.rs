//! The entry points: source text in, function templates out.

use caroni_syntax::ast::Program;
use caroni_syntax::{Arena, Meter, StackLimit};

use crate::generator::{EvalFlags, Generator, Inherited};
use crate::{CompileError, FunctionCode, FunctionTemplate, ModuleDescription, Source};

#[derive(Clone, Copy, Debug)]
pub struct Options<'m> {
    /// Whether inner functions are only checked, to be compiled by [`compile_lazy`].
    pub lazy: bool,
    /// Whether `%Name(…)` calls the global binding `%Name`.
    pub natives: bool,
    /// The lowest native stack address that may be reached; beyond it the result is
    /// [`CompileError::TooDeep`].
    pub stack_limit: usize,
    /// If it refuses, the result is [`CompileError::TooLarge`].
    pub meter: &'m dyn Meter,
}

impl<'m> From<Options<'m>> for caroni_syntax::Options<'m> {
    fn from(options: Options<'m>) -> Self {
        let Options { lazy, natives, stack_limit, meter } = options;
        Self { lazy, natives, stack_limit: StackLimit::new(stack_limit), meter }
    }
}

/// What a source text is. Each gives a `Script` that returns its completion value, unless noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    Script,
    /// Gives the body of a module, which needs the description from [`compile_module`].
    Module,
    IndirectEval,
    /// To be closed over the caller's context. `flags` are those given to
    /// [`Intrinsic::CallPossiblyEval`](crate::Intrinsic::CallPossiblyEval).
    DirectEval {
        flags: u32,
    },
    /// Gives a `Normal` function of `exports`, `require`, `module`, `__filename` and `__dirname`.
    CommonJs,
    /// The text that `Function` and its relatives put together; it evaluates to the function.
    /// `parameters_end` is the offset of the parenthesis that must close the parameters.
    DynamicFunction {
        parameters_end: u32,
    },
}

/// Compiles a whole source text. For a direct eval, `outer` holds the
/// [`Constant::Scope`](crate::Constant::Scope) of each context in the caller's chain, innermost
/// first.
pub fn compile(
    source: Source<'_>,
    goal: Goal,
    outer: &[&[u8]],
    options: Options<'_>,
) -> Result<FunctionTemplate, CompileError> {
    use caroni_syntax::Goal as Grammar;
    let flags = EvalFlags::decode(if let Goal::DirectEval { flags } = goal { flags } else { 0 });
    let grammar = match goal {
        Goal::Script => Grammar::Script,
        Goal::Module => return compile_module(source, options).map(|(template, _)| template),
        Goal::IndirectEval | Goal::DirectEval { .. } => Grammar::Eval(flags.context),
        Goal::CommonJs => Grammar::CommonJs,
        Goal::DynamicFunction { parameters_end } => Grammar::DynamicFunction { parameters_end },
    };
    let arena = Arena::new();
    let tree = caroni_syntax::parse(&arena, source, grammar, options.into())?;
    let inherited = Inherited { class_has_fields: flags.class_has_fields, ordered_contexts: 0 };
    let generator = Generator::new(&tree, outer, inherited, options);
    match &tree.program {
        Program::Script { body, strict } => generator.compile_script(body, *strict),
        Program::Function(function) => generator.compile_function(function),
        Program::Module(_) => unreachable!("a module is compiled apart"),
    }
}

/// A compiled source text that has no scopes around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub template: FunctionTemplate,
    /// For [`Goal::Module`].
    pub module: Option<ModuleDescription>,
}

pub fn compile_unit(
    source: Source<'_>,
    goal: Goal,
    options: Options<'_>,
) -> Result<Unit, CompileError> {
    if goal == Goal::Module {
        let (template, module) = compile_module(source, options)?;
        return Ok(Unit { template, module: Some(module) });
    }
    Ok(Unit { template: compile(source, goal, &[], options)?, module: None })
}

pub fn compile_module(
    source: Source<'_>,
    options: Options<'_>,
) -> Result<(FunctionTemplate, ModuleDescription), CompileError> {
    let arena = Arena::new();
    let tree = caroni_syntax::parse(&arena, source, caroni_syntax::Goal::Module, options.into())?;
    let Program::Module(module) = tree.program else { unreachable!("the goal is a module") };
    let (description, cells) = ModuleDescription::new(module, &tree.names);
    let template =
        Generator::new(&tree, &[], Inherited::default(), options).compile_module(module, &cells)?;
    Ok((template, description))
}

/// Compiles a function from its [`FunctionBody::Lazy`](crate::FunctionBody::Lazy). `source` is the
/// whole text that it came from, and `outer` describes the contexts of one of its closures, as for
/// [`compile`]. It finds no syntax error.
pub fn compile_lazy(
    source: Source<'_>,
    mut lazy: &[u8],
    outer: &[&[u8]],
    options: Options<'_>,
) -> Result<FunctionCode, CompileError> {
    let inherited = Inherited::read(&mut lazy);
    let arena = Arena::new();
    let tree = caroni_syntax::parse_skipped(&arena, source, lazy, options.into())?;
    let Program::Function(function) = tree.program else { unreachable!("a function was skipped") };
    Generator::new(&tree, outer, inherited, options).compile_function_code(function)
}
