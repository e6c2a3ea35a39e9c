//! `GeneratorFunction`, `AsyncFunction` and `AsyncGeneratorFunction`.

use caroni_runtime::*;

use super::{ASYNC_GENERATOR_PROTOTYPE, GENERATOR_PROTOTYPE};
use crate::function::{FUNCTION, FUNCTION_PROTOTYPE, create_dynamic_function};

/// A link between a constructor and its prototypes that can be redefined, but not assigned.
pub(super) const fn link(name: &'static str, target: &'static Template) -> Property {
    Property::object(name, target).with(Attributes::CONFIGURABLE)
}

static GENERATOR_FUNCTION: Template = Template::function(
    Native::constructor("GeneratorFunction", 1, |cx, args| {
        create_dynamic_function(cx, args, "function*", &GENERATOR_FUNCTION_PROTOTYPE)
    }),
    &FUNCTION,
    &[Property::prototype(&GENERATOR_FUNCTION_PROTOTYPE)],
);

pub static GENERATOR_FUNCTION_PROTOTYPE: Template = Template::object(
    &FUNCTION_PROTOTYPE,
    &[
        link("prototype", &GENERATOR_PROTOTYPE),
        link("constructor", &GENERATOR_FUNCTION),
        Property::to_string_tag("GeneratorFunction"),
    ],
);

static ASYNC_FUNCTION: Template = Template::function(
    Native::constructor("AsyncFunction", 1, |cx, args| {
        create_dynamic_function(cx, args, "async function", &ASYNC_FUNCTION_PROTOTYPE)
    }),
    &FUNCTION,
    &[Property::prototype(&ASYNC_FUNCTION_PROTOTYPE)],
);

pub static ASYNC_FUNCTION_PROTOTYPE: Template = Template::object(
    &FUNCTION_PROTOTYPE,
    &[link("constructor", &ASYNC_FUNCTION), Property::to_string_tag("AsyncFunction")],
);

static ASYNC_GENERATOR_FUNCTION: Template = Template::function(
    Native::constructor("AsyncGeneratorFunction", 1, |cx, args| {
        create_dynamic_function(cx, args, "async function*", &ASYNC_GENERATOR_FUNCTION_PROTOTYPE)
    }),
    &FUNCTION,
    &[Property::prototype(&ASYNC_GENERATOR_FUNCTION_PROTOTYPE)],
);

pub static ASYNC_GENERATOR_FUNCTION_PROTOTYPE: Template = Template::object(
    &FUNCTION_PROTOTYPE,
    &[
        link("prototype", &ASYNC_GENERATOR_PROTOTYPE),
        link("constructor", &ASYNC_GENERATOR_FUNCTION),
        Property::to_string_tag("AsyncGeneratorFunction"),
    ],
);
