//! `Function`

mod bound;
mod dynamic;

use caroni_bytecode::FunctionKind;
use caroni_runtime::optimized::Inlined;
use caroni_runtime::*;
pub use dynamic::create_dynamic_function;

use crate::object::OBJECT_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Function", &FUNCTION)];

pub static FUNCTION: Template = Template::function(
    Native::constructor("Function", 1, |cx, args| {
        create_dynamic_function(cx, args, "function", &FUNCTION_PROTOTYPE)
    }),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&FUNCTION_PROTOTYPE)],
);

pub static FUNCTION_PROTOTYPE: Template = Template::function(
    Native::new("", 0, |cx, _| Ok(cx.undefined())),
    &OBJECT_PROTOTYPE,
    &[
        Property::new("arguments", Recipe::ThrowingAccessor),
        Property::new("caller", Recipe::ThrowingAccessor),
        Property::object("constructor", &FUNCTION),
        Property::object("apply", &FUNCTION_APPLY),
        Property::method("bind", 1, bound::bind),
        Property::object("call", &FUNCTION_CALL),
        Property::method("toString", 0, to_string),
        Property::method("", 1, has_instance).at(WellKnown::HasInstance).with(Attributes::empty()),
    ],
);

pub static FUNCTION_APPLY: Template = Template::function(
    Native::new("apply", 2, apply).inlined(Inlined::Apply),
    &FUNCTION_PROTOTYPE,
    &[],
);

pub static FUNCTION_CALL: Template = Template::function(
    Native::new("call", 1, call).inlined(Inlined::Call),
    &FUNCTION_PROTOTYPE,
    &[],
);

/// `%ThrowTypeError%`
pub static THROW_TYPE_ERROR: Template = Template {
    base: Base::Custom(|cx| {
        static THROWER: Native = Native::new("", 0, throw_type_error);
        let thrower = cx.new_closure(&THROWER, Undefined)?.upcast();
        cx.set_integrity_level(thrower, IntegrityLevel::Frozen).map(|_| thrower)
    }),
    properties: &[],
};

/// Old programs read `caller` and `arguments` of sloppy functions, which inherit this accessor for
/// both. They get `undefined`, as befits an extension that is absent, and no exception.
fn throw_type_error<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let info = cx.raw(args.this()).cast::<JsFunction>().map(|function| function.shared());
    if info.is_some_and(|info| info.function_kind() == FunctionKind::Normal && !info.is_strict()) {
        return Ok(cx.undefined());
    }
    Err(cx.type_error(
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode \
         functions or the arguments objects for calls to them",
    ))
}

fn apply<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [this, arguments] = args.take();
    let function = cx.require_callable(args.this())?;
    if arguments.is_nullish() {
        cx.call(function, this, &[])
    } else {
        cx.apply(function.upcast(), this, arguments)
    }
}

fn call<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    cx.call_with(args.this(), args.get(0), args.skip(1))
}

fn has_instance<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    cx.ordinary_has_instance(args.this(), args.get(0)).map(|has| cx.value(has))
}

fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if !args.this().is_callable() {
        return Err(cx.type_error("Function.prototype.toString requires that 'this' be a Function"));
    }
    let info = args.this().cast::<JsFunction>().map(|function| function.shared(cx));
    if let Some(info) = info
        && let Some(script) = info.script(cx)
    {
        let range = info.source_start() as usize..info.source_end() as usize;
        return cx.substring(script.source(cx), range).map(Handle::upcast);
    }
    let name = info.map(|info| info.name(cx).to_string()).filter(|name| is_method_name(name));
    let name = name.unwrap_or_default();
    cx.new_string(&format!("function {name}() {{ [native code] }}")).map(Handle::upcast)
}

/// Whether the text of a native function can show this name. That of `get $&`, say, would not parse.
fn is_method_name(name: &str) -> bool {
    let key = name.strip_prefix("get ").or(name.strip_prefix("set ")).unwrap_or(name);
    key.starts_with("[Symbol.") || is_identifier(key)
}

/// Whether `text` looks like an identifier, closely enough to decide how to show it.
pub(crate) fn is_identifier(text: &str) -> bool {
    text.chars().all(|part| part.is_alphanumeric() || "$_".contains(part))
}
