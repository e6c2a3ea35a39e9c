//! `Math`
//!
//! The transcendental functions come from `libm`, so that every platform gives the same results.

mod sum;

use std::cell::RefCell;
use std::f64::consts;

use caroni_runtime::optimized::Inlined;
use caroni_runtime::*;

use crate::object::OBJECT_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Math", &MATH)];

/// A method that applies a function to ToNumber of its argument.
macro_rules! unary {
    ($name:literal, $function:expr) => {{
        extern "C" fn unboxed(number: f64) -> f64 {
            $function(number)
        }
        unary!($name, $function, Inlined::Unary(unboxed))
    }};
    ($name:literal, $function:expr, $inlined:expr) => {
        Property::method($name, 1, |cx, args| {
            cx.to_number(args.get(0)).map($function).map(|result| cx.value(result))
        })
        .inlined($inlined)
    };
}

/// A method that applies a function to ToNumber of its two arguments.
macro_rules! binary {
    ($name:literal, $function:expr) => {{
        extern "C" fn unboxed(first: f64, second: f64) -> f64 {
            $function(first, second)
        }
        binary!($name, $function, Inlined::Binary(unboxed))
    }};
    ($name:literal, $function:expr, $inlined:expr) => {
        Property::method($name, 2, |cx, args| {
            let (first, second) = (cx.to_number(args.get(0))?, cx.to_number(args.get(1))?);
            Ok(cx.value($function(first, second)))
        })
        .inlined($inlined)
    };
}

pub static MATH: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        unary!("abs", f64::abs, Inlined::Abs),
        unary!("acos", libm::acos),
        unary!("acosh", libm::acosh),
        unary!("asin", libm::asin),
        unary!("asinh", libm::asinh),
        unary!("atan", libm::atan),
        unary!("atanh", libm::atanh),
        binary!("atan2", libm::atan2),
        unary!("ceil", f64::ceil, Inlined::Ceil),
        unary!("cbrt", libm::cbrt),
        unary!("expm1", libm::expm1),
        unary!("clz32", |number| to_int32(number).leading_zeros(), Inlined::Clz32),
        unary!("cos", libm::cos),
        unary!("cosh", libm::cosh),
        unary!("exp", libm::exp),
        unary!("floor", f64::floor, Inlined::Floor),
        unary!("fround", |number| f64::from(number as f32), Inlined::Fround),
        Property::method("hypot", 2, hypot),
        binary!("imul", multiply_wrapping, Inlined::Imul),
        unary!("log", libm::log),
        unary!("log1p", libm::log1p),
        unary!("log2", libm::log2),
        unary!("log10", libm::log10),
        Property::method("max", 2, |cx, args| fold(cx, args, f64::NEG_INFINITY, maximum))
            .inlined(Inlined::Max),
        Property::method("min", 2, |cx, args| fold(cx, args, f64::INFINITY, minimum))
            .inlined(Inlined::Min),
        binary!("pow", exponentiate),
        Property::method("random", 0, random),
        unary!("round", round, Inlined::Round),
        unary!("sign", |number: f64| if number == 0.0 { number } else { number.signum() }),
        unary!("sin", libm::sin),
        unary!("sinh", libm::sinh),
        unary!("sqrt", f64::sqrt, Inlined::Sqrt),
        unary!("tan", libm::tan),
        unary!("tanh", libm::tanh),
        unary!("trunc", f64::trunc, Inlined::Trunc),
        Property::constant("E", consts::E),
        Property::constant("LN10", consts::LN_10),
        Property::constant("LN2", consts::LN_2),
        Property::constant("LOG10E", consts::LOG10_E),
        Property::constant("LOG2E", consts::LOG2_E),
        Property::constant("PI", consts::PI),
        Property::constant("SQRT1_2", consts::FRAC_1_SQRT_2),
        Property::constant("SQRT2", consts::SQRT_2),
        unary!("f16round", round_to_f16),
        Property::method("sumPrecise", 1, sum::sum_precise),
        Property::to_string_tag("Math"),
    ],
);

/// Combines ToNumber of all the arguments.
fn fold<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    identity: f64,
    combine: impl Fn(f64, f64) -> f64,
) -> Result<Local<'s>> {
    let mut result = identity;
    for argument in args.iter() {
        result = combine(result, cx.to_number(argument)?);
    }
    Ok(cx.value(result))
}

/// Scales by the largest argument against overflow, and sums with Kahan's compensation. V8 does the
/// same, and so the last bit agrees with it.
fn hypot<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    // The size of the stack bounds this.
    let sides: Vec<_> = args.iter().map(|side| cx.to_number(side)).collect::<Result<_>>()?;
    let largest = sides.iter().fold(0.0, |largest, side| side.abs().max(largest));
    if largest.is_infinite() {
        return Ok(cx.value(largest));
    }
    let scale = if largest == 0.0 { 1.0 } else { largest };
    let (sum, _) = sides.iter().fold((0.0f64, 0.0), |(sum, excess), side| {
        let term = (side / scale).powi(2) - excess;
        (sum + term, (sum + term - sum) - term)
    });
    Ok(cx.value(sum.sqrt() * scale))
}

/// Unlike [`f64::max`], it keeps a NaN and orders the zeros.
fn maximum(left: f64, right: f64) -> f64 {
    let is_left = left > right || left.is_nan() || (left == right && left.is_sign_positive());
    if is_left { left } else { right }
}

fn minimum(left: f64, right: f64) -> f64 {
    -maximum(-left, -right)
}

fn multiply_wrapping(left: f64, right: f64) -> i32 {
    to_int32(left).wrapping_mul(to_int32(right))
}

/// A tie goes towards positive infinity. Adding a half first would round twice.
fn round(number: f64) -> f64 {
    let above = number.ceil();
    if above - 0.5 > number { above - 1.0 } else { above }
}

/// An isolate's source for `Math.random`. It is not fit for secrets.
#[derive(Default)]
struct Generator(RefCell<fastrand::Rng>);

fn random<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let bits = cx.state::<Generator>().0.borrow_mut().u64(..) >> (64 - f64::MANTISSA_DIGITS);
    Ok(cx.value(bits as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64))
}
