//! ES modules, and the embedder's part in finding them.

use caroni_builtins::module::{self, Request};
use caroni_runtime::{self as engine, Cx, JsObject, Local, Module};

use crate::{Error, Result, Scope, Value, boundary};

/// Finds the modules that `import` asks for. A closure from a name to a source is one.
///
/// An error of either method is thrown by the `import`.
pub trait ModuleLoader: Send + Sync + 'static {
    /// The one name of the module that `specifier` means in the module or script `referrer`.
    ///
    /// By default a specifier that starts with `./` or `../` is relative to the referrer, as in a
    /// path, and any other is the name itself. Scripts choose specifiers, so a loader that reads
    /// files must check the name.
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        Ok(join(referrer, specifier))
    }

    /// The source of a module, or its JSON if it is imported `with { type: "json" }`. An isolate
    /// keeps each module that it has loaded.
    fn load(&self, name: &str) -> Result<String>;
}

impl<F: Fn(&str) -> Result<String> + Send + Sync + 'static> ModuleLoader for F {
    fn load(&self, name: &str) -> Result<String> {
        self(name)
    }
}

fn join(referrer: &str, specifier: &str) -> String {
    if !specifier.starts_with("./") && !specifier.starts_with("../") {
        return specifier.into();
    }
    let mut path: Vec<_> = referrer.split('/').collect();
    path.pop();
    for segment in specifier.split('/') {
        match (segment, path.last()) {
            ("" | ".", _) | ("..", Some(&"")) => {}
            ("..", Some(&last)) if last != ".." && last != "." => path.truncate(path.len() - 1),
            _ => path.push(segment),
        }
    }
    path.join("/")
}

/// The embedder's loader, if any, as the engine wants it.
pub(crate) struct Adapter(pub(crate) Option<Box<dyn ModuleLoader>>);

impl Adapter {
    fn ask(
        &self,
        cx: &mut Cx<'_>,
        subject: &str,
        question: impl FnOnce(&dyn ModuleLoader) -> Result<String>,
    ) -> engine::Result<String> {
        let lack = || Error::Type(format!("Cannot import '{subject}': there is no module loader"));
        boundary::call_back(cx, |_| question(self.0.as_deref().ok_or_else(lack)?))
    }
}

impl module::Loader for Adapter {
    fn resolve(&self, cx: &mut Cx<'_>, request: Request<'_>) -> engine::Result<String> {
        let Request { specifier, referrer, .. } = request;
        self.ask(cx, specifier, |loader| loader.resolve(specifier, referrer))
    }

    fn load<'s>(
        &self,
        cx: &mut Cx<'s>,
        name: &str,
        module_type: Option<&str>,
    ) -> engine::Result<Local<'s, Module>> {
        if let Some(other) = module_type.filter(|&module_type| module_type != "json") {
            return Err(cx.type_error(format_args!("Import type \"{other}\" is not supported")));
        }
        let source = self.ask(cx, name, |loader| loader.load(name))?;
        parse(cx, name, &source, module_type.is_some())
    }

    fn initialize_import_meta(
        &self,
        cx: &mut Cx<'_>,
        module: Local<'_, Module>,
        meta: Local<'_, JsObject>,
    ) -> engine::Result<()> {
        cx.create_data_property_or_throw(meta, "url", module.name(cx))
    }
}

fn parse<'s>(
    cx: &mut Cx<'s>,
    name: &str,
    source: &str,
    is_json: bool,
) -> engine::Result<Local<'s, Module>> {
    let source = cx.new_string(source.strip_prefix('\u{FEFF}').unwrap_or(source))?;
    let name = cx.new_string(name)?.upcast();
    if is_json {
        return module::parse_json_module(cx, name, source);
    }
    let script = cx.new_script(source.upcast(), name)?;
    module::parse_module(cx, script)
}

impl<'s> Scope<'s> {
    /// Loads and runs a module through the [`ModuleLoader`], with an empty referrer. It gives a
    /// promise of the module's exports, to [`wait`](Self::wait) for.
    pub fn import(&mut self, specifier: &str) -> Result<Value<'s>> {
        self.refuse_in_callback("import a module")?;
        let request = Request { referrer: "", specifier, module_type: None };
        self.run(|cx| module::import(cx, request)).map(|promise| Value(promise.upcast()))
    }

    /// Runs `source` as a module, [waits](Self::wait) for it, and gives its exports. It can import
    /// others, but they cannot import it.
    pub fn evaluate_module(&mut self, name: &str, source: &str) -> Result<Value<'s>> {
        self.refuse_in_callback("evaluate a module")?;
        let (module, evaluation) = self.run(|cx| {
            let module = parse(cx, name, source, false)?;
            module::link(cx, module)?;
            Ok((module, module::evaluate(cx, module)?))
        })?;
        self.wait(Value(evaluation.upcast()))?;
        self.attempt(|cx| module::namespace(cx, module)).map(|exports| Value(exports.upcast()))
    }
}
