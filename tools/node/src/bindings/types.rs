//! What `util.types`, `util.inspect` and `structuredClone` must know of an object, and scripts
//! cannot find out. Nothing here runs a script.

use caroni_builtins::binary::wrap_shared_memory;
use caroni_builtins::collection::remaining_entries;
use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_builtins::promise::outcome_of;
use caroni_bytecode::FunctionKind;
use caroni_runtime::*;
use unicode_width::UnicodeWidthStr;

use crate::binary::size;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("kindOf", 1, |cx, args| {
            cx.intern_str(kind_of(cx.raw(args.get(0)))).map(Handle::upcast)
        }),
        Property::method("className", 1, class_name),
        Property::method("namedKeys", 1, named_keys),
        Property::method("slotsOf", 2, slots_of),
        Property::method("shareBuffer", 1, share_buffer),
        Property::method("displayWidth", 1, display_width),
    ],
);

/// The built-in class whose internal slots the value has. It is empty for a primitive.
fn kind_of(value: Raw<'_>) -> &'static str {
    use Kind::*;
    let Some(kind) = value.cast::<JsObject>().and_then(Handle::kind) else { return "" };
    match kind {
        JsProxy => "Proxy",
        _ if value.is_callable() => kind_of_function(value),
        JsArguments => "Arguments",
        JsArray => "Array",
        JsArrayBuffer if value.expect::<self::JsArrayBuffer>().is_shared() => "SharedArrayBuffer",
        JsArrayBuffer => "ArrayBuffer",
        JsCoroutine => "Generator",
        JsDataView => "DataView",
        JsDate => "Date",
        JsError => "Error",
        JsMap => "Map",
        JsMapIterator => "MapIterator",
        JsModuleNamespace => "Module",
        JsPromise => "Promise",
        JsRegExp => "RegExp",
        JsSet => "Set",
        JsSetIterator => "SetIterator",
        JsStringWrapper => "String",
        JsTypedArray => "TypedArray",
        JsWeakMap => "WeakMap",
        JsWeakSet => "WeakSet",
        JsWrapper => match value.expect::<self::JsWrapper>().primitive() {
            primitive if primitive.is_number() => "Number",
            primitive if primitive.is::<self::BigInt>() => "BigInt",
            primitive if primitive.is::<self::Symbol>() => "Symbol",
            _ => "Boolean",
        },
        PlainObject => "Object",
        _ => "Other",
    }
}

fn kind_of_function(function: Raw<'_>) -> &'static str {
    let info = function.cast::<JsFunction>().map(|function| function.shared());
    match info.filter(|info| info.native().is_none()).map(|info| info.function_kind()) {
        Some(FunctionKind::Async) => "AsyncFunction",
        Some(FunctionKind::Generator) => "GeneratorFunction",
        Some(FunctionKind::AsyncGenerator) => "AsyncGeneratorFunction",
        Some(FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor) => "Class",
        _ => "Function",
    }
}

/// The name of the constructor that made an object, whatever its prototype is by now.
fn class_name<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    match cx.raw(args.get(0)).cast::<JsObject>().and_then(|object| object.constructor_name()) {
        Some(name) => cx.new_string(&name).map(Handle::upcast),
        None => Ok(cx.undefined()),
    }
}

/// The own keys that are not indexes, however many elements there are.
fn named_keys<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = cx.to_object(args.get(0))?;
    let keys = cx.own_named_keys(object)?;
    cx.array_from_list(keys).map(Handle::upcast)
}

/// `slotsOf(object, limit)` gives an array of what the object hides:
///
/// | of | holds |
/// |---|---|
/// | a promise | nothing, or whether it was rejected and its result |
/// | a proxy | its target and handler, which are null once it is revoked |
/// | a wrapper | its primitive |
/// | an iterator of a collection | whether it yields entries, how many are left, and then up to `limit` keys and values in turn |
fn slots_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = args.get(0);
    let slots = if let Some(promise) = object.cast::<JsPromise>() {
        outcome_of(cx, promise).map_or(Vec::new(), |outcome| {
            vec![cx.value(outcome.is_err()), outcome.unwrap_or_else(|reason| reason)]
        })
    } else if let Some(proxy) = object.cast::<JsProxy>() {
        let parts = [proxy.target(cx), proxy.handler(cx)];
        Vec::from(parts.map(|part| part.map_or(cx.null(), Handle::upcast)))
    } else if let Some(wrapper) = object.cast::<JsWrapper>() {
        vec![wrapper.primitive(cx)]
    } else if let Some(wrapper) = object.cast::<JsStringWrapper>() {
        vec![wrapper.primitive(cx).upcast()]
    } else {
        return preview_iterator(cx, object, size(args.get(1)));
    };
    cx.new_array(&slots).map(Handle::upcast)
}

fn preview_iterator<'s>(cx: &mut Cx<'s>, iterator: Local<'_>, limit: usize) -> Result<Local<'s>> {
    let Some((is_paired, entries)) = remaining_entries(cx.raw(iterator)) else {
        return Ok(cx.undefined());
    };
    let count = entries.count();
    let slots = cx.allocate_array::<FixedArray>(2 * count.min(limit))?;
    let entries = remaining_entries(cx.raw(iterator)).into_iter().flat_map(|(_, all)| all);
    for (index, value) in entries.take(limit).flatten().enumerate() {
        slots.set_at(index, value);
    }
    let list = cx.new_list()?;
    list.push(cx, is_paired)?;
    list.push(cx, count)?;
    for index in 0..2 * count.min(limit) {
        cx.scope(|cx, _| list.push(cx, slots.at(cx, index)))?;
    }
    cx.array_from_list(list).map(Handle::upcast)
}

/// Another `SharedArrayBuffer` over the same memory.
fn share_buffer<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    match args.get(0).cast::<JsArrayBuffer>().and_then(|buffer| buffer.shared_memory()) {
        Some(memory) => wrap_shared_memory(cx, memory).map(Handle::upcast),
        None => Err(cx.type_error("The buffer is not shared")),
    }
}

/// The columns that a string takes in a terminal.
fn display_width<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let text = cx.to_string(args.get(0))?;
    let _charge = cx.charge(3 * text.len() as usize)?;
    let width: usize = text.to_rust_string().split(char::is_control).map(|it| it.width()).sum();
    Ok(cx.value(width))
}
