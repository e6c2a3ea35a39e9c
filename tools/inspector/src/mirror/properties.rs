//! What DevTools shows of an object that is opened: `Runtime.getProperties`.

use std::collections::HashSet;

use caroni_runtime::*;
use serde::Deserialize;
use serde_json::json;

use super::{Mirror, internals};
use crate::protocol::{Json, Outcome};

/// Later entries of a collection are left out, since listing them takes memory in the heap.
const MAX_ENTRIES: usize = 10_000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Selection {
    own_properties: bool,
    accessor_properties_only: bool,
    non_indexed_properties_only: bool,
}

/// A proxy has none, since asking would run its traps.
pub(super) fn keys<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
    with_indexes: bool,
) -> Result<Local<'s, List>> {
    match object.is::<JsProxy>() {
        true => cx.new_list(),
        false if with_indexes || object.is::<JsModuleNamespace>() => cx.own_keys(object),
        false => cx.own_named_keys(object),
    }
}

/// A property that cannot be read, such as an export that has no value yet, counts as missing.
pub(super) fn own_property<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
    key: Local<'_>,
) -> Result<Option<PropertyDescriptor<'s>>> {
    let property = cx.get_own_property(object, key);
    Ok(cx.catch(property)?.ok().flatten())
}

impl Mirror<'_> {
    pub(crate) fn properties(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        selection: &Selection,
    ) -> Outcome<Json> {
        let (mut listed, mut seen, mut next) = (Vec::new(), HashSet::new(), Some(cx.root(object)));
        while let Some(holder) = next {
            let keys = keys(cx, holder, !selection.non_indexed_properties_only)?;
            for index in 0..keys.len() {
                cx.scope(|cx, _| -> Outcome<()> {
                    cx.poll()?;
                    let key = keys.get(cx, index);
                    let is_new = key.is::<Symbol>() || seen.insert(self.text(key)?);
                    let is_wanted = |it: &PropertyDescriptor<'_>| {
                        is_new && (it.is_accessor() || !selection.accessor_properties_only)
                    };
                    if let Some(property) = own_property(cx, holder, key)?.filter(is_wanted) {
                        listed.push(self.property(cx, key, &property, holder == object)?);
                    }
                    Ok(())
                })?;
            }
            let prototype = cx.raw(holder).direct_prototype().filter(|_| !selection.own_properties);
            next = prototype.map(|prototype| cx.root(prototype));
        }
        let mut result = Json::from_iter([("result", listed)]);
        if !selection.accessor_properties_only {
            result["internalProperties"] = self.internal_properties(cx, object)?;
        }
        Ok(result)
    }

    fn property(
        &self,
        cx: &mut Cx<'_>,
        key: Local<'_>,
        property: &PropertyDescriptor<'_>,
        is_own: bool,
    ) -> Outcome<Json> {
        let mut shown = json!({
            "name": self.text(key)?,
            "configurable": property.configurable,
            "enumerable": property.enumerable,
            "isOwn": is_own,
        });
        super::put(&mut shown, "writable", property.writable);
        let symbol = Some(key).filter(|key| key.is::<Symbol>());
        let parts = [
            ("value", property.value),
            ("get", property.get),
            ("set", property.set),
            ("symbol", symbol),
        ];
        for (field, value) in parts {
            super::put(&mut shown, field, value.map(|it| self.refer_to(cx, it)).transpose()?);
        }
        Ok(shown)
    }

    fn internal_properties(&self, cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Outcome<Json> {
        let mut slots = internals::references(cx, object);
        slots.extend(internals::state(cx, object)?);
        if let Some(entries) = internals::entries(cx, object, MAX_ENTRIES) {
            slots.push(("[[Entries]]", internals::entry_array(cx, &entries)?));
        }
        let show = |(name, value)| Ok(json!({ "name": name, "value": self.refer_to(cx, value)? }));
        slots.into_iter().map(show).collect()
    }
}
