//! `Date.prototype`

use caroni_runtime::*;

use super::calendar::*;
use super::zone::Zone;
use super::{DATE, format, iso_string, valid};
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

const LOCAL: bool = true;
const UTC: bool = false;

pub static DATE_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &DATE),
        Property::method("toString", 0, |cx, args| local_text(cx, args, format::date_and_time)),
        Property::method("toDateString", 0, |cx, args| local_text(cx, args, format::date)),
        Property::method("toTimeString", 0, |cx, args| local_text(cx, args, format::time)),
        Property::method("toISOString", 0, to_iso_string),
        Property::object("toUTCString", &TO_UTC_STRING),
        Property::object("toGMTString", &TO_UTC_STRING),
        Property::method("getDate", 0, get::<DAY, LOCAL>),
        Property::method("setDate", 1, set::<DAY, LOCAL>),
        Property::method("getDay", 0, |cx, args| read(cx, args, LOCAL, week_day)),
        Property::method("getFullYear", 0, get::<YEAR, LOCAL>),
        Property::method("setFullYear", 3, set::<YEAR, LOCAL>),
        Property::method("getHours", 0, get::<HOUR, LOCAL>),
        Property::method("setHours", 4, set::<HOUR, LOCAL>),
        Property::method("getMilliseconds", 0, get::<MILLISECOND, LOCAL>),
        Property::method("setMilliseconds", 1, set::<MILLISECOND, LOCAL>),
        Property::method("getMinutes", 0, get::<MINUTE, LOCAL>),
        Property::method("setMinutes", 3, set::<MINUTE, LOCAL>),
        Property::method("getMonth", 0, get::<MONTH, LOCAL>),
        Property::method("setMonth", 2, set::<MONTH, LOCAL>),
        Property::method("getSeconds", 0, get::<SECOND, LOCAL>),
        Property::method("setSeconds", 2, set::<SECOND, LOCAL>),
        Property::method("getTime", 0, get_time),
        Property::method("setTime", 1, set_time),
        Property::method("getTimezoneOffset", 0, get_timezone_offset),
        Property::method("getUTCDate", 0, get::<DAY, UTC>),
        Property::method("setUTCDate", 1, set::<DAY, UTC>),
        Property::method("getUTCDay", 0, |cx, args| read(cx, args, UTC, week_day)),
        Property::method("getUTCFullYear", 0, get::<YEAR, UTC>),
        Property::method("setUTCFullYear", 3, set::<YEAR, UTC>),
        Property::method("getUTCHours", 0, get::<HOUR, UTC>),
        Property::method("setUTCHours", 4, set::<HOUR, UTC>),
        Property::method("getUTCMilliseconds", 0, get::<MILLISECOND, UTC>),
        Property::method("setUTCMilliseconds", 1, set::<MILLISECOND, UTC>),
        Property::method("getUTCMinutes", 0, get::<MINUTE, UTC>),
        Property::method("setUTCMinutes", 3, set::<MINUTE, UTC>),
        Property::method("getUTCMonth", 0, get::<MONTH, UTC>),
        Property::method("setUTCMonth", 2, set::<MONTH, UTC>),
        Property::method("getUTCSeconds", 0, get::<SECOND, UTC>),
        Property::method("setUTCSeconds", 2, set::<SECOND, UTC>),
        Property::method("valueOf", 0, get_time),
        Property::method("getYear", 0, |cx, args| {
            read(cx, args, LOCAL, |time| fields(time)[YEAR] - 1900)
        }),
        Property::method("setYear", 1, set_year),
        Property::method("toJSON", 1, to_json),
        Property::method("toLocaleString", 0, |cx, args| {
            local_text(cx, args, format::locale_date_and_time)
        }),
        Property::method("toLocaleDateString", 0, |cx, args| {
            local_text(cx, args, format::locale_date)
        }),
        Property::method("toLocaleTimeString", 0, |cx, args| {
            local_text(cx, args, format::locale_time)
        }),
        Property::method("", 1, to_primitive)
            .at(WellKnown::ToPrimitive)
            .with(Attributes::CONFIGURABLE),
    ],
);

static TO_UTC_STRING: Template = Template::function(
    Native::new("toUTCString", 0, |cx, args| text(cx, args, |_, time| format::utc(time))),
    &FUNCTION_PROTOTYPE,
    &[],
);

fn this_date<'s>(cx: &mut Cx<'_>, args: Args<'s>) -> Result<Local<'s, JsDate>> {
    args.this().cast().ok_or_else(|| cx.type_error("this is not a Date object."))
}

/// LocalTime(t), or t itself.
fn wall_clock(cx: &Cx<'_>, time: i64, is_local: bool) -> i64 {
    if is_local { time + Zone::local(cx).offset(time) } else { time }
}

fn read<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    is_local: bool,
    part: fn(i64) -> i64,
) -> Result<Local<'s>> {
    let time = valid(this_date(cx, args)?.time());
    Ok(cx.value(time.map_or(f64::NAN, |time| part(wall_clock(cx, time, is_local)) as f64)))
}

fn get<'s, const FIELD: usize, const IS_LOCAL: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    read(cx, args, IS_LOCAL, |time| fields(time)[FIELD])
}

fn get_time<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_date(cx, args).map(|date| cx.value(date.time()))
}

fn get_timezone_offset<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let behind = valid(this_date(cx, args)?.time()).map(|time| -Zone::local(cx).offset(time));
    Ok(cx.value(behind.map_or(f64::NAN, |ms| ms as f64 / MS_PER_MINUTE as f64)))
}

/// Sets up to `count` fields from `first` on, one for each argument.
fn write<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    is_local: bool,
    first: usize,
    count: usize,
    adjust: fn(f64) -> f64,
) -> Result<Local<'s>> {
    let date = this_date(cx, args)?;
    let old = valid(date.time()).map(|time| wall_clock(cx, time, is_local));
    let mut parts = fields(old.unwrap_or(0)).map(|field| field as f64);
    for index in 0..args.len().clamp(1, count) {
        parts[first + index] = adjust(cx.to_number(args.get(index))?);
    }
    // Only a year makes an invalid date valid.
    if old.is_none() && first != YEAR {
        return Ok(cx.value(f64::NAN));
    }
    let time = make_date(parts);
    date.set_time(time_clip(if is_local { Zone::local(cx).to_utc(time) } else { time }));
    Ok(cx.value(date.time()))
}

fn set<'s, const FIELD: usize, const IS_LOCAL: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let last = if FIELD <= DAY { DAY } else { MILLISECOND };
    write(cx, args, IS_LOCAL, FIELD, last - FIELD + 1, std::convert::identity)
}

fn set_year<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    write(cx, args, LOCAL, YEAR, 1, make_full_year)
}

fn set_time<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let date = this_date(cx, args)?;
    date.set_time(time_clip(cx.to_number(args.get(0))?));
    Ok(cx.value(date.time()))
}

fn text<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    format: impl FnOnce(&Cx<'_>, i64) -> String,
) -> Result<Local<'s>> {
    let text = valid(this_date(cx, args)?.time()).map(|time| format(cx, time));
    Ok(cx.new_string(text.as_deref().unwrap_or("Invalid Date"))?.upcast())
}

fn local_text<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    format: fn(&Zone, i64) -> String,
) -> Result<Local<'s>> {
    text(cx, args, |cx, time| format(Zone::local(cx), time))
}

fn to_iso_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    match iso_string(this_date(cx, args)?.time()) {
        Some(text) => Ok(cx.new_string(&text)?.upcast()),
        None => Err(cx.range_error("Invalid time value")),
    }
}

fn to_json<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = cx.to_object(args.this())?;
    match cx.to_primitive(object.as_value(), PreferredType::Number)?.as_number() {
        Some(time) if !time.is_finite() => Ok(cx.null()),
        _ => cx.invoke(object, "toISOString", &[]),
    }
}

fn to_primitive<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let method = "Date.prototype [ @@toPrimitive ]";
    let object = crate::collection::receiver::<JsObject>(cx, args.this(), method)?;
    let hint = args.get(0);
    let mut is = |name| cx.strict_equals(hint, cx.name(name).as_value());
    let preferred = if is(Name::String)? || is(Name::Default)? {
        PreferredType::String
    } else if is(Name::Number)? {
        PreferredType::Number
    } else {
        return Err(cx.type_error(format_args!("Invalid hint: {hint}")));
    };
    cx.ordinary_to_primitive(object, preferred)
}
