//! A line of `--trace-gc`, from Caroni or Node, or of Node's `--trace-gc-nvp`.
//!
//! ```text
//! [7:0x55e7]  714 ms: Scavenge 26.5 (29.4) -> 15.0 (24.7) MB, 4.12 / 0.00 ms (…) cause; remark
//! [7:0x55e7]  714 ms: pause=4.1 mutator=31.3 gc=s …
//! [7:0x55e7:0]  714 ms: GC: {"pause":4.12,"mutator":31.3,"gc":"s",…}
//! ```

use super::log::{Kind, Pause, Sizes};
use crate::present::units::MB;

const AFTER_TIME: &str = " ms: ";

/// Each pause, with the name of its heap. Other text may come first, since a program need not have
/// ended its own line, and a log collector may have added a stamp.
pub(super) fn parse(line: &str) -> impl Iterator<Item = (&str, Pause)> {
    let pieces = line.split(AFTER_TIME);
    pieces.clone().zip(pieces.skip(1)).filter_map(|(head, body)| {
        let (head, time) = head.rsplit_once(']')?;
        let heap = head.rsplit_once('[')?.1;
        heap.split_once(':')?.0.parse::<u32>().ok()?;
        let end_ms = time.trim().parse().ok()?;
        Some((heap, Pause { end_ms, ..sentence(body).or_else(|| pairs(body))? }))
    })
}

fn sentence(body: &str) -> Option<Pause> {
    let (name, rest) = body.split_at(body.find(|it: char| it.is_ascii_digit())?);
    let kind = if name.contains("Scavenge") || name.contains("Minor") {
        Kind::Young
    } else {
        name.contains("Mark-").then_some(Kind::Full)?
    };
    let (before, rest) = rest.split_once(" -> ")?;
    let (after, rest) = rest.split_once(" MB, ")?;
    // Between the sizes and the pause, newer releases put `pooled: 3.8 MB,`.
    let (pause, rest) = rest.split_once(" / ")?;
    let steps = rest.split_once("(+ ").and_then(|(_, it)| it.split_once(' ')?.0.parse().ok());
    let cause = rest.split_once(';').and_then(|(it, _)| it.rsplit_once(") "));
    Some(Pause {
        kind,
        cause: cause.map_or("", |(_, cause)| cause).into(),
        pause_ms: pause.rsplit(' ').next()?.parse().ok()?,
        steps_ms: steps.unwrap_or(0.0),
        before: sizes(before)?,
        after: sizes(after)?,
        ..Pause::default()
    })
}

/// `26.5 (29.4)`
fn sizes(text: &str) -> Option<Sizes> {
    let (used, committed) = text.strip_suffix(')')?.split_once(" (")?;
    let bytes = |megabytes: &str| Some(megabytes.parse::<f64>().ok()? * MB);
    Some(Sizes { used: bytes(used)?, committed: bytes(committed)?, external: 0.0 })
}

fn pairs(body: &str) -> Option<Pause> {
    // Neither form has a separator inside a value that is read here.
    let (body, between, within) = match body.strip_prefix("GC: {") {
        Some(json) => (json, ',', ':'),
        None => (body, ' ', '='),
    };
    let text = |name: &str| {
        let mut pairs = body.split(between).filter_map(|pair| pair.split_once(within));
        pairs.find(|(key, _)| key.trim_matches('"') == name).map(|(_, it)| it.trim_matches('"'))
    };
    let number = |name| text(name)?.parse::<f64>().ok();
    let sizes = |used, used_of_old, committed| {
        let used = number(used).or_else(|| number(used_of_old))?;
        Some(Sizes { used, committed: number(committed).unwrap_or(0.0), external: 0.0 })
    };
    let kind = if matches!(text("gc")?, "s" | "mmc" | "mms") { Kind::Young } else { Kind::Full };
    Some(Pause {
        kind,
        cause: text("reason").unwrap_or("").into(),
        pause_ms: number("pause")?,
        steps_ms: number("incremental").filter(|_| kind == Kind::Full).unwrap_or(0.0),
        before: sizes("start_object_size", "total_size_before", "start_memory_size")?,
        after: sizes("end_object_size", "total_size_after", "end_memory_size")?,
        promoted: number("promoted"),
        ..Pause::default()
    })
}
