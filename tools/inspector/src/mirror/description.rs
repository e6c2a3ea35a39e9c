//! The words by which DevTools names a value.

use caroni_builtins::{collection, date, regexp};
use caroni_runtime::*;

/// A longer function or stack is cut short.
const MAX_TEXT: usize = 64 << 10;

pub(super) struct Description {
    pub(super) subtype: Option<&'static str>,
    pub(super) class_name: String,
    pub(super) text: String,
}

impl Description {
    pub(super) fn of(cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<Self> {
        let class_name = class_name(cx.raw(object));
        let text = if let Some(size) = size(cx.raw(object)) {
            format!("{class_name}({size})")
        } else if object.is::<JsProxy>() {
            format!("Proxy({class_name})")
        } else if object.is::<JsError>() {
            stack(cx, object)?.unwrap_or_else(|| class_name.clone())
        } else if let Some(expression) = object.cast::<JsRegExp>() {
            let pattern = expression.pattern(cx);
            let source = regexp::escape_pattern(cx, pattern.source(cx))?.expect::<JsString>();
            format!("/{}/{}", shortened(cx, source)?, regexp::flags_of(pattern))
        } else if let Some(date) = object.cast::<JsDate>() {
            date::iso_string(date.time()).unwrap_or_else(|| "Invalid Date".into())
        } else if object.is_callable() {
            source_text(cx.raw(object))
        } else {
            class_name.clone()
        };
        Ok(Self { subtype: subtype(object), class_name, text })
    }
}

pub(super) fn of_primitive(cx: &mut Cx<'_>, value: Local<'_>) -> Result<String> {
    Ok(match value.cast::<BigInt>() {
        Some(integer) => format!("{}n", cx.bigint_to_string(integer, 10)?.to_rust_string()),
        None if value.as_number().is_some_and(|it| it.to_bits() == (-0.0_f64).to_bits()) => {
            "-0".into()
        }
        None => value.to_string(),
    })
}

fn subtype(object: Local<'_, JsObject>) -> Option<&'static str> {
    Some(match object.kind()? {
        Kind::JsArray => "array",
        Kind::JsArrayBuffer => "arraybuffer",
        Kind::JsDataView => "dataview",
        Kind::JsDate => "date",
        Kind::JsError => "error",
        Kind::JsMap => "map",
        Kind::JsMapIterator | Kind::JsSetIterator => "iterator",
        Kind::JsPromise => "promise",
        Kind::JsProxy => "proxy",
        Kind::JsRegExp => "regexp",
        Kind::JsSet => "set",
        Kind::JsTypedArray => "typedarray",
        Kind::JsWeakMap => "weakmap",
        Kind::JsWeakSet => "weakset",
        _ => return None,
    })
}

fn class_name(object: Raw<'_, JsObject>) -> String {
    let plain = if object.is_callable() { "Function" } else { "Object" };
    let own = Some(object).filter(|object| !object.is::<JsProxy>());
    own.and_then(Raw::constructor_name).unwrap_or_else(|| plain.into())
}

/// The length of an array or a typed array.
pub(super) fn element_count(object: Raw<'_, JsObject>) -> Option<usize> {
    let of_array = object.cast::<JsArray>().map(|array| array.length() as usize);
    of_array.or_else(|| Some(object.cast::<JsTypedArray>()?.len()))
}

fn size(object: Raw<'_, JsObject>) -> Option<usize> {
    element_count(object)
        .or_else(|| Some(collection::size(object.cast::<JsMap>()?) as usize))
        .or_else(|| Some(collection::size(object.cast::<JsSet>()?) as usize))
        .or_else(|| Some(object.cast::<JsArrayBuffer>()?.len()))
        .or_else(|| Some(object.cast::<JsDataView>()?.bytes()?.len()))
}

fn stack(cx: &mut Cx<'_>, error: Local<'_, JsObject>) -> Result<Option<String>> {
    let stack = cx.get(error, Name::Stack);
    let stack = cx.catch(stack)?.ok().and_then(Handle::cast);
    stack.map(|stack| shortened(cx, stack)).transpose()
}

fn shortened(cx: &mut Cx<'_>, text: Local<'_, JsString>) -> Result<String> {
    Ok(start_of(cx.flatten(text)?.chars(cx)))
}

fn start_of(text: Chars<'_>) -> String {
    let ellipsis = if text.len() > MAX_TEXT { "…" } else { "" };
    format!("{}{ellipsis}", text.slice(0..text.len().min(MAX_TEXT)))
}

fn source_text(function: Raw<'_, JsObject>) -> String {
    let Some(info) = function.cast::<JsFunction>().map(|function| function.shared()) else {
        return "function () { [native code] }".into();
    };
    let native = || format!("function {}() {{ [native code] }}", info.name());
    info.source_text().map_or_else(native, start_of)
}
