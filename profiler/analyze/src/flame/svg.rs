//! The picture, which `inferno` draws.

use std::io::{self, Write};

use inferno::flamegraph::color::{BasicPalette, Palette};
use inferno::flamegraph::{self, Direction, Options, TextTruncateDirection};

use super::stacks::{Amount, ROOT, Stack, Stacks};
use super::{View, folded};
use crate::present::printable;

/// A frame with less than one part in so many is counted for its caller, which bounds the picture.
const RESOLUTION: u64 = 10_000;

/// `stacks` is not empty.
pub fn write_svg(stacks: &Stacks, subject: &str, out: impl Write) -> io::Result<()> {
    let mut lines = Vec::new();
    folded::write_lines(stacks, coarse_amounts(stacks)?, &mut lines)?;

    let (unit, palette, frame_kind, direction) = match stacks.view {
        View::Cpu => ("µs", BasicPalette::Hot, "Function:", Direction::Straight),
        View::Retained => ("bytes", BasicPalette::Aqua, "Object:", Direction::Inverted),
        _ => ("bytes", BasicPalette::Mem, "Function:", Direction::Straight),
    };
    let legend = if stacks.is_difference { ": red has grown, blue has shrunk" } else { "" };
    let mut options = Options::default();
    options.title = format!("{}{legend}", stacks.view.title());
    options.subtitle = Some(printable(subject).into());
    options.count_name = unit.into();
    options.name_type = frame_kind.into();
    options.colors = Palette::Basic(palette);
    options.direction = direction;
    options.deterministic = true;
    options.text_truncate_direction = TextTruncateDirection::Right;
    flamegraph::from_lines(&mut options, String::from_utf8_lossy(&lines).lines(), out)
}

fn coarse_amounts(stacks: &Stacks) -> io::Result<impl Iterator<Item = (Stack, Amount)>> {
    let totals = stacks.totals();
    let whole = totals[ROOT.0];
    if i64::try_from(whole.now.max(whole.base)).is_err() {
        return Err(io::Error::other("the profile's amounts are impossibly large"));
    }
    let mut amounts = Vec::from_iter(stacks.nodes.iter().map(|node| node.own));
    for (index, node) in stacks.nodes.iter().enumerate().rev() {
        if node.depth > 1 && totals[index].now.max(totals[index].base) < whole.now / RESOLUTION {
            let amount = std::mem::take(&mut amounts[index]);
            amounts[node.caller.0].add(amount);
        }
    }
    let amounts = amounts.into_iter().enumerate().map(|(index, amount)| (Stack(index), amount));
    Ok(amounts.filter(|&(_, amount)| amount != Amount::default()))
}
