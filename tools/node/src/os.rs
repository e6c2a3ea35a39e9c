//! What depends on the operating system.

/// The process's resident set in bytes, or 0 where the system does not say.
pub(crate) fn resident_bytes() -> usize {
    kilobytes("/proc/self/status", "VmRSS:").unwrap_or(0) << 10
}

/// The most that the resident set has been.
pub(crate) fn peak_resident_bytes() -> usize {
    kilobytes("/proc/self/status", "VmHWM:").unwrap_or(0) << 10
}

/// The memory that the machine can give to programs without swapping.
pub(crate) fn available_bytes() -> usize {
    kilobytes("/proc/meminfo", "MemAvailable:").unwrap_or(0) << 10
}

fn kilobytes(file: &str, field: &str) -> Option<usize> {
    let status = std::fs::read_to_string(file).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    value.split_whitespace().next()?.parse().ok()
}
