//! `Number`

mod decimal;
mod parse;
mod radix;

use caroni_runtime::*;
pub(crate) use decimal::group_thousands;
pub(crate) use parse::{PARSE_FLOAT, PARSE_INT};

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::{OBJECT_PROTOTYPE, new_wrapper, this_primitive};

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Number", &NUMBER)];

static NUMBER: Template = Template::function(
    Native::constructor("Number", 1, construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&NUMBER_PROTOTYPE),
        Property::method("isFinite", 1, |cx, args| test(cx, args, f64::is_finite)),
        Property::method("isInteger", 1, |cx, args| test(cx, args, is_integral)),
        Property::method("isNaN", 1, |cx, args| test(cx, args, f64::is_nan)),
        Property::method("isSafeInteger", 1, |cx, args| test(cx, args, is_safe_integer)),
        Property::object("parseFloat", &PARSE_FLOAT),
        Property::object("parseInt", &PARSE_INT),
        Property::constant("MAX_VALUE", f64::MAX),
        Property::constant("MIN_VALUE", 0f64.next_up()),
        Property::constant("NaN", f64::NAN),
        Property::constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        Property::constant("POSITIVE_INFINITY", f64::INFINITY),
        Property::constant("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER),
        Property::constant("MIN_SAFE_INTEGER", -MAX_SAFE_INTEGER),
        Property::constant("EPSILON", f64::EPSILON),
    ],
);

pub static NUMBER_PROTOTYPE: Template = Template {
    base: Base::Custom(|cx| {
        cx.intrinsic(&OBJECT_PROTOTYPE).and_then(|parent| new_wrapper(cx, 0, parent))
    }),
    properties: &[
        Property::object("constructor", &NUMBER),
        Property::method("toExponential", 1, to_exponential),
        Property::method("toFixed", 1, to_fixed),
        Property::method("toPrecision", 1, to_precision),
        Property::method("toString", 1, to_string),
        Property::method("valueOf", 0, value_of),
        Property::method("toLocaleString", 0, to_locale_string),
    ],
};

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut value = cx.to_numeric(args.try_get(0).unwrap_or(cx.value(0)))?;
    if let Some(integer) = value.cast::<BigInt>() {
        value = cx.value(integer.to_f64());
    }
    let Some(new_target) = args.new_target() else { return Ok(value) };
    let prototype = cx.prototype_from_constructor(new_target, &NUMBER_PROTOTYPE)?;
    new_wrapper(cx, value, prototype).map(Handle::upcast)
}

/// Whether the argument is a number that passes `test`.
fn test<'s>(cx: &mut Cx<'s>, args: Args<'s>, test: fn(f64) -> bool) -> Result<Local<'s>> {
    Ok(cx.value(args.get(0).as_number().is_some_and(test)))
}

pub(crate) fn is_integral(number: f64) -> bool {
    number.fract() == 0.0
}

fn is_safe_integer(number: f64) -> bool {
    is_integral(number) && number.abs() <= MAX_SAFE_INTEGER
}

/// ThisNumberValue
fn this_number<'s>(cx: &mut Cx<'s>, args: Args<'s>, method: &str) -> Result<f64> {
    this_primitive(cx, args, ("Number", method), Handle::as_number)
}

/// The radix that `toString` was given.
pub(crate) fn to_radix(cx: &mut Cx<'_>, radix: Local<'_>) -> Result<u32> {
    if radix.is_undefined() {
        return Ok(10);
    }
    match cx.to_integer_or_infinity(radix)? {
        radix @ 2.0..=36.0 => Ok(radix as u32),
        _ => Err(cx.range_error("toString() radix must be between 2 and 36")),
    }
}

/// Throws unless `count` is from `least` to 100.
fn check_digits(cx: &mut Cx<'_>, count: f64, least: u8, what: &str) -> Result<usize> {
    if (least.into()..=100.0).contains(&count) {
        return Ok(count as usize);
    }
    Err(cx.range_error(format_args!("{what} argument must be between {least} and 100")))
}

/// Number::toString, in radix 10.
fn shortest<'s>(cx: &mut Cx<'s>, number: f64) -> Result<Local<'s>> {
    cx.number_to_string(number).map(Handle::upcast)
}

/// What `format` makes of the magnitude, after a minus sign if the number is below zero.
fn signed<'s>(
    cx: &mut Cx<'s>,
    number: f64,
    format: impl FnOnce(f64) -> String,
) -> Result<Local<'s>> {
    let mut text = format(number.abs());
    if number < 0.0 {
        text.insert(0, '-');
    }
    cx.new_string(&text).map(Handle::upcast)
}

fn to_exponential<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let number = this_number(cx, args, "toExponential")?;
    let places = cx.to_integer_or_infinity(args.get(0))?;
    if !number.is_finite() {
        return shortest(cx, number);
    }
    let places = check_digits(cx, places, 0, "toExponential()")?;
    let places = (!args.get(0).is_undefined()).then_some(places);
    signed(cx, number, |magnitude| decimal::exponential(magnitude, places))
}

fn to_fixed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let number = this_number(cx, args, "toFixed")?;
    let places = cx.to_integer_or_infinity(args.get(0))?;
    let places = check_digits(cx, places, 0, "toFixed() digits")?;
    if !number.is_finite() || number.abs() >= 1e21 {
        return shortest(cx, number);
    }
    signed(cx, number, |magnitude| decimal::fixed(magnitude, places))
}

fn to_precision<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let number = this_number(cx, args, "toPrecision")?;
    let digits = cx.to_integer_or_infinity(args.get(0))?;
    if args.get(0).is_undefined() || !number.is_finite() {
        return shortest(cx, number);
    }
    let digits = check_digits(cx, digits, 1, "toPrecision()")?;
    signed(cx, number, |magnitude| decimal::precise(magnitude, digits))
}

fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let number = this_number(cx, args, "toString")?;
    let radix = to_radix(cx, args.get(0))?;
    if radix == 10 || !number.is_finite() {
        return shortest(cx, number);
    }
    signed(cx, number, |magnitude| radix::format(magnitude, radix))
}

/// The only locale is `en-US`, with its default options.
fn to_locale_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    match this_number(cx, args, "toLocaleString")? {
        number if number.is_nan() => shortest(cx, number),
        number => signed(cx, number, decimal::localized),
    }
}

fn value_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_number(cx, args, "valueOf").map(|number| cx.value(number))
}
