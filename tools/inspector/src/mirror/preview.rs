//! The line that DevTools shows for an object before it is opened: `ObjectPreview`.

use caroni_runtime::*;
use serde_json::json;

use super::description::{self, Description};
use super::properties::{keys, own_property};
use super::{Mirror, NODE_BYTES, internals, put};
use crate::protocol::{Json, Outcome};

// As in V8.
const MAX_NAMES: usize = 5;
const MAX_ELEMENTS: usize = 100;
const MAX_ENTRIES: usize = 5;
const MAX_CHARACTERS: usize = 100;
/// Of an object with many hidden properties, no more than this many are looked at.
const MAX_EXAMINED: usize = 1000;

/// How far a preview looks into the values that an object holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Not at all.
    Flat,
    /// Into the entries of a collection.
    Entries,
    /// Into its properties too, which are the rows of a `console.table`.
    Rows,
}

impl Mirror<'_> {
    pub(crate) fn preview(&self, cx: &mut Cx<'_>, value: Local<'_>, depth: Depth) -> Outcome<Json> {
        let mut preview = summary(cx, value, "description")?;
        let (mut properties, mut overflow) = (Vec::new(), false);
        if let Some(object) = value.cast::<JsObject>().filter(|object| !object.is_callable()) {
            for (name, value) in internals::state(cx, object)? {
                properties.push(named(summary(cx, value, "value")?, name.into()));
            }
            overflow = self.preview_properties(cx, object, depth, &mut properties)?;
            let entries =
                internals::entries(cx, object, MAX_ENTRIES + 1).filter(|_| depth != Depth::Flat);
            if let Some(entries) = entries {
                overflow |= entries.len() > MAX_ENTRIES;
                let shown = entries.into_iter().take(MAX_ENTRIES).map(|(key, value)| {
                    let mut entry = json!({ "value": self.preview(cx, value, Depth::Flat)? });
                    put(
                        &mut entry,
                        "key",
                        key.map(|it| self.preview(cx, it, Depth::Flat)).transpose()?,
                    );
                    Ok(entry)
                });
                preview["entries"] = shown.collect::<Outcome<Json>>()?;
            }
        }
        self.spend((1 + properties.len()) * 4 * NODE_BYTES)?;
        preview["overflow"] = overflow.into();
        preview["properties"] = properties.into();
        Ok(preview)
    }

    /// Tells whether there are more than it has shown.
    fn preview_properties(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        depth: Depth,
        shown: &mut Vec<Json>,
    ) -> Outcome<bool> {
        let length = description::element_count(cx.raw(object));
        for index in 0..length.unwrap_or(0).min(MAX_ELEMENTS) {
            shown.extend(self.preview_property(cx, object, cx.value(index), depth)?);
        }
        // Listing the indexes of a long array would take as much memory again.
        let is_indexed = length.is_some() || object.is::<JsStringWrapper>();
        let (keys, most) = (keys(cx, object, !is_indexed)?, shown.len() + MAX_NAMES);
        for index in 0..keys.len().min(MAX_EXAMINED) {
            let property = self.preview_property(cx, object, keys.get(cx, index), depth)?;
            if property.is_some() && shown.len() == most {
                return Ok(true);
            }
            shown.extend(property);
        }
        Ok(length.is_some_and(|length| length > MAX_ELEMENTS) || keys.len() > MAX_EXAMINED)
    }

    fn preview_property(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Local<'_>,
        depth: Depth,
    ) -> Outcome<Option<Json>> {
        cx.scope(|cx, _| {
            // Reading a hidden global would load a part of the host's library.
            let attributes = cx.own_attributes(object, key);
            if !matches!(cx.catch(attributes)?, Ok(Some(it)) if it.contains(Attributes::ENUMERABLE))
            {
                return Ok(None);
            }
            let preview = match own_property(cx, object, key)?.and_then(|it| it.value) {
                Some(value) => {
                    let mut preview = summary(cx, value, "value")?;
                    if depth == Depth::Rows && value.is::<JsObject>() {
                        preview["valuePreview"] = self.preview(cx, value, Depth::Flat)?;
                    }
                    preview
                }
                None => json!({ "type": "accessor" }),
            };
            Ok(Some(named(preview, self.text(key)?)))
        })
    }
}

fn named(mut property: Json, name: String) -> Json {
    property["name"] = name.into();
    property
}

/// The type of a value, and a few words for it under `field`.
fn summary(cx: &mut Cx<'_>, value: Local<'_>, field: &str) -> Result<Json> {
    let (subtype, mut text) = match value.cast::<JsObject>() {
        Some(_) if value.is_callable() => (None, String::new()),
        Some(object) => Description::of(cx, object).map(|it| (it.subtype, it.text))?,
        None => (value.is_null().then_some("null"), description::of_primitive(cx, value)?),
    };
    if let Some((end, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        text.replace_range(end.., "…");
    }
    let mut summary = json!({ "type": value.type_name().text(), field: text });
    put(&mut summary, "subtype", subtype);
    Ok(summary)
}
