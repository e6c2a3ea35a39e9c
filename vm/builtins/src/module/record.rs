//! Making modules.

use caroni_bytecode::{LocalExport, ModuleDescription};
use caroni_runtime::*;

use super::interface::{self, Export, Interface};
use crate::json;

/// An unlinked module, with an empty cell for each binding that it exports.
fn new_module<'s>(
    cx: &mut Cx<'s>,
    name: Local<'_, JsString>,
    description: ModuleDescription,
) -> Result<Local<'s, Module>> {
    let module = cx.allocate::<Module>()?;
    module.set_name(name);
    module.set_requested_modules(cx.allocate_array::<FixedArray>(description.requests.len())?);
    let cells = cx.allocate_array::<FixedArray>(description.cell_count as usize)?;
    for index in description.imports.len()..cells.slot_count() {
        cx.scope(|cx, _| cx.allocate::<ValueCell>().map(|cell| cells.set_at(index, cell)))?;
    }
    module.set_cells(cells);
    module.set_interface(Interface::store(cx, description)?);
    Ok(module)
}

/// ParseModule. The module has the name of the script.
pub fn parse_module<'s>(cx: &mut Cx<'s>, script: Local<'_, Script>) -> Result<Local<'s, Module>> {
    let (function, description) = cx.compile_module(script)?;
    let module = new_module(cx, script.name(cx), description)?;
    module.set_function(function);
    script.define_for_host(module);
    Ok(module)
}

/// A module with these exports, each `undefined` until [`set_export`]. Evaluating it calls
/// `evaluation_steps` with the module as its argument, so that must be a native function.
pub fn synthetic_module<'s>(
    cx: &mut Cx<'s>,
    name: Local<'_, JsString>,
    export_names: impl IntoIterator<Item = impl AsRef<str>>,
    evaluation_steps: Option<Local<'_, JsFunction>>,
) -> Result<Local<'s, Module>> {
    let local_exports: Vec<_> = (0..)
        .zip(export_names)
        .map(|(cell, name)| LocalExport {
            export_name: name.as_ref().encode_utf16().collect(),
            cell,
        })
        .collect();
    let cell_count = local_exports.len() as u32;
    let module = new_module(
        cx,
        name,
        ModuleDescription { local_exports, cell_count, ..Default::default() },
    )?;
    for index in 0..cell_count {
        cx.scope(|cx, _| interface::cell(cx, module, index).set_value(Undefined));
    }
    evaluation_steps.inspect(|&steps| module.set_evaluation_steps(steps));
    Ok(module)
}

/// SetSyntheticModuleExport
pub fn set_export(
    cx: &mut Cx<'_>,
    module: Local<'_, Module>,
    name: &str,
    value: Local<'_>,
) -> Result<()> {
    let text: Vec<_> = name.encode_utf16().collect();
    let Some(&Export::Local { cell }) = Interface::of(cx, module).exports.get(&*text) else {
        return Err(cx.reference_error(format_args!("Export '{name}' is not defined in module")));
    };
    interface::cell(cx, module, cell).set_value(value);
    Ok(())
}

/// ParseJSONModule
pub fn parse_json_module<'s>(
    cx: &mut Cx<'s>,
    name: Local<'_, JsString>,
    source: Local<'_, FlatString>,
) -> Result<Local<'s, Module>> {
    let value = json::parse_json(cx, source)?;
    let module = synthetic_module(cx, name, ["default"], None)?;
    set_export(cx, module, "default", value).map(|()| module)
}
