//! `JSON`

mod circle;
mod error;
mod parse;
mod quote;
mod revive;
mod scanner;
mod stringify;

use caroni_runtime::*;
pub use parse::parse_json;
pub use quote::quote_json_string;

pub(crate) static GLOBALS: &[Property] = &[Property::object("JSON", &JSON)];

pub static JSON: Template = Template::object(
    &crate::object::OBJECT_PROTOTYPE,
    &[
        Property::method("parse", 2, parse),
        Property::method("stringify", 3, stringify::stringify),
        Property::method("rawJSON", 1, raw_json),
        Property::method("isRawJSON", 1, |cx, args| Ok(cx.value(args.get(0).is::<JsRawJson>()))),
        Property::to_string_tag("JSON"),
    ],
);

/// The holder of the outermost value.
static WRAPPER: Record = Record { keys: &[""] };

fn parse<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (text, reviver) = (cx.to_flat_string(args.get(0))?, args.get(1));
    if reviver.is_callable() { revive::parse(cx, text, reviver) } else { parse_json(cx, text) }
}

fn raw_json<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let text = cx.to_flat_string(args.get(0))?;
    let chars = text.chars(cx);
    if let Some(0x5B | 0x7B) = chars.get(0) {
        return Err(error::Error { position: 0, problem: error::Problem::Token }.throw(cx, text));
    }
    if chars.is_empty() || chars.trim().len() != chars.len() {
        return Err(cx.syntax_error("Invalid value for JSON.rawJSON"));
    }
    parse_json(cx, text)?;
    let object = cx.create_with_prototype::<JsRawJson>(None)?;
    cx.define(object, "rawJSON", text, Attributes::ENUMERABLE)?;
    cx.prevent_extensions(object.upcast())?;
    Ok(object.upcast())
}
