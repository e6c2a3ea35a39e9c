//! Module namespace objects.

use caroni_runtime::*;

use super::resolution::{Resolution, export_candidates, resolve_export};

/// GetModuleNamespace, of a linked module.
pub fn namespace<'s>(cx: &mut Cx<'s>, module: Local<'_, Module>) -> Result<Local<'s, JsObject>> {
    Ok(namespace_cell(cx, module)?.value(cx).expect("the cell is made full").expect())
}

/// The binding that all who import a module's namespace object share.
pub(super) fn namespace_cell<'s>(
    cx: &mut Cx<'s>,
    module: Local<'_, Module>,
) -> Result<Local<'s, ValueCell>> {
    if let Some(cell) = module.namespace(cx) {
        return Ok(cell);
    }
    let namespace = cx.create_with_prototype::<JsModuleNamespace>(None)?;
    namespace.set_module(module);
    let tag = PropertyDescriptor::data(cx.intern_str("Module")?.upcast(), Attributes::empty());
    let key = cx.symbol(WellKnown::ToStringTag).as_key();
    cx.ordinary_define_own_property(namespace.upcast(), key, &tag)?;
    cx.ordinary_prevent_extensions(namespace.upcast())?;
    let cell = cx.allocate::<ValueCell>()?;
    cell.set_value(namespace);
    module.set_namespace(cell);
    Ok(cell)
}

/// The object that has the cell of each export as a property.
fn bindings<'s>(cx: &mut Cx<'s>, object: Local<'_, JsObject>) -> Result<Local<'s, JsObject>> {
    let namespace = object.expect::<JsModuleNamespace>();
    match namespace.bindings(cx) {
        Some(bindings) => Ok(bindings),
        None => cx.escape(|cx, _| list_exports(cx, namespace)),
    }
}

fn list_exports<'s>(
    cx: &mut Cx<'s>,
    namespace: Local<'_, JsModuleNamespace>,
) -> Result<Local<'s, JsObject>> {
    let (module, names, bindings) = (namespace.module(cx), cx.new_list()?, cx.object_create(None)?);
    for name in export_candidates(cx, module) {
        cx.scope(|cx, _| {
            let Resolution::Found(cell) = resolve_export(cx, module, Some(name))? else {
                return Ok(());
            };
            let key = cx.intern_chars(Chars::Utf16(name))?.to_key(cx)?;
            cx.define(bindings, key, cell, Attributes::DEFAULT)?;
            names.push(cx, key.as_value())
        })?;
    }
    namespace.set_names(names);
    namespace.set_bindings(bindings);
    Ok(bindings)
}

fn binding<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
    key: Key<'_>,
) -> Result<Option<Local<'s, ValueCell>>> {
    let bindings = bindings(cx, object)?;
    Ok(cx.raw(bindings).peek_own(key).map(|cell| cx.root(cell.expect())))
}

/// The value of an export, which must have been initialised.
fn export<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
    key: Key<'_>,
) -> Result<Option<Local<'s>>> {
    let Some(cell) = binding(cx, object, key)? else { return Ok(None) };
    cell.value(cx).map(Some).ok_or_else(|| {
        cx.reference_error(format_args!("Cannot access '{key}' before initialization"))
    })
}

/// Symbols are ordinary keys. So is the prototype, which is `null` and cannot change.
pub(crate) struct NamespaceMethods;

impl Exotic for NamespaceMethods {
    fn get_own_property<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<Option<PropertyDescriptor<'s>>> {
        if key.as_symbol().is_some() {
            return cx.ordinary_get_own_property(object, key);
        }
        let attributes = Attributes::WRITABLE | Attributes::ENUMERABLE;
        Ok(export(cx, object, key)?.map(|value| PropertyDescriptor::data(value, attributes)))
    }

    fn define_own_property(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<bool> {
        if key.as_symbol().is_some() {
            return cx.ordinary_define_own_property(object, key, descriptor);
        }
        let Some(current) = export(cx, object, key)? else { return Ok(false) };
        let keeps_attributes = !descriptor.is_accessor()
            && descriptor.configurable != Some(true)
            && descriptor.enumerable != Some(false)
            && descriptor.writable != Some(false);
        Ok(keeps_attributes && cx.same_value(descriptor.value.unwrap_or(current), current)?)
    }

    fn has_property(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<bool> {
        Ok(binding(cx, object, key)?.is_some() || cx.ordinary_has_property(object, key)?)
    }

    fn get<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        receiver: Local<'_>,
    ) -> Result<Local<'s>> {
        export(cx, object, key)?.map_or_else(|| cx.ordinary_get(object, key, receiver), Ok)
    }

    fn set(
        &self,
        _: &mut Cx<'_>,
        _: Local<'_, JsObject>,
        _: Key<'_>,
        _: Local<'_>,
        _: Local<'_>,
    ) -> Result<bool> {
        Ok(false)
    }

    fn delete(&self, cx: &mut Cx<'_>, object: Local<'_, JsObject>, key: Key<'_>) -> Result<bool> {
        Ok(binding(cx, object, key)?.is_none() && cx.ordinary_delete(object, key)?)
    }

    fn own_keys<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, List>> {
        bindings(cx, object)?;
        let names = object.expect::<JsModuleNamespace>().names(cx).expect("they were just listed");
        let keys = cx.new_list_with_capacity(names.len() + 1)?;
        for index in 0..names.len() {
            cx.scope(|cx, _| keys.push(cx, names.get(cx, index)))?;
        }
        keys.push(cx, cx.symbol(WellKnown::ToStringTag)).map(|()| keys)
    }
}
