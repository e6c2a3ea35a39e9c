//! `BigInt`

use caroni_runtime::*;
use num_bigint::BigInt as Big;
use num_traits::FromPrimitive;

use crate::function::FUNCTION_PROTOTYPE;
use crate::number::{group_thousands, is_integral, to_radix};
use crate::object::{OBJECT_PROTOTYPE, this_primitive};

pub(crate) static GLOBALS: &[Property] = &[Property::object("BigInt", &BIGINT)];

static BIGINT: Template = Template::function(
    Native::constructor("BigInt", 1, construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&BIGINT_PROTOTYPE),
        Property::method("asUintN", 2, |cx, args| wrap(cx, args, false)),
        Property::method("asIntN", 2, |cx, args| wrap(cx, args, true)),
    ],
);

pub static BIGINT_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &BIGINT),
        Property::method("toLocaleString", 0, to_locale_string),
        Property::method("toString", 0, to_string),
        Property::method("valueOf", 0, value_of),
        Property::to_string_tag("BigInt"),
    ],
);

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if args.new_target().is_some() {
        return Err(cx.type_error("BigInt is not a constructor"));
    }
    let primitive = cx.to_primitive(args.get(0), PreferredType::Number)?;
    let Some(number) = primitive.as_number() else {
        return cx.to_bigint(primitive).map(Handle::upcast);
    };
    let integer = Big::from_f64(number).filter(|_| is_integral(number)).ok_or_else(|| {
        cx.range_error(format_args!(
            "The number {primitive} cannot be converted to a BigInt because it is not an integer"
        ))
    })?;
    cx.new_bigint(&integer).map(Handle::upcast)
}

/// `asIntN` and `asUintN`
fn wrap<'s>(cx: &mut Cx<'s>, args: Args<'s>, signed: bool) -> Result<Local<'s>> {
    let bits = cx.to_index(args.get(0), "Invalid value: not (convertible to) a safe integer")?;
    let value = cx.to_bigint(args.get(1))?;
    let fits = bits > value.bits() && (signed || !value.is_negative());
    if fits {
        return Ok(value.upcast());
    }
    let _scratch = cx.reserve_bigint(bits.max(value.bits()))?;
    let modulus = Big::from(1) << bits;
    let low: Big = value.to_big() & (&modulus - 1);
    let is_negative = signed && bits > 0 && low.bit(bits - 1);
    cx.new_bigint(&if is_negative { low - modulus } else { low }).map(Handle::upcast)
}

/// ThisBigIntValue
fn this_bigint<'s>(cx: &mut Cx<'s>, args: Args<'s>, method: &str) -> Result<Local<'s, BigInt>> {
    this_primitive(cx, args, ("BigInt", method), Handle::cast)
}

/// The only locale is `en-US`, with its default options.
fn to_locale_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = this_bigint(cx, args, "toLocaleString")?;
    let digits = cx.bigint_to_string(value, 10)?;
    let _scratch = cx.charge(3 * digits.len() as usize)?;
    cx.new_string(&group_thousands(&digits.to_rust_string())).map(Handle::upcast)
}

fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = this_bigint(cx, args, "toString")?;
    let radix = to_radix(cx, args.get(0))?;
    cx.bigint_to_string(value, radix).map(Handle::upcast)
}

fn value_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_bigint(cx, args, "valueOf").map(Handle::upcast)
}
