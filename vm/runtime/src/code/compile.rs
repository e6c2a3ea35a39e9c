//! From source text to a function that can be called.

use std::ops::Range;

use caroni_bytecode::{CompileError, FunctionTemplate, Goal, ModuleDescription, Source, Unit};

use crate::*;

pub use caroni_bytecode::Goal as SourceGoal;

/// The private key under which a `SyntaxError` from the parser keeps its site.
static SITE_KEY: Variable<Symbol> = Variable::new("syntax_error_site");

/// Where the parser found an error.
pub struct SyntaxErrorSite<'s> {
    pub script: Local<'s, Script>,
    pub range: Range<u32>,
}

impl<'h> Raw<'h, Script> {
    pub(super) fn text(self) -> Source<'h> {
        match self.source().chars() {
            Chars::Latin1(bytes) => Source::Latin1(bytes),
            Chars::Utf16(units) => Source::Utf16(units),
        }
    }
}

/// The scopes of a context and those around it, innermost first.
fn scope_chain(context: Raw<'_>) -> Vec<&[u8]> {
    std::iter::successors(context.cast::<Context>(), |context| context.previous()?.cast())
        .map(Raw::scope_bytes)
        .collect()
}

impl<'s> Cx<'s> {
    pub(super) fn generator_options(&self) -> caroni_bytecode::Options<'static> {
        caroni_bytecode::Options {
            lazy: !self.isolate.eager,
            natives: self.isolate.natives,
            stack_limit: self.isolate.native_stack_limit.get(),
            meter: &caroni_bytecode::Unmetered,
        }
    }

    /// A function that runs the script when called. For a CommonJS module it takes that module's
    /// parameters; otherwise it takes none, and returns the completion value. Modules of both
    /// kinds go through the code cache, under the script's name.
    pub fn compile(
        &mut self,
        script: Local<'_, Script>,
        goal: SourceGoal,
    ) -> Result<Local<'s, JsFunction>> {
        let unit = match goal {
            Goal::CommonJs => self.compile_file(script, goal)?,
            _ => self.compile_unit(script, goal)?,
        };
        self.instantiate_template(&unit.template, script, self.undefined())
    }

    pub(super) fn compile_unit(&mut self, script: Local<'_, Script>, goal: Goal) -> Result<Unit> {
        self.run_front_end(script, |cx, options| {
            caroni_bytecode::compile_unit(cx.raw(script).text(), goal, options)
        })
    }

    fn compile_in(
        &mut self,
        script: Local<'_, Script>,
        goal: Goal,
        context: Local<'_>,
    ) -> Result<Local<'s, JsFunction>> {
        let template = self.run_front_end(script, |cx, options| {
            let outer = scope_chain(cx.raw(context));
            caroni_bytecode::compile(cx.raw(script).text(), goal, &outer, options)
        })?;
        self.instantiate_template(&template, script, context)
    }

    /// The body of a module, which is a coroutine, and what linking needs to know of it.
    pub fn compile_module(
        &mut self,
        script: Local<'_, Script>,
    ) -> Result<(Local<'s, JsFunction>, ModuleDescription)> {
        let Unit { template, module } = self.compile_file(script, Goal::Module)?;
        let function = self.instantiate_template(&template, script, self.undefined())?;
        Ok((function, module.unwrap_or_default()))
    }

    pub(super) fn instantiate_template(
        &mut self,
        template: &FunctionTemplate,
        script: Local<'_, Script>,
        context: Local<'_>,
    ) -> Result<Local<'s, JsFunction>> {
        if self.isolate.tracer.shows_positions() {
            self.locate(script, 0)?;
        }
        let _original = self.charge_scratch(template.memory())?;
        let info = self.escape(|cx, _| cx.load_function(template, script))?;
        self.close_over(info, context)
    }

    /// Runs text that a script made, as an indirect eval or a dynamic function.
    pub fn eval(&mut self, source: Local<'_, JsString>, goal: SourceGoal) -> Result<Local<'s>> {
        self.eval_in(source, goal, self.undefined())
    }

    /// The code imports as the running script does.
    pub(crate) fn eval_in(
        &mut self,
        source: Local<'_, JsString>,
        goal: Goal,
        context: Local<'_>,
    ) -> Result<Local<'s>> {
        let script = self.new_script(source, self.name(Name::Empty).upcast())?;
        script.set_is_eval(true);
        if let Some((code, offset)) = self.frames().find_map(|frame| frame.code_and_offset())
            && let Some(origin) = code.info().script()
        {
            let outer_call = origin.eval_caller().map(|code| (code, origin.eval_offset()));
            let (code, offset) = outer_call.unwrap_or((code, offset));
            script.set_eval_caller(code);
            script.set_eval_offset(offset);
            script.set_host_defined(origin.host_defined());
        }
        let function = self.compile_in(script, goal, context)?;
        self.call(function, Undefined, &[])
    }

    /// The code of a function that is not native, generated now if need be.
    pub(crate) fn ensure_code(
        &mut self,
        function: Local<'_, JsFunction>,
    ) -> Result<Local<'s, Code>> {
        let info = function.shared(self);
        if let Some(code) = info.code(self) {
            return Ok(code);
        }
        let script = info.script(self).expect("a function without code has a script");
        let code = self.run_front_end(script, |cx, options| {
            let (info, outer) = (cx.raw(info), scope_chain(cx.raw(function).context()));
            let lazy = info.preparse_data().expect("a function without code was pre-parsed");
            match cx.cached_code(info, &outer) {
                Some(code) => Ok(code),
                None => caroni_bytecode::compile_lazy(
                    cx.raw(script).text(),
                    lazy.bytes(),
                    &outer,
                    options,
                ),
            }
        })?;
        let _original = self.charge_scratch(code.memory())?;
        self.load_code(&code, info)
    }

    pub(super) fn compile_error(
        &mut self,
        script: Local<'_, Script>,
        error: CompileError,
    ) -> Throw {
        match error {
            CompileError::TooDeep => self.stack_overflow(),
            CompileError::TooLarge { bytes } => self.out_of_memory(bytes),
            CompileError::Syntax { message, range } => {
                self.syntax_error_at(SyntaxErrorSite { script, range }, &message)
            }
        }
    }

    /// Throws a `SyntaxError` that remembers its site.
    pub fn syntax_error_at(&mut self, site: SyntaxErrorSite<'_>, message: &str) -> Throw {
        let made = self.escape(|cx, _| {
            let error = cx.new_error(ErrorType::Syntax, message)?;
            let key = SITE_KEY
                .get_or_init(cx, |cx| cx.new_private_symbol(cx.name(Name::Empty).upcast()))?;
            let site = cx.new_fixed_array(&[
                cx.value(site.script),
                cx.value(site.range.start),
                cx.value(site.range.end),
            ])?;
            cx.set_private(error, key, site).map(|()| error)
        });
        made.map_or_else(|throw| throw, |error| self.throw(error))
    }

    /// The site of an exception that the parser threw.
    pub fn syntax_error_site(&self, exception: Local<'_>) -> Option<SyntaxErrorSite<'s>> {
        let site = self.get_private(exception.cast()?, SITE_KEY.get(self)?)?.expect::<FixedArray>();
        let range = site.at(1).word().as_index()?..site.at(2).word().as_index()?;
        Some(SyntaxErrorSite { script: self.root(site.at(0).expect()), range })
    }
}
