//! What can go wrong.

use std::{fmt, io};

use caroni_runtime::{Cx, JsObject, JsString, Local, Termination, Throw};

use crate::Site;
use crate::convert::Convert;

/// Why an isolate could not be made, or did not finish its work.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A script threw, or had a syntax error.
    Exception(Box<Exception>),
    /// A script needed more memory than the heap may have. No script can catch this.
    #[non_exhaustive]
    HeapLimit {
        /// The limit on the old space, in bytes.
        limit: usize,
    },
    /// The host stopped the script.
    Terminated,
    /// A setting of the builder makes no sense, for this reason.
    InvalidOption(String),
    /// The system refused the address space for a heap.
    AddressSpace(io::Error),
}

/// A value that was thrown and not caught.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exception {
    /// The value as a string, such as `TypeError: f is not a function`.
    pub message: String,
    /// Its `stack` property, if that is a string.
    pub stack: Option<String>,
    /// Where it was thrown or, for a syntax error, found.
    pub site: Option<Site>,
}

impl Error {
    /// Takes what is pending in the isolate, which can then run again.
    pub(crate) fn take(cx: &mut Cx<'_>, throw: Throw) -> Self {
        match cx.take_exception(throw).and_then(|value| Exception::describe(cx, value)) {
            Ok(exception) => Self::Exception(Box::new(exception)),
            Err(_) => Self::of_termination(cx, cx.take_termination()),
        }
    }

    pub(crate) fn of_termination(cx: &Cx<'_>, termination: Option<Termination>) -> Self {
        match termination {
            Some(Termination::OutOfMemory) => {
                Self::HeapLimit { limit: cx.heap().statistics().limit }
            }
            _ => Self::Terminated,
        }
    }
}

impl Exception {
    /// Describing a value may run a script. What that throws is ignored; only a termination fails.
    fn describe(cx: &mut Cx<'_>, value: Local<'_>) -> Result<Self, Throw> {
        let site = Site::of_exception(cx, value);
        let message = String::convert(cx, value);
        let message = cx.catch(message)?.unwrap_or_else(|_| value.to_string());
        let stack = value.cast::<JsObject>().map_or(Ok(cx.undefined()), |it| cx.get(it, "stack"));
        let stack = cx.catch(stack)?.ok().filter(|stack| stack.is::<JsString>());
        let stack = stack.map(|stack| String::convert(cx, stack)).transpose()?;
        Ok(Self { message, stack, site })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exception(exception) => exception.fmt(formatter),
            Self::HeapLimit { limit } => {
                write!(formatter, "out of memory: reached the heap limit of {} MB", limit >> 20)
            }
            Self::Terminated => formatter.write_str("the script was terminated"),
            Self::InvalidOption(reason) => formatter.write_str(reason),
            Self::AddressSpace(error) => write!(formatter, "cannot reserve the heap: {error}"),
        }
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

impl std::error::Error for Error {}

impl std::error::Error for Exception {}
