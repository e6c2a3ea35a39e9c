//! Failed system calls, as Node reports them.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use caroni_runtime::*;
use nix::errno::Errno;

/// It becomes an error such as `ENOENT: no such file or directory, open 'a.txt'`.
pub(crate) struct SystemError {
    errno: Errno,
    syscall: &'static str,
    /// The `path`, and then the `dest`.
    paths: Vec<PathBuf>,
}

impl SystemError {
    pub(crate) fn new(error: impl Into<io::Error>, syscall: &'static str) -> Self {
        Self { errno: errno(&error.into()), syscall, paths: Vec::new() }
    }

    pub(crate) fn at(mut self, path: impl AsRef<Path>) -> Self {
        self.paths.push(path.as_ref().to_owned());
        self
    }

    pub(crate) fn throw(self, cx: &mut Cx<'_>) -> Throw {
        cx.scope(|cx, _| self.to_object(cx).map_or_else(|throw| throw, |error| cx.throw(error)))
    }

    fn to_object<'s>(&self, cx: &mut Cx<'s>) -> Result<Local<'s, JsObject>> {
        let (code, syscall) = (code(self.errno), self.syscall);
        let mut message = format!("{code}: {}, {syscall}", reason(self.errno));
        let mut details = vec![("code", code), ("syscall", syscall.to_owned())];
        for ((key, separator), path) in [("path", ""), ("dest", " ->")].into_iter().zip(&self.paths)
        {
            message += &format!("{separator} '{}'", path.display());
            details.push((key, path.display().to_string()));
        }
        let error = cx.new_error(ErrorType::Error, message)?;
        cx.define(error, "errno", -(self.errno as i32), Attributes::DEFAULT)?;
        for (key, text) in details {
            let text = cx.new_string(&text)?;
            cx.define(error, key, text, Attributes::DEFAULT)?;
        }
        Ok(error)
    }
}

pub(crate) fn errno(error: &io::Error) -> Errno {
    error.raw_os_error().map(Errno::from_raw).unwrap_or(match error.kind() {
        ErrorKind::InvalidInput => Errno::EINVAL,
        ErrorKind::IsADirectory => Errno::EISDIR,
        ErrorKind::NotFound => Errno::ENOENT,
        ErrorKind::PermissionDenied => Errno::EACCES,
        ErrorKind::StorageFull => Errno::ENOSPC,
        _ => Errno::EIO,
    })
}

pub(crate) fn code(errno: Errno) -> String {
    match errno {
        Errno::EOPNOTSUPP => "ENOTSUP".to_owned(),
        _ => format!("{errno:?}"),
    }
}

/// Node's words, which for most errors are the system's.
pub(crate) fn reason(errno: Errno) -> String {
    match errno {
        Errno::EAGAIN => "resource temporarily unavailable",
        Errno::EBADF => "bad file descriptor",
        Errno::EBUSY => "resource busy or locked",
        Errno::EEXIST => "file already exists",
        Errno::EISDIR => "illegal operation on a directory",
        Errno::ENAMETOOLONG => "name too long",
        Errno::ENOMEM => "not enough memory",
        Errno::ENOTTY => "inappropriate ioctl for device",
        Errno::ESPIPE => "invalid seek",
        Errno::EXDEV => "cross-device link not permitted",
        _ => errno.desc(),
    }
    .to_lowercase()
}
