//! `Object`

mod descriptor;
mod enumerate;
mod integrity;
mod prototype;

use caroni_runtime::*;
pub(crate) use descriptor::{from_property_descriptor, to_property_descriptor};
pub(crate) use enumerate::keys_to_array;
pub use prototype::{OBJECT_PROTOTYPE, OBJECT_TO_STRING};

use crate::function::FUNCTION_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Object", &OBJECT)];

pub static OBJECT: Template = Template::function(
    Native::constructor("Object", 1, construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&OBJECT_PROTOTYPE),
        Property::method("assign", 2, enumerate::assign),
        Property::method("getOwnPropertyDescriptor", 2, descriptor::get_own_property_descriptor),
        Property::method("getOwnPropertyDescriptors", 1, descriptor::get_own_property_descriptors),
        Property::method("getOwnPropertyNames", 1, enumerate::get_own_property_names),
        Property::method("getOwnPropertySymbols", 1, enumerate::get_own_property_symbols),
        Property::method("hasOwn", 2, has_own),
        Property::method("is", 2, is),
        Property::method("preventExtensions", 1, integrity::prevent_extensions),
        Property::method("seal", 1, integrity::seal),
        Property::method("create", 2, create),
        Property::method("defineProperties", 2, descriptor::define_properties),
        Property::method("defineProperty", 3, descriptor::define_property),
        Property::method("freeze", 1, integrity::freeze),
        Property::method("getPrototypeOf", 1, |cx, args| prototype_of(cx, args.get(0))),
        Property::method("setPrototypeOf", 2, set_prototype_of),
        Property::method("isExtensible", 1, integrity::is_extensible),
        Property::method("isFrozen", 1, integrity::is_frozen),
        Property::method("isSealed", 1, integrity::is_sealed),
        Property::method("keys", 1, enumerate::keys),
        Property::method("entries", 1, enumerate::entries),
        Property::method("fromEntries", 1, enumerate::from_entries),
        Property::method("values", 1, enumerate::values),
        Property::method("groupBy", 2, enumerate::group_by),
    ],
);

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = match args.new_target().filter(|&new_target| new_target != args.callee()) {
        Some(subclass) => {
            cx.create_from_constructor::<PlainObject>(subclass, &OBJECT_PROTOTYPE)?.upcast()
        }
        None if args.get(0).is_nullish() => cx.new_object()?,
        None => cx.to_object(args.get(0))?,
    };
    Ok(object.upcast())
}

fn create<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [prototype, properties] = args.take();
    let prototype = require_prototype(cx, prototype)?;
    let object = cx.object_create(prototype)?;
    if !properties.is_undefined() {
        descriptor::object_define_properties(cx, object, properties)?;
    }
    Ok(object.upcast())
}

fn has_own<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = cx.to_object(args.get(0))?;
    cx.has_own_property(object, args.get(1)).map(|has| cx.value(has))
}

fn is<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    cx.same_value(args.get(0), args.get(1)).map(|same| cx.value(same))
}

fn set_prototype_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [target, prototype] = args.take();
    require_coercible(cx, target, "Object.setPrototypeOf")?;
    let prototype = require_prototype(cx, prototype)?;
    if let Some(object) = target.cast() {
        set_prototype_or_throw(cx, object, prototype)?;
    }
    Ok(target)
}

/// The prototype of ToObject(`value`), or `null`.
pub(crate) fn prototype_of<'s>(cx: &mut Cx<'s>, value: Local<'_>) -> Result<Local<'s>> {
    let object = cx.to_object(value)?;
    Ok(cx.get_prototype_of(object)?.map_or(cx.null(), Handle::upcast))
}

fn set_prototype_or_throw(
    cx: &mut Cx<'_>,
    object: Local<'_, JsObject>,
    prototype: Option<Local<'_, JsObject>>,
) -> Result<()> {
    if cx.set_prototype_of(object, prototype)? {
        return Ok(());
    }
    Err(if object.is::<JsProxy>() {
        cx.type_error("'setPrototypeOf' on proxy: trap returned falsish")
    } else if !cx.is_extensible(object)? {
        cx.type_error(format_args!("{} is not extensible", object.as_value()))
    } else if cx.raw(object).shape().has(ShapeFlags::IMMUTABLE_PROTOTYPE) {
        cx.type_error(
            "Immutable prototype object 'Object.prototype' cannot have their prototype set",
        )
    } else {
        cx.type_error("Cyclic __proto__ value")
    })
}

/// Throws unless `value` is an object or `null`.
pub(crate) fn require_prototype<'a>(
    cx: &mut Cx<'_>,
    value: Local<'a>,
) -> Result<Option<Local<'a, JsObject>>> {
    if value.is_null() || value.is::<JsObject>() {
        return Ok(value.cast());
    }
    Err(cx.type_error(format_args!("Object prototype may only be an Object or null: {value}")))
}

/// Throws unless `value`, which was given to `method`, is an object.
pub(crate) fn require_object<'a>(
    cx: &mut Cx<'_>,
    value: Local<'a>,
    method: &str,
) -> Result<Local<'a, JsObject>> {
    value.cast().ok_or_else(|| cx.type_error(format_args!("{method} called on non-object")))
}

/// RequireObjectCoercible
fn require_coercible(cx: &mut Cx<'_>, value: Local<'_>, method: &str) -> Result<()> {
    if value.is_nullish() {
        return Err(cx.type_error(format_args!("{method} called on null or undefined")));
    }
    Ok(())
}

/// ThisBooleanValue and its relatives: the receiver of `class.prototype.method`, or the primitive
/// that it wraps, if `accept` takes that.
pub(crate) fn this_primitive<'s, T>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    (class, method): (&str, &str),
    accept: impl FnOnce(Local<'s>) -> Option<T>,
) -> Result<T> {
    let this = args.this();
    accept(this.cast::<JsWrapper>().map_or(this, |wrapper| wrapper.primitive(cx))).ok_or_else(
        || {
            cx.type_error(format_args!(
                "{class}.prototype.{method} requires that 'this' be a {class}"
            ))
        },
    )
}

/// A Boolean or Number object.
pub(crate) fn new_wrapper<'s>(
    cx: &mut Cx<'s>,
    primitive: impl Is<Value>,
    prototype: Local<'_, JsObject>,
) -> Result<Local<'s, JsObject>> {
    let primitive = cx.value(primitive);
    let wrapper = cx.create_with_prototype::<JsWrapper>(Some(prototype))?;
    wrapper.set_primitive(primitive);
    Ok(wrapper.upcast())
}

/// Runs `body` on each item of `list` as a key, in a scope of its own.
pub(crate) fn for_each_key(
    cx: &mut Cx<'_>,
    list: Local<'_, List>,
    mut body: impl for<'i> FnMut(&mut Cx<'i>, Key<'i>) -> Result<()>,
) -> Result<()> {
    (0..list.len()).try_for_each(|index| {
        cx.scope(|cx, _| {
            cx.poll()?;
            let key = list.get(cx, index).to_key(cx)?;
            body(cx, key)
        })
    })
}
