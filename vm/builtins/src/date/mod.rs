//! `Date`

mod calendar;
mod format;
mod parse;
mod prototype;
mod zone;

use calendar::{YEAR, make_date, make_full_year, time_clip};
use caroni_runtime::*;
pub use prototype::DATE_PROTOTYPE;
use zone::Zone;

use crate::function::FUNCTION_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Date", &DATE)];

static DATE: Template = Template::function(
    Native::constructor("Date", 7, construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&DATE_PROTOTYPE),
        Property::method("now", 0, |cx, _| Ok(cx.value(now()))),
        Property::method("parse", 1, |cx, args| parse(cx, args.get(0)).map(|time| cx.value(time))),
        Property::method("UTC", 7, |cx, args| {
            time_from_fields(cx, args).map(|time| cx.value(time_clip(time)))
        }),
    ],
);

/// What `toISOString` gives for a time value, unless that is NaN.
pub fn iso_string(time: f64) -> Option<String> {
    valid(time).map(format::iso)
}

fn valid(time: f64) -> Option<i64> {
    (!time.is_nan()).then_some(time as i64)
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn parse(cx: &mut Cx<'_>, text: Local<'_>) -> Result<f64> {
    let text = cx.to_flat_string(text)?;
    Ok(parse::parse(cx, text.chars(cx)))
}

/// The time that the arguments of `Date.UTC` or the constructor give, before any zone is applied.
fn time_from_fields(cx: &mut Cx<'_>, args: Args<'_>) -> Result<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, argument) in fields.iter_mut().zip(args.iter()) {
        *field = cx.to_number(argument)?;
    }
    fields[YEAR] = make_full_year(fields[YEAR]);
    Ok(make_date(fields))
}

fn time_from_value(cx: &mut Cx<'_>, value: Local<'_>) -> Result<f64> {
    if let Some(date) = value.cast::<JsDate>() {
        return Ok(date.time());
    }
    let primitive = cx.to_primitive(value, PreferredType::Default)?;
    if primitive.is::<JsString>() { parse(cx, primitive) } else { cx.to_number(primitive) }
}

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let Some(new_target) = args.new_target() else {
        return Ok(cx.new_string(&format::date_and_time(Zone::local(cx), now()))?.upcast());
    };
    let time = match args.len() {
        0 => now() as f64,
        1 => time_from_value(cx, args.get(0))?,
        _ => Zone::local(cx).to_utc(time_from_fields(cx, args)?),
    };
    let date = cx.create_from_constructor::<JsDate>(new_target, &DATE_PROTOTYPE)?;
    date.set_time(time_clip(time));
    Ok(date.upcast())
}
