//! The internal methods of typed arrays.

use caroni_runtime::*;

/// An index that no typed array has.
const INVALID_INDEX: usize = usize::MAX;

pub(crate) struct TypedArrayMethods;

/// CanonicalNumericIndexString. A number that cannot be an index gives [`INVALID_INDEX`].
fn numeric_index(cx: &Cx<'_>, key: Key<'_>) -> Option<usize> {
    if let Some(index) = key.as_index() {
        return Some(index as usize);
    }
    let text = key.as_string()?.chars(cx);
    if text == Chars::Latin1(b"-0") {
        return Some(INVALID_INDEX);
    }
    let number = parse_number(text);
    let index =
        if number >= 0.0 && number.fract() == 0.0 { number as usize } else { INVALID_INDEX };
    (text == Chars::Latin1(ryu_js::Buffer::new().format(number).as_bytes())).then_some(index)
}

fn typed(object: Local<'_, JsObject>) -> Local<'_, JsTypedArray> {
    object.expect()
}

impl Exotic for TypedArrayMethods {
    fn prevent_extensions(&self, cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<bool> {
        let buffer = typed(object).buffer(cx);
        if typed(object).tracks_length() || (buffer.is_resizable() && !buffer.is_shared()) {
            return Ok(false);
        }
        cx.ordinary_prevent_extensions(object).map(|()| true)
    }

    fn get_own_property<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<Option<PropertyDescriptor<'s>>> {
        let Some(index) = numeric_index(cx, key) else {
            return cx.ordinary_get_own_property(object, key);
        };
        let element = typed(object).get_element(cx, index)?;
        Ok(element.map(|value| PropertyDescriptor::data(value, Attributes::DEFAULT)))
    }

    fn define_own_property(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<bool> {
        let Some(index) = numeric_index(cx, key) else {
            return cx.ordinary_define_own_property(object, key, descriptor);
        };
        let attributes = [descriptor.configurable, descriptor.enumerable, descriptor.writable];
        if index >= typed(object).len()
            || descriptor.is_accessor()
            || attributes.contains(&Some(false))
        {
            return Ok(false);
        }
        descriptor.value.map(|value| typed(object).set_element(cx, index, value)).transpose()?;
        Ok(true)
    }

    fn has_property(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<bool> {
        match numeric_index(cx, key) {
            Some(index) => Ok(index < typed(object).len()),
            None => cx.ordinary_has_property(object, key),
        }
    }

    fn get<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        receiver: Local<'_>,
    ) -> Result<Local<'s>> {
        match numeric_index(cx, key) {
            Some(index) => Ok(typed(object).get_element(cx, index)?.unwrap_or(cx.undefined())),
            None => cx.ordinary_get(object, key, receiver),
        }
    }

    fn set(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        receiver: Local<'_>,
    ) -> Result<bool> {
        match numeric_index(cx, key) {
            Some(index) if object == receiver => {
                typed(object).set_element(cx, index, value).map(|()| true)
            }
            Some(index) if index >= typed(object).len() => Ok(true),
            _ => cx.ordinary_set(object, key, value, receiver),
        }
    }

    fn delete(&self, cx: &mut Cx<'_>, object: Local<'_, JsObject>, key: Key<'_>) -> Result<bool> {
        match numeric_index(cx, key) {
            Some(index) => Ok(index >= typed(object).len()),
            None => cx.ordinary_delete(object, key),
        }
    }

    fn own_keys<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, List>> {
        cx.ordinary_own_keys(object, typed(object).len())
    }
}
