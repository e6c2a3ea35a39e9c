//! Following exports to the bindings that they stand for.

use std::collections::{BTreeSet, HashSet};

use caroni_runtime::*;

use super::interface::{self, Export, Interface, is_text, requested};
use super::namespace::namespace_cell;

pub(super) enum Resolution<'s> {
    Found(Local<'s, ValueCell>),
    Missing,
    Ambiguous,
}

/// The exports that have been looked for. An interface never moves, so it stands for its module.
type ResolveSet<'s> = HashSet<(*const Interface, &'s [u16])>;

/// ResolveExport. Without a name, it gives the binding of the namespace object.
pub(super) fn resolve_export<'s>(
    cx: &mut Cx<'s>,
    module: Local<'s, Module>,
    name: Option<&'s [u16]>,
) -> Result<Resolution<'s>> {
    resolve(cx, module, name, &mut ResolveSet::new())
}

fn resolve<'s>(
    cx: &mut Cx<'s>,
    module: Local<'s, Module>,
    name: Option<&'s [u16]>,
    seen: &mut ResolveSet<'s>,
) -> Result<Resolution<'s>> {
    cx.check_stack()?;
    cx.poll()?;
    let Some(name) = name else { return namespace_cell(cx, module).map(Resolution::Found) };
    let interface = Interface::of(cx, module);
    match interface.exports.get(name) {
        Some(&Export::Local { cell }) => Ok(Resolution::Found(interface::cell(cx, module, cell))),
        _ if !seen.insert((interface, name)) => Ok(Resolution::Missing),
        Some(Export::Indirect(export)) => {
            resolve(cx, requested(cx, module, export.request), export.import_name.as_deref(), seen)
        }
        None if is_text(name, "default") => Ok(Resolution::Missing),
        None => {
            let mut found = None;
            for &request in &interface.star_exports {
                match resolve(cx, requested(cx, module, request), Some(name), seen)? {
                    Resolution::Missing => {}
                    Resolution::Found(cell) if *found.get_or_insert(cell) == cell => {}
                    _ => return Ok(Resolution::Ambiguous),
                }
            }
            Ok(found.map_or(Resolution::Missing, Resolution::Found))
        }
    }
}

/// The names that a module may export, in order. Those that do not resolve are not exported.
pub(super) fn export_candidates<'s>(cx: &Cx<'s>, module: Local<'s, Module>) -> BTreeSet<&'s [u16]> {
    let (mut names, mut seen, mut pending) = (BTreeSet::new(), HashSet::new(), vec![module]);
    while let Some(module) = pending.pop() {
        let interface = Interface::of(cx, module);
        if seen.insert(std::ptr::from_ref(interface)) {
            names.extend(interface.exports.keys().map(|name| &**name));
            pending.extend(interface.star_exports.iter().map(|&star| requested(cx, module, star)));
        }
    }
    names
}
