//! Parsers of the values that flags take.

use std::time::Duration;

pub fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().map_err(|_| "expected a whole number")
}

/// Gives bytes.
pub fn megabytes(text: &str) -> Result<usize, &'static str> {
    let megabytes = count(text).map_err(|_| "expected a whole number of megabytes")?;
    Ok(megabytes.saturating_mul(1 << 20))
}

pub fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|ms: f64| Duration::try_from_secs_f64(ms / 1e3).ok());
    duration.ok_or("expected a positive number of milliseconds")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.filter(|it| !it.is_zero()).ok_or("expected a positive number of seconds")
}
