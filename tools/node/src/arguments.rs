//! Checking the arguments of native functions, and throwing errors as Node does.

use caroni_runtime::*;

/// Longer than any path.
const MAX_SHORT_STRING: u32 = 1 << 16;

/// A function of a module. Unlike the standard library's, it is enumerable.
pub(crate) const fn export(name: &'static str, length: u32, call: Builtin) -> Property {
    Property::method(name, length, call).with(Attributes::DEFAULT)
}

/// Throws an error that has these properties, of which Node's always have `code`.
pub(crate) fn throw_with(
    cx: &mut Cx<'_>,
    error_type: ErrorType,
    message: &str,
    details: &[(&str, &str)],
) -> Throw {
    let error = cx.escape(|cx, _| {
        let error = cx.new_error(error_type, message)?;
        for &(key, text) in details {
            let text = cx.new_string(text)?;
            cx.define(error, key, text, Attributes::DEFAULT)?;
        }
        Ok(error)
    });
    error.map_or_else(|throw| throw, |error| cx.throw(error))
}

pub(crate) fn invalid_argument(
    cx: &mut Cx<'_>,
    name: &str,
    expected: &str,
    value: Local<'_>,
) -> Throw {
    let received = value.quoted();
    let message = format!("The \"{name}\" argument must be {expected}. Received {received}");
    throw_with(cx, ErrorType::Type, &message, &[("code", "ERR_INVALID_ARG_TYPE")])
}

pub(crate) fn string<'a>(
    cx: &mut Cx<'_>,
    name: &str,
    value: Local<'a>,
) -> Result<Local<'a, JsString>> {
    value.cast().ok_or_else(|| invalid_argument(cx, name, "of type string", value))
}

/// A path or a name.
pub(crate) fn short_string(cx: &mut Cx<'_>, name: &str, value: Local<'_>) -> Result<String> {
    match string(cx, name, value)? {
        text if text.len() <= MAX_SHORT_STRING => Ok(text.to_rust_string()),
        _ => Err(invalid_argument(cx, name, "shorter", value)),
    }
}

pub(crate) fn string_array<'s>(
    cx: &mut Cx<'s>,
    texts: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Local<'s>> {
    let list = cx.new_list()?;
    for text in texts {
        cx.scope(|cx, _| cx.new_string(text.as_ref()).and_then(|text| list.push(cx, text)))?;
    }
    cx.array_from_list(list).map(Handle::upcast)
}

pub(crate) fn object_of_numbers<'s, 'k>(
    cx: &mut Cx<'s>,
    entries: impl IntoIterator<Item = (&'k str, f64)>,
) -> Result<Local<'s>> {
    let object = cx.new_object()?;
    for (key, number) in entries {
        cx.define(object, key, number, Attributes::DEFAULT)?;
    }
    Ok(object.upcast())
}
