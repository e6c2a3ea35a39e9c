//! What depends on the operating system.

use std::io::{self, ErrorKind};

/// The process's resident set in bytes, or 0 where the system does not say.
pub(crate) fn resident_bytes() -> usize {
    status_kilobytes("VmRSS:").unwrap_or(0) << 10
}

/// The most that the resident set has been.
pub(crate) fn peak_resident_bytes() -> usize {
    status_kilobytes("VmHWM:").unwrap_or(0) << 10
}

fn status_kilobytes(field: &str) -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    value.split_whitespace().next()?.parse().ok()
}

/// The name by which Node knows an error.
pub(crate) fn error_code(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::PermissionDenied => "EACCES",
        ErrorKind::AlreadyExists => "EEXIST",
        ErrorKind::IsADirectory => "EISDIR",
        ErrorKind::NotADirectory => "ENOTDIR",
        ErrorKind::InvalidFilename => "ENAMETOOLONG",
        ErrorKind::InvalidInput => "EINVAL",
        ErrorKind::ReadOnlyFilesystem => "EROFS",
        ErrorKind::StorageFull => "ENOSPC",
        ErrorKind::QuotaExceeded => "EDQUOT",
        ErrorKind::FileTooLarge => "EFBIG",
        ErrorKind::BrokenPipe => "EPIPE",
        _ => "EIO",
    }
}

/// An error in lower-case words, without its number.
pub(crate) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or(&*text, |(words, _)| words).to_lowercase()
}
