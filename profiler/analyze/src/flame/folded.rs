//! Folded stacks: `outer;inner 123` on each line. A difference has the base's amount first.

use std::io::{self, Write};

use super::stacks::{Amount, Frame, Stack, Stacks};
use crate::present::printable;

pub fn write_folded(stacks: &Stacks, out: impl Write) -> io::Result<()> {
    write_lines(stacks, stacks.weighted(), out)
}

pub(super) fn write_lines(
    stacks: &Stacks,
    amounts: impl Iterator<Item = (Stack, Amount)>,
    mut out: impl Write,
) -> io::Result<()> {
    let labels = Vec::from_iter(stacks.frames.iter().map(label));
    for (stack, Amount { now, base }) in amounts {
        let mut path = Vec::from_iter(stacks.frames_of(stack).map(|frame| &*labels[frame]));
        path.reverse();
        match stacks.is_difference {
            true => writeln!(out, "{} {base} {now}", path.join(";"))?,
            false => writeln!(out, "{} {now}", path.join(";"))?,
        }
    }
    Ok(())
}

/// The format has no escapes. So that a name is not taken for two frames, an amount or a comment,
/// the characters that would make it so give way to their likenesses.
fn label(frame: &Frame) -> String {
    let (name, place) = (&frame.name, frame.place());
    let label = if place.is_empty() { name.clone() } else { format!("{name} ({place})") };
    let mut label = printable(&label).trim().replace(';', "\u{ff1b}");
    if let Some(space) = label.rfind(' ')
        && label[space + 1..].bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
    {
        label.replace_range(space..=space, "\u{a0}");
    }
    match label.strip_prefix('#') {
        Some(rest) if rest.is_empty() || rest.starts_with(' ') => format!("\u{ff03}{rest}"),
        _ if label.is_empty() => "(blank)".into(),
        _ => label,
    }
}
