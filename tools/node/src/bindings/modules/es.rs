//! ES modules: the engine's loader, which asks `lib/internal/modules/es.js`, and the ways in.

use caroni::internal;
use caroni_builtins::error::creation_site;
use caroni_builtins::module::{self, Loader, Request};
use caroni_builtins::promise;
use caroni_runtime::*;

use super::script_of;
use crate::arguments::{self, short_string, throw_with};
use crate::library;
use crate::uncaught::{self, Origin};

/// The promise of the main module's evaluation.
static MAIN: Variable<JsPromise> = Variable::new("main_module_evaluation");

pub(super) static PROPERTIES: &[Property] = &[
    Property::method("parsesAsModule", 1, parses_as_module),
    Property::method("requireModule", 2, require_module),
    Property::method("awaitMain", 1, await_main),
];

struct NodeLoader;

pub(crate) fn install_loader(cx: &Cx<'_>) {
    module::set_loader(cx, NodeLoader);
}

/// Whether the main module still waits at a top-level `await`.
pub(crate) fn is_main_unsettled(cx: &Cx<'_>) -> bool {
    MAIN.get(cx).is_some_and(|main| promise::outcome_of(cx, main).is_none())
}

fn ask<'s>(cx: &mut Cx<'s>, hook: &str, arguments: &[Local<'_>]) -> Result<Local<'s>> {
    let hook = library::export(cx, "internal/modules/es", hook)?;
    cx.call(hook, Undefined, arguments)
}

impl Loader for NodeLoader {
    fn resolve(&self, cx: &mut Cx<'_>, request: Request<'_>) -> Result<String> {
        let texts = [cx.new_string(request.specifier)?, cx.new_string(request.referrer)?];
        let url = ask(cx, "resolve", &texts.map(Handle::upcast))?;
        Ok(cx.to_string(url)?.to_rust_string())
    }

    /// The hook gives a source text, or the `names` of the exports and `evaluate(setExport)`.
    fn load<'s>(
        &self,
        cx: &mut Cx<'s>,
        name: &str,
        module_type: Option<&str>,
    ) -> Result<Local<'s, Module>> {
        let url = cx.new_string(name)?;
        let module_type = super::optional_text(cx, module_type)?;
        let answer = ask(cx, "load", &[url.upcast(), module_type])?;
        if answer.is::<JsString>() {
            let script = script_of(cx, answer, url.upcast())?;
            return module::parse_module(cx, script);
        }
        let names = cx.get_v(answer, "names").and_then(|names| cx.list_from_array_like(names))?;
        let names = Vec::from_iter(cx.raw(names).iter().map(|name| name.to_string()));
        let steps = cx.new_closure(&EVALUATE, answer)?;
        module::synthetic_module(cx, url.upcast(), names, Some(steps))
    }

    fn initialize_import_meta(
        &self,
        cx: &mut Cx<'_>,
        module: Local<'_, Module>,
        meta: Local<'_, JsObject>,
    ) -> Result<()> {
        ask(cx, "initializeMeta", &[meta.upcast(), module.name(cx).upcast()]).map(drop)
    }
}

/// Its data is what the hook gave.
static EVALUATE: Native = Native::new("evaluate", 1, |cx, args| {
    let set_export = cx.new_closure(&SET_EXPORT, args.get(0))?;
    cx.invoke(args.data(cx), "evaluate", &[set_export.upcast()])
});

/// Its data is the module.
static SET_EXPORT: Native = Native::new("setExport", 2, |cx, args| {
    let (module, name) = (args.data(cx).expect(), args.get(0).to_string());
    module::set_export(cx, module, &name, args.get(1)).map(|()| cx.undefined())
});

fn parses_as_module<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let script = script_of(cx, args.get(0), cx.name(Name::Empty).upcast())?;
    let parsed = module::parse_module(cx, script);
    cx.catch(parsed).map(|completion| cx.value(completion.is_ok()))
}

/// `requireModule(url, filename)` runs a module and its imports at once, and gives its namespace.
fn require_module<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let url = arguments::string(cx, "url", args.get(0))?.to_rust_string();
    let filename = short_string(cx, "filename", args.get(1))?;
    let refuse = |cx: &mut Cx<'_>, code, reason| {
        let message = format!("Cannot require() the ES module {filename}, {reason}");
        Err(throw_with(cx, ErrorType::Error, &message, &[("code", code)]))
    };
    let module = module::fetch(cx, Request { referrer: "", specifier: &url, module_type: None })?;
    module::link(cx, module)?;
    if module.status() == ModuleStatus::Evaluating {
        return refuse(cx, "ERR_REQUIRE_CYCLE_MODULE", "which is in a cycle with this one");
    }
    if module::would_await(cx, module)? {
        let reason = "because it or one of its imports has a top-level await. Use import()";
        return refuse(cx, "ERR_REQUIRE_ASYNC_MODULE", reason);
    }
    let evaluation = module::evaluate(cx, module)?;
    if let Some(Err(error)) = promise::outcome_of(cx, evaluation) {
        evaluation.set_is_handled(true);
        return Err(cx.rethrow(error));
    }
    module::namespace(cx, module).map(Handle::upcast)
}

/// `awaitMain(promise)` makes its rejection an uncaught exception.
fn await_main<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    static SETTLED: Native = Native::new("", 2, |cx, args| {
        if let Err(error) = promise::outcome_argument(args) {
            let made = creation_site(cx, error).filter(|_| cx.syntax_error_site(error).is_none());
            let made = made.map(|(script, offset)| internal::site_at(cx.raw(script), offset));
            let site = made.or_else(|| internal::exception_site(cx, error));
            uncaught::handle(cx, error, site, Origin::Rejection)?;
        }
        Ok(cx.undefined())
    });
    let Some(main) = args.get(0).cast() else { return Err(cx.type_error("Expected a promise")) };
    MAIN.set(cx, main);
    let reaction = cx.new_closure(&SETTLED, Undefined)?;
    promise::subscribe(cx, main, reaction.upcast()).map(|()| cx.undefined())
}
