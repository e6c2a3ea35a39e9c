//! The methods that join strings. They make ropes, and so copy next to nothing.

use caroni_runtime::*;

use super::coercible_this;

pub static METHODS: &[Property] = &[
    Property::method("concat", 1, concat),
    Property::method("padEnd", 1, pad::<false>),
    Property::method("padStart", 1, pad::<true>),
    Property::method("repeat", 1, repeat),
];

fn this_unflattened<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsString>> {
    let this = coercible_this(cx, args)?;
    cx.to_string(this)
}

fn concat<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut result = this_unflattened(cx, args)?;
    for next in args.iter() {
        let next = cx.to_string(next)?;
        result = cx.concat(result, next)?;
    }
    Ok(result.upcast())
}

/// StringPaddingBuiltinsImpl
fn pad<'s, const AT_START: bool>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_unflattened(cx, args)?;
    let length = cx.to_length(args.get(0))? as usize;
    let missing = length.saturating_sub(string.len() as usize);
    let filler = match args.get(1) {
        _ if missing == 0 => return Ok(string.upcast()),
        filler if filler.is_undefined() => cx.character_string(b' '.into())?,
        filler => cx.to_flat_string(filler)?,
    };
    let width = filler.len() as usize;
    if width == 0 {
        return Ok(string.upcast());
    }
    cx.check_string_length(length)?;
    let whole = repeated(cx, filler.upcast(), missing / width)?;
    let rest = cx.substring(filler, 0..missing % width)?;
    let padding = cx.concat(whole, rest)?;
    let (first, second) = if AT_START { (padding, string) } else { (string, padding) };
    cx.concat(first, second).map(Handle::upcast)
}

fn repeat<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_unflattened(cx, args)?;
    let count = cx.to_integer_or_infinity(args.get(0))?;
    if count < 0.0 || count.is_infinite() {
        return Err(cx.range_error(format_args!("Invalid count value: {}", args.get(0))));
    }
    cx.check_string_length((f64::from(string.len()) * count) as usize)?;
    repeated(cx, string, count as usize).map(Handle::upcast)
}

/// `count` copies, by doubling.
fn repeated<'s>(
    cx: &mut Cx<'s>,
    string: Local<'_, JsString>,
    count: usize,
) -> Result<Local<'s, JsString>> {
    let mut result = cx.name(Name::Empty).upcast();
    for bit in (0..usize::BITS - count.leading_zeros()).rev() {
        result = cx.concat(result, result)?;
        if count >> bit & 1 != 0 {
            result = cx.concat(result, string)?;
        }
    }
    Ok(result)
}
