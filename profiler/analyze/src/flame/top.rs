//! The table of the frames that take most, or that have changed most.

use std::cmp::Reverse;

use super::View;
use super::stacks::{Amount, ROOT, Stack, Stacks};
use crate::present::units::{bytes, milliseconds, percent, signed};
use crate::present::{Document, Table};

#[derive(Clone, Copy, Default)]
struct Row {
    frame: usize,
    own: Amount,
    /// With its callees, and once however often it recurs in a stack.
    total: Amount,
    last_stack: Option<Stack>,
}

pub fn top(stacks: &Stacks, subject: &str, count: usize) -> Document {
    let (unit, what): (fn(f64) -> String, _) = match stacks.view {
        View::Cpu => (|microseconds| milliseconds(microseconds / 1e3), "function"),
        View::Retained => (bytes, "object"),
        _ => (bytes, "function"),
    };
    let whole = stacks.totals()[ROOT.0];
    let size = |amount: u64| unit(amount as f64);
    let share = |amount: u64| percent(amount as f64 / whole.now.max(1) as f64);
    let change = |amount: Amount| signed(amount.change() as f64, unit);

    let mut table = Table::new(&match stacks.is_difference {
        true => [">self", ">change", ">total", ">change", what, ""],
        false => [">self", "> ", ">total", "> ", what, ""],
    });
    for Row { frame, own, total, .. } in rows(stacks).into_iter().take(count) {
        let remark = |it: Amount| if stacks.is_difference { change(it) } else { share(it.now) };
        let (name, place) = (stacks.frames[frame].name.clone(), stacks.frames[frame].place());
        table.row([size(own.now), remark(own), size(total.now), remark(total), name, place]);
    }
    let mut document = Document::new(stacks.view.title(), subject);
    let remark = if stacks.is_difference { change(whole) } else { String::new() };
    document.facts(vec![("In all", size(whole.now), remark)]);
    document.table(table);
    document
}

/// By the change in their own amounts, which without a base are those amounts.
fn rows(stacks: &Stacks) -> Vec<Row> {
    let mut rows =
        Vec::from_iter((0..stacks.frames.len()).map(|frame| Row { frame, ..Row::default() }));
    for (stack, amount) in stacks.weighted() {
        rows[stacks.nodes[stack.0].frame].own.add(amount);
        for frame in stacks.frames_of(stack) {
            if rows[frame].last_stack.replace(stack) != Some(stack) {
                rows[frame].total.add(amount);
            }
        }
    }
    rows.retain(|row| row.own.change() != 0);
    rows.sort_by_key(|row| Reverse(row.own.change().unsigned_abs()));
    rows
}
