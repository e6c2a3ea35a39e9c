//! Generators and async functions

use caroni_runtime::*;

pub static GENERATOR_FUNCTION_PROTOTYPE: Template =
    Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);
pub static GENERATOR_PROTOTYPE: Template = Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);
pub static ASYNC_FUNCTION_PROTOTYPE: Template =
    Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);
pub static ASYNC_GENERATOR_FUNCTION_PROTOTYPE: Template =
    Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);
pub static ASYNC_GENERATOR_PROTOTYPE: Template =
    Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);

pub(crate) fn intrinsic(_: caroni_bytecode::Intrinsic) -> Builtin {
    |cx, _| Ok(cx.undefined())
}
