//! `Symbol`

use caroni_runtime::*;

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::{OBJECT_PROTOTYPE, this_primitive};

pub(crate) static GLOBALS: &[Property] = &[Property::object("Symbol", &SYMBOL)];

macro_rules! well_known {
    ($name:literal, $symbol:ident) => {
        Property::new($name, Recipe::Computed(|cx| Ok(cx.symbol(WellKnown::$symbol).upcast())))
            .with(Attributes::empty())
    };
}

static SYMBOL: Template = Template::function(
    Native::constructor("Symbol", 0, construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&SYMBOL_PROTOTYPE),
        Property::method("for", 1, symbol_for),
        Property::method("keyFor", 1, key_for),
        well_known!("asyncIterator", AsyncIterator),
        well_known!("hasInstance", HasInstance),
        well_known!("isConcatSpreadable", IsConcatSpreadable),
        well_known!("iterator", Iterator),
        well_known!("match", Match),
        well_known!("matchAll", MatchAll),
        well_known!("replace", Replace),
        well_known!("search", Search),
        well_known!("species", Species),
        well_known!("split", Split),
        well_known!("toPrimitive", ToPrimitive),
        well_known!("toStringTag", ToStringTag),
        well_known!("unscopables", Unscopables),
        well_known!("dispose", Dispose),
        well_known!("asyncDispose", AsyncDispose),
    ],
);

pub static SYMBOL_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &SYMBOL),
        Property::method("toString", 0, to_string),
        Property::method("valueOf", 0, value_of),
        Property::getter("description", description),
        Property::to_string_tag("Symbol"),
        Property::method("", 1, value_of).at(WellKnown::ToPrimitive).with(Attributes::CONFIGURABLE),
    ],
);

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if args.new_target().is_some() {
        return Err(cx.type_error("Symbol is not a constructor"));
    }
    let description = args.get(0);
    let description =
        (!description.is_undefined()).then(|| cx.to_string(description)).transpose()?;
    cx.new_symbol(description).map(Handle::upcast)
}

fn symbol_for<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let key = cx.to_string(args.get(0))?;
    cx.registered_symbol(key).map(Handle::upcast)
}

fn key_for<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = args.get(0);
    let symbol = (value.cast::<Symbol>())
        .ok_or_else(|| cx.type_error(format_args!("{value} is not a symbol")))?;
    let key = symbol.description(cx).filter(|_| symbol.is_registered());
    Ok(key.map_or(cx.undefined(), Handle::upcast))
}

/// ThisSymbolValue
fn this_symbol<'s>(cx: &mut Cx<'s>, args: Args<'s>, method: &str) -> Result<Local<'s, Symbol>> {
    this_primitive(cx, args, ("Symbol", method), Handle::cast)
}

fn description<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let symbol = this_symbol(cx, args, "description")?;
    Ok(symbol.description(cx).map_or(cx.undefined(), Handle::upcast))
}

fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let symbol = this_symbol(cx, args, "toString")?;
    symbol_descriptive_string(cx, symbol).map(Handle::upcast)
}

fn value_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    this_symbol(cx, args, "valueOf").map(Handle::upcast)
}

/// SymbolDescriptiveString
pub fn symbol_descriptive_string<'s>(
    cx: &mut Cx<'s>,
    symbol: Local<'_, Symbol>,
) -> Result<Local<'s, FlatString>> {
    let mut text = StringBuilder::new();
    text.push_str(cx, "Symbol(")?;
    if let Some(description) = symbol.description(cx) {
        text.push(cx, description)?;
    }
    text.push_str(cx, ")")?;
    text.finish(cx)
}
