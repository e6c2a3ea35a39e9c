//! The report as people read it.

use std::fmt::{self, Display, Formatter};

use super::OutOfMemoryReport;

/// Of a longer path, half this many steps are shown from each end.
const MAX_STEPS: usize = 16;

fn size(bytes: usize) -> String {
    match bytes {
        ..1024 => format!("{bytes} bytes"),
        1024..0x10_0000 => format!("{} KB", bytes >> 10),
        _ => format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)),
    }
}

fn percent(part: usize, whole: usize) -> usize {
    (100.0 * part as f64 / whole.max(1) as f64).round() as usize
}

impl Display for OutOfMemoryReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let [live, limit, requested] = [self.live, self.limit, self.requested].map(size);
        writeln!(
            formatter,
            "{live} is live under a limit of {limit}, and {requested} more did not fit."
        )?;
        self.write_stack(formatter)?;
        self.write_classes(formatter)?;
        self.write_path(formatter)?;
        write!(formatter, "\nWhat to try:\n  - {}", self.advice())
    }
}

impl OutOfMemoryReport {
    fn write_stack(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.stack.is_empty() {
            return writeln!(formatter, "\nNo JavaScript was running.");
        }
        writeln!(formatter, "\nRunning:")?;
        self.stack.iter().try_for_each(|frame| writeln!(formatter, "    at {frame}"))?;
        match self.more_frames {
            0 => Ok(()),
            more => writeln!(formatter, "    and {more} more"),
        }
    }

    fn write_classes(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            formatter,
            "\nWhat takes most:\n{:>13} {:>5} {:>10}  class",
            "size", "share", "objects"
        )?;
        let mut rows: Vec<_> = self
            .classes
            .iter()
            .map(|class| (class.bytes, class.count, class.name.as_str()))
            .collect();
        if percent(self.working_memory, self.live) > 0 {
            let place = rows.partition_point(|&(bytes, ..)| bytes > self.working_memory);
            rows.insert(place, (self.working_memory, 0, "(working memory outside the heap)"));
        }
        rows.into_iter().try_for_each(|(bytes, count, name)| {
            let count = if count > 0 { count.to_string() } else { String::new() };
            writeln!(
                formatter,
                "{:>13} {:>4}% {count:>10}  {name}",
                size(bytes),
                percent(bytes, self.live)
            )
        })
    }

    fn write_path(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let Some(largest) = self.classes.first().filter(|_| !self.path.is_empty()) else {
            return Ok(());
        };
        let share = percent(self.held_by_path, largest.bytes);
        writeln!(formatter, "\nWhat holds {share}% of {}:", largest.name)?;
        let hidden = MAX_STEPS / 2..self.path.len().saturating_sub(MAX_STEPS / 2);
        for (index, step) in self.path.iter().enumerate() {
            if !hidden.contains(&index) {
                writeln!(formatter, "    {} → {}", step.reference, step.class)?;
            } else if index == hidden.start {
                writeln!(formatter, "    … {} more steps", hidden.len())?;
            }
        }
        match self.repeating_steps {
            0 => Ok(()),
            1 => writeln!(formatter, "    and so on: the last step repeats"),
            steps => writeln!(formatter, "    and so on: the last {steps} steps repeat"),
        }
    }

    fn advice(&self) -> String {
        let of_call = self.requested.saturating_add(self.working_memory);
        if of_call > self.live - self.working_memory {
            format!(
                "The running operation needs at least {} for itself, more than all that the program\n    \
                 keeps. Give it less input at a time.",
                size(of_call)
            )
        } else {
            "If what is on this path should not grow, it is a leak: delete entries, bound the\n    \
             collection or cut the chain."
                .into()
        }
    }
}
