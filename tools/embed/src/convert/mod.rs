//! Between JavaScript's values and `serde`'s data model.

mod access;
mod deserializer;
mod serializer;

use std::fmt::{self, Display};

use caroni_runtime::{self as engine, Cx, Local};
pub(crate) use deserializer::deserialize;
pub(crate) use serializer::serialize;

use crate::Error;

/// Each integer up to this is a number of its own.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
/// An error's path is cut short above this length.
const MAX_PATH_BYTES: usize = 120;

/// ToString. Flattening counts against the heap's limit, so a small rope cannot become a vast
/// `String`.
pub(crate) fn to_rust_string(cx: &mut Cx<'_>, value: Local<'_>) -> engine::Result<String> {
    Ok(cx.to_flat_string(value)?.to_rust_string())
}

/// An error, and the way to the value that it is about.
#[derive(Debug)]
struct Failure {
    error: Error,
    path: String,
}

impl Failure {
    fn new(message: impl Display) -> Self {
        Error::Type(message.to_string()).into()
    }

    /// The same failure, as the container sees it in which `step` leads to the value.
    fn within(mut self, step: impl Display) -> Self {
        if self.path.len() < MAX_PATH_BYTES {
            self.path.insert_str(0, &step.to_string());
        } else if !self.path.starts_with('…') {
            self.path.insert(0, '…');
        }
        self
    }

    fn into_error(self) -> Error {
        match self.error {
            Error::Type(message) if !self.path.is_empty() => {
                Error::Type(format!("{message} (at {})", self.path))
            }
            error => error,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, path: String::new() }
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(formatter)
    }
}

impl std::error::Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl serde::de::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}
