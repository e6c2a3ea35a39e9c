//! Figures as people read them. As in the flags, a megabyte is 2²⁰ bytes.

pub const MB: f64 = (1 << 20) as f64;

pub fn bytes(bytes: f64) -> String {
    let mut scaled = bytes;
    for unit in ["B", "KB", "MB", "GB"] {
        if scaled.abs() < 999.5 {
            let decimals = usize::from(unit != "B" && scaled.abs() < 99.95);
            return format!("{scaled:.decimals$} {unit}");
        }
        scaled /= 1024.0;
    }
    format!("{scaled:.1} TB")
}

pub fn milliseconds(ms: f64) -> String {
    match ms.abs() {
        ..9.995 => format!("{ms:.2} ms"),
        ..99.95 => format!("{ms:.1} ms"),
        ..999.5 => format!("{ms:.0} ms"),
        ..9_995.0 => format!("{:.2} s", ms / 1e3),
        ..120e3 => format!("{:.1} s", ms / 1e3),
        ..7200e3 => format!("{:.1} min", ms / 60e3),
        _ => format!("{:.1} h", ms / 3600e3),
    }
}

/// `share` is 1 for the whole.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// With commas between the thousands.
pub fn count(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// A change, which has a sign whichever way it goes.
pub fn signed(change: f64, unit: fn(f64) -> String) -> String {
    format!("{}{}", if change > 0.0 { "+" } else { "" }, unit(change))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_about_three_digits() {
        let sizes = [0.0, 999.0, 1000.0, -1536.0, 250.0 * MB, 3072.0 * MB].map(bytes);
        assert_eq!(sizes, ["0 B", "999 B", "1.0 KB", "-1.5 KB", "250 MB", "3.0 GB"]);
        let times = [0.031, 12.34, 999.9, 61e3, 600e3].map(milliseconds);
        assert_eq!(times, ["0.03 ms", "12.3 ms", "1.00 s", "61.0 s", "10.0 min"]);
        assert_eq!(count(1_002_030), "1,002,030");
        assert_eq!(signed(2.0 * MB, bytes), "+2.0 MB");
    }
}
