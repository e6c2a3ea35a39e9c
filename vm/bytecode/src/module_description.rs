//! A module's imports and exports, for the linker.

use caroni_syntax::ast::{Export, Module};
use caroni_syntax::{Name, Names};
use rustc_hash::FxHashMap;

use crate::Text;

/// What linking needs to know of a module.
///
/// Cells are numbered for [`Intrinsic::ModuleCell`](crate::Intrinsic::ModuleCell): the imports in
/// order, then the module's own exported bindings. Linking makes the latter, holding the hole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModuleDescription {
    /// Distinct, in source order.
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<ImportEntry>,
    pub local_exports: Vec<LocalExport>,
    pub indirect_exports: Vec<IndirectExport>,
    /// The requests of `export * from`.
    pub star_exports: Vec<u32>,
    pub cell_count: u32,
    pub has_top_level_await: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleRequest {
    pub specifier: Text,
    /// Keys and values, sorted by key.
    pub attributes: Vec<(Text, Text)>,
    pub position: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportEntry {
    pub request: u32,
    /// `None` for the namespace object, which linking puts in a cell of its own.
    pub import_name: Option<Text>,
    pub cell: u32,
    pub position: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LocalExport {
    pub export_name: Text,
    /// Shared by all the names under which one binding is exported.
    pub cell: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndirectExport {
    pub export_name: Text,
    pub request: u32,
    /// `None` for the namespace object.
    pub import_name: Option<Text>,
    pub position: u32,
}

impl ModuleDescription {
    /// Also gives the cell of each variable that has one.
    pub(crate) fn new(module: &Module<'_>, names: &Names) -> (Self, FxHashMap<Name, u32>) {
        let text = |name| Text::from(names.text(name));
        let mut description =
            Self { has_top_level_await: module.has_top_level_await, ..Self::default() };

        let mut distinct = FxHashMap::default();
        let mut requests = Vec::with_capacity(module.requests.len());
        for request in module.requests {
            let mut attributes = request.attributes.to_vec();
            attributes.sort_by_key(|&(key, _)| names.text(key));
            requests.push(
                *distinct.entry((request.specifier.name, attributes)).or_insert_with_key(
                    |(specifier, attributes)| {
                        description.requests.push(ModuleRequest {
                            specifier: text(*specifier),
                            attributes: attributes
                                .iter()
                                .map(|&(key, value)| (text(key), text(value)))
                                .collect(),
                            position: request.specifier.span.start,
                        });
                        description.requests.len() as u32 - 1
                    },
                ),
            );
        }

        let mut cells = FxHashMap::default();
        for (cell, import) in (0..).zip(module.imports) {
            cells.insert(import.local, cell);
            description.imports.push(ImportEntry {
                request: requests[import.request],
                import_name: import.imported.map(text),
                cell,
                position: import.position,
            });
        }

        for export in module.exports {
            let (exported, request, imported, position) = match *export {
                Export::Star { request } => {
                    description.star_exports.push(requests[request]);
                    continue;
                }
                Export::Indirect { exported, request, imported } => (
                    exported,
                    request,
                    imported.map(|name| name.name),
                    imported.unwrap_or(exported).span.start,
                ),
                Export::Local { exported, local } => {
                    let next = cells.len() as u32;
                    let cell = *cells.entry(local.name).or_insert(next);
                    let Some(import) = module.imports.get(cell as usize) else {
                        description
                            .local_exports
                            .push(LocalExport { export_name: text(exported.name), cell });
                        continue;
                    };
                    (exported, import.request, import.imported, import.position)
                }
            };
            description.indirect_exports.push(IndirectExport {
                export_name: text(exported.name),
                request: requests[request],
                import_name: imported.map(text),
                position,
            });
        }
        description.cell_count = cells.len() as u32;
        (description, cells)
    }
}
