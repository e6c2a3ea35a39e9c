//! What `caroni tune` shows.

use serde::Serialize;

use super::recommend::{Goal, is_bounded, recommend};
use super::trial::{Figures, Trial, Trials};
use super::{Outcome, Setting};
use crate::gc::LiveSize;
use crate::present::units::{MB, bytes, milliseconds, percent};
use crate::present::{Axis, Chart, Document, Mark, Point, Series, Table};

/// Changes when a field of the JSON is removed or changes its meaning.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    version: u32,
    /// Whether every run that was planned took place.
    complete: bool,
    min_old_space_mb: Option<u32>,
    max_failing_old_space_mb: Option<u32>,
    live: LiveSize,
    recommendations: Vec<Recommendation>,
    warnings: Vec<String>,
    trials: Vec<Row>,
    #[serde(skip)]
    is_answered: bool,
}

#[derive(Serialize)]
struct Recommendation {
    goal: &'static str,
    flags: Vec<String>,
    #[serde(flatten)]
    setting: Setting,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    setting: Setting,
    outcome: Outcome,
    runs: usize,
    #[serde(flatten)]
    figures: Figures,
}

impl Report {
    pub(super) fn new(trials: &Trials, goals: &[Goal], complete: bool) -> Self {
        let recommendations = goals.iter().filter_map(|&goal| {
            let trial @ &Trial { setting, .. } = recommend(trials, goal)?;
            let (goal, flags) = (goal.name(), setting.flags());
            Some(Recommendation { goal, flags, setting, figures: trial.figures() })
        });
        let mut rows: Vec<_> = (trials.0.iter())
            .map(|trial| Row {
                setting: trial.setting,
                outcome: trial.outcome(),
                runs: trial.runs.len(),
                figures: trial.figures(),
            })
            .collect();
        rows.sort_by_key(|row| row.setting);
        let bracket = trials.bracket();
        let meets =
            |&goal: &Goal| goal.memory_budget_mb().is_none() || recommend(trials, goal).is_some();
        Self {
            version: VERSION,
            complete,
            min_old_space_mb: bracket.finishes,
            max_failing_old_space_mb: bracket.fails,
            live: trials.most_collected().gc.live,
            recommendations: recommendations.collect(),
            warnings: warnings(trials, goals, complete),
            trials: rows,
            is_answered: bracket.finishes.is_some() && goals.iter().all(meets),
        }
    }

    /// Whether a limit was found that finishes, and a setting that meets the memory budget.
    pub fn is_answered(&self) -> bool {
        self.is_answered
    }

    pub fn document(&self, program: &str) -> Document {
        let mut document = Document::new("Heap tuning", program);
        let (live, trend) = self.live.in_words();
        let default = self.trials[0].figures;
        document.facts(vec![
            (
                "Smallest old space",
                self.min_old_space_mb.map_or("not found".into(), |it| format!("{it} MB")),
                self.max_failing_old_space_mb
                    .map(|it| format!("{it} MB fails"))
                    .unwrap_or_default(),
            ),
            ("Peak live size", live, trend),
            (
                "Peak RSS by default",
                bytes(default.peak_rss_mb * MB),
                format!("{} of the time in GC", percent(default.gc_share)),
            ),
        ]);
        if !self.warnings.is_empty() {
            document.notes(self.warnings.clone());
        }
        if !self.recommendations.is_empty() {
            document.heading("Recommended");
            document.table(self.recommended());
            document.charts(self.charts());
        }
        document.heading("Tried");
        document.table(self.tried());
        document
    }

    fn recommended(&self) -> Table {
        let mut table = Table::new(&["for", ">peak RSS", ">in GC", ">longest pause", "flags"]);
        for Recommendation { goal, flags, figures, .. } in &self.recommendations {
            table.row([
                goal.replace('-', " "),
                bytes(figures.peak_rss_mb * MB),
                percent(figures.gc_share),
                milliseconds(figures.max_pause_ms),
                flags.join(" "),
            ]);
        }
        table
    }

    fn tried(&self) -> Table {
        let mut table = Table::new(&[
            ">old MB",
            ">semi MB",
            ">runs",
            "outcome",
            ">peak RSS",
            ">time",
            ">CPU",
            ">in GC",
            ">99% pause",
            ">longest",
        ]);
        for Row { setting, outcome, runs, figures } in &self.trials {
            let size = |size: Option<u32>| size.map_or("default".into(), |it| it.to_string());
            let cells = [
                size(setting.old_space_mb),
                size(setting.semi_space_mb),
                runs.to_string(),
                in_words(*outcome).into(),
                bytes(figures.peak_rss_mb * MB),
                milliseconds(figures.time_ms),
                milliseconds(figures.cpu_ms),
                percent(figures.gc_share),
                milliseconds(figures.p99_pause_ms),
                milliseconds(figures.max_pause_ms),
            ];
            let shown = if *outcome == Outcome::Finished { cells.len() } else { 4 };
            table.row(cells.into_iter().take(shown).chain(std::iter::repeat(String::new())));
        }
        table
    }

    fn charts(&self) -> Vec<Chart> {
        let finished = || self.trials.iter().filter(|row| row.outcome == Outcome::Finished);
        let by_old: Vec<_> = (finished().filter(|row| row.setting.semi_space_mb.is_none()))
            .filter_map(|row| Some((row.setting.old_space_mb?.into(), row.figures)))
            .collect();
        // The old space under which most semi-spaces were tried.
        let fixed: Vec<_> = finished().filter(|it| it.setting.semi_space_mb.is_some()).collect();
        let families = fixed.chunk_by(|a, b| a.setting.old_space_mb == b.setting.old_space_mb);
        let by_semi: Vec<_> = (families.max_by_key(|it| it.len()).into_iter().flatten())
            .filter_map(|row| Some((row.setting.semi_space_mb?.into(), row.figures)))
            .collect();
        let by_rss: Vec<_> = finished().map(|it| (it.figures.peak_rss_mb, it.figures)).collect();
        let chosen: Vec<_> =
            self.recommendations.iter().map(|it| (it.figures.peak_rss_mb, it.figures)).collect();

        let series = |name, mark, rows: &[(f64, Figures)], y: fn(&Figures) -> f64| Series {
            name,
            mark,
            points: rows.iter().map(|(x, figures)| Point { x: *x, y: y(figures) }).collect(),
        };
        let share: fn(&Figures) -> f64 = |it| it.gc_share * 100.0;
        let (in_gc, rss) = (Axis::linear("time in GC, %"), Axis::linear("peak RSS, MB"));
        let trade = |title, y, figure| Chart {
            title,
            x: rss,
            y,
            series: vec![
                series("tried", Mark::Dots, &by_rss, figure),
                series("recommended", Mark::Dots, &chosen, figure),
            ],
        };
        let mut charts = vec![
            trade("Memory against time in GC", in_gc, share),
            trade("Memory against pauses", Axis::linear("longest pause, ms"), |it| it.max_pause_ms),
        ];
        let curves = [
            (["Time in GC by old space", "Pauses by old space"], "old space, MB", by_old),
            (["Time in GC by semi-space", "Pauses by semi-space"], "semi-space, MB", by_semi),
        ];
        for ([time, pauses], x, rows) in curves.into_iter().filter(|(.., rows)| rows.len() > 1) {
            let (x, y) = (Axis::linear(x), Axis::linear("pause, ms"));
            let curve = |name, y| series(name, Mark::LineAndDots, &rows, y);
            let series = vec![curve("pauses and marking steps", share)];
            charts.push(Chart { title: time, x, y: in_gc, series });
            let series =
                vec![curve("99%", |it| it.p99_pause_ms), curve("longest", |it| it.max_pause_ms)];
            charts.push(Chart { title: pauses, x, y, series });
        }
        charts
    }
}

fn in_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Finished => "finished",
        Outcome::OutOfMemory => "out of memory",
        Outcome::Failed => "failed",
        Outcome::TooSlow => "too slow",
        Outcome::CutShort => "cut short",
    }
}

fn warnings(trials: &Trials, goals: &[Goal], complete: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    if trials.most_collected().gc.live.growth_bytes_per_s.is_some() {
        warnings.push(
            "The live size never levels off, so a longer run would need more. If that is not \
             meant, it is a leak, which no limit mends. `caroni leaks SCRIPT` finds what grows."
                .into(),
        );
    }
    let bracket = trials.bracket();
    let stopped = match trials.baseline().outcome {
        Outcome::OutOfMemory => Some(
            "The program runs out of memory in the first run. `--max-old-space-size` gives that more.",
        ),
        Outcome::Finished if complete => None,
        Outcome::Finished if bracket.is_narrow() => {
            Some("There was no time for every run. A larger `--budget` may find better settings.")
        }
        Outcome::Finished => {
            Some("There was no time to find the minimum to 5%. Raise `--budget`, or do less work.")
        }
        _ => Some(
            "The first run did not end in time. Raise `--budget`, or do less work. A server needs \
             `--load COMMAND`.",
        ),
    };
    warnings.extend(stopped.map(String::from));
    if trials.0.iter().any(|trial| trial.outcome() == Outcome::Failed) {
        warnings.push(
            "Some runs failed for another reason than memory. They count as not finishing, so a \
             program that fails by chance gets too high a minimum."
                .into(),
        );
    }
    let budgets = goals.iter().filter_map(|&goal| Some((goal, goal.memory_budget_mb()?)));
    for (goal, budget) in budgets.filter(|_| bracket.finishes.is_some()) {
        let finished = trials.0.iter().filter(|trial| trial.has_finished());
        let least = finished.map(|trial| trial.figures().peak_rss_mb).fold(f64::MAX, f64::min);
        match recommend(trials, goal) {
            Some(trial) if is_bounded(trials, trial, budget) => {}
            Some(_) => warnings.push(format!(
                "The budget of {budget} MB is tight. This run fitted, but one that keeps more \
                 could pass it before it reaches the heap limit."
            )),
            None => warnings.push(format!(
                "No setting fits in {budget} MB. The least that a run took is {}.",
                bytes(least * MB),
            )),
        }
    }
    warnings
}
