//! What an object holds: the items of an array or a collection, and then its properties.

use caroni_builtins::promise::outcome_of;
use caroni_runtime::*;

use super::layout::{Columns, Entries, plural};
use super::{Inspector, primitive};

/// The most items of an array or collection that are shown.
const MAX_ITEMS: usize = 100;
/// Listing the keys of a longer array takes too much memory, so its properties are not shown.
const MAX_LISTED_LENGTH: usize = 1 << 16;

pub(super) fn is_list(object: Local<'_, JsObject>) -> bool {
    matches!(object.kind(), Some(Kind::JsArray | Kind::JsTypedArray))
}

/// Whether the object has an entry that is neither an item nor a property.
pub(super) fn has_state(object: Local<'_, JsObject>) -> bool {
    use Kind::*;
    matches!(object.kind(), Some(JsWeakMap | JsWeakSet | JsWeakRef | JsPromise | JsArrayBuffer))
}

/// The length of a list, or the size of a collection.
pub(super) fn item_count(cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<Option<usize>> {
    let key = match object.kind() {
        Some(Kind::JsMap | Kind::JsSet) => "size",
        _ if is_list(object) => "length",
        _ => return Ok(None),
    };
    Ok(cx.get(object, key)?.as_number().map(|count| count as usize))
}

/// The enumerable own keys that are not those of items, and an error's `cause` and `errors`.
pub(super) fn shown_keys<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
) -> Result<Local<'s, List>> {
    let shown = cx.new_list()?;
    if is_list(object) && item_count(cx, object)? > Some(MAX_LISTED_LENGTH) {
        return Ok(shown);
    }
    let has_items = is_list(object) || object.is::<JsStringWrapper>();
    let keys = cx.own_keys(object)?;
    for index in 0..keys.len() {
        cx.scope(|cx, _| {
            let key = cx.to_property_key(keys.get(cx, index))?;
            let attributes = cx.own_attributes(object, key)?;
            let is_shown = attributes.is_some_and(|it| it.contains(Attributes::ENUMERABLE));
            let is_wanted = match key.as_string().map(|name| name.chars(cx)) {
                Some(name) if object.is::<JsError>() => {
                    let is_any = |names: &[&str]| names.iter().any(|&other| name == other);
                    is_any(&["cause", "errors"])
                        || is_shown && !is_any(&["name", "message", "stack"])
                }
                _ => is_shown && !(has_items && key.as_index().is_some()),
            };
            if is_wanted { shown.push(cx, key.as_value()) } else { cx.poll() }
        })?;
    }
    Ok(shown)
}

impl Inspector<'_> {
    pub(super) fn entries(
        &mut self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        keys: Local<'_, List>,
    ) -> Result<Entries> {
        let mut entries = match item_count(cx, object)? {
            Some(length) if is_list(object) => self.elements(cx, object, length)?,
            Some(size) => Entries { texts: self.members(cx, object, size)?, columns: None },
            None => Entries { texts: Vec::from_iter(self.state(cx, object)?), columns: None },
        };
        for index in 0..keys.len() {
            if self.budget == 0 {
                entries.texts.push(format!("... {}", plural(keys.len() - index, "more key")));
                break;
            }
            entries.texts.push(cx.scope(|cx, _| {
                let key = cx.to_property_key(keys.get(cx, index))?;
                let name = self.spend(primitive::show_key(cx, key));
                let property = cx.get_own_property(object, key)?.unwrap_or_default();
                let value = self.property(cx, &property)?;
                let is_hidden = property.enumerable == Some(false);
                Ok(if is_hidden {
                    format!("[{name}]: {value}")
                } else {
                    format!("{name}: {value}")
                })
            })?);
        }
        Ok(entries)
    }

    fn property(&mut self, cx: &mut Cx<'_>, property: &PropertyDescriptor<'_>) -> Result<String> {
        let accessors =
            [property.get, property.set].map(|it| it.is_some_and(|it| it.is_callable()));
        match accessors {
            [true, true] => Ok("[Getter/Setter]".into()),
            [true, false] => Ok("[Getter]".into()),
            [false, true] => Ok("[Setter]".into()),
            [false, false] => self.value(cx, property.value.unwrap_or(cx.undefined())),
        }
    }

    fn has_room(&self, texts: &[String]) -> bool {
        texts.len() < MAX_ITEMS && self.budget > 0
    }

    fn elements(
        &mut self,
        cx: &mut Cx<'_>,
        list: Local<'_, JsObject>,
        length: usize,
    ) -> Result<Entries> {
        let (mut texts, mut index, mut are_numbers) = (Vec::new(), 0, true);
        let mut keys = None;
        while index < length && self.has_room(&texts) {
            let element = cx.get_own_property(list, index)?;
            let value = element.as_ref().and_then(|element| element.value);
            are_numbers &= value.is_some_and(|value| value.is_number() || value.is::<BigInt>());
            if let Some(element) = element {
                texts.push(self.property(cx, &element)?);
                index += 1;
                continue;
            }
            let keys = match keys {
                Some(keys) => keys,
                None => *keys.insert(cx.own_keys(list)?),
            };
            let indices = cx.raw(keys).iter().filter_map(|key| key.as_key()?.as_index());
            let next = indices.map(|it| it as usize).find(|&it| it > index).unwrap_or(length);
            texts.push(format!("<{}>", plural(next - index, "empty item")));
            index = next;
        }
        let is_cut = index < length;
        texts.extend(is_cut.then(|| more_items(length - index)));
        Ok(Entries { texts, columns: Some(Columns { are_numbers, is_cut }) })
    }

    fn members(
        &mut self,
        cx: &mut Cx<'_>,
        collection: Local<'_, JsObject>,
        size: usize,
    ) -> Result<Vec<String>> {
        let (mut texts, iterator) = (Vec::new(), cx.get_iterator(collection.upcast())?);
        while self.has_room(&texts)
            && let Some(member) = cx.iterator_step_value(iterator)?
        {
            texts.push(if collection.is::<JsMap>() {
                let (key, value) = (cx.get_v(member, 0u32)?, cx.get_v(member, 1u32)?);
                format!("{} => {}", self.value(cx, key)?, self.value(cx, value)?)
            } else {
                self.value(cx, member)?
            });
        }
        texts.extend((texts.len() < size).then(|| more_items(size - texts.len())));
        Ok(texts)
    }

    fn state(&mut self, cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<Option<String>> {
        if let Some(promise) = object.cast::<JsPromise>() {
            return Ok(Some(match outcome_of(cx, promise) {
                None => "<pending>".into(),
                Some(Ok(value)) => self.value(cx, value)?,
                Some(Err(reason)) => format!("<rejected> {}", self.value(cx, reason)?),
            }));
        }
        if let Some(buffer) = object.cast::<JsArrayBuffer>() {
            return Ok(Some(format!("[byteLength]: {}", buffer.len())));
        }
        if let Some(reference) = object.cast::<JsWeakRef>() {
            let target = reference.target(cx);
            return target.map_or(Ok("<cleared>".into()), |it| self.value(cx, it)).map(Some);
        }
        Ok(has_state(object).then(|| "<items unknown>".into()))
    }
}

fn more_items(count: usize) -> String {
    format!("... {}", plural(count, "more item"))
}
