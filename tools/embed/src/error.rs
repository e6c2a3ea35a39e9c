//! What can go wrong.

use std::{fmt, io};

use caroni_runtime::{Cx, ErrorType, Termination, Throw};

use crate::{Exception, OutOfMemoryReport, Value, boundary};

/// The result of whatever can run a script or allocate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an isolate could not be made, or did not finish its work.
///
/// A script sees the error that a callback returns as an `Error` object with the same message,
/// unless the variant says otherwise.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A script threw, had a syntax error, or left a rejection unhandled. A callback that returns
    /// this throws the same value again.
    Exception(Box<Exception>),
    /// A script needed more memory than the heap may have. No script can catch this.
    #[non_exhaustive]
    HeapLimit {
        /// The limit on the old space, in bytes.
        limit: usize,
        /// What filled it, unless [that is not wanted](crate::IsolateBuilder::explain_out_of_memory).
        report: Option<Box<OutOfMemoryReport>>,
    },
    /// The host stopped the script. A callback can return this to stop its own.
    Terminated,
    /// A value is not of the type that was wanted. A script sees a `TypeError`.
    Type(String),
    /// A handle was used with an isolate other than its own.
    WrongIsolate,
    /// A [`Traced`](crate::Traced) handle has outlived its owner.
    Collected,
    /// A promise waits for something other than the jobs that have run.
    Pending,
    /// This cannot be done until something that is in progress has ended.
    Busy(String),
    /// A setting makes no sense, for this reason.
    InvalidOption(String),
    /// The system refused the address space for a heap.
    AddressSpace(io::Error),
    /// An error of the embedder's own.
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps a message or another error, for a callback to return.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }

    pub(crate) fn expected(what: impl fmt::Display, found: Value<'_>) -> Self {
        Self::Type(format!("expected {what}, but found {found:?}"))
    }

    /// Takes what is pending in the isolate.
    pub(crate) fn take(cx: &mut Cx<'_>, throw: Throw) -> Self {
        match cx.scope(|cx, _| Exception::take(cx, throw)) {
            Ok(exception) => Self::Exception(Box::new(exception)),
            Err(_) => boundary::report_termination(cx),
        }
    }

    pub(crate) fn of_termination(cx: &Cx<'_>, termination: Option<Termination>) -> Self {
        match termination {
            Some(Termination::OutOfMemory) => crate::limit::error(cx),
            _ => Self::Terminated,
        }
    }

    /// An error that reads the same, and runs none of the embedder's code when shown or dropped.
    pub(crate) fn into_inert(self) -> Self {
        match self {
            Self::Other(error) => Self::Other(error.to_string().into()),
            own => own,
        }
    }

    /// Makes the error pending in the isolate.
    pub(crate) fn throw(self, cx: &mut Cx<'_>) -> Throw {
        match self {
            Self::Exception(exception) => exception.throw(cx),
            Self::Terminated => cx.terminate(Termination::Interrupted),
            Self::Type(message) => cx.type_error(message),
            other => cx.throw_error(ErrorType::Error, &other),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exception(exception) => exception.fmt(formatter),
            Self::HeapLimit { limit, .. } => {
                write!(formatter, "out of memory: reached the heap limit of {} MB", limit >> 20)
            }
            Self::Terminated => formatter.write_str("the script was terminated"),
            Self::WrongIsolate => formatter.write_str("the handle belongs to another isolate"),
            Self::Collected => formatter.write_str("the handle's owner has been collected"),
            Self::Pending => formatter.write_str("the promise is still pending"),
            Self::Type(reason) | Self::Busy(reason) | Self::InvalidOption(reason) => {
                formatter.write_str(reason)
            }
            Self::AddressSpace(error) => write!(formatter, "cannot reserve the heap: {error}"),
            Self::Other(error) => error.fmt(formatter),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Other(error) => error.source(),
            _ => None,
        }
    }
}
