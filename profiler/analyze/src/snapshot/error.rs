//! Why a file is refused.

use std::{fmt, io};

#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    Empty,
    /// It is some other kind of file.
    NotASnapshot(&'static str),
    /// It ends within this section.
    Truncated(String),
    Syntax {
        offset: u64,
        expected: &'static str,
    },
    /// Its parts contradict each other.
    Inconsistent(String),
    TooLarge {
        what: &'static str,
        limit: u64,
    },
    /// It has this version of Caroni's format.
    TooNew(u64),
}

/// Returns [`ReadError::Inconsistent`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::snapshot::ReadError::Inconsistent(format!($($message)*)));
        }
    };
}

pub(super) use ensure;

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(out),
            Self::Empty => out.write_str(
                "the file is empty; a process that dies while it takes a snapshot leaves it so",
            ),
            Self::NotASnapshot(reason) => write!(out, "this is not a heap snapshot: {reason}"),
            Self::Truncated(section) => write!(
                out,
                "the file is truncated in its section `{section}`; it is still being written, \
                 or the writing or a copy was cut short"
            ),
            Self::Syntax { offset, expected } => {
                write!(out, "the file is damaged: expected {expected} at byte {offset}")
            }
            Self::Inconsistent(reason) => write!(out, "the snapshot is inconsistent: {reason}"),
            Self::TooNew(version) => {
                write!(out, "the snapshot has version {version}, which needs a newer Caroni")
            }
            Self::TooLarge { what, limit } => {
                write!(out, "the snapshot is too large: the limit for {what} is {limit}")
            }
        }
    }
}

impl std::error::Error for ReadError {}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
