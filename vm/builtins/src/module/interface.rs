//! The imports and exports of a module, indexed for linking.

use std::collections::BTreeMap;

use caroni_bytecode::{ImportEntry, IndirectExport, ModuleDescription, ModuleRequest, Text};
use caroni_runtime::*;

pub(super) enum Export {
    Local { cell: u32 },
    Indirect(IndirectExport),
}

pub(super) struct Interface {
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<ImportEntry>,
    pub exports: BTreeMap<Text, Export>,
    /// The requests of `export * from`.
    pub star_exports: Vec<u32>,
    pub has_top_level_await: bool,
}

impl Interface {
    pub fn of<'s>(cx: &Cx<'s>, module: Local<'_, Module>) -> &'s Self {
        module.interface(cx).get().expect("a module has an interface")
    }

    /// Moves a description into a heap object, which is charged for it.
    pub fn store<'s>(
        cx: &mut Cx<'s>,
        description: ModuleDescription,
    ) -> Result<Local<'s, Foreign>> {
        let charge = cx.charge(size_of::<Self>() + estimate_size(&description))?;
        let local = description.local_exports.into_iter();
        let local = local.map(|export| (export.export_name, Export::Local { cell: export.cell }));
        let indirect = description
            .indirect_exports
            .into_iter()
            .map(|mut export| (std::mem::take(&mut export.export_name), Export::Indirect(export)));
        let interface = Self {
            requests: description.requests,
            imports: description.imports,
            exports: local.chain(indirect).collect(),
            star_exports: description.star_exports,
            has_top_level_await: description.has_top_level_await,
        };
        cx.new_foreign(interface, charge)
    }
}

fn estimate_size(description: &ModuleDescription) -> usize {
    /// For each text: its share of an entry, and the allocator's overhead.
    const OVERHEAD: usize = 64;
    let ModuleDescription { requests, imports, local_exports, indirect_exports, .. } = description;
    let attributes = requests.iter().flat_map(|request| &request.attributes);
    (requests.iter().map(|request| &request.specifier))
        .chain(attributes.flat_map(|(key, value)| [key, value]))
        .chain(imports.iter().flat_map(|import| &import.import_name))
        .chain(local_exports.iter().map(|export| &export.export_name))
        .chain(indirect_exports.iter().map(|export| &export.export_name))
        .chain(indirect_exports.iter().flat_map(|export| &export.import_name))
        .map(|text| OVERHEAD + size_of_val(&**text))
        .sum()
}

/// The module that linking found for a request.
pub(super) fn requested<'s>(
    cx: &Cx<'s>,
    module: Local<'_, Module>,
    request: u32,
) -> Local<'s, Module> {
    cx.root(cx.raw(module).requested_modules().at(request as usize).expect())
}

pub(super) fn cell<'s>(cx: &Cx<'s>, module: Local<'_, Module>, index: u32) -> Local<'s, ValueCell> {
    cx.root(cx.raw(module).cells().at(index as usize).expect())
}

pub(super) fn is_text(text: &[u16], expected: &str) -> bool {
    text.iter().copied().eq(expected.encode_utf16())
}
