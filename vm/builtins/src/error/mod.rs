//! Errors

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub static ERROR_PROTOTYPE: Template = Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);
pub static AGGREGATE_ERROR_PROTOTYPE: Template =
    Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);
pub static SUPPRESSED_ERROR_PROTOTYPE: Template =
    Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);

/// An error with a stack trace. It runs no script.
pub fn new_error<'s>(
    cx: &mut Cx<'s>,
    prototype: &'static Template,
    message: Option<Local<'_, JsString>>,
) -> Result<Local<'s, JsObject>> {
    let error = cx.create::<JsError>(prototype)?;
    message.map(|message| cx.define(error, "message", message, Attributes::HIDDEN)).transpose()?;
    Ok(error.upcast())
}

pub(crate) fn create_error<'s>(
    cx: &mut Cx<'s>,
    _: ErrorType,
    message: Local<'s, JsString>,
) -> Result<Local<'s, JsObject>> {
    new_error(cx, &ERROR_PROTOTYPE, Some(message))
}
