//! Asking the host for modules, and remembering its answers.

use std::cell::RefCell;
use std::sync::Arc;

use caroni_runtime::*;

/// What an `import` asks for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The name of the importing module or script.
    pub referrer: &'a str,
    pub specifier: &'a str,
    /// The import attribute `type`. No other is supported.
    pub module_type: Option<&'a str>,
}

/// The host's part in loading modules.
pub trait Loader: Send + Sync {
    /// The one name, such as a path or URL, of the module that is meant.
    fn resolve(&self, cx: &mut Cx<'_>, request: Request<'_>) -> Result<String>;

    /// Makes the module of that name. Each realm asks for a name and type until it gets one.
    fn load<'s>(
        &self,
        cx: &mut Cx<'s>,
        name: &str,
        module_type: Option<&str>,
    ) -> Result<Local<'s, Module>>;

    /// HostFinalizeImportMeta
    fn initialize_import_meta(
        &self,
        _: &mut Cx<'_>,
        _module: Local<'_, Module>,
        _meta: Local<'_, JsObject>,
    ) -> Result<()> {
        Ok(())
    }
}

#[derive(Default)]
struct Host(RefCell<Option<Arc<dyn Loader>>>);

pub fn set_loader(cx: &Cx<'_>, loader: impl Loader + 'static) {
    cx.state::<Host>().0.replace(Some(Arc::new(loader)));
}

pub(super) fn loader(cx: &Cx<'_>) -> Option<Arc<dyn Loader>> {
    cx.state::<Host>().0.borrow().clone()
}

/// Has the modules of a realm as its properties.
static REGISTRY: Template = Template { base: Base::Object(None), properties: &[] };

/// HostLoadImportedModule
pub fn fetch<'s>(cx: &mut Cx<'s>, request: Request<'_>) -> Result<Local<'s, Module>> {
    let Some(loader) = loader(cx) else {
        let specifier = request.specifier;
        return Err(
            cx.type_error(format_args!("Cannot import '{specifier}': there is no module loader"))
        );
    };
    let name = loader.resolve(cx, request)?;
    let key = match request.module_type {
        Some(module_type) => format!("{name}\0{module_type}").as_str().to_key(cx)?,
        None => name.as_str().to_key(cx)?,
    };
    let registry = cx.intrinsic(&REGISTRY)?;
    if let Some(known) = cx.get(registry, key)?.cast() {
        return Ok(known);
    }
    let module = loader.load(cx, &name, request.module_type)?;
    cx.define(registry, key, module, Attributes::DEFAULT).map(|()| module)
}
