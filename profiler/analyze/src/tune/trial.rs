//! A setting, and what happened under it.

use serde::Serialize;

use crate::gc::Summary;
use crate::present::units::MB;

/// What is `None` is left to the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Setting {
    pub old_space_mb: Option<u32>,
    /// Both the least and the most.
    pub semi_space_mb: Option<u32>,
}

impl Setting {
    pub(super) fn new(old_space_mb: u32, semi_space_mb: Option<u32>) -> Self {
        Self { old_space_mb: Some(old_space_mb), semi_space_mb }
    }

    pub fn flags(self) -> Vec<String> {
        let sizes = [
            ("max-old", self.old_space_mb),
            ("min-semi", self.semi_space_mb),
            ("max-semi", self.semi_space_mb),
        ];
        let flag = |(name, size): (_, Option<_>)| Some(format!("--{name}-space-size={}", size?));
        sizes.into_iter().filter_map(flag).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Finished,
    OutOfMemory,
    /// The program, or its load, ended with another error.
    Failed,
    /// It took many times as long as with the default sizes.
    TooSlow,
    /// The budget ran out or the user interrupted, so the run proves nothing.
    CutShort,
}

pub struct Run {
    pub outcome: Outcome,
    pub time_ms: f64,
    pub cpu_ms: f64,
    pub peak_rss_bytes: u64,
    pub gc: Summary,
}

impl Run {
    pub(super) fn peak_rss_mb(&self) -> f64 {
        self.peak_rss_bytes as f64 / MB
    }
}

/// The runs under one setting, of which there is at least one.
pub(super) struct Trial {
    pub setting: Setting,
    pub runs: Vec<Run>,
}

/// The medians of a trial's runs.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Figures {
    pub peak_rss_mb: f64,
    pub time_ms: f64,
    pub cpu_ms: f64,
    /// The share of the time that pauses and marking steps took.
    pub gc_share: f64,
    pub p99_pause_ms: f64,
    pub max_pause_ms: f64,
}

impl Trial {
    /// It has finished only if every run has.
    pub fn outcome(&self) -> Outcome {
        let mut outcomes = self.runs.iter().map(|run| run.outcome);
        outcomes.find(|&it| it != Outcome::Finished).unwrap_or(Outcome::Finished)
    }

    pub fn has_finished(&self) -> bool {
        self.outcome() == Outcome::Finished
    }

    pub fn figures(&self) -> Figures {
        let median = |figure: fn(&Run) -> f64| {
            let mut all: Vec<_> = self.runs.iter().map(figure).collect();
            all.sort_by(f64::total_cmp);
            (all[(all.len() - 1) / 2].midpoint(all[all.len() / 2]) * 1e4).round() / 1e4
        };
        Figures {
            peak_rss_mb: median(Run::peak_rss_mb),
            time_ms: median(|run| run.time_ms),
            cpu_ms: median(|run| run.cpu_ms),
            gc_share: median(|run| {
                ((run.gc.pauses.total_ms + run.gc.marking_steps_ms) / run.time_ms.max(1.0)).min(1.0)
            }),
            p99_pause_ms: median(|run| run.gc.pauses.p99_ms),
            max_pause_ms: median(|run| run.gc.pauses.max_ms),
        }
    }
}

/// All that has been tried. The first trial is of the default sizes.
pub(super) struct Trials(pub Vec<Trial>);

/// What is known of the smallest old space that finishes, with the young generation left alone.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    /// The largest that failed.
    pub fails: Option<u32>,
    /// The smallest above it that finished.
    pub finishes: Option<u32>,
}

/// The limits that the engine accepts.
pub(super) const LEAST_OLD_SPACE_MB: u32 = 2;
pub(super) const MOST_OLD_SPACE_MB: u32 = 28 << 10;

impl Bracket {
    /// To 5%, or to a megabyte.
    pub fn is_narrow(self) -> bool {
        let fails = self.fails.unwrap_or(LEAST_OLD_SPACE_MB - 1);
        self.finishes.is_some_and(|it| it <= (fails + fails / 20).max(fails + 1))
    }
}

impl Trials {
    pub fn add(&mut self, setting: Setting, run: Run) {
        match self.0.iter_mut().find(|trial| trial.setting == setting) {
            Some(trial) => trial.runs.push(run),
            None => self.0.push(Trial { setting, runs: vec![run] }),
        }
    }

    pub fn runs_of(&self, setting: Setting) -> usize {
        self.0.iter().find(|trial| trial.setting == setting).map_or(0, |trial| trial.runs.len())
    }

    pub fn baseline(&self) -> &Run {
        &self.0[0].runs[0]
    }

    pub fn bracket(&self) -> Bracket {
        let limits = |finished| {
            let trials = self.0.iter().filter(move |it| it.has_finished() == finished);
            let settings = trials.map(|it| it.setting).filter(|it| it.semi_space_mb.is_none());
            settings.filter_map(|it| it.old_space_mb)
        };
        let fails = limits(false).max();
        Bracket { fails, finishes: limits(true).filter(|&it| Some(it) > fails).min() }
    }

    /// The most that the process can take, however much the program keeps.
    pub fn rss_bound_mb(&self, old_space_mb: u32, semi_space_mb: u32) -> f64 {
        let beside_heap =
            |run: &Run| run.peak_rss_bytes.saturating_sub(run.gc.peak_committed_bytes);
        // A log understates the heap by what it grew after the last pause, which inflates this
        // figure least where collections are frequent.
        let beside_heap = beside_heap(self.most_collected()) as f64 / MB;
        // The mark bitmap and the worklists grow with the heap.
        f64::from(old_space_mb + 3 * semi_space_mb) * 1.03 + beside_heap
    }

    /// The whole run that measured the live size most often.
    pub fn most_collected(&self) -> &Run {
        let runs = self.0.iter().flat_map(|trial| &trial.runs);
        let finished = runs.filter(|run| run.outcome == Outcome::Finished);
        finished.max_by_key(|run| run.gc.full.count).unwrap_or(self.baseline())
    }
}
