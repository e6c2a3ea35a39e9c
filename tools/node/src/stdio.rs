//! Writing to the standard output and error. A write is complete when it returns, so nothing is
//! lost at exit, and a slow reader holds the program back instead of filling its heap.

use std::fmt::{self, Write};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use caroni_runtime::*;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use crate::system_error::SystemError;

/// The most that is held outside the heap on its way out.
pub(crate) const CHUNK: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Output,
    Error,
}

impl Stream {
    pub(crate) fn with_descriptor<R>(self, body: impl FnOnce(BorrowedFd<'_>) -> R) -> R {
        match self {
            Self::Output => body(io::stdout().as_fd()),
            Self::Error => body(io::stderr().as_fd()),
        }
    }

    pub(crate) fn write(self, bytes: &[u8]) -> nix::Result<()> {
        self.with_descriptor(|descriptor| write_all(descriptor, bytes))
    }

    /// Encodes and writes text of any length.
    pub(crate) fn write_text(self, text: impl fmt::Display) -> nix::Result<()> {
        let mut chunks = Chunks { stream: self, pending: String::new(), result: Ok(()) };
        match write!(chunks, "{text}") {
            Ok(()) => self.write(chunks.pending.as_bytes()),
            Err(fmt::Error) => chunks.result,
        }
    }

    /// Writes a message of the host's own. There is nowhere to say that this failed.
    pub(crate) fn complain(self, message: &str) {
        let _ = self.write(message.as_bytes());
    }
}

/// Ends the program quietly if nobody reads its output any more, and throws other errors.
pub(crate) fn check_write(cx: &mut Cx<'_>, result: nix::Result<()>) -> Result<()> {
    result.map_err(|errno| match errno {
        Errno::EPIPE => cx.terminate(Termination::Exit(0)),
        _ => SystemError::new(errno, "write").throw(cx),
    })
}

/// Another process may have made the descriptor non-blocking.
fn write_all(descriptor: BorrowedFd<'_>, mut bytes: &[u8]) -> nix::Result<()> {
    while !bytes.is_empty() {
        let written = nix::unistd::write(descriptor, bytes).or_else(|errno| match errno {
            Errno::EAGAIN => {
                poll(&mut [PollFd::new(descriptor, PollFlags::POLLOUT)], PollTimeout::NONE)
                    .map(|_| 0)
            }
            _ => Err(errno),
        });
        match written {
            Ok(count) => bytes = &bytes[count..],
            Err(Errno::EINTR) => {}
            Err(errno) => return Err(errno),
        }
    }
    Ok(())
}

struct Chunks {
    stream: Stream,
    pending: String,
    result: nix::Result<()>,
}

impl Write for Chunks {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.pending.len() + text.len() <= CHUNK {
            self.pending.push_str(text);
            return Ok(());
        }
        let parts = [self.pending.as_bytes(), text.as_bytes()];
        self.result = parts.into_iter().try_for_each(|part| self.stream.write(part));
        self.pending.clear();
        self.result.map_err(|_| fmt::Error)
    }
}
