//! Why a source text was refused.

use std::fmt;
use std::ops::Range;

use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// An early error, in V8's wording.
    Syntax { message: String, range: Range<u32> },
    /// The text nests more deeply than the native stack allows.
    TooDeep,
    /// The [`Meter`](crate::Meter) did not allow this much.
    TooLarge { bytes: usize },
}

/// The error is boxed to keep the results of the grammar's functions small.
pub(crate) type Result<T> = std::result::Result<T, Box<Error>>;

impl Error {
    pub fn syntax(span: Span, message: impl Into<String>) -> Self {
        Self::Syntax { message: message.into(), range: span.into() }
    }

    pub fn redeclaration(span: Span, name: &str) -> Self {
        Self::syntax(span, format!("Identifier '{name}' has already been declared"))
    }

    pub fn undeclared_private_name(span: Span, name: &str) -> Self {
        Self::syntax(span, format!("Private field '{name}' must be declared in an enclosing class"))
    }
}

#[cold]
#[inline(never)]
pub(crate) fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Error::syntax(span, message)))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax { message, .. } => f.write_str(message),
            Self::TooDeep => f.write_str("Maximum call stack size exceeded"),
            Self::TooLarge { bytes } => write!(f, "Compiling takes at least {bytes} bytes"),
        }
    }
}

impl std::error::Error for Error {}
