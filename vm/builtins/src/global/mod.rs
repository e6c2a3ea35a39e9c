//! The global object.

use caroni_runtime::*;

use crate::number::{PARSE_FLOAT, PARSE_INT};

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
        Property::new("globalThis", Recipe::Computed(|cx| Ok(cx.global_object().upcast()))),
        Property::new("undefined", Recipe::Computed(|cx| Ok(cx.undefined())))
            .with(Attributes::empty()),
        Property::constant("Infinity", f64::INFINITY),
        Property::constant("NaN", f64::NAN),
        Property::object("eval", &EVAL),
        Property::method("isFinite", 1, is_finite),
        Property::method("isNaN", 1, is_nan),
        Property::object("parseFloat", &PARSE_FLOAT),
        Property::object("parseInt", &PARSE_INT),
    ],
);

pub static EVAL: Template =
    Template::function(Native::new("eval", 1, eval), &crate::function::FUNCTION_PROTOTYPE, &[]);

/// An indirect eval. The interpreter performs a direct one without calling this.
fn eval<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = args.get(0);
    value.cast().map_or(Ok(value), |source| cx.eval(source, SourceGoal::IndirectEval))
}

fn is_finite<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    cx.to_number(args.get(0)).map(|number| cx.value(number.is_finite()))
}

fn is_nan<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    cx.to_number(args.get(0)).map(|number| cx.value(number.is_nan()))
}
