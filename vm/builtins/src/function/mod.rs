//! `Function`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub static FUNCTION_PROTOTYPE: Template = Template::function(
    Native::new("", 0, |cx, _| Ok(cx.undefined())),
    &crate::object::OBJECT_PROTOTYPE,
    &[],
);
pub static FUNCTION: Template = Template::function(
    Native::new("Function", 0, |cx, _| Ok(cx.undefined())),
    &crate::function::FUNCTION_PROTOTYPE,
    &[],
);
pub static THROW_TYPE_ERROR: Template = Template::function(
    Native::new("", 0, |cx, _| Ok(cx.undefined())),
    &crate::function::FUNCTION_PROTOTYPE,
    &[],
);
