//! `Error` and its relatives.

mod call_site;
mod frame;
mod stack;

use caroni_runtime::*;
use stack::Skip;
pub use stack::creation_site;

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[
    Property::object("Error", &ERROR),
    Property::object("AggregateError", &AGGREGATE_ERROR),
    Property::object("EvalError", &EVAL_ERROR),
    Property::object("RangeError", &RANGE_ERROR),
    Property::object("ReferenceError", &REFERENCE_ERROR),
    Property::object("SyntaxError", &SYNTAX_ERROR),
    Property::object("TypeError", &TYPE_ERROR),
    Property::object("URIError", &URI_ERROR),
    Property::object("SuppressedError", &SUPPRESSED_ERROR),
];

pub static ERROR: Template = Template::function(
    Native::constructor("Error", 1, |cx, args| construct(cx, args, &ERROR_PROTOTYPE)),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&ERROR_PROTOTYPE),
        Property::method("captureStackTrace", 2, stack::capture_stack_trace),
        Property::method("isError", 1, |cx, args| Ok(cx.value(args.get(0).is::<JsError>()))),
        Property::new("stackTraceLimit", Recipe::Number(10.0)).with(Attributes::DEFAULT),
    ],
);

pub static ERROR_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &ERROR),
        Property::new("name", Recipe::String("Error")),
        Property::new("message", Recipe::String("")),
        Property::method("toString", 0, to_string),
    ],
);

macro_rules! error_classes {
    ($($class:ident, $prototype:ident: $name:literal, $length:literal, $construct:ident;)*) => {$(
        pub static $class: Template = Template::function(
            Native::constructor($name, $length, |cx, args| $construct(cx, args, &$prototype)),
            &ERROR,
            &[Property::prototype(&$prototype)],
        );

        pub static $prototype: Template = Template::object(
            &ERROR_PROTOTYPE,
            &[
                Property::object("constructor", &$class),
                Property::new("name", Recipe::String($name)),
                Property::new("message", Recipe::String("")),
            ],
        );
    )*};
}

error_classes! {
    EVAL_ERROR, EVAL_ERROR_PROTOTYPE: "EvalError", 1, construct;
    RANGE_ERROR, RANGE_ERROR_PROTOTYPE: "RangeError", 1, construct;
    REFERENCE_ERROR, REFERENCE_ERROR_PROTOTYPE: "ReferenceError", 1, construct;
    SYNTAX_ERROR, SYNTAX_ERROR_PROTOTYPE: "SyntaxError", 1, construct;
    TYPE_ERROR, TYPE_ERROR_PROTOTYPE: "TypeError", 1, construct;
    URI_ERROR, URI_ERROR_PROTOTYPE: "URIError", 1, construct;
    AGGREGATE_ERROR, AGGREGATE_ERROR_PROTOTYPE: "AggregateError", 2, construct_aggregate;
    SUPPRESSED_ERROR, SUPPRESSED_ERROR_PROTOTYPE: "SuppressedError", 3, construct_suppressed;
}

/// An error with a stack trace. It runs no script and calls no function, so it needs no room on
/// the JavaScript stack.
pub fn new_error<'s>(
    cx: &mut Cx<'s>,
    prototype: &'static Template,
    message: Option<Local<'_, JsString>>,
) -> Result<Local<'s, JsObject>> {
    let error = cx.create::<JsError>(prototype)?.upcast();
    stack::capture(cx, error, Skip::Nothing)?;
    if let Some(message) = message {
        cx.define(error, Name::Message, message, Attributes::HIDDEN)?;
    }
    Ok(error)
}

pub(crate) fn create_error<'s>(
    cx: &mut Cx<'s>,
    error_type: ErrorType,
    message: Local<'s, JsString>,
) -> Result<Local<'s, JsObject>> {
    let prototype = match error_type {
        ErrorType::Error => &ERROR_PROTOTYPE,
        ErrorType::Eval => &EVAL_ERROR_PROTOTYPE,
        ErrorType::Range => &RANGE_ERROR_PROTOTYPE,
        ErrorType::Reference => &REFERENCE_ERROR_PROTOTYPE,
        ErrorType::Syntax => &SYNTAX_ERROR_PROTOTYPE,
        ErrorType::Type => &TYPE_ERROR_PROTOTYPE,
        ErrorType::Uri => &URI_ERROR_PROTOTYPE,
    };
    new_error(cx, prototype, Some(message))
}

/// The steps with which every error constructor begins. The trace leaves out the constructors.
fn begin<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    prototype: &'static Template,
    message: Local<'_>,
) -> Result<Local<'s, JsObject>> {
    let new_target = args.new_target().unwrap_or(args.callee());
    let error = cx.create_from_constructor::<JsError>(new_target, prototype)?.upcast();
    stack::capture(cx, error, new_target.cast().map_or(Skip::First, Skip::Through))?;
    if !message.is_undefined() {
        let message = cx.to_string(message)?;
        cx.define(error, Name::Message, message, Attributes::HIDDEN)?;
    }
    Ok(error)
}

/// `Error(message, options)` and each *NativeError*.
fn construct<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    prototype: &'static Template,
) -> Result<Local<'s>> {
    let error = begin(cx, args, prototype, args.get(0))?;
    if let Some(options) = args.get(1).cast::<JsObject>()
        && cx.has_property(options, "cause")?
    {
        let cause = cx.get(options, "cause")?;
        cx.define(error, "cause", cause, Attributes::HIDDEN)?;
    }
    Ok(error.upcast())
}

fn construct_aggregate<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    prototype: &'static Template,
) -> Result<Local<'s>> {
    let error = construct(cx, args.skip(1), prototype)?;
    let errors = cx.get_iterator(args.get(0))?;
    let errors = cx.iterator_to_list(errors)?;
    let errors = cx.array_from_list(errors)?;
    cx.define(error.expect::<JsObject>(), "errors", errors, Attributes::HIDDEN)?;
    Ok(error)
}

fn construct_suppressed<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    prototype: &'static Template,
) -> Result<Local<'s>> {
    let error = begin(cx, args, prototype, args.get(2))?;
    cx.define(error, "error", args.get(0), Attributes::HIDDEN)?;
    cx.define(error, "suppressed", args.get(1), Attributes::HIDDEN)?;
    Ok(error.upcast())
}

fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let this = args.this();
    let error = this.cast().ok_or_else(|| {
        cx.type_error(format_args!(
            "Method Error.prototype.toString called on incompatible receiver {this}"
        ))
    })?;
    headline(cx, error)?.finish(cx).map(Handle::upcast)
}

/// The text of `Error.prototype.toString`, with which a stack trace begins too.
fn headline(cx: &mut Cx<'_>, error: Local<'_, JsObject>) -> Result<StringBuilder> {
    let mut text = StringBuilder::new();
    match cx.get(error, Name::Name)? {
        name if name.is_undefined() => text.push_str(cx, "Error")?,
        name => cx.to_string(name).and_then(|name| text.push(cx, name))?,
    }
    let message = cx.get(error, Name::Message)?;
    if !message.is_undefined() {
        let message = cx.to_string(message)?;
        if !text.is_empty() && !message.is_empty() {
            text.push_str(cx, ": ")?;
        }
        text.push(cx, message)?;
    }
    Ok(text)
}
