//! Which setting to try next.

use std::time::Duration;

use super::recommend::{Goal, recommend};
use super::trial::{LEAST_OLD_SPACE_MB, MOST_OLD_SPACE_MB, Trials};
use super::{Outcome, Report, Run, Setting};
use crate::present::units::MB;

/// A run is too slow after so many times the first run's time, and this much more.
const PATIENCE: (f64, Duration) = (20.0, Duration::from_secs(10));
/// Near the limit, luck in the timing of collections decides, so the minimum must finish again.
const RUNS_OF_MINIMUM: usize = 2;
const RUNS_OF_RECOMMENDATION: usize = 3;

/// Old spaces in percent of the minimum, with semi-spaces in MB. The most telling come first,
/// because the budget may end anywhere.
const CURVES: [(u32, Option<u32>); 9] = [
    (200, None),
    (120, None),
    (200, Some(16)),
    (120, Some(1)),
    (150, None),
    (200, Some(4)),
    (400, None),
    (200, Some(64)),
    (200, Some(1)),
];
const SEMI_SPACES_FOR_BUDGET: [u32; 4] = [4, 16, 1, 64];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Baseline,
    Minimum,
    Curves,
    Confirmation,
}

/// Runs the program, and keeps the time.
pub trait Runner {
    type Error;

    /// What is left of the budget. A run is cut short when that is none.
    fn time_left(&self) -> Duration;

    /// A run that lasts longer than `patience` is too slow.
    fn run(
        &mut self,
        stage: Stage,
        setting: Setting,
        patience: Duration,
    ) -> Result<Run, Self::Error>;
}

/// Recommends for `memory_budget_mb` too, if there is one.
pub fn tune<R: Runner>(runner: &mut R, memory_budget_mb: Option<u32>) -> Result<Report, R::Error> {
    let mut trials = Trials(Vec::new());
    trials.add(Setting::default(), runner.run(Stage::Baseline, Setting::default(), Duration::MAX)?);
    let goals: Vec<_> = (memory_budget_mb.map(Goal::MemoryBudget).into_iter())
        .chain([Goal::LeastMemory, Goal::Balance, Goal::Throughput])
        .collect();

    let usual = Duration::from_secs_f64(trials.baseline().time_ms / 1e3);
    let patience = usual.mul_f64(PATIENCE.0) + PATIENCE.1;
    let mut is_complete = trials.baseline().outcome == Outcome::Finished;
    while is_complete
        && let Some((stage, setting)) = next(&trials, &goals, runner.time_left(), usual)
    {
        let run = (runner.time_left() > usual / 2).then(|| runner.run(stage, setting, patience));
        match run.transpose()?.filter(|run| run.outcome != Outcome::CutShort) {
            Some(run) => trials.add(setting, run),
            None => is_complete = false,
        }
    }
    Ok(Report::new(&trials, &goals, is_complete))
}

fn next(
    trials: &Trials,
    goals: &[Goal],
    time_left: Duration,
    usual: Duration,
) -> Option<(Stage, Setting)> {
    let minimum = || toward_minimum(trials).map(|it| (Stage::Minimum, Setting::new(it, None)));
    let curves = || on_curves(trials, goals).map(|it| (Stage::Curves, it));
    let recommended = || goals.iter().filter_map(|&goal| Some(recommend(trials, goal)?.setting));
    let confirmation = || {
        let unsure = recommended().filter(|&it| trials.runs_of(it) < RUNS_OF_RECOMMENDATION);
        unsure.min_by_key(|&it| trials.runs_of(it)).map(|it| (Stage::Confirmation, it))
    };
    // The last of the budget goes to having something to recommend, and to checking it.
    let is_ending = time_left < usual * 4;
    if is_ending && recommended().next().is_none() {
        curves().or_else(minimum)
    } else if is_ending {
        minimum().or_else(confirmation).or_else(curves)
    } else {
        minimum().or_else(curves).or_else(confirmation)
    }
}

/// Gallops away from a guess until the minimum is enclosed, and then halves the ratio.
fn toward_minimum(trials: &Trials) -> Option<u32> {
    let bracket = trials.bracket();
    if bracket.is_narrow() {
        let is_unsure = |&it: &u32| trials.runs_of(Setting::new(it, None)) < RUNS_OF_MINIMUM;
        return bracket.finishes.filter(is_unsure);
    }
    let gc = &trials.baseline().gc;
    let guess = gc.live.peak_bytes.map_or(gc.promoted_bytes as f64, |live| live as f64 * 1.1) / MB;
    let guess = guess.max(LEAST_OLD_SPACE_MB.into());
    let (fails, finishes) = (bracket.fails.map(f64::from), bracket.finishes.map(f64::from));
    // Each step goes as far again from the guess, and a fifth more.
    let size = match (fails, finishes) {
        (None, None) => guess,
        (None, Some(finishes)) => finishes * (finishes / guess).min(1.0) / 1.2,
        (Some(fails), None) => fails * (fails / guess).clamp(1.0, 3.0) * 1.2,
        (Some(fails), Some(finishes)) => (fails * finishes).sqrt(),
    };
    let least = bracket.fails.map_or(LEAST_OLD_SPACE_MB, |it| it + 1);
    let most = bracket.finishes.map_or(MOST_OLD_SPACE_MB, |it| it - 1);
    // The default limit has finished. If nothing up to it does, the limit is not the reason.
    let most = most.min(gc.limit_bytes.map_or(4096, |it| (it >> 20) as u32));
    (least <= most).then(|| (size.round() as u32).clamp(least, most))
}

fn on_curves(trials: &Trials, goals: &[Goal]) -> Option<Setting> {
    let minimum = trials.bracket().finishes?;
    let for_budget = goals.iter().filter_map(|goal| goal.memory_budget_mb()).flat_map(|budget| {
        SEMI_SPACES_FOR_BUDGET.into_iter().filter_map(move |semi_space| {
            let fits = |&it: &u32| trials.rss_bound_mb(it, semi_space) <= budget.into();
            let largest = (minimum..=budget.min(MOST_OLD_SPACE_MB)).rev().find(fits)?;
            // The bound shifts a little as runs are added, which is no reason to try again.
            let is_tried = trials.0.iter().map(|it| it.setting).any(|it| {
                it.semi_space_mb == Some(semi_space)
                    && it.old_space_mb.is_some_and(|it| fits(&it) && it >= largest - largest / 20)
            });
            (!is_tried).then(|| Setting::new(largest, Some(semi_space)))
        })
    });
    let on_curves = CURVES.into_iter().map(|(percent, semi_space)| {
        Setting::new((minimum * percent).div_ceil(100).min(MOST_OLD_SPACE_MB), semi_space)
    });
    for_budget.chain(on_curves).find(|&it| trials.runs_of(it) == 0)
}
