//! `Boolean`

use caroni_runtime::*;

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::{OBJECT_PROTOTYPE, new_wrapper, this_primitive};

pub(crate) static GLOBALS: &[Property] = &[Property::object("Boolean", &BOOLEAN)];

static BOOLEAN: Template = Template::function(
    Native::constructor("Boolean", 1, construct),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&BOOLEAN_PROTOTYPE)],
);

pub static BOOLEAN_PROTOTYPE: Template = Template {
    base: Base::Custom(|cx| {
        cx.intrinsic(&OBJECT_PROTOTYPE).and_then(|parent| new_wrapper(cx, false, parent))
    }),
    properties: &[
        Property::object("constructor", &BOOLEAN),
        Property::method("toString", 0, to_string),
        Property::method("valueOf", 0, value_of),
    ],
};

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = args.get(0).to_boolean();
    let Some(new_target) = args.new_target() else { return Ok(cx.value(value)) };
    let prototype = cx.prototype_from_constructor(new_target, &BOOLEAN_PROTOTYPE)?;
    new_wrapper(cx, value, prototype).map(Handle::upcast)
}

fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = this_primitive(cx, args, ("Boolean", "toString"), Handle::as_boolean)?;
    Ok(cx.name(if value { Name::True } else { Name::False }).upcast())
}

fn value_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_primitive(cx, args, ("Boolean", "valueOf"), Handle::as_boolean)
        .map(|value| cx.value(value))
}
