//! `Object.prototype`

use caroni_runtime::*;

use super::{OBJECT, prototype_of, require_coercible, set_prototype_or_throw};
use crate::function::FUNCTION_PROTOTYPE;

pub static OBJECT_PROTOTYPE: Template = Template {
    base: Base::Object(None),
    properties: &[
        Property::object("constructor", &OBJECT),
        Property::method("__defineGetter__", 2, |cx, args| define_accessor(cx, args, Half::Getter)),
        Property::method("__defineSetter__", 2, |cx, args| define_accessor(cx, args, Half::Setter)),
        Property::method("hasOwnProperty", 1, has_own_property),
        Property::method("__lookupGetter__", 1, |cx, args| lookup_accessor(cx, args, Half::Getter)),
        Property::method("__lookupSetter__", 1, |cx, args| lookup_accessor(cx, args, Half::Setter)),
        Property::method("isPrototypeOf", 1, is_prototype_of),
        Property::method("propertyIsEnumerable", 1, property_is_enumerable),
        Property::object("toString", &OBJECT_TO_STRING),
        Property::method("valueOf", 0, |cx, args| cx.to_object(args.this()).map(Handle::upcast)),
        Property::accessor("__proto__", |cx, args| prototype_of(cx, args.this()), set_proto),
        Property::method("toLocaleString", 0, to_locale_string),
    ],
};

/// `%Object.prototype.toString%`
pub static OBJECT_TO_STRING: Template =
    Template::function(Native::new("toString", 0, to_string), &FUNCTION_PROTOTYPE, &[]);

fn has_own_property<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let key = cx.to_property_key(args.get(0))?;
    let object = cx.to_object(args.this())?;
    cx.has_own_property(object, key).map(|has| cx.value(has))
}

fn is_prototype_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let Some(object) = args.get(0).cast() else { return Ok(cx.value(false)) };
    let prototype = cx.to_object(args.this())?;
    cx.inherits_from(object, prototype).map(|inherits| cx.value(inherits))
}

fn property_is_enumerable<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let key = cx.to_property_key(args.get(0))?;
    let object = cx.to_object(args.this())?;
    let attributes = cx.own_attributes(object, key)?;
    Ok(cx.value(attributes.is_some_and(|own| own.contains(Attributes::ENUMERABLE))))
}

fn to_locale_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    require_coercible(cx, args.this(), "Object.prototype.toLocaleString")?;
    cx.invoke(args.this(), Name::ToString, &[])
}

fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let this = args.this();
    if this.is_nullish() {
        let text = if this.is_null() { "[object Null]" } else { "[object Undefined]" };
        return cx.intern_str(text).map(Handle::upcast);
    }
    let object = cx.to_object(this)?;
    let builtin = builtin_description(cx, object)?;
    let Some(tag) = cx.get(object, WellKnown::ToStringTag)?.cast::<JsString>() else {
        // Interned, because scripts ask in order to compare the answer with a literal.
        return cx.intern_str(builtin).map(Handle::upcast);
    };
    let mut text = StringBuilder::new();
    text.push_str(cx, "[object ")?;
    text.push(cx, tag)?;
    text.push_str(cx, "]")?;
    text.finish(cx).map(Handle::upcast)
}

/// What `toString` says of an object that has no tag of its own.
fn builtin_description(cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<&'static str> {
    if cx.is_array(object.upcast())? {
        return Ok("[object Array]");
    }
    let wrapped = cx.raw(object).cast::<JsWrapper>().map(|wrapper| wrapper.primitive().type_name());
    Ok(match (object.kind(), wrapped) {
        (Some(Kind::JsArguments), _) => "[object Arguments]",
        _ if object.is_callable() => "[object Function]",
        (Some(Kind::JsError), _) => "[object Error]",
        (_, Some(Name::Boolean)) => "[object Boolean]",
        (_, Some(Name::Number)) => "[object Number]",
        (Some(Kind::JsStringWrapper), _) => "[object String]",
        (Some(Kind::JsDate), _) => "[object Date]",
        (Some(Kind::JsRegExp), _) => "[object RegExp]",
        _ => "[object Object]",
    })
}

fn set_proto<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let prototype = args.get(0);
    require_coercible(cx, args.this(), "set Object.prototype.__proto__")?;
    if let Some(object) = args.this().cast()
        && (prototype.is_null() || prototype.is::<JsObject>())
    {
        set_prototype_or_throw(cx, object, prototype.cast())?;
    }
    Ok(cx.undefined())
}

#[derive(Clone, Copy, Debug)]
enum Half {
    Getter,
    Setter,
}

fn define_accessor<'s>(cx: &mut Cx<'s>, args: Args<'s>, half: Half) -> Result<Local<'s>> {
    let [key, function] = args.take();
    let object = cx.to_object(args.this())?;
    if !function.is_callable() {
        return Err(
            cx.type_error(format_args!("Object.prototype.__define{half:?}__: Expecting function"))
        );
    }
    let descriptor = match half {
        Half::Getter => PropertyDescriptor::accessor(Some(function), None, Attributes::DEFAULT),
        Half::Setter => PropertyDescriptor::accessor(None, Some(function), Attributes::DEFAULT),
    };
    cx.define_property_or_throw(object, key, &descriptor)?;
    Ok(cx.undefined())
}

fn lookup_accessor<'s>(cx: &mut Cx<'s>, args: Args<'s>, half: Half) -> Result<Local<'s>> {
    let object = cx.to_object(args.this())?;
    let key = cx.to_property_key(args.get(0))?;
    let (link, found) = (cx.slot(object), cx.slot(cx.undefined()));
    while cx.scope(|cx, _| {
        cx.poll()?;
        let Some(own) = cx.get_own_property(link.get(cx), key)? else {
            return Ok(cx.get_prototype_of(link.get(cx))?.map(|next| link.set(next)).is_some());
        };
        let function = match half {
            Half::Getter => own.get,
            Half::Setter => own.set,
        };
        function.inspect(|&function| found.set(function));
        Ok(false)
    })? {}
    Ok(found.get(cx))
}
