//! Picks among the settings that were tried, so that every prediction is a measurement.
//!
//! Settings are compared by their share of time in GC. That is steadier than the time itself, and
//! also means something under a load that lasts for a fixed time.

use super::trial::{MOST_OLD_SPACE_MB, Trial, Trials};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// Of peak RSS, in MB.
    MemoryBudget(u32),
    LeastMemory,
    Balance,
    Throughput,
}

impl Goal {
    pub fn name(self) -> &'static str {
        match self {
            Self::MemoryBudget(_) => "memory-budget",
            Self::LeastMemory => "least-memory",
            Self::Balance => "balance",
            Self::Throughput => "throughput",
        }
    }

    pub fn memory_budget_mb(self) -> Option<u32> {
        if let Self::MemoryBudget(megabytes) = self { Some(megabytes) } else { None }
    }

    /// The least old space, in percent of the minimum, and by how much the share of time in GC may
    /// exceed the best. Of what is left, the setting with the least memory wins.
    fn demands(self) -> (u32, f64) {
        match self {
            Self::MemoryBudget(_) => (100, 0.01),
            Self::LeastMemory => (110, 1.0),
            Self::Balance => (150, 0.05),
            Self::Throughput => (150, 0.01),
        }
    }
}

pub(super) fn recommend(trials: &Trials, goal: Goal) -> Option<&Trial> {
    let (percent, tolerance) = goal.demands();
    let least = (trials.bracket().finishes? * percent).div_ceil(100).min(MOST_OLD_SPACE_MB);
    let mut candidates: Vec<_> = (trials.0.iter())
        .filter(|it| it.has_finished() && it.setting.old_space_mb >= Some(least))
        .collect();
    if let Goal::MemoryBudget(budget) = goal {
        candidates.retain(|it| it.figures().peak_rss_mb <= budget.into());
        if candidates.iter().any(|it| is_bounded(trials, it, budget)) {
            candidates.retain(|it| is_bounded(trials, it, budget));
        }
    }
    let best = candidates.iter().map(|it| it.figures().gc_share).min_by(f64::total_cmp)?;
    candidates.retain(|it| it.figures().gc_share <= best + tolerance);
    let candidates = candidates.into_iter();
    match goal {
        // Memory within the budget is paid for, and is best spent on room to grow.
        Goal::MemoryBudget(_) => candidates.max_by_key(|it| it.setting.old_space_mb),
        _ => candidates.min_by(|a, b| a.figures().peak_rss_mb.total_cmp(&b.figures().peak_rss_mb)),
    }
}

/// Whether a program that kept more would reach the heap limit before it passed the budget.
pub(super) fn is_bounded(trials: &Trials, trial: &Trial, budget_mb: u32) -> bool {
    let sizes = trial.setting.old_space_mb.zip(trial.setting.semi_space_mb);
    sizes.is_some_and(|(old, semi)| trials.rss_bound_mb(old, semi) <= budget_mb.into())
}
