//! `Array`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub static ARRAY_PROTOTYPE: Template =
    Template { base: Base::Array(&crate::object::OBJECT_PROTOTYPE), properties: &[] };
pub static ARRAY_VALUES: Template = Template::function(
    Native::new("values", 0, |cx, _| Ok(cx.undefined())),
    &crate::function::FUNCTION_PROTOTYPE,
    &[],
);
