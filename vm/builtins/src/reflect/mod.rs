//! `Reflect`

use caroni_runtime::*;

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::{
    OBJECT_PROTOTYPE, from_property_descriptor, keys_to_array, prototype_of, require_object,
    require_prototype, to_property_descriptor,
};

pub(crate) static GLOBALS: &[Property] = &[Property::object("Reflect", &REFLECT)];

static REFLECT: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("defineProperty", 3, define_property),
        Property::method("deleteProperty", 2, delete_property),
        Property::object("apply", &REFLECT_APPLY),
        Property::object("construct", &REFLECT_CONSTRUCT),
        Property::method("get", 2, get),
        Property::method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        Property::method("getPrototypeOf", 1, get_prototype_of),
        Property::method("has", 2, has),
        Property::method("isExtensible", 1, is_extensible),
        Property::method("ownKeys", 1, own_keys),
        Property::method("preventExtensions", 1, prevent_extensions),
        Property::method("set", 3, set),
        Property::method("setPrototypeOf", 2, set_prototype_of),
        Property::to_string_tag("Reflect"),
    ],
);

pub(crate) static REFLECT_APPLY: Template =
    Template::function(Native::new("apply", 3, apply), &FUNCTION_PROTOTYPE, &[]);

pub(crate) static REFLECT_CONSTRUCT: Template =
    Template::function(Native::new("construct", 2, construct), &FUNCTION_PROTOTYPE, &[]);

fn apply<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [target, this, arguments] = args.take();
    cx.require_callable(target)?;
    cx.apply(target, this, arguments)
}

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = args.get(0);
    let new_target = args.try_get(2).unwrap_or(target);
    if let Some(unfit) = [target, new_target].into_iter().find(|value| !value.is_constructor()) {
        return Err(cx.type_error(format_args!("{unfit} is not a constructor")));
    }
    let arguments = cx.list_from_array_like(args.get(1))?;
    cx.construct_with(target, arguments, new_target.cast()).map(Handle::upcast)
}

fn define_property<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.defineProperty")?;
    let key = cx.to_property_key(args.get(1))?;
    let descriptor = to_property_descriptor(cx, args.get(2))?;
    cx.define_own_property(target, key, &descriptor).map(|done| cx.value(done))
}

fn delete_property<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.deleteProperty")?;
    cx.delete(target, args.get(1)).map(|done| cx.value(done))
}

fn get<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.get")?;
    let key = cx.to_property_key(args.get(1))?;
    cx.get_with_receiver(target, key, args.try_get(2).unwrap_or(target.upcast()))
}

fn get_own_property_descriptor<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.getOwnPropertyDescriptor")?;
    let descriptor = cx.get_own_property(target, args.get(1))?;
    from_property_descriptor(cx, descriptor.as_ref())
}

fn get_prototype_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.getPrototypeOf")?;
    prototype_of(cx, target.upcast())
}

fn has<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.has")?;
    cx.has_property(target, args.get(1)).map(|has| cx.value(has))
}

fn is_extensible<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.isExtensible")?;
    cx.is_extensible(target).map(|extensible| cx.value(extensible))
}

fn own_keys<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.ownKeys")?;
    let keys = cx.own_keys(target)?;
    keys_to_array(cx, keys)
}

fn prevent_extensions<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.preventExtensions")?;
    cx.prevent_extensions(target).map(|done| cx.value(done))
}

fn set<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.set")?;
    let key = cx.to_property_key(args.get(1))?;
    let receiver = args.try_get(3).unwrap_or(target.upcast());
    cx.set_with_receiver(target, key, args.get(2), receiver).map(|done| cx.value(done))
}

fn set_prototype_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = require_object(cx, args.get(0), "Reflect.setPrototypeOf")?;
    let prototype = require_prototype(cx, args.get(1))?;
    cx.set_prototype_of(target, prototype).map(|done| cx.value(done))
}
