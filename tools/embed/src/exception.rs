//! Values that were thrown.

use std::fmt;

use caroni_runtime::{self as engine, Cx, ErrorType, JsObject, JsString, Local, Throw};

use crate::convert::to_rust_string;
use crate::{Error, IntoValue, Persistent, Result, Scope, Site, Value};

/// A value that was thrown and not caught. It keeps that value alive.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exception {
    /// The value as a string, such as `TypeError: f is not a function`.
    pub message: String,
    /// Its `stack` property, if that is a string.
    pub stack: Option<String>,
    /// Where it was thrown or, for a syntax error, found. A rejection has only the second.
    pub site: Option<Site>,
    value: Persistent,
}

impl Exception {
    /// The value itself, in a scope of the isolate that threw it.
    pub fn value<'s>(&self, scope: &Scope<'s>) -> Result<Value<'s>> {
        self.value.get(scope)
    }

    /// Takes the pending exception. Only a termination fails.
    pub(crate) fn take(cx: &mut Cx<'_>, throw: Throw) -> engine::Result<Self> {
        let value = cx.take_exception(throw)?;
        Self::describe(cx, value, Site::of_exception(cx, value))
    }

    /// Describing a value may run a script. What that throws is ignored.
    fn describe(cx: &mut Cx<'_>, value: Local<'_>, site: Option<Site>) -> engine::Result<Self> {
        let message = to_rust_string(cx, value);
        let message = cx.catch(message)?.unwrap_or_else(|_| value.to_string());
        let stack = value.cast::<JsObject>().map_or(Ok(cx.undefined()), |it| cx.get(it, "stack"));
        let stack = cx.catch(stack)?.ok().filter(|stack| stack.is::<JsString>());
        let stack = stack.map(|stack| to_rust_string(cx, stack)).transpose()?;
        Ok(Self { message, stack, site, value: Persistent::new(cx, "caroni::Exception", value) })
    }

    /// Another isolate than its own gets only the message.
    pub(crate) fn throw(&self, cx: &mut Cx<'_>) -> Throw {
        match self.value(Scope::of(cx)) {
            Ok(value) if self.site.is_some() => cx.rethrow(value.0),
            Ok(value) => cx.throw(value.0),
            Err(_) => cx.throw_error(ErrorType::Error, &self.message),
        }
    }
}

impl Scope<'_> {
    /// The error with which a callback throws `value`.
    pub fn throw(&mut self, value: impl IntoValue) -> Error {
        self.value(value).map_or_else(|error| error, |value| self.error_from(value.0))
    }

    /// The error for a value that is not the latest to have been thrown.
    pub(crate) fn error_from(&mut self, value: Local<'_>) -> Error {
        let described = self.attempt(|cx| {
            cx.scope(|cx, _| Exception::describe(cx, value, Site::of_syntax_error(cx, value)))
        });
        described.map_or_else(|error| error, |exception| Error::Exception(Box::new(exception)))
    }
}

/// The site, and then the stack or the message.
impl fmt::Display for Exception {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(site) = &self.site {
            writeln!(formatter, "{site}\n")?;
        }
        formatter.write_str(self.stack.as_ref().unwrap_or(&self.message))
    }
}

impl std::error::Error for Exception {}
