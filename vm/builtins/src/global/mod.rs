//! The global object.

use caroni_runtime::*;

pub static GLOBAL: Template = Template::object(
    &crate::object::OBJECT_PROTOTYPE,
    &[
        Property::include(crate::object::GLOBALS),
        Property::include(crate::function::GLOBALS),
        Property::include(crate::array::GLOBALS),
        Property::include(crate::number::GLOBALS),
        Property::include(crate::boolean::GLOBALS),
        Property::include(crate::string::GLOBALS),
        Property::include(crate::symbol::GLOBALS),
        Property::include(crate::date::GLOBALS),
        Property::include(crate::promise::GLOBALS),
        Property::include(crate::regexp::GLOBALS),
        Property::include(crate::error::GLOBALS),
        Property::include(crate::json::GLOBALS),
        Property::include(crate::math::GLOBALS),
        Property::include(crate::binary::GLOBALS),
        Property::include(crate::collection::GLOBALS),
        Property::include(crate::bigint::GLOBALS),
        Property::include(crate::weak_ref::GLOBALS),
        Property::include(crate::proxy::GLOBALS),
        Property::include(crate::reflect::GLOBALS),
        Property::include(crate::iterator::GLOBALS),
        Property::include(crate::dispose::GLOBALS),
        Property::include(crate::uri::GLOBALS),
    ],
);

pub static EVAL: Template = Template::function(
    Native::new("eval", 0, |cx, _| Ok(cx.undefined())),
    &crate::function::FUNCTION_PROTOTYPE,
    &[],
);
