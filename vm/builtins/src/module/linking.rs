//! Loading a graph of modules, and giving each import its cell.
//!
//! A module has the cells of its exports from the start, so the order of linking does not matter
//! and cycles need no care.

use caroni_bytecode::ModuleRequest;
use caroni_runtime::*;

use super::interface::{self, Export, Interface, is_text, requested};
use super::loader::{Request, fetch};
use super::resolution::{Resolution, resolve_export};

/// LoadRequestedModules and Link
pub fn link(cx: &mut Cx<'_>, root: Local<'_, Module>) -> Result<()> {
    let graph = cx.new_list()?;
    let result = admit(cx, graph, root)
        .and_then(|()| for_each(cx, graph, |cx, module| load_requests(cx, graph, module)))
        .and_then(|()| for_each(cx, graph, bind_imports))
        .and_then(|()| for_each(cx, graph, initialize_environment));
    let status = if result.is_ok() { ModuleStatus::Linked } else { ModuleStatus::Unlinked };
    cx.raw(graph).iter().for_each(|module| module.expect::<Module>().set_status(status));
    result
}

/// Visits each module of a list, which may grow meanwhile.
pub(super) fn for_each(
    cx: &mut Cx<'_>,
    modules: Local<'_, List>,
    mut visit: impl for<'i> FnMut(&mut Cx<'i>, Local<'i, Module>) -> Result<()>,
) -> Result<()> {
    (0..)
        .take_while(|&index| index < modules.len())
        .try_for_each(|index| cx.scope(|cx, _| visit(cx, modules.get(cx, index).expect())))
}

fn admit(cx: &mut Cx<'_>, graph: Local<'_, List>, module: Local<'_, Module>) -> Result<()> {
    if module.status() == ModuleStatus::Unlinked {
        graph.push(cx, module)?;
        module.set_status(ModuleStatus::Linking);
    }
    Ok(())
}

fn load_requests(cx: &mut Cx<'_>, graph: Local<'_, List>, module: Local<'_, Module>) -> Result<()> {
    let loaded = module.requested_modules(cx);
    for (index, request) in Interface::of(cx, module).requests.iter().enumerate() {
        cx.poll()?;
        if loaded.at(cx, index).is_undefined() {
            loaded.set_at(index, cx.escape(|cx, _| load_request(cx, module, request))?);
        }
        admit(cx, graph, loaded.at(cx, index).expect())?;
    }
    Ok(())
}

fn load_request<'s>(
    cx: &mut Cx<'s>,
    module: Local<'_, Module>,
    request: &ModuleRequest,
) -> Result<Local<'s, Module>> {
    let mut module_type = None;
    for (key, value) in &request.attributes {
        if !is_text(key, "type") {
            let message = super::dynamic::unsupported_attribute(String::from_utf16_lossy(key));
            return Err(link_error(cx, module, request.position, &request.specifier, &message));
        }
        module_type = Some(String::from_utf16_lossy(value));
    }
    let referrer = &module.name(cx).to_rust_string();
    let specifier = &String::from_utf16_lossy(&request.specifier);
    fetch(cx, Request { referrer, specifier, module_type: module_type.as_deref() })
}

fn bind_imports<'s>(cx: &mut Cx<'s>, module: Local<'s, Module>) -> Result<()> {
    let (interface, cells) = (Interface::of(cx, module), module.cells(cx));
    for export in interface.exports.values() {
        if let Export::Indirect(export) = export {
            let name = export.import_name.as_deref();
            cx.escape(|cx, _| imported_cell(cx, module, export.request, name, export.position))?;
        }
    }
    for import in &interface.imports {
        let name = import.import_name.as_deref();
        let cell =
            cx.escape(|cx, _| imported_cell(cx, module, import.request, name, import.position))?;
        cells.set_at(import.cell as usize, cell);
    }
    Ok(())
}

fn imported_cell<'s>(
    cx: &mut Cx<'s>,
    module: Local<'s, Module>,
    request: u32,
    name: Option<&'s [u16]>,
    position: u32,
) -> Result<Local<'s, ValueCell>> {
    let problem = match resolve_export(cx, requested(cx, module, request), name)? {
        Resolution::Found(cell) => return Ok(cell),
        Resolution::Missing => "does not provide an export named",
        Resolution::Ambiguous => "contains conflicting star exports for name",
    };
    let name = name.unwrap_or_default();
    let message = format!(
        "The requested module '{}' {problem} '{}'",
        String::from_utf16_lossy(&Interface::of(cx, module).requests[request as usize].specifier),
        String::from_utf16_lossy(name),
    );
    Err(link_error(cx, module, position, name, &message))
}

/// Throws a `SyntaxError` that points at `text`, which is at `position` in the module's source.
fn link_error(
    cx: &mut Cx<'_>,
    module: Local<'_, Module>,
    position: u32,
    text: &[u16],
    message: &str,
) -> Throw {
    match module.function(cx).and_then(|function| function.shared(cx).script(cx)) {
        Some(script) => {
            let range = position..position + text.len() as u32;
            cx.syntax_error_at(SyntaxErrorSite { script, range }, message)
        }
        None => cx.syntax_error(message),
    }
}

/// Runs the start of a module's body, which takes its cells and makes its functions.
fn initialize_environment<'s>(cx: &mut Cx<'s>, module: Local<'s, Module>) -> Result<()> {
    if let Some(function) = module.function(cx) {
        module.set_coroutine(cx.call(function, Undefined, &[])?.expect::<JsCoroutine>());
        module.clear_function();
    }
    Ok(())
}

/// The module whose code asks for an intrinsic.
pub(super) fn active_module<'s>(cx: &Cx<'s>, args: Args<'s>) -> Option<Local<'s, Module>> {
    args.callee().expect::<JsFunction>().shared(cx).script(cx)?.host_defined(cx).cast()
}

pub(crate) fn module_cell<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let module = active_module(cx, args).expect("only modules have cells");
    let index = cx.to_uint32(args.get(0))?;
    Ok(interface::cell(cx, module, index).upcast())
}
